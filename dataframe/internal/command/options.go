package command

import (
	"strings"

	"github.com/shoal-engine/shoal/dataframe/internal/catalog"
	"github.com/shoal-engine/shoal/dataframe/internal/session"
	"github.com/shoal-engine/shoal/dataframe/internal/sql"
	"github.com/shoal-engine/shoal/dataframe/internal/table"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/internal/settings"
	"github.com/shoal-engine/shoal/io/format"
	"github.com/shoal-engine/shoal/io/store"
)

// targetFormat names the format that a statement writes: the one that it gives, or else
// that of the table which exists. It is empty where that is for the back end to decide.
func targetFormat(st *session.Statement, given string, name []string) (string, error) {
	if given != "" || name == nil {
		return given, nil
	}
	existing, err := table.Find(st, name)
	if fault.HasClass(err, "UNSUPPORTED_FEATURE") {
		return "", nil // The catalog is a server's, and cannot be read from here.
	}
	if existing == nil && settings.DefaultFormat.IsSet(st.Settings) {
		return settings.DefaultFormat.Get(st.Settings), err
	} else if existing == nil {
		return "", err
	}
	return existing.Format, nil
}

// checkWriteOptions refuses, before any work, whatever the target of a builder's write would ignore.
func checkWriteOptions(st *session.Statement, w *sql.Write) error {
	needsTransactions := st.Commit.App != nil || w.ClusterBy != nil || w.ReplaceWhere != nil || st.Commit.Expectations != nil
	if !needsTransactions && len(w.Options) == 0 {
		return nil
	}
	formatName, err := targetFormat(st, w.Format, w.Table)
	if err != nil {
		return err
	}
	if needsTransactions && formatName != "" && !table.IsTransactional(formatName) {
		return fault.New("UNSUPPORTED_FEATURE", "Once, Expect, ReplaceWhere and ClusterBy need a Delta table, not %s", formatName)
	}
	use := format.Write
	if w.Table != nil && !w.ByPosition {
		use |= format.Define // The same program makes the table in its first run, and adds to it in later runs.
	}
	return st.Session.Backend.CheckOptions(formatName, use, w.Options)
}

func checkCreateOptions(st *session.Statement, s *sql.CreateTable) error {
	if len(s.Options) == 0 {
		return nil
	}
	if s.Location != "" && table.PathOption.IsGiven(s.Options) {
		return fault.New("DUPLICATE_CLAUSES", "give either LOCATION or the option path, not both")
	}
	formatName, err := targetFormat(st, s.Format, s.Name)
	if err != nil {
		return err
	}
	return st.Session.Backend.CheckOptions(formatName, format.Define, s.Options)
}

// checkOptionsFitTable refuses the options of a write that cannot apply to the table which is already there.
func checkOptionsFitTable(existing *catalog.Entry, w sql.Write, createsAnew bool) error {
	isDynamic := strings.EqualFold(table.PartitionOverwriteOption.Text(w.Options), "dynamic")
	replacesSome := isDynamic || w.ReplaceWhere != nil || table.ReplaceWhereOption.IsGiven(w.Options)
	if createsAnew && w.Mode == sql.Overwrite && replacesSome {
		return fault.New("INVALID_OPTIONS", "SaveAsTable would replace all of the %s table %q, and not only some of its rows; "+
			"InsertInto can replace some partitions", existing.Format, existing.Name)
	}
	path, given := table.PathOption.Lookup(w.Options)
	if !given || createsAnew {
		return nil
	}
	location, err := store.Canonical(path)
	if err == nil && location != existing.Location {
		return fault.New("INVALID_OPTIONS", "the option path is %s, but the table is at %s", location, existing.Location)
	}
	return err
}

// checkLoadOptions checks both lists of options of COPY INTO.
func checkLoadOptions(s *sql.CopyInto) error {
	if err := table.CopyOptions.Check(s.CopyOptions, format.Operation{Use: format.Write, Label: "COPY_OPTIONS"}); err != nil {
		return err
	}
	return table.CheckLoadOptions([]string{s.Format}, s.FormatOptions)
}
