package json

import (
	"math/rand/v2"
	"testing"
)

func randomText(random *rand.Rand, depth int) string {
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	if depth == 0 || random.IntN(4) == 0 {
		return pick("1", "2.50", "null", `"x"`, `"\n"`, "[1, {}]", "true", pick("'y'", "tru", "{}"))
	}
	s := "{"
	for i := range random.IntN(4) {
		s += ","[:min(i, 1)] + pick(`"a":`, ` "b" : `, `"\u0061":`) + randomText(random, depth-1)
	}
	return s + "}"
}

func TestPathsOfKeysAgreeWithTheGeneralWay(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var d Document
	for range 5000 {
		s := []byte(randomText(random, 3))
		for _, path := range []string{"$", "$.a", "$.a.b", "$.b.a.a"} {
			got, found := d.Extract(nil, s, ParsePath(path))
			if want, ok := d.extractAny(nil, s, ParsePath(path)); found != ok || string(got) != string(want) {
				t.Fatalf("%s of %s is %q, %t; want %q, %t", path, s, got, found, want, ok)
			}
		}
	}
}
