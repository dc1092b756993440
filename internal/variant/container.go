package variant

import "iter"

// longestLinearSearch is the most fields that an object is searched through one by one.
const longestLinearSearch = 8

// container is the parsed header of an object or an array.
type container struct {
	ids, offsets, items  []byte // an array has no ids
	idWidth, offsetWidth int
	count                int
	size                 int // with the header
}

// open parses the header at the start of data, and checks that all its tables lie within data.
func (c *container) open(data []byte) {
	flags := int(data[0] >> 2)
	c.offsetWidth = flags&3 + 1
	c.idWidth = 0
	isLarge := flags&4 != 0
	if data[0]&basicMask == basicObject {
		c.idWidth = flags>>2&3 + 1
		isLarge = flags&16 != 0
	}
	countWidth := 1
	if isLarge {
		countWidth = 4
	}
	ids := 1 + countWidth
	c.count = unsignedAt(cut(data, 1, ids), 0, countWidth)
	offsets := ids + c.count*c.idWidth
	items := offsets + (c.count+1)*c.offsetWidth
	c.offsets = cut(data, offsets, items)
	c.ids = data[ids:offsets]
	c.size = items + unsignedAt(c.offsets, c.count, c.offsetWidth)
	c.items = cut(data, items, c.size)
}

// item is the bytes from the start of the i-th item on.
func (c *container) item(i int) []byte {
	offset := unsignedAt(c.offsets, i, c.offsetWidth)
	if offset >= len(c.items) {
		panic(ErrMalformed)
	}
	return c.items[offset:]
}

// key is the name of an object's i-th field.
func (c *container) key(d *dictionary, i int) []byte { return d.key(unsignedAt(c.ids, i, c.idWidth)) }

// find is the position of an object's field, or -1.
func (c *container) find(d *dictionary, key string) int {
	low, high := 0, c.count
	// Fields are in the order of their keys. Spark orders keys as UTF-16 and the specification as
	// UTF-8, so a binary search serves only for a key that has the same place in both orders.
	for bisects := high > longestLinearSearch && sortsAlike(key); bisects && high-low > longestLinearSearch; {
		middle := (low + high) / 2
		if string(c.key(d, middle)) > key {
			high = middle
		} else {
			low = middle
		}
	}
	for i := low; i < high; i++ {
		if string(c.key(d, i)) == key {
			return i
		}
	}
	return -1
}

// sortsAlike reports whether a key has no character from U+E000 on, where UTF-8 and UTF-16 order differently.
func sortsAlike(key string) bool {
	for i := range len(key) {
		if key[i] >= 0xee {
			return false
		}
	}
	return true
}

// dictionary is parsed metadata.
type dictionary struct {
	offsets, text []byte
	width, count  int
}

func (d *dictionary) open(metadata []byte) {
	d.width = int(metadata[0]>>6) + 1
	offsets := 1 + d.width
	d.count = unsignedAt(cut(metadata, 1, offsets), 0, d.width)
	text := offsets + (d.count+1)*d.width
	d.offsets = cut(metadata, offsets, text)
	d.text = metadata[text:]
}

func (d *dictionary) key(id int) []byte {
	if id >= d.count {
		panic(ErrMalformed)
	}
	return cut(d.text, unsignedAt(d.offsets, id, d.width), unsignedAt(d.offsets, id+1, d.width))
}

// Items yields the keys and values of an Object, in the order of the keys, or the elements of an Array with nil keys.
func (v Value) Items() iter.Seq2[[]byte, Value] {
	return func(yield func([]byte, Value) bool) {
		var c container
		c.open(v.data())
		var d dictionary
		if c.idWidth > 0 {
			d.open(v.metadata())
		}
		// Items that overlapped could make a few bytes stand for a tree of any size.
		room := len(c.items)
		for i := range c.count {
			item := borrow(c.item(i), v.metadata())
			room -= item.size()
			if room < 0 {
				panic(ErrMalformed)
			}
			var key []byte
			if c.idWidth > 0 {
				key = c.key(&d, i)
			}
			if !yield(key, item) {
				return
			}
		}
	}
}

// Deeper is depth plus one. Whatever walks a variant by recursion calls it for each array and object.
func Deeper(depth int) int {
	if depth >= MaxDepth {
		panic(ErrTooDeep)
	}
	return depth + 1
}
