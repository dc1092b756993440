package cell

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/shoal-engine/shoal/cmd/shoal/internal/page"
	"github.com/shoal-engine/shoal/cmd/shoal/internal/syntax"
	"github.com/shoal-engine/shoal/dataframe"
)

// magic is a command that starts with %.
type magic struct {
	name, arguments, help string
	run                   func(e *Engine, ctx context.Context, argument string) error
}

func magics() []magic {
	return []magic{
		{"help", "", "this text", (*Engine).help},
		{"tables", "[SCHEMA]", "the tables and views", (*Engine).tables},
		{"schema", "[SOURCE]", "its columns and their types", (*Engine).schema},
		{"vertical", "[SOURCE]", "its rows, with a line for each column", (*Engine).vertical},
		{"format", "[FORMAT]", "show results as table, vertical, csv or jsonl", (*Engine).setFormat},
		{"rows", "[N|all]", "how many rows a table shows", (*Engine).setRows},
		{"explain", "[SOURCE]", "the plan that it would start from", (*Engine).explain},
		{"stages", "", "what the last query did, stage by stage", (*Engine).stages},
		{"files", "[PATH|TABLE]", "a histogram of its file sizes, or of the last write's", (*Engine).files},
		{"plot", "bar|line [X Y]", "a chart of the last result", (*Engine).plot},
		{"plot", "histogram [X]", "the spread of one of its columns", (*Engine).plot},
		{"ui", "[FILE.html]", "serve the execution page, or save the last query's", (*Engine).ui},
		{"save", "[-f] FILE", "save the cells that succeeded as a .ipynb file", (*Engine).save},
		{"run", "FILE", "run a notebook, or a text file of cells", (*Engine).runFile},
		{"sql", "CELL", "take the cell as SQL", nil},
		{"go", "CELL", "take the cell as Go", nil},
	}
}

func splitMagic(line string) (name, argument string) {
	line = strings.TrimRight(strings.TrimLeft(line, "%"), "; \t\r\n")
	end := strings.IndexAny(line+" ", " \t")
	return strings.ToLower(line[:end]), strings.TrimSpace(line[end:])
}

func (e *Engine) runMagic(ctx context.Context, line string) error {
	if !strings.HasPrefix(line, "%") {
		return e.runForeign(ctx, line)
	}
	name, argument := splitMagic(line)
	for _, m := range magics() {
		if m.name == name && m.run != nil {
			return m.run(e, ctx, argument)
		}
	}
	return fmt.Errorf("there is no %%%s; %%help lists the commands", name)
}

// worthSaving is false of the commands that are about the interactive session, and not about the data.
func worthSaving(cell syntax.Part) bool {
	name, _ := splitMagic(cell.Text)
	return cell.Language != syntax.Magic || !slices.Contains([]string{"help", "save", "ui"}, name)
}

func (e *Engine) help(context.Context, string) error {
	var out strings.Builder
	out.WriteString("A cell is SQL ending in ; or Go with s, ctx and fn ready. _ is the last result.\n\n")
	for _, m := range magics() {
		fmt.Fprintf(&out, "  %-21s %s\n", "%"+m.name+" "+m.arguments, m.help)
	}
	out.WriteString("\nA SOURCE is a table, a path, a query or a Go variable, and by default _.\n" +
		"To look at data, try FROM 'path'; DESCRIBE 'path'; or SUMMARIZE 'path';\n" +
		"Tab completes, Ctrl-R searches, Ctrl-C cancels a cell, Ctrl-D leaves.")
	e.showText(out.String())
	return nil
}

func (e *Engine) tables(ctx context.Context, schema string) error {
	if schema != "" {
		tables, err := e.Session.Catalog().Tables(ctx, strings.TrimSuffix(schema, ".*")) // psql's habit
		if err != nil {
			return err
		}
		return e.showTables(ctx, tables)
	}
	tables, err := e.Session.Tables(ctx)
	if err != nil {
		return err
	}
	if err := e.showTables(ctx, tables); err != nil {
		return err
	}
	e.noteOtherSchemas(ctx)
	return nil
}

// noteOtherSchemas keeps a warehouse whose tables are all in other schemas from looking empty.
func (e *Engine) noteOtherSchemas(ctx context.Context) {
	catalog := e.Session.Catalog()
	schemas, _ := catalog.Schemas(ctx) // This is only a hint, and a server may not list its schemas.
	var others []string
	for _, schema := range schemas {
		if schema.Name != catalog.CurrentSchema() {
			others = append(others, schema.Name)
		}
	}
	if len(others) > 0 {
		e.note("%tables SCHEMA lists those of another schema: " + strings.Join(others, ", "))
	}
}

func (e *Engine) showTables(ctx context.Context, tables []dataframe.TableInfo) error {
	type row struct{ Name, Kind, Location string }
	var rows []row
	for _, table := range tables {
		switch {
		case table.Name == lastView:
		case table.Temporary:
			rows = append(rows, row{table.Name, "temporary view", ""})
		case table.View:
			rows = append(rows, row{table.Name, "view", ""})
		default:
			rows = append(rows, row{table.Name, table.Format + " table", table.Location})
		}
	}
	return showList(ctx, e, rows)
}

// source finds the frame that a command's argument stands for.
func (e *Engine) source(ctx context.Context, argument string) (*dataframe.Frame, error) {
	if argument == "" || argument == lastView {
		if e.last == nil {
			return nil, errors.New("there is no last result yet")
		}
		return e.last, nil
	}
	if e.golang != nil && e.golang.Frame(argument) != nil {
		return e.golang.Frame(argument), nil
	}
	if strings.ContainsAny(argument, " \t") && e.Syntax.Detect(argument).Language == syntax.SQL {
		return e.Session.SQL(argument, e.arguments()...), nil
	}
	if strings.Contains(argument, "`") {
		return e.Session.Table(argument), nil
	}
	return e.Session.Locate(ctx, unquote(argument))
}

func unquote(argument string) string { return strings.Trim(argument, `'"`) }

func (e *Engine) schema(ctx context.Context, argument string) error {
	frame, err := e.source(ctx, argument)
	if err != nil {
		return err
	}
	schema, err := frame.Schema(ctx)
	if err != nil {
		return err
	}
	type row struct{ Column, Type string }
	rows := make([]row, len(schema))
	for i, field := range schema {
		rows[i] = row{field.Name, field.Type.String()}
	}
	return showList(ctx, e, rows)
}

func (e *Engine) explain(ctx context.Context, argument string) error {
	frame, err := e.source(ctx, argument)
	if err != nil {
		return err
	}
	plan, err := frame.Explain(ctx)
	if err == nil {
		e.showText(plan)
	}
	return err
}

// lastQuery is the newest finished query that a cell, and not a command, ran and that is wanted.
func (e *Engine) lastQuery(wanted func(dataframe.QueryState) bool) (dataframe.QueryState, bool) {
	for _, q := range e.Log.Queries() {
		if q.Done && q.Report != nil && !strings.HasPrefix(q.Label, "%") && wanted(q) {
			return q, true
		}
	}
	return dataframe.QueryState{}, false
}

func anyQuery(dataframe.QueryState) bool { return true }

var errNoQuery = errors.New("no query has run yet")

func (e *Engine) stages(context.Context, string) error {
	q, ok := e.lastQuery(anyQuery)
	if !ok {
		return errNoQuery
	}
	e.showText(q.Report.String())
	return nil
}

func (e *Engine) ui(_ context.Context, argument string) error {
	if argument == "" {
		url, err := e.ServePage()
		if err == nil {
			e.note("The execution page is at " + url)
		}
		return err
	}
	path := unquote(argument)
	statements := e.Log.Statements()
	last := slices.IndexFunc(statements, func(s dataframe.StatementState) bool { return !strings.HasPrefix(s.Label, "%") })
	if last < 0 {
		return errors.New("no statement has run yet")
	}
	err := page.SaveStatement(path, statements[last])
	if err == nil {
		e.note("Saved the last statement's page to " + path)
	}
	return err
}
