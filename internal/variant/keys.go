package variant

import (
	"encoding/binary"
	"slices"
)

// mostRememberedKeys bounds the keys that a keyTable carries from one variant to the next.
const mostRememberedKeys = 1 << 14

// key is the one copy of a field's name.
type key struct {
	name   string
	prefix uint64 // the first eight bytes, which order most keys
	id     int    // its position in keyTable.used, if it is there
	next   *key   // the key that followed it last time
}

// keyTable numbers the keys of the variant that is being built, in the order of their first use.
// Variants in a column mostly repeat their keys, so the next key is predicted and only compared.
type keyTable struct {
	known       map[string]*key
	first, last *key // of the latest variant that had any, and of this one
	used        []*key
	textSize    int // of the used keys

	encoded     []byte
	encodedKeys []*key // those for which encoded was made
}

func (t *keyTable) intern(name []byte) *key {
	predicted := &t.first
	if t.last != nil {
		predicted = &t.last.next
	}
	k := *predicted
	if k == nil || k.name != string(name) {
		k = t.lookUp(name)
		*predicted = k
	}
	t.last = k
	if k.id >= len(t.used) || t.used[k.id] != k {
		k.id = len(t.used)
		t.used = append(t.used, k)
		t.textSize += len(name)
	}
	return k
}

func (t *keyTable) lookUp(name []byte) *key {
	if k := t.known[string(name)]; k != nil {
		return k
	}
	var prefix [8]byte
	copy(prefix[:], name)
	k := &key{name: string(name), prefix: binary.BigEndian.Uint64(prefix[:])}
	if t.known == nil {
		t.known = map[string]*key{}
	}
	t.known[k.name] = k
	return k
}

// metadata encodes the used keys. The result lasts until the next call.
func (t *keyTable) metadata() []byte {
	const version = 1
	if t.encoded != nil && slices.Equal(t.used, t.encodedKeys) {
		return t.encoded
	}
	width := widthOf(max(t.textSize, len(t.used)))
	encoded := append(t.encoded[:0], byte((width-1)<<6|version))
	encoded = appendNumber(encoded, uint64(len(t.used)), width)
	offset := 0
	for _, k := range t.used {
		encoded = appendNumber(encoded, uint64(offset), width)
		offset += len(k.name)
	}
	encoded = appendNumber(encoded, uint64(offset), width)
	for _, k := range t.used {
		encoded = append(encoded, k.name...)
	}
	t.encoded = encoded
	t.encodedKeys = append(t.encodedKeys[:0], t.used...)
	return encoded
}

func (t *keyTable) reset() {
	const longKeys = 1 << 20
	if len(t.known) > mostRememberedKeys || t.textSize > longKeys {
		*t = keyTable{}
	}
	t.last = nil
	t.used = t.used[:0]
	t.textSize = 0
}
