package table

import (
	"maps"
	"slices"
	"strings"

	"github.com/shoal-engine/shoal/dataframe/internal/catalog"
	"github.com/shoal-engine/shoal/dataframe/internal/session"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/io/format"
	"github.com/shoal-engine/shoal/io/store"
)

var (
	formats    = map[string]Format{}
	plainFiles Format
)

// Register adds a table format under a lower-case name. Call it from init.
func Register(name string, f Format) { formats[name] = f }

// RegisterPlainFiles sets the table format that serves the name of each file format, such as csv.
func RegisterPlainFiles(f Format) { plainFiles = f }

// Lookup finds a table format by its name, or by that of a file format, in any letter case.
func Lookup(name string) (Format, error) {
	if found := formats[strings.ToLower(name)]; found != nil {
		return found, nil
	}
	if _, err := format.Lookup(name); err != nil {
		return nil, err
	}
	return plainFiles, nil
}

// IsTransactional reports whether a format of that name exists and is transactional.
func IsTransactional(name string) bool {
	found, err := Lookup(name)
	return err == nil && found.Transactional()
}

// IsLeftover is the [catalog.LeftoverTest] that knows the unfinished writes of all formats.
func IsLeftover(below string, file store.Entry) bool {
	for _, f := range append(slices.Collect(maps.Values(formats)), plainFiles) {
		if finder, ok := f.(LeftoverFinder); ok && finder.IsLeftover(below, file) {
			return true
		}
	}
	return false
}

// AtPath returns the entry that format.`path` stands for, or nil if the name is not of that form.
func AtPath(name []string) *catalog.Entry {
	if len(name) != 2 {
		return nil
	}
	if _, err := Lookup(name[0]); err != nil || IsPathless(name[0]) {
		return nil
	}
	return &catalog.Entry{Format: strings.ToLower(name[0]), Location: name[1]}
}

// LooksLikePath tells a table's folder from its name, where either may be given as text.
func LooksLikePath(text string) bool {
	return !strings.Contains(text, "`") && (strings.ContainsAny(text, `/\`) || strings.HasPrefix(text, "."))
}

// Find looks up a persistent table or view, or format.`path`. It returns nil if there is none.
func Find(st *session.Statement, name []string) (*catalog.Entry, error) {
	if entry := AtPath(name); entry != nil {
		entry.Options = WithDefaults(st.Settings, entry.Format, format.Define, nil)
		return entry, nil
	}
	return st.Find(name)
}

// Get is Find with an error for a name that stands for nothing.
func Get(st *session.Statement, name []string) (*catalog.Entry, error) {
	entry, err := Find(st, name)
	if entry == nil && err == nil {
		return nil, st.NotFound(name)
	}
	return entry, err
}

// Open opens the table that an entry describes, through its format.
func Open(st *session.Statement, entry *catalog.Entry) (Table, error) {
	found, err := Lookup(entry.Format)
	if err != nil {
		return nil, err
	}
	return found.Open(st, entry)
}

// OpenNamed opens the table that a statement names, and refuses a view. operation names the statement in errors.
func OpenNamed(st *session.Statement, name []string, operation string) (Table, *catalog.Entry, error) {
	isView := fault.New("EXPECT_TABLE_NOT_VIEW", "%q is a view, and %s needs a table", strings.Join(name, "."), operation)
	if view := st.TemporaryView(name...); view != nil {
		entry := behindView(name[len(name)-1], view)
		if entry == nil {
			return nil, nil, isView
		}
		opened, err := Open(st, entry)
		return opened, entry, err
	}
	entry, err := Get(st, name)
	if err != nil {
		return nil, nil, err
	} else if entry.IsView() {
		return nil, nil, isView
	}
	opened, err := Open(st, entry)
	return opened, entry, err
}

// OpenAs is OpenNamed for a statement that needs more than every table offers, such as [Transactional] or [Alterer].
func OpenAs[T any](st *session.Statement, name []string, operation string) (T, error) {
	opened, entry, err := OpenNamed(st, name, operation)
	capable, ok := opened.(T)
	if err != nil || ok {
		return capable, err
	}
	return capable, fault.New("UNSUPPORTED_FEATURE",
		"%s needs a Delta table, and %q is stored as %s; CONVERT TO DELTA adopts Parquet",
		operation, strings.Join(name, "."), entry.Format)
}
