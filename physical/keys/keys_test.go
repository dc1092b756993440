package keys_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/parallel"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/internal/vector/vectortest"
	"github.com/shoal-engine/shoal/io/format"
	"github.com/shoal-engine/shoal/physical/keys"
)

func TestTableAgreesWithAMap(t *testing.T) {
	for seed := range uint64(300) {
		r := rand.New(rand.NewPCG(seed, 3))
		sources, schema := vectortest.Sources(r)
		table, model := keys.NewTable(schema.Types()), map[string]int32{}
		draw := func() *vector.Batch {
			sources[r.IntN(len(sources))].Distinct = 1 << r.IntN(18) // so that ranges move
			return vectortest.Batch(sources, 1+r.IntN(500))
		}
		for round := range 8 {
			if round == 3 {
				table.Reset()
				clear(model)
			}
			batch := draw()
			for row, id := range table.Insert(batch.Columns, batch.Len, nil) {
				key := vectortest.Key(batch, row)
				if _, known := model[key]; !known {
					model[key] = int32(len(model))
				}
				if id != model[key] {
					t.Fatalf("seed %d: inserted as %d, want %d", seed, id, model[key])
				}
			}
			batch = draw()
			for row, id := range table.NewFinder().Find(batch.Columns, batch.Len, nil) {
				if want, known := model[vectortest.Key(batch, row)]; known && id != want || !known && id != -1 {
					t.Fatalf("seed %d: found %d, want %d if known (%t)", seed, id, want, known)
				}
			}
		}
		stored := vector.NewBatch(schema)
		for c, column := range stored.Columns {
			table.Keys(c, 0, table.Len(), column)
		}
		for key, id := range model {
			if vectortest.Key(stored, int(id)) != key {
				t.Fatalf("seed %d: key %d of %s came back changed", seed, id, schema)
			}
		}
	}
}

func TestSetNeverDropsAKey(t *testing.T) {
	for seed := range uint64(200) {
		r := rand.New(rand.NewPCG(seed, 4))
		source := vectortest.NewSource(r)
		build := source.Vector(1 + r.IntN(1500)).Clone()
		probe := source.Vector(300)
		set, isKey := keys.NewSet(parallel.Team{}, build), map[string]bool{}
		for row := range build.Len {
			isKey[string(vector.AppendKey(nil, build, row))] = !build.IsNull(row)
		}
		passing := set.NewMatcher().Select(probe, nil)
		for row := range probe.Len {
			exactly := format.Stats{HasMin: true, HasMax: true, Min: probe.Value(row), Max: probe.Value(row)}
			if isKey[string(vector.AppendKey(nil, probe, row))] && (!slices.Contains(passing, int32(row)) || !set.MayMatch(exactly)) {
				t.Fatalf("seed %d: the %s key %v was dropped", seed, source.Type, probe.Value(row))
			}
		}
	}
}

// Sorted and clustered keys, and dictionaries that last, each take a path of their own.
func TestShapedKeysAgreeWithAMap(t *testing.T) {
	for seed := range uint64(60) {
		r := rand.New(rand.NewPCG(seed, 5))
		step := 1 + r.Int64N(1<<r.IntN(10))
		next := []int64{math.MinInt64, -5000, math.MaxInt64 - 1<<26}[seed%3]
		draw := func(n int, shuffled bool) *vector.Vector {
			v := vector.New(types.Long, n)
			for i := range v.Ints {
				next += step * r.Int64N(3)
				v.Ints[i] = next
			}
			if shuffled {
				r.Shuffle(n, func(i, j int) { v.Ints[i], v.Ints[j] = v.Ints[j], v.Ints[i] })
			}
			return v
		}
		model := map[int64]int32{}
		check := func(v *vector.Vector, ids []int32, inserted bool) {
			t.Helper()
			for row, key := range v.Flat(new(vector.Vector)).Ints {
				want, known := model[key]
				if !known && inserted {
					want, model[key] = int32(len(model)), int32(len(model))
				} else if !known {
					want = -1
				}
				if ids[row] != want {
					t.Fatalf("seed %d: key %d has id %d, want %d", seed, key, ids[row], want)
				}
			}
		}
		table, start := keys.NewTable([]types.Type{types.Long}), next
		if seed%2 == 0 {
			v := draw(5000, seed%4 == 0)
			check(v, table.Build([]*vector.Vector{v}, v.Len, nil), true)
		}
		for round := 0; seed%2 == 1 && round < 6; round++ {
			v := draw(300, r.IntN(8) == 0)
			check(v, table.Insert([]*vector.Vector{v}, v.Len, nil), true)
			for batches, id := r.IntN(3), vector.NewDictID(); round > 3 && batches > 0; batches-- {
				var coded vector.Vector
				for i := range coded.ResetDictionary(v, id, 401) {
					coded.Codes[i] = r.Int32N(300)
				}
				check(&coded, table.Insert([]*vector.Vector{&coded}, coded.Len, nil), true)
			}
		}
		next = start
		probe := draw(8000, true)
		probe.Ints[0], probe.Ints[1] = math.MinInt64, math.MaxInt64
		check(probe, table.NewFinder().Find([]*vector.Vector{probe}, probe.Len, nil), false)
	}
}
