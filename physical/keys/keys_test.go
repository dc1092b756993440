package keys_test

import (
	"math/rand/v2"
	"slices"
	"testing"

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
		build, probe := source.Vector(1+r.IntN(1500)).Clone(), source.Vector(300)
		set, isKey := keys.NewSet(build), map[string]bool{}
		for row := range build.Len {
			isKey[string(vector.AppendKey(nil, build, row))] = !build.IsNull(row)
		}
		passing := set.NewSieve().Select(probe, nil)
		for row := range probe.Len {
			exactly := format.Stats{HasMin: true, HasMax: true, Min: probe.Value(row), Max: probe.Value(row)}
			if isKey[string(vector.AppendKey(nil, probe, row))] && (!slices.Contains(passing, int32(row)) || !set.MayMatch(exactly)) {
				t.Fatalf("seed %d: the %s key %v was dropped", seed, source.Type, probe.Value(row))
			}
		}
	}
}
