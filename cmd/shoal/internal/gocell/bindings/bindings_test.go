package bindings_test

import (
	"go/types"
	"maps"
	"slices"
	"testing"

	"github.com/goplus/ixgo"

	"github.com/shoal-engine/shoal/cmd/shoal/internal/gocell/bindings"
)

// Whichever package a notebook uses first, each named type must be the one that its package exports.
func TestEachTypeIsLoadedOnce(t *testing.T) {
	for _, path := range slices.Compact(slices.Sorted(maps.Values(bindings.Paths))) {
		interpreter := ixgo.NewContext(ixgo.SupportMultipleInterp)
		if _, err := interpreter.Importer.Import(path); err != nil {
			t.Fatalf("%s: %v", path, err)
		}
		interpreter.Loader.Iterate(func(loaded types.Type, _ any) {
			if named, ok := loaded.(*types.Named); ok && named.Obj().Exported() &&
				named.Obj().Pkg().Scope().Lookup(named.Obj().Name()) != named.Obj() {
				t.Errorf("importing %s loads %s twice", path, named)
			}
		})
	}
}
