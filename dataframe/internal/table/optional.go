package table

import (
	"github.com/shoal-engine/shoal/dataframe/internal/catalog"
	"github.com/shoal-engine/shoal/dataframe/internal/session"
	"github.com/shoal-engine/shoal/dataframe/internal/sql"
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/io/store"
)

// A Table implements those of these interfaces that its format supports. The statement of any
// other is refused with UNSUPPORTED_FEATURE.
type (
	// Alterer takes ALTER TABLE.
	Alterer interface {
		Alter(s *sql.AlterTable) (session.Result, error)
	}

	// Optimizer takes OPTIMIZE.
	Optimizer interface {
		Optimize(s *sql.Optimize) (session.Result, error)
	}

	// Vacuumer takes VACUUM.
	Vacuumer interface {
		// Vacuum returns the table's folder, and the files that it has deleted there, or would in a dry run.
		Vacuum(s *sql.Vacuum) (dir string, paths []string, err error)
	}

	// Versioned takes DESCRIBE HISTORY and RESTORE.
	Versioned interface {
		// History lists at most limit commits, newest first. A negative limit lists all.
		History(limit int) (session.Result, error)
		// Restore makes an earlier version the newest. Exactly one of its arguments is not empty.
		Restore(version, timestamp string) (session.Result, error)
	}

	// Cloner takes CREATE TABLE ... CLONE.
	Cloner interface {
		// Clone copies the source's newest version, or the one that version or timestamp names.
		Clone(s *sql.CreateTable, version, timestamp string) (session.Result, error)
	}

	// Detailer takes DESCRIBE DETAIL.
	Detailer interface {
		Detail() (session.Result, error)
	}

	// Loader takes COPY INTO. It remembers which source files it has had, and loads each exactly once.
	Loader interface {
		Load(load Load) (*Loaded, error)
	}

	// Converter takes CONVERT: it makes a table of its own format from the files at its location.
	Converter interface {
		// Convert does nothing if the table already exists. source describes the files.
		Convert(source *catalog.Entry, s *sql.Convert) (session.Result, error)
	}
)

// Evolver is a [Transaction] that can change the table's columns to fit new rows.
type Evolver interface {
	// Evolve adds each new column. It takes those of the type changes that the table allows, and ignores the others.
	Evolve(changes []ColumnChange) error
}

// Extender is a [Transaction] that need not fail when other writers add rows that it depends on.
type Extender interface {
	// OnAppends has the commit call extend with the files that others have added since the transaction began, or since
	// the last call, and that pass one of its filters. extend must add the statement's effect on those rows to the
	// transaction. After a compaction the files can repeat rows that the statement has seen and left alone.
	OnAppends(extend func(added []File) error)
	// Revocably calls work, and returns a function that takes back the rows, files and metrics that work has changed.
	Revocably(work func() error) (revoke func(), err error)
}

// Sequencer is the [Transaction] of a table that can have identity columns.
type Sequencer interface {
	// NextIdentity returns the first value that the transaction may give a column. The others follow at the column's step.
	NextIdentity(column string) (int64, error)
	// UseIdentities records that it has given out at most count values, from first on.
	UseIdentities(column string, first, count int64) error
}

// ColumnChange is a difference between the columns of some rows and those of a table.
type ColumnChange struct {
	Path  []string // leads to the column; the last name is that of a new one
	Type  types.Type
	IsNew bool
}

// LeftoverFinder is a [Format] whose failed first write can leave files in the table's folder.
type LeftoverFinder interface {
	// IsLeftover is a [catalog.LeftoverTest].
	IsLeftover(below string, file store.Entry) bool
}

// PropertyKeeper is a [Format] that keeps facts of its own among a table's properties.
type PropertyKeeper interface {
	// IsOwnProperty reports whether a property is one that CREATE TABLE cannot or must not give to another table.
	IsOwnProperty(key, value string) bool
}

// Load is COPY INTO, with the options that a program which watches a folder needs as well.
type Load struct {
	sql.CopyInto
	Create   bool                   // make the table if there is none at its location
	MaxFiles int                    // the most files in this commit; 0 takes all
	SkipBad  bool                   // leave out a file that cannot be loaded, and load the others
	Ready    func(store.Entry) bool // if set, says which of the new files to take now
}

// Loaded says what became of each source file that was not loaded before, or has changed since.
type Loaded struct {
	session.Result
	Files   []store.Entry
	Bad     []BadFile
	Changed []store.Entry
	Nested  []store.Entry // in subfolders that are not partitions
	Left    int           // the new files beyond MaxFiles
}

// BadFile is a file that could not be loaded.
type BadFile struct {
	store.Entry
	Err error
}
