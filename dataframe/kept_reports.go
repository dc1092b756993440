package dataframe

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"regexp"
	"slices"
	"time"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/internal/querylog"
	"github.com/shoal-engine/shoal/internal/settings"
	"github.com/shoal-engine/shoal/io/store"
)

// A kept report is one JSON file for each statement, in the folder that the setting reports.dir names.
// It is a stored format, which docs/formats.md describes.
const (
	keptVersion = 1
	// keptTime is how a file's name begins, so that the names sort by the start of their statements.
	keptTime = "20060102T150405.000000Z"
)

// keptName matches the name of a report's file. Its group is the statement's ID.
var keptName = regexp.MustCompile(`^\d{8}T\d{6}\.\d{6}Z-(\w+)\.json$`)

type keptStatement struct {
	Version        int           `json:"version"`
	ID             string        `json:"id"`
	Label          string        `json:"label"`
	Start          time.Time     `json:"start"`
	Elapsed        time.Duration `json:"elapsed"`
	Status         string        `json:"status"` // for other readers; it follows from Error
	Error          *keptError    `json:"error,omitempty"`
	Queries        []keptQuery   `json:"queries"`
	QueriesOmitted int           `json:"queriesOmitted,omitempty"`
}

type keptQuery struct {
	Start          time.Time     `json:"start"`
	Elapsed        time.Duration `json:"elapsed"`
	Columns        []keptColumn  `json:"columns"`
	TargetFileSize int64         `json:"targetFileSize,omitempty"`
	RestartReason  string        `json:"restartReason,omitempty"`
	StoppedEarly   bool          `json:"stoppedEarly,omitempty"`
	Error          *keptError    `json:"error,omitempty"`
	Report         *Report       `json:"report"`
}

type keptColumn struct {
	Name string `json:"name"`
	Type string `json:"type"`
}

func keptColumnOf(field types.Field) keptColumn { return keptColumn{field.Name, field.Type.String()} }

func (c keptColumn) restore() types.Field {
	parsed, _ := types.Parse(c.Type) // The rest of a report is worth showing even if a type is not known.
	return types.Field{Name: c.Name, Type: parsed}
}

type keptError struct {
	Class   string `json:"class"`
	Site    string `json:"site,omitempty"`
	Message string `json:"message"`
}

func keptErrorOf(err error) *keptError {
	if err == nil {
		return nil
	}
	known := fault.From(err, "EXECUTION_FAILED")
	return &keptError{known.Class, known.Site, known.Message}
}

func (e *keptError) restore() error {
	if e == nil {
		return nil
	}
	return &Error{Class: e.Class, Site: e.Site, Message: e.Message}
}

// checkReportsDir fails if reports are to be kept in a folder that cannot take them.
func checkReportsDir(ctx context.Context, values settings.Values) error {
	dir := settings.ReportsDir.Get(values)
	if dir == "" {
		return nil
	}
	probe, err := writeToReportsDir(ctx, dir, ".shoal-probe-"+rand.Text(), nil)
	if err != nil {
		return fault.New("INVALID_CONF_VALUE", "%s names a folder that cannot be written: %w", settings.ReportsDir.Name, err)
	}
	_ = store.Default.Delete(ctx, probe) // A bucket may forbid deleting, and readers pass over the probe.
	return nil
}

func writeToReportsDir(ctx context.Context, dir, name string, contents []byte) (path string, err error) {
	if dir, err = store.Canonical(dir); err != nil {
		return "", err
	}
	if store.IsLocal(dir) {
		// Reports hold the text of queries, so a new folder is private. One that exists keeps its mode.
		if err := os.MkdirAll(dir, 0o700); err != nil {
			return "", err
		}
	}
	path = store.Join(dir, name)
	return path, store.WriteFile(ctx, store.Default, path, contents, store.Replace)
}

// keepReport stores the report of a statement that has ended.
func keepReport(dir string, s StatementState) error {
	kept := keptStatement{
		Version: keptVersion, ID: s.ID, Label: s.Label, Start: s.Start, Elapsed: s.Elapsed,
		Status: s.Status(), Error: keptErrorOf(s.Err), Queries: []keptQuery{}, QueriesOmitted: s.QueriesOmitted,
	}
	for _, q := range s.Queries {
		kept.Queries = append(kept.Queries, keptQuery{
			Start: q.Start, Elapsed: q.Elapsed, Columns: each(q.Schema, keptColumnOf), TargetFileSize: q.TargetFileSize,
			RestartReason: q.RestartReason, StoppedEarly: q.StoppedEarly, Error: keptErrorOf(q.Err), Report: q.Report,
		})
	}
	contents, err := json.Marshal(kept)
	if err != nil {
		return err
	}
	// A cancelled statement has a report too, so its context cannot serve.
	ctx, cancel := context.WithTimeout(context.Background(), 30*time.Second)
	defer cancel()
	name := s.Start.UTC().Format(keptTime) + "-" + s.ID + ".json"
	_, err = writeToReportsDir(ctx, dir, name, append(querylog.RedactJSON(contents), '\n'))
	return err
}

// KeptReport is the file in which the setting reports.dir has kept one statement's report.
type KeptReport struct {
	ID   string // of the statement
	Path string
}

// KeptReports lists the reports in a folder or a bucket, the newest first. It passes over other files.
func KeptReports(ctx context.Context, dir string) (reports []KeptReport, err error) {
	if dir, err = store.Canonical(dir); err != nil {
		return nil, err
	}
	switch entry, err := store.Default.Stat(ctx, dir); {
	case errors.Is(err, fs.ErrNotExist):
		return nil, fault.New("PATH_NOT_FOUND", "there is no folder of reports at %s: %w", dir, fs.ErrNotExist)
	case err == nil && !entry.IsDir:
		return nil, fault.New("PATH_NOT_FOUND", "%s is a file; name the folder that holds the reports", dir)
	}
	entries, err := store.Default.List(ctx, dir, store.ListOptions{})
	for _, entry := range slices.Backward(entries) {
		if name := keptName.FindStringSubmatch(store.Base(entry.Path)); name != nil {
			reports = append(reports, KeptReport{ID: name[1], Path: entry.Path})
		}
	}
	return reports, err
}

// Read gives the statement as it was when it ended. Its queries have no IDs, and their files no statistics.
func (r KeptReport) Read(ctx context.Context) (StatementState, error) {
	contents, err := store.ReadFile(ctx, store.Default, r.Path)
	if err != nil {
		return StatementState{}, err
	}
	var kept keptStatement
	err = json.Unmarshal(contents, &kept)
	switch {
	case kept.Version > keptVersion:
		return StatementState{}, fault.New("INVALID_REPORT", "%s is a report of version %d, which needs a newer Shoal", r.Path, kept.Version)
	case err != nil:
		return StatementState{}, fault.New("INVALID_REPORT", "%s is damaged: %w", r.Path, err)
	case kept.Version != keptVersion:
		return StatementState{}, fault.New("INVALID_REPORT", "%s is not a report, as it has no version", r.Path)
	}
	s := StatementState{
		ID: r.ID, Label: kept.Label, Start: kept.Start, Elapsed: kept.Elapsed,
		Done: true, Err: kept.Error.restore(), QueriesOmitted: kept.QueriesOmitted,
	}
	for _, q := range kept.Queries {
		s.Queries = append(s.Queries, QueryState{
			Start: q.Start, Schema: each(q.Columns, keptColumn.restore), TargetFileSize: q.TargetFileSize,
			Progress: Progress{Elapsed: q.Elapsed, Report: q.Report}, Done: true,
			Restarted: q.RestartReason != "", RestartReason: q.RestartReason, StoppedEarly: q.StoppedEarly, Err: q.Error.restore(),
		})
	}
	return s, nil
}
