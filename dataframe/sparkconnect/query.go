package sparkconnect

import (
	"bytes"
	"crypto/rand"
	"fmt"
	"time"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/ipc"

	"github.com/shoal-engine/shoal/adaptive"
	"github.com/shoal-engine/shoal/dataframe/internal/analyzer"
	"github.com/shoal-engine/shoal/dataframe/internal/connect/pb"
	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/internal/query"
	"github.com/shoal-engine/shoal/dataframe/internal/session"
	"github.com/shoal-engine/shoal/dataframe/internal/sparksql"
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/arrowconv"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/internal/settings"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/physical/plan"
)

// maxLocalBytes leaves room for the rest of a request within the 128 MB that a server takes by default.
const maxLocalBytes = 120 << 20

// requestBuilder builds one request to the server. It renders plans as SQL, and collects the files, tables and local
// rows that the SQL refers to as views. It belongs to one statement.
type requestBuilder struct {
	*sparksql.Renderer
	st         *session.Statement
	views      []*relation
	sources    []*relation // the files and tables on the server among them
	uploaded   map[logical.Op]string
	localBytes int
}

func newRequestBuilder(st *session.Statement) *requestBuilder {
	d := &requestBuilder{st: st, uploaded: map[logical.Op]string{}}
	d.Renderer = sparksql.New(st.Functions, d.leaf)
	return d
}

// view names a relation. The server keeps the name in its session for a moment, so no two may be alike.
func (d *requestBuilder) view(r *relation) string {
	name := "shoal_" + rand.Text()
	d.views = append(d.views, aliased(r, name))
	return name
}

// finish gives the relation of SQL that may use the draft's views.
func (d *requestBuilder) finish(text string) *relation {
	if len(d.views) == 0 {
		return sqlOf(text)
	}
	return sqlWithViews(text, d.views)
}

// selecting is SELECT items FROM r, and then any further clauses.
func selecting(items string, r *relation, clauses string) *relation {
	d := new(requestBuilder)
	return d.finish("SELECT " + items + " FROM " + d.view(r) + " " + clauses)
}

func (d *requestBuilder) analyze(q *logical.Query) (*logical.Node, error) {
	scope, err := analyzer.Analyze(d.st, q)
	if err != nil {
		return nil, err
	}
	return query.FillCaches(d.st, scope.Plan)
}

// rowsOf analyzes a query, and gives its relation and its columns.
func (d *requestBuilder) rowsOf(q *logical.Query) (*relation, types.Schema, error) {
	plan, err := d.analyze(q)
	if err != nil {
		return nil, nil, err
	}
	text, err := d.Query(plan)
	return d.finish(text), plan.Schema(), err
}

func (d *requestBuilder) leaf(n *logical.Node) (name string, err error) {
	switch op := n.Op.(type) {
	case *logical.Files:
		d.sources = append(d.sources, filesOf(op))
		return d.view(filesOf(op)), nil
	case *serverTable:
		d.sources = append(d.sources, op.relation)
		return d.view(op.relation), nil
	}
	if d.uploaded[n.Op] == "" {
		d.uploaded[n.Op], err = d.upload(n)
	}
	return d.uploaded[n.Op], err
}

// numbered gives columns names that Spark is sure to take.
func numbered(schema types.Schema) types.Schema {
	columns := make(types.Schema, len(schema))
	for i, f := range schema {
		columns[i] = types.Field{Name: fmt.Sprint("c", i), Type: f.Type}
	}
	return columns
}

// upload sends the rows that only this process has along with the query.
func (d *requestBuilder) upload(n *logical.Node) (name string, err error) {
	var data bytes.Buffer
	schema := arrowconv.Schema(numbered(n.Schema()))
	writer := ipc.NewWriter(&data, ipc.WithSchema(schema))
	add := func(batch *vector.Batch) error {
		record, err := arrowconv.Record(schema, batch)
		if err == nil {
			err = writer.Write(record)
		}
		if d.localBytes+data.Len() > maxLocalBytes {
			return fault.New("LOCAL_RELATION_SIZE_LIMIT_EXCEEDED",
				"a query can take up to %s of local rows to Spark; write them to files that it can read",
				settings.FormatSize(maxLocalBytes))
		}
		return err
	}
	switch op := n.Op.(type) {
	case *plan.Values:
		for i := 0; i < len(op.Batches) && err == nil; i++ {
			err = add(op.Batches[i])
		}
	case *plan.External:
		for part := 0; part < op.Parts && err == nil; part++ {
			err = op.Read(d.st.Context, part, add)
		}
	default:
		err = sparksql.Unsupported("%s", op.Name())
	}
	if err == nil {
		err = writer.Close()
	}
	d.localBytes += data.Len()
	return d.view(localRows(data.Bytes())), err
}

// records runs a relation, and lends out its rows. Spark sends at least one record, if only for the schema.
func (b *backend) records(st *session.Statement, r *relation, each func(arrow.RecordBatch) error) error {
	return b.send(st, queryOf(r), func(response *pb.ExecutePlanResponse) error {
		data := response.GetArrowBatch().GetData()
		if len(data) == 0 {
			return nil
		}
		reader, err := ipc.NewReader(bytes.NewReader(data))
		if err != nil {
			return fault.New("SPARK_ERROR", "cannot read the server's rows: %w", err)
		}
		defer reader.Release()
		for reader.Next() {
			if err := each(reader.RecordBatch()); err != nil {
				return err
			}
		}
		return reader.Err()
	})
}

// collect brings a small result over, with the types that the server gives it.
func (b *backend) collect(st *session.Statement, r *relation) (schema types.Schema, rows [][]vector.Value, err error) {
	err = b.records(st, r, func(record arrow.RecordBatch) (err error) {
		if schema, err = arrowconv.FromSchema(record.Schema()); err != nil {
			return err
		}
		batch, err := arrowconv.FromRecord(schema, record)
		for i := 0; err == nil && i < batch.Len; i++ {
			row := make([]vector.Value, len(schema))
			for j, column := range batch.Columns {
				row[j] = column.Value(i)
			}
			rows = append(rows, row)
		}
		return err
	})
	return schema, rows, err
}

// Run implements session.Backend.
func (b *backend) Run(st *session.Statement, n *logical.Node, emit func(*vector.Batch) error) (*adaptive.Report, error) {
	report := &adaptive.Report{Start: time.Now()}
	defer b.end(report)
	deliver := func(batch *vector.Batch) error {
		report.Rows += int64(batch.Len)
		if emit == nil || batch.Len == 0 {
			return nil
		}
		return emit(batch)
	}
	d := newRequestBuilder(st)
	text, err := d.Query(n)
	if err != nil {
		return report, err
	}
	schema := n.Schema()
	return report, b.records(st, d.finish(text), func(record arrow.RecordBatch) error {
		for from := int64(0); from < record.NumRows(); from += vector.BatchRows {
			part := record.NewSlice(from, min(from+vector.BatchRows, record.NumRows()))
			batch, err := &vector.Batch{Len: int(part.NumRows())}, error(nil)
			if len(schema) > 0 {
				batch, err = arrowconv.FromRecord(schema, part)
			}
			part.Release()
			if err == nil {
				err = deliver(batch)
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
}

func (b *backend) end(report *adaptive.Report) {
	report.Elapsed = time.Since(report.Start)
	b.finished(report)
}

// DryRun implements session.Backend.
func (*backend) DryRun(*session.Statement, *logical.Node) ([]adaptive.Scan, error) {
	return nil, fault.Unsupported("a dry run on Spark")
}

// Explain gives the SQL that is sent, and Spark's plan for it.
func (b *backend) Explain(st *session.Statement, n *logical.Node) (string, error) {
	d := newRequestBuilder(st)
	text, err := d.Query(n)
	if err != nil {
		return "", err
	}
	_, rows, err := b.collect(st, d.finish("EXPLAIN "+text))
	text = "== Spark SQL ==\n" + text + "\n"
	for _, row := range rows {
		text += row[0].Text
	}
	return text, err
}
