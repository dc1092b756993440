package keys_test

import (
	"math/rand/v2"
	"testing"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/parallel"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/internal/vector/vectortest"
	"github.com/shoal-engine/shoal/physical/keys"
)

var team = parallel.Team{Size: 4, OnSlot: func(part func()) { part() }}

// checkShared wants equal keys, and only those, to have one id, which a Finder then gives.
func checkShared(t *testing.T, build, probe *vector.Batch) {
	t.Helper()
	table := keys.NewTable(build.Types())
	idOf, keyOf := map[string]int32{}, map[int32]string{}
	for row, id := range table.BuildShared(team, build.Columns, build.Len) {
		key := vectortest.Key(build, row)
		if _, known := idOf[key]; !known {
			if _, taken := keyOf[id]; taken || int(id) >= table.Len() {
				t.Fatalf("a new key of %s has the id %d, which is taken or too large", build.Types(), id)
			}
			idOf[key], keyOf[id] = id, key
		}
		if id != idOf[key] {
			t.Fatalf("a key of %s has the ids %d and %d", build.Types(), id, idOf[key])
		}
	}
	for row, id := range table.NewFinder().Find(probe.Columns, probe.Len, nil) {
		if want, known := idOf[vectortest.Key(probe, row)]; known && id != want || !known && id != -1 {
			t.Fatalf("found %d for a key of %s, want %d if known (%t)", id, build.Types(), want, known)
		}
	}
}

func TestSharedBuildAgreesWithAMap(t *testing.T) {
	for seed := range uint64(30) {
		r := rand.New(rand.NewPCG(seed, 6))
		sources, _ := vectortest.Sources(r)
		sources[0].Distinct = 1 << r.IntN(18)
		checkShared(t, vectortest.Batch(sources, 2*parallel.ChunkRows+1+r.IntN(999)), vectortest.Batch(sources, 2000))
	}
}

// Integers of a narrow range index an array, and those of a wider one are ranked, in order or not.
func TestSharedBuildOfIntegerRanges(t *testing.T) {
	r := rand.New(rand.NewPCG(7, 7))
	for _, step := range []int64{1, 12, 90, 5000} {
		for _, shuffled := range []bool{false, true} {
			build, probe := vector.New(types.Long, 100_000), vector.New(types.Long, 4000)
			next := int64(-70)
			for i := range build.Ints {
				next += step * r.Int64N(3)
				build.Ints[i] = next
			}
			for i := range probe.Ints {
				probe.Ints[i] = build.Ints[r.IntN(build.Len)] + r.Int64N(2)
			}
			if shuffled {
				r.Shuffle(build.Len, func(i, j int) { build.Ints[i], build.Ints[j] = build.Ints[j], build.Ints[i] })
			}
			checkShared(t, &vector.Batch{Len: build.Len, Columns: []*vector.Vector{build}},
				&vector.Batch{Len: probe.Len, Columns: []*vector.Vector{probe}})
			if passing := keys.NewSet(team, build).NewMatcher().Select(build, nil); len(passing) != build.Len {
				t.Errorf("with the step %d, the set has %d of its %d keys", step, len(passing), build.Len)
			}
		}
	}
}
