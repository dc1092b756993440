package dataframe

import (
	"cmp"
	"slices"

	"github.com/shoal-engine/shoal/dataframe/internal/session"
)

// Committed says what a change did to a Delta table.
type Committed struct {
	Version int64            // that it left the table at
	Skipped bool             // there was nothing to do, or it had been done before
	Metrics map[string]int64 // as the history shows them
}

// commitOptions holds the commit options that a builder has collected, and the first error in them.
type commitOptions struct {
	session.CommitOptions
	err error
}

func (c *commitOptions) once(appID string, version int64) {
	c.App = &session.AppVersion{AppID: appID, Version: version}
	if appID == "" || version < 0 {
		c.err = cmp.Or(c.err, misuse("Once takes an application's id and a version from 0"))
	}
}

func (c *commitOptions) expect(name string, aggregate Column) {
	condition, err := termOf(aggregate)
	c.Expectations = append(slices.Clip(c.Expectations), session.Expectation{Name: name, Condition: condition})
	c.err = cmp.Or(c.err, err)
}

func (c *commitOptions) check() error {
	if c.err == nil && c.After != nil && c.App == nil {
		return misuse("After needs Once")
	}
	return c.err
}

func reportOf(result session.Result) *WriteReport {
	report := newWriteReport(cmp.Or((*Report)(result.Report), new(Report)))
	report.Commit = (*Committed)(result.Commit)
	if out := result.Exported; out != nil {
		report.Files, report.Rows, report.Bytes, report.Guarded = out.Files, out.Rows, out.Bytes, out.Guarded
		report.FileSizes = slices.Repeat([]int64{out.Bytes}, out.Files)
	}
	return report
}

// Once makes a write to a Delta table happen exactly once. The application's version commits with
// the rows, and a write whose version is not above the stored one does nothing.
func (w Writer) Once(appID string, version int64) Writer {
	w.commit.once(appID, version)
	return w
}

// After makes Once fail with DELTA_CONCURRENT_TRANSACTION unless the stored version is still this one,
// as [DeltaTable.AppVersion] gave it. Two instances of a service then cannot write overlapping batches.
func (w Writer) After(version int64) Writer {
	w.commit.After = &version
	return w
}

// Expect is a quality gate for a write to a Delta table: unless a boolean aggregate over the new rows
// is true, it fails with EXPECTATION_FAILED and commits nothing.
func (w Writer) Expect(name string, aggregate Column) Writer {
	w.commit.expect(name, aggregate)
	return w
}

// ReplaceWhere overwrites only the rows of a Delta table for which a condition is true, as it must be for all the new ones.
func (w Writer) ReplaceWhere(condition Column) Writer {
	term, err := termOf(condition)
	w.write.ReplaceWhere, w.err = term, cmp.Or(w.err, err)
	return w.Mode(Overwrite)
}

// ClusterBy gives a new Delta table its clustering columns, by which OPTIMIZE arranges the rows.
func (w Writer) ClusterBy(names ...string) Writer {
	w.write.ClusterBy = slices.Clone(names)
	return w
}
