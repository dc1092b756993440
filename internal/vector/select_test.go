package vector_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/vector"
)

func TestSelectionsAtEveryDensity(t *testing.T) {
	for seed := range uint64(400) {
		r := rand.New(rand.NewPCG(seed, 9))
		share := []float64{0, 0.01, 0.3, 0.7, 0.99, 1}[seed%6]
		v := vector.New(types.Boolean, 1+r.IntN(1500))
		for i := range v.Bools {
			v.Bools[i] = r.Float64() < share
			if seed%5 == 0 && r.IntN(50) == 0 {
				v.SetNull(i)
			}
		}
		if seed%7 < 3 {
			coded := new(vector.Vector)
			for i := range coded.ResetDictionary(v, 0, r.IntN(1500)) {
				coded.Codes[i] = r.Int32N(int32(v.Len))
			}
			v = coded
		}
		var isTrue, isFalse []int32
		flat := v.Flat(new(vector.Vector))
		for i, flag := range flat.Bools {
			if !flag {
				isFalse = append(isFalse, int32(i))
			} else if !flat.IsNull(i) {
				isTrue = append(isTrue, int32(i))
			}
		}
		if !slices.Equal(v.True(nil), isTrue) || !slices.Equal(vector.Where(nil, flat.Bools, false), isFalse) {
			t.Fatalf("seed %d: the wrong rows were selected", seed)
		}
		narrowed := make([]int32, len(isTrue))
		vector.Narrow(narrowed, vector.AllRows(v.Len), isTrue)
		if !slices.Equal(narrowed, isTrue) {
			t.Fatalf("seed %d: the wrong rows were copied", seed)
		}
	}
}
