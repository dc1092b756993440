package database

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/shoal-engine/shoal/internal/vector"
)

// mysql answers as MySQL would for a column "i`d" that holds 1 to 100: to it, "x" is a string.
type mysql struct {
	driver.Conn
	driver.Connector
}

func (m mysql) Connect(context.Context) (driver.Conn, error) { return m, nil }
func (mysql) Close() error                                   { return nil }

func (mysql) QueryContext(_ context.Context, query string, _ []driver.NamedValue) (driver.Rows, error) {
	switch {
	case strings.Contains(query, `MIN("`):
		return &rows{[]string{"a", "b"}, [][]driver.Value{{"i`d", "i`d"}}}, nil
	case strings.Contains(query, "MIN(`i``d`)"):
		return &rows{[]string{"a", "b"}, [][]driver.Value{{int64(1), []byte("100")}}}, nil
	}
	return &rows{[]string{"i`d"}, [][]driver.Value{{int64(7)}, {nil}, {"seven"}}}, nil
}

type rows struct {
	names  []string
	values [][]driver.Value
}

func (r *rows) Columns() []string                   { return r.names }
func (*rows) Close() error                          { return nil }
func (*rows) ColumnTypeDatabaseTypeName(int) string { return "BIGINT" }

func (r *rows) Next(into []driver.Value) error {
	if len(r.values) == 0 {
		return io.EOF
	}
	copy(into, r.values[0])
	r.values = r.values[1:]
	return nil
}

func TestSplitsCoverEveryValue(t *testing.T) {
	db := sql.OpenDB(mysql{})
	defer db.Close()
	s, err := Open(t.Context(), Query{DB: db, SQL: "SELECT * FROM t;", SplitBy: "I`D", Parts: 3})
	if err != nil {
		t.Fatal(err)
	}
	var conditions []string
	for _, statement := range s.statements {
		_, condition, _ := strings.Cut(statement, "(SELECT * FROM t\n) shoal_source WHERE ")
		conditions = append(conditions, strings.ReplaceAll(condition, "`i``d`", "x"))
	}
	if want := []string{"x < 34 OR x IS NULL", "x >= 34 AND x < 67", "x >= 67"}; !slices.Equal(conditions, want) {
		t.Errorf("got %q", s.statements)
	}
	err = s.Read(t.Context(), 0, func(*vector.Batch) error { return errors.New("no row should come") })
	if err == nil || !strings.Contains(err.Error(), `"seven"`) {
		t.Errorf("a value of the wrong type gave %v", err)
	}
}
