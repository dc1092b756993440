package table

import (
	"github.com/shoal-engine/shoal/dataframe/internal/catalog"
	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/internal/session"
	"github.com/shoal-engine/shoal/io/format"
)

// Pathless is a [Format] whose tables are in another system, such as a database. Their options say where,
// and their entries have no location.
type Pathless interface {
	// KeepSecrets has the session remember the passwords among a table's options, and returns the options without them.
	KeepSecrets(st *session.Statement, options format.Options) (format.Options, error)
}

// IsPathless reports whether a format of that name exists and is [Pathless].
func IsPathless(name string) bool {
	found, _ := Lookup(name)
	_, isPathless := found.(Pathless)
	return isPathless
}

// behindView returns the table that CREATE TEMPORARY VIEW ... USING has named, or nil unless that is pathless.
// Such a view can be written, as in Spark, so that a script can fill a table which the catalog does not know.
func behindView(name string, view *logical.Query) *catalog.Entry {
	switch clause := view.Clause.(type) {
	case *logical.Pinned, *logical.InNamespace:
		return behindView(name, view.Inputs[0])
	case *logical.Read:
		if IsPathless(clause.Format) {
			return &catalog.Entry{Identifier: catalog.Identifier{Name: name}, Format: clause.Format, Options: clause.Options}
		}
	}
	return nil
}
