package dataframe

import (
	"context"
	"reflect"
	"slices"

	"github.com/shoal-engine/shoal/dataframe/internal/analyzer"
	"github.com/shoal-engine/shoal/dataframe/internal/command"
	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/internal/render"
	"github.com/shoal-engine/shoal/dataframe/internal/session"
	"github.com/shoal-engine/shoal/internal/settings"
	"github.com/shoal-engine/shoal/internal/vector"
)

// What a shell or a notebook needs of a session, beyond what a program does.

// Preview holds the first and the last rows of a result, as text that is safe on a terminal.
// Its Text(width) is a table, Vertical() has a line for each value, and Schema, Lines(), Nulls() and Count() are their parts.
type Preview = render.Preview

// Preview runs the frame, and keeps at most keep of its first and last rows. It stops the query once it has counted
// more than countTo rows.
func (f *Frame) Preview(ctx context.Context, keep int, countTo int64) (*Preview, error) {
	var preview *Preview
	err := f.each(ctx, func(result resultInfo) (batchSink, error) {
		preview = render.NewPreview(result.schema, result.zone, keep, countTo)
		return func(batch *vector.Batch) error {
			render.AddToPreview(preview, batch)
			if preview.More {
				return errStop
			}
			return nil
		}, nil
	})
	if err != nil {
		return nil, err
	}
	return preview, nil
}

// ScanBatches is [Rows] for a type that is not known at compile time. It fills a slice, given by its
// address, with one batch of rows after another, for as long as next returns true.
func (f *Frame) ScanBatches(ctx context.Context, slice any, next func() bool) error {
	pointer := reflect.ValueOf(slice)
	if pointer.Kind() != reflect.Pointer || pointer.Elem().Kind() != reflect.Slice {
		return misuse("ScanBatches takes the address of a slice, not a %T", slice)
	}
	rows := pointer.Elem()
	rows.SetZero()
	return f.decode(ctx, rows, func() error {
		if !next() {
			return errStop
		}
		rows.SetZero()
		return nil
	})
}

// Tables lists the tables and views of the current schema, and the temporary views. It is quicker
// than [Catalog.Tables], since it leaves out the comments of Delta tables.
func (s *Session) Tables(ctx context.Context) (tables []TableInfo, err error) {
	err = s.statement(ctx, session.Options{Visibility: session.VisibleIfItQueries}, func(st *session.Statement) error {
		listed, err := command.TableNames(st)
		tables = each(listed, func(table command.TableInfo) TableInfo { return TableInfo(table) })
		return err
	})
	return tables, located(err, caller())
}

// FunctionNames lists the functions that SQL can call.
func (s *Session) FunctionNames() []string {
	return slices.Concat(analyzer.FunctionNames(), s.state.Begin(s.lifetime, session.Options{}).UserFunctions())
}

// IsBlank reports whether the frame comes from a statement that has no result, such as CREATE VIEW.
func (f *Frame) IsBlank() bool {
	if f.Err() != nil {
		return false
	}
	source, ok := f.query.Clause.(*logical.Source)
	return ok && len(source.Schema) == 0
}

// SettingKeys lists the keys that [Set] takes.
func SettingKeys() []string {
	return each(settings.All(), func(d settings.Declaration) string { return d.Name })
}
