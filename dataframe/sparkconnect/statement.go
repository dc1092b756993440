package sparkconnect

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	"github.com/shoal-engine/shoal/dataframe/internal/catalog"
	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/internal/session"
	"github.com/shoal-engine/shoal/dataframe/internal/sparksql"
	"github.com/shoal-engine/shoal/dataframe/internal/sql"
	"github.com/shoal-engine/shoal/dataframe/internal/table"
	"github.com/shoal-engine/shoal/internal/fault"
)

// Execute implements session.Backend. A statement that holds a query or an expression is rendered from its plan,
// since those may use the session's views, functions and parameters. Any other goes as it was written.
func (b *backend) Execute(st *session.Statement, statement sql.Statement) (result session.Result, err error) {
	if w, isWrite := statement.(*sql.Write); isWrite {
		return b.write(st, *w)
	}
	if c := st.Commit; c.App != nil || c.Expectations != nil || c.UserMetadata != "" {
		return result, sparksql.Unsupported("Once, Expect or UserMetadata on anything but a write")
	}
	defer fault.Recover(&err)
	s := &statementRenderer{backend: b, requestBuilder: newRequestBuilder(st)}
	text := st.Text
	switch statement := statement.(type) {
	case *sql.Use:
		return result, b.use(st, statement.Name)
	case *sql.DescribeHistory: // It may be a subquery, and so only a part of the text.
		text = "DESCRIBE HISTORY " + s.name(statement.Table)
		if statement.Limit >= 0 {
			text += " LIMIT " + strconv.Itoa(statement.Limit)
		}
	case *sql.CreateTable:
		if clause := statement.TransactionalClause(); clause != "" {
			return result, sparksql.Unsupported("CREATE TABLE with " + clause)
		}
		if statement.Like != nil {
			break
		}
		if w, isWrite := asWrite(statement); isWrite {
			return b.write(st, w)
		}
		text = s.createTable(statement)
	case *sql.Insert:
		return s.insert(statement)
	case *sql.Delete:
		text = s.delete(statement)
	case *sql.Update:
		text = s.update(statement)
	case *sql.Merge:
		text = s.merge(statement)
	case *sql.Optimize:
		text = s.optimize(statement)
	case *sql.Restore:
		text = s.restore(statement)
	}
	if text == "" {
		return result, sparksql.Unsupported("this statement, with parameters or from Go,")
	}
	return b.command(st, s.finish(text))
}

// command runs a statement, and brings over its result.
func (b *backend) command(st *session.Statement, statement *relation) (result session.Result, err error) {
	schema, rows, err := b.collect(st, statement)
	if len(schema) > 0 {
		result.Plan = logical.NewValues(schema, rows...)
	}
	return result, err
}

// statementRenderer renders one statement. A failure unwinds it with a panic, which Execute recovers.
type statementRenderer struct {
	backend *backend
	*requestBuilder
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(fault.From(err, "SPARK_ERROR"))
	}
	return value
}

// target renders the name of a table that is to change.
func (b *backend) target(st *session.Statement, name []string) (string, error) {
	switch at := table.AtPath(name); {
	case st.IsTemporaryView(name):
		return "", fault.New("EXPECT_TABLE_NOT_VIEW", "%q is a temporary view, which cannot be changed", name[len(name)-1])
	case at == nil:
		return sparksql.Name(qualified(st, name)...), nil
	case !table.IsTransactional(at.Format):
		return "", sparksql.Unsupported("changing a %s folder by a statement, and not by a write,", at.Format)
	default:
		path, err := b.path(at.Location)
		return sparksql.Name(at.Format, path), err
	}
}

func (s *statementRenderer) name(table []string) string { return must(s.backend.target(s.st, table)) }

func (s *statementRenderer) query(q *logical.Query) string { return must(s.Query(must(s.analyze(q)))) }

// asWrite is for the forms of CREATE TABLE ... AS that Spark has only in its writer.
func asWrite(c *sql.CreateTable) (w sql.Write, isWrite bool) {
	at := table.AtPath(c.Name)
	if c.Query == nil || table.IsTransactional(c.Format) || at != nil && table.IsTransactional(at.Format) || at == nil && !c.Replace ||
		c.MustExist || c.Columns != nil || c.Location != "" || c.Comment != "" || len(c.Properties) > 0 {
		return w, false
	}
	w = sql.Write{Query: c.Query, Table: c.Name, Format: c.Format, PartitionBy: c.PartitionBy, ClusterBy: c.ClusterBy, Options: c.Options}
	if c.Replace {
		w.Mode = sql.Overwrite
	} else if c.IfNotExists {
		w.Mode = sql.Ignore
	}
	return w, true
}

// clause is left out if it has no content.
func clause(before, content, after string) string {
	if content == "" {
		return ""
	}
	return " " + before + content + after
}

func when(condition bool, text string) string {
	if !condition {
		return ""
	}
	return " " + text
}

func names(all []string) string { return joined(all, sql.Quote) }

func optionalString(s string) string { return when(s != "", sparksql.String(s)) }

func pairs(entries map[string]string) string {
	return joined(slices.Sorted(maps.Keys(entries)), func(key string) string {
		return sparksql.String(key) + " = " + sparksql.String(entries[key])
	})
}

func (s *statementRenderer) createTable(c *sql.CreateTable) string {
	verb := "CREATE" + when(c.Replace, "OR REPLACE")
	name := c.Format
	location := ""
	if c.MustExist {
		verb = "REPLACE"
	}
	if at := table.AtPath(c.Name); at != nil {
		name = cmp.Or(name, at.Format)
	}
	if c.Location != "" {
		location = must(s.backend.path(c.Location))
	}
	columns := joined(c.Columns, func(column sql.ColumnDefinition) string {
		return sql.Quote(column.Name) + " " + catalog.DeclaredTypeSQL(column.Field) + when(column.NotNull, "NOT NULL") +
			clause("DEFAULT ", column.DefaultText, "") + clause("COMMENT", optionalString(column.Comment), "")
	})
	text := verb + " TABLE" + when(c.IfNotExists, "IF NOT EXISTS") + " " + s.name(c.Name) + clause("(", columns, ")") +
		when(name != "", "USING "+sql.Quote(name)) + clause("OPTIONS (", pairs(must(s.backend.writeOptions(s.st, name, true, c.Options))), ")") +
		clause("PARTITIONED BY (", names(c.PartitionBy), ")") + clause("CLUSTER BY (", names(c.ClusterBy), ")") +
		clause("LOCATION", optionalString(location), "") + clause("COMMENT", optionalString(c.Comment), "") +
		clause("TBLPROPERTIES (", pairs(c.Properties), ")")
	if c.Query != nil {
		text += " AS " + s.query(c.Query)
	}
	return text
}

func (s *statementRenderer) insert(i *sql.Insert) (result session.Result, err error) {
	target := s.name(i.Table)
	partition := joined(i.Partition, func(p sql.PartitionValue) string {
		if p.Value == nil {
			return sql.Quote(p.Column)
		}
		return sql.Quote(p.Column) + " = " + sparksql.String(s.constantText(p.Value))
	})
	layout := clause("PARTITION (", partition, ")") + clause("(", names(i.Columns), ")") + when(i.ByName, "BY NAME")
	verb := "INSERT INTO "
	if i.ReplaceWhere != nil {
		layout += " REPLACE WHERE " + must(s.condition(tableQuery(i.Table), i.ReplaceWhere))
	} else if i.Overwrite {
		verb = "INSERT OVERWRITE "
	}
	b := s.backend
	send := func(st *session.Statement, target string, rows *relation) (session.Result, error) {
		d := newRequestBuilder(st)
		return b.command(st, d.finish(verb+target+layout+" SELECT * FROM "+d.view(rows)))
	}
	c := change{overwrites: i.Overwrite && i.ReplaceWhere == nil, request: identify(s.st, i)}
	c.analyze = func() (*relation, *requestBuilder, error) {
		d := newRequestBuilder(s.st)
		rows, schema, err := d.rowsOf(i.Query)
		if !i.ByName { // the query's own names may repeat
			rows = renamed(rows, numbered(schema).Names())
		}
		return rows, d, err
	}
	c.write = func(st *session.Statement, rows *relation) (err error) {
		result, err = send(st, target, rows)
		return err
	}
	if table.AtPath(i.Table) == nil {
		t := must(b.describeTable(s.st, i.Table))
		c.target = t.rows()
		c.rehearse = func(rows *relation) error {
			return b.withTrialTable(s.st, t, true, func(name string) error {
				_, err := send(s.st, name, rows)
				return err
			})
		}
		if !t.commitsAtomically() {
			c.findCopy = func() (safetyCopy, error) { return b.tableCopy(s.st, i.Table) }
		}
	}
	err = b.apply(s.st, c)
	return result, err
}

func tableQuery(name []string) *logical.Query { return logical.NewQuery(&logical.Table{Path: name}) }
