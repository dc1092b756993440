package sqldriver_test

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/shoal-engine/shoal/dataframe"
	"github.com/shoal-engine/shoal/dataframe/dataframetest"
	_ "github.com/shoal-engine/shoal/dataframe/sqldriver"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(t *testing.T) *sql.DB {
	db, err := sql.Open("shoal", "slots.count=1&time_zone=Asia/Tokyo&warehouse="+url.QueryEscape(t.TempDir()))
	check(t, err)
	t.Cleanup(func() { _ = db.Close() })
	return db
}

func TestColumnsHaveTypes(t *testing.T) {
	rows, err := open(t).QueryContext(t.Context(), `SELECT true, 1, 0.5D, 12.30, 'é', X'00', DATE '2024-02-29',
		TIMESTAMP '2024-01-01 09:00', array(named_struct('a', NULL)), CAST(NULL AS BIGINT)`)
	check(t, err)
	defer rows.Close()
	columns, err := rows.ColumnTypes()
	check(t, err)
	var names []string
	var into []any
	for _, column := range columns {
		names, into = append(names, column.DatabaseTypeName()), append(into, reflect.New(column.ScanType()).Interface())
	}
	if got := strings.Join(names, " "); got != "BOOLEAN INT DOUBLE DECIMAL STRING BINARY DATE TIMESTAMP ARRAY BIGINT" {
		t.Errorf("the types are %s", got)
	}
	if precision, scale, _ := columns[3].DecimalSize(); precision != 4 || scale != 2 {
		t.Errorf("12.30 is a decimal(%d,%d)", precision, scale)
	}
	rows.Next()
	check(t, rows.Scan(into...))
	const want = `&{true true} &{1 true} &{0.5 true} &{12.30 true} &{é true} &[0] &{2024-02-29 00:00:00 +0000 UTC true} ` +
		`&{2024-01-01 09:00:00 +0900 JST true} &{[{"a":null}] true} &{0 false}`
	if got := fmt.Sprint(into...); got != want || rows.Next() {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestStatementsTakeParametersAndCountRows(t *testing.T) {
	db := open(t)
	for _, c := range []struct {
		text string
		args []any
		want int64
	}{
		{"CREATE TABLE t AS SELECT id, 'x' AS note, current_timestamp() AS at FROM range(10)", nil, 10},
		{"INSERT INTO t VALUES (?, ?, ?)", []any{10, sql.NullString{}, time.Unix(5, 0)}, 1},
		{"UPDATE t SET note = :note WHERE id IN (:ids)", []any{sql.Named("note", "it's"), sql.Named("ids", []int{1, 2})}, 2},
		{"DELETE FROM t WHERE id = ?", []any{new(3)}, 1},
		{"SELECT * FROM t", nil, 0},
	} {
		result, err := db.ExecContext(t.Context(), c.text, c.args...)
		check(t, err)
		if got, _ := result.RowsAffected(); got != c.want {
			t.Errorf("%s affected %d rows, want %d", c.text, got, c.want)
		}
	}
	count, err := db.PrepareContext(t.Context(), "SELECT count(*) FROM t WHERE note <=> ?")
	check(t, err)
	defer count.Close()
	for note, want := range map[any]int{"it's": 2, "x": 7, nil: 1} {
		var got int
		if err := count.QueryRowContext(t.Context(), note).Scan(&got); err != nil || got != want {
			t.Errorf("%v is in %d rows, %v", note, got, err)
		}
	}
	if err := db.QueryRowContext(t.Context(), "SELECT id FROM t WHERE false").Scan(new(int)); !errors.Is(err, sql.ErrNoRows) {
		t.Errorf("no row gave %v", err)
	}
	_, err = db.ExecContext(t.Context(), "SELECT 1 / (id - 5) FROM t")
	if failure, ok := errors.AsType[*dataframe.Error](err); !ok || failure.Class != "DIVIDE_BY_ZERO" {
		t.Errorf("got %v", err)
	}
	if _, err := db.BeginTx(t.Context(), nil); err == nil {
		t.Error("a transaction began")
	}
}

func TestAQueryStreamsUntilItIsClosedOrCanceled(t *testing.T) {
	db := open(t)
	const endless = "range(1000000000000000)"
	for _, end := range []string{"close", "cancel"} {
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		rows, err := db.QueryContext(ctx, "SELECT id FROM "+endless)
		check(t, err)
		for want := 0; want < 10000; want++ {
			var got int
			if !rows.Next() || rows.Scan(&got) != nil || got != want {
				t.Fatalf("row %d is %d, %v", want, got, rows.Err())
			}
		}
		check(t, db.QueryRowContext(ctx, "SELECT sum(id) FROM range(100000)").Scan(new(int))) // Open rows hold no slot.
		if end == "cancel" {
			cancel()
			for rows.Next() {
			}
			if !errors.Is(rows.Err(), context.Canceled) {
				t.Errorf("got %v", rows.Err())
			}
		}
		check(t, rows.Close())
	}
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
	defer cancel()
	if err := db.QueryRowContext(ctx, "SELECT max(hash(id)) FROM "+endless).Scan(new(int)); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v", err)
	}
}

func TestEachConnectionIsASessionOfItsOwn(t *testing.T) {
	s := dataframetest.Session(t)
	check(t, s.Range(3).CreateTempView("shared"))
	db := sql.OpenDB(s.Connector())
	defer db.Close()
	conn, err := db.Conn(t.Context())
	check(t, err)
	defer conn.Close()
	_, err = conn.ExecContext(t.Context(), "DECLARE least_id = 1")
	check(t, err)
	const text = "SELECT count(*) FROM shared WHERE id >= least_id"
	var count int
	if err := conn.QueryRowContext(t.Context(), text).Scan(&count); err != nil || count != 2 {
		t.Errorf("got %d, %v", count, err)
	}
	if err := db.QueryRowContext(t.Context(), text).Scan(&count); err == nil {
		t.Error("another connection sees the variable")
	}
	if _, err := sql.Open("shoal", "wharehouse=x"); err == nil || !strings.Contains(err.Error(), "warehouse") {
		t.Errorf("a misspelt setting gave %v", err)
	}
}
