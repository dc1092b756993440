package function

import (
	"bytes"
	"math/rand/v2"
	"testing"
)

func TestPairSearchAgreesWithIndex(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	draw := func(n int) []byte {
		text := make([]byte, n)
		for i := range text {
			text[i] = "\x00\x01ab\x80\xff"[r.IntN(6)]
		}
		return text
	}
	for range 3000 {
		data, text := draw(r.IntN(400)), draw(1+r.IntN(4))
		from, search := r.IntN(len(data)+1), newPairSearch(string(text), data)
		want := bytes.Index(data[from:], text)
		if want >= 0 {
			want += from
		}
		if got := search.next(data, from); got != want {
			t.Fatalf("%q from %d in %q: got %d, want %d", text, from, data, got, want)
		}
	}
}
