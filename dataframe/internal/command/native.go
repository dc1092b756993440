package command

import (
	"cmp"
	"context"

	"github.com/shoal-engine/shoal/adaptive"
	"github.com/shoal-engine/shoal/dataframe/internal/catalog"
	"github.com/shoal-engine/shoal/dataframe/internal/dml"
	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/internal/query"
	"github.com/shoal-engine/shoal/dataframe/internal/session"
	"github.com/shoal-engine/shoal/dataframe/internal/sql"
	"github.com/shoal-engine/shoal/dataframe/internal/table"
	_ "github.com/shoal-engine/shoal/dataframe/internal/table/delta"  // registers the format
	_ "github.com/shoal-engine/shoal/dataframe/internal/table/folder" // registers the format
	_ "github.com/shoal-engine/shoal/dataframe/internal/table/jdbc"   // registers the format
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/internal/settings"
	"github.com/shoal-engine/shoal/io/format"
	"github.com/shoal-engine/shoal/io/store"
)

// Native is the [session.Backend] that is Shoal's own engine. It finds tables in the session's
// catalog, reads and changes them through their formats, and runs queries on its Engine.
type Native struct {
	query.Engine
	Files   store.Store
	OnClose func() // may be nil
}

// Dial connects to a Spark Connect server, and returns a back end that calls finished after each
// query. Importing package sparkconnect sets it, so that other programs do not link the client.
var Dial func(ctx context.Context, address string, values settings.Values, finished func(*adaptive.Report)) (session.Backend, error)

// Store implements [session.Backend].
func (b *Native) Store() store.Store { return b.Files }

// Close implements [session.Backend].
func (b *Native) Close() error {
	if b.OnClose != nil {
		b.OnClose()
	}
	return nil
}

// CheckOptions implements [session.Backend].
func (*Native) CheckOptions(formatName string, use format.Use, given format.Options) error {
	names := []string{cmp.Or(formatName, table.DefaultFormat)}
	return table.CheckOptions(names, given, format.Operation{Use: use})
}

// Resolve implements [session.Backend].
func (*Native) Resolve(st *session.Statement, path []string, options format.Options) (session.Relation, error) {
	if id, err := st.Identifier(path); err == nil && id.Namespace == catalog.InformationNamespace {
		rows, err := informationView(st, id.Name)
		return session.Relation{Namespace: id.Namespace, Plan: rows}, err
	}
	entry, err := table.Get(st, path)
	if err != nil {
		return session.Relation{}, err
	} else if entry.IsView() {
		return session.Relation{Namespace: entry.Namespace, View: entry}, nil
	}
	read, err := entry.Read(options)
	if err == nil && len(options) > 0 {
		var known format.OptionList
		known, err = table.OptionsOf(entry.Format)
		read.Options = known.Override(entry.Options, options)
	}
	return session.Relation{Namespace: entry.Namespace, Read: read}, err
}

// Scan implements [session.Backend].
func (*Native) Scan(st *session.Statement, read *logical.Read) (*logical.Node, error) {
	tableFormat, err := table.Lookup(read.Format)
	if err != nil {
		return nil, err
	}
	return tableFormat.Scan(st, read)
}

// Tables implements [session.Backend].
func (*Native) Tables(st *session.Statement, namespace string) (listings []session.Listing, err error) {
	entries, err := loadEntries(st, namespace)
	for _, entry := range entries {
		listings = append(listings, listingOf(entry))
	}
	return listings, err
}

// Execute implements [session.Backend].
func (*Native) Execute(st *session.Statement, statement sql.Statement) (session.Result, error) {
	switch s := statement.(type) {
	case *sql.Use:
		return session.Result{}, checkUse(st, s)
	case *sql.CreateSchema:
		return session.Result{}, createSchema(st, s)
	case *sql.AlterSchema:
		return session.Result{}, alterSchema(st, s)
	case *sql.DropSchema:
		return session.Result{}, dropSchema(st, s)
	case *sql.CreateFunction:
		return session.Result{}, createFunction(st, *s)
	case *sql.Rename:
		return session.Result{}, rename(st, s)
	case *sql.CreateView:
		return session.Result{}, createView(st, s)
	case *sql.CreateTable:
		return createTable(st, s)
	case *sql.AlterTable:
		return alterTable(st, s)
	case *sql.Convert:
		return convert(st, s)
	case *sql.Drop:
		return session.Result{}, drop(st, s)

	case *sql.Write:
		return write(st, *s)
	case *sql.Insert:
		return insert(st, s, nil)
	case *sql.Truncate:
		return truncate(st, s)
	case *sql.CopyInto:
		return copyInto(st, s)
	case *sql.Delete:
		return dml.Delete(st, s)
	case *sql.Update:
		return dml.Update(st, s)
	case *sql.Merge:
		return dml.Merge(st, s)

	case *sql.Refresh:
		return session.Result{}, refresh(st, s)
	case *sql.Analyze:
		return session.Result{}, analyze(st, s)
	case *sql.Optimize:
		return optimize(st, s)
	case *sql.Vacuum:
		return vacuum(st, s)
	case *sql.Restore:
		return restore(st, s.To)

	case *sql.Show:
		return show(st, s)
	case *sql.ShowCreate:
		return showCreate(st, s)
	case *sql.DescribeSchema:
		return describeSchema(st, s)
	case *sql.Describe:
		return describe(st, s)
	case *sql.DescribeHistory:
		return describeHistory(st, s)
	case *sql.DescribeDetail:
		return describeDetail(st, s)
	}
	return session.Result{}, fault.Unsupported("the statement %T", statement)
}
