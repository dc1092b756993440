package function

// twister is the Mersenne Twister MT19937, from which Spark draws UUIDs and shuffles. Its methods use the bits
// as Spark's generator does, so that a seed gives the same values in both.
type twister struct {
	words [twisterWords]uint32
	used  int
}

const twisterWords = 624

// start seeds the generator with a key of two words, the high one first.
func (t *twister) start(seed int64) {
	w := &t.words
	spread := func(i int) uint32 { return w[i] ^ w[i]>>30 }
	w[0] = 19650218
	for i := 1; i < twisterWords; i++ {
		w[i] = 1812433253*spread(i-1) + uint32(i)
	}
	i := 1
	advance := func() {
		if i++; i == twisterWords {
			w[0], i = w[twisterWords-1], 1
		}
	}
	key := [...]uint32{uint32(seed >> 32), uint32(seed)}
	for k := range twisterWords {
		w[i] = (w[i] ^ spread(i-1)*1664525) + key[k%2] + uint32(k%2)
		advance()
	}
	for range twisterWords - 1 {
		w[i] = (w[i] ^ spread(i-1)*1566083941) - uint32(i)
		advance()
	}
	w[0], t.used = 1<<31, twisterWords
}

func (t *twister) refill() {
	const middle, top = 397, 1 << 31
	w := &t.words
	for i := range w {
		joined := w[i]&top | w[(i+1)%twisterWords]&^top
		w[i] = w[(i+middle)%twisterWords] ^ joined>>1 ^ joined&1*0x9908b0df
	}
	t.used = 0
}

func (t *twister) uint32() uint32 {
	if t.used == twisterWords {
		t.refill()
	}
	x := t.words[t.used]
	t.used++
	x ^= x >> 11
	x ^= x << 7 & 0x9d2c5680
	x ^= x << 15 & 0xefc60000
	return x ^ x>>18
}

// below draws a number from 0 up to n.
func (t *twister) below(n int) int {
	if n&(n-1) == 0 {
		return n * int(t.uint32()>>1) >> 31
	}
	for {
		// A draw from the last, incomplete run of n numbers would favour the small ones.
		if bits := int(t.uint32() >> 1); bits-bits%n+n <= 1<<31 {
			return bits % n
		}
	}
}
