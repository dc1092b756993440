package catalog

import (
	"context"
	"errors"
	"io/fs"

	"github.com/shoal-engine/shoal/dataframe/internal/sql"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/io/store"
)

// Function is what a catalog records of a persistent SQL function. The tags are a stored format: see docs/formats.md.
type Function struct {
	Version int `json:"version"`
	Identifier
	// Definition is the text of CREATE FUNCTION after the name.
	Definition string `json:"definition"`
	// QueryNamespace is the one in which the body's unqualified names are looked up.
	QueryNamespace string `json:"querySchema"`
}

// FunctionStore is a [Catalog] that also holds functions. Their names are apart from those of tables.
type FunctionStore interface {
	// Functions lists the names of a namespace's functions, in order.
	Functions(ctx context.Context, namespace string) ([]string, error)
	// LoadFunction returns a function, or nil if there is none of that name.
	LoadFunction(ctx context.Context, id Identifier) (*Function, error)
	// SaveFunction records a function. Unless replace is set, it fails with [FunctionExists] if the name is taken.
	SaveFunction(ctx context.Context, function Function, replace bool) error
	DropFunction(ctx context.Context, id Identifier) error
}

// FunctionExists is the error for a function's name that is taken.
func FunctionExists(name string) error {
	return fault.New("ROUTINE_ALREADY_EXISTS", "there is already a function %q; use CREATE OR REPLACE to change it", name)
}

// Parse returns the statement that defines the function.
func (f *Function) Parse() (*sql.CreateFunction, error) {
	statement, err := sql.Parse("CREATE FUNCTION "+sql.Quote(f.Namespace)+"."+sql.Quote(f.Name)+" "+f.Definition, nil)
	defined, isFunction := statement.(*sql.CreateFunction)
	if !isFunction {
		return nil, fault.New("CORRUPTED_CATALOG_ENTRY", "the function %q is damaged; make it again: %w", f.Identifier, err)
	}
	defined.Namespace = f.QueryNamespace
	return defined, nil
}

func (w warehouse) functionPath(id Identifier) string {
	return store.Join(w.root, privateDir, "functions", relativePath(id)+".json")
}

func (w warehouse) Functions(ctx context.Context, namespace string) ([]string, error) {
	return w.listRecords(ctx, store.Join(w.root, privateDir, "functions", namespaceFolder(namespace)))
}

func (w warehouse) LoadFunction(ctx context.Context, id Identifier) (*Function, error) {
	function, err := readRecord[Function](ctx, w.files, w.functionPath(id))
	if function != nil {
		function.Identifier = id
	}
	return function, err
}

func (w warehouse) SaveFunction(ctx context.Context, function Function, replace bool) error {
	function.Version = recordVersion
	err := writeRecord(ctx, w.files, w.functionPath(function.Identifier), function, replace)
	if errors.Is(err, fs.ErrExist) {
		return FunctionExists(function.String())
	}
	return err
}

func (w warehouse) DropFunction(ctx context.Context, id Identifier) error {
	return w.files.Delete(ctx, w.functionPath(id))
}
