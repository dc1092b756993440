// Package catalog maps the names of persistent tables and views to where and how they are stored.
// It knows nothing of their rows: that is the job of a table format.
//
// Every catalog implements [Catalog]. One that can do more also implements [NamespaceEditor],
// [Renamer] or [FunctionStore], and the statements that need those are refused for any other.
package catalog

import (
	"context"
	"strings"
	"unicode"

	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/io/store"
)

// Name is the catalog's name in a three-part table name, and DefaultNamespace is the one that a session starts in.
const (
	Name             = "spark_catalog"
	DefaultNamespace = "default"
)

// These namespaces are in no catalog. One has the global temporary views, and the other describes the catalog.
const (
	GlobalNamespace      = "global_temp"
	InformationNamespace = "information_schema"
)

// Identifier names a table, a view or a function. Both parts are in lower case.
type Identifier struct {
	Namespace string `json:"-"`
	Name      string `json:"name"`
}

// String leaves the default namespace out.
func (id Identifier) String() string {
	if id.Namespace == DefaultNamespace || id.Namespace == "" {
		return id.Name
	}
	return id.Namespace + "." + id.Name
}

// Catalog stores an [Entry] for each persistent table and view. Several processes may use one
// catalog at once, so each method takes effect whole or not at all. A statement opens the catalog
// that the setting "warehouse" names, and caches what it loads, so an implementation need not.
type Catalog interface {
	// Namespaces lists the namespaces, which SQL calls databases or schemas.
	Namespaces(ctx context.Context) ([]string, error)
	// List returns the names of a namespace's tables and views, in order.
	List(ctx context.Context, namespace string) ([]string, error)
	// Load returns an entry, or nil if there is none of that name.
	Load(ctx context.Context, id Identifier) (*Entry, error)
	// Save records an entry. Unless replace is set, it fails with [AlreadyExists] if the name is
	// taken, so exactly one of several racing creators succeeds.
	Save(ctx context.Context, entry Entry, replace bool) error
	// Drop removes an entry, and then deletes the table's files if it is managed.
	Drop(ctx context.Context, entry *Entry) error

	// ManagedLocation returns the folder for a table that is created without LOCATION.
	ManagedLocation(id Identifier) (string, error)
	// CreateManaged makes sure that a new managed table has a folder to itself, which may change
	// entry.Location, and then calls create to write the table's files and save its entry.
	CreateManaged(ctx context.Context, entry *Entry, isLeftover LeftoverTest, create func() error) error
}

// LeftoverTest reports whether a file, whose path below a table's folder is given, comes from a
// write that never committed. Such files do not stop a new table from using the folder.
type LeftoverTest func(below string, file store.Entry) bool

// Opener opens the catalog at a location. It should do no I/O, as it is called for each statement.
type Opener func(location string, files store.Store) (Catalog, error)

var openers = map[string]Opener{}

// Register adds a kind of catalog, which serves the locations that start with "scheme://". Call it from init.
func Register(scheme string, open Opener) { openers[scheme] = open }

// Open returns the catalog at a location. Any location without a registered scheme is a warehouse folder.
func Open(location string, files store.Store) (Catalog, error) {
	if scheme, _, hasScheme := strings.Cut(location, "://"); hasScheme && openers[scheme] != nil {
		return openers[scheme](location, files)
	}
	root, err := store.Canonical(location)
	return warehouse{root, files}, err
}

// CheckName refuses a name that cannot be a table's, a function's or a namespace's. Names become folders, so few characters are allowed.
func CheckName(name string) error {
	const longest = 200
	isForbidden := func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	if name == "" || name == privateDir || len(name) > longest || strings.ContainsFunc(name, isForbidden) {
		return fault.New("INVALID_SCHEMA_OR_RELATION_NAME",
			"%q cannot name a table, a function or a schema: use up to %d letters, digits and underscores", name, longest)
	}
	return nil
}

// AlreadyExists is the error for a name that is taken.
func AlreadyExists(name string) error {
	return fault.New("TABLE_OR_VIEW_ALREADY_EXISTS", "there is already a table or view %q; drop it, or add IF NOT EXISTS", name)
}
