package database

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/vector"
)

// recorder is a database without tables or a function version, which notes what it is told to do.
type recorder struct {
	driver.Connector
	log *[]string
}

func (r recorder) note(entry string) error {
	*r.log = append(*r.log, entry)
	return nil
}

func (r recorder) Connect(context.Context) (driver.Conn, error) { return r, nil }
func (r recorder) Prepare(text string) (driver.Stmt, error)     { return recorded{r, text}, nil }
func (r recorder) Begin() (driver.Tx, error)                    { return r, r.note("BEGIN") }
func (r recorder) Commit() error                                { return r.note("COMMIT") }
func (r recorder) Rollback() error                              { return r.note("ROLLBACK") }
func (recorder) Driver() driver.Driver                          { return nil }
func (recorder) Close() error                                   { return nil }

type recorded struct {
	recorder
	text string
}

func (recorded) NumInput() int                             { return -1 }
func (recorded) Query([]driver.Value) (driver.Rows, error) { return nil, errors.New("no such thing") }

func (s recorded) Exec(args []driver.Value) (driver.Result, error) {
	return nil, s.note(fmt.Sprint(s.text, args))
}

func TestAnyDatabaseGetsOneTransactionOfInserts(t *testing.T) {
	var log []string
	db := sql.OpenDB(recorder{log: &log})
	defer db.Close()
	target := Target{DB: db, Table: `s."T"`, Schema: types.Schema{{Name: `a"b`, Type: types.Long}, {Name: "c", Type: types.String}}}
	batch := &vector.Batch{Len: 2, Columns: []*vector.Vector{
		vector.Of(types.Long, vector.Value{Int: 1}, vector.Null), vector.Of(types.String, vector.Value{Text: "'"}, vector.Value{}),
	}}
	count, err := Write(t.Context(), target, func(emit func(*vector.Batch) error) error { return emit(batch) })
	const start = `BEGIN; CREATE TABLE s."T" ("a""b" BIGINT, "c" TEXT)[]; `
	if got := strings.Join(log, "; "); count != 2 || got != start+`INSERT INTO s."T" ("a""b", "c") VALUES (?, ?), (?, ?)[1 ' <nil> ]; COMMIT` {
		t.Errorf("got %d, %v, and the statements %s", count, err, got)
	}

	log = nil
	broken := errors.New("the query has failed")
	_, err = Write(t.Context(), target, func(func(*vector.Batch) error) error { return broken })
	if got := strings.Join(log, "; "); !errors.Is(err, broken) || got != start+"ROLLBACK" {
		t.Errorf("got %v, and the statements %s", err, got)
	}

	for _, target.Table = range []string{"", "t; DROP TABLE u", `"t" (a) --"`, "a.b.c.d"} {
		if _, err := Write(t.Context(), target, nil); err == nil {
			t.Errorf("%q was taken for a name", target.Table)
		}
	}
}
