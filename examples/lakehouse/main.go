// Lakehouse keeps a Delta table of orders: it loads, appends, merges, repairs, travels in time and tidies up.
// An incremental job follows its changes, and keeps each customer's total in a second table.
//
//	go run ./examples/lakehouse
package main

import (
	"context"
	"fmt"
	"io"
	"log"
	"os"
	"path/filepath"

	"github.com/shoal-engine/shoal/dataframe"
	fn "github.com/shoal-engine/shoal/dataframe/functions"
)

type order struct {
	ID       int64
	Customer string
	Cents    int64
}

func main() {
	dir, err := os.MkdirTemp("", "lakehouse")
	if err == nil {
		err = run(context.Background(), os.Stdout, dir)
		os.RemoveAll(dir)
	}
	if err != nil {
		log.Fatal(err)
	}
}

// tour holds what the steps share.
type tour struct {
	session *dataframe.Session
	orders  dataframe.DeltaTable
	out     io.Writer
	dir     string
}

func run(ctx context.Context, out io.Writer, dir string) error {
	s, err := dataframe.Open(ctx, dataframe.Set("warehouse", filepath.Join(dir, "warehouse")))
	if err != nil {
		return err
	}
	defer s.Close()
	t := tour{s, s.DeltaByName("orders"), out, dir}
	steps := []func(context.Context) error{
		t.create, t.load, t.updateTotals, t.appendOnce, t.merge, t.updateTotals, t.undoMistake, t.updateTotals, t.maintain,
	}
	for _, step := range steps {
		if err := step(ctx); err != nil {
			return err
		}
	}
	_, err = t.orders.Frame().OrderBy("id").Print(ctx, out, dataframe.PrintOptions{})
	return err
}

func (t tour) create(ctx context.Context) error {
	for _, statement := range []string{
		`CREATE TABLE orders (id BIGINT NOT NULL, customer STRING, cents BIGINT) CLUSTER BY (customer, id)
			TBLPROPERTIES ('delta.enableChangeDataFeed' = 'true')`,
		"ALTER TABLE orders ADD CONSTRAINT no_refunds CHECK (cents >= 0)",
		"CREATE TABLE totals (customer STRING, cents BIGINT)",
	} {
		if _, err := t.session.Exec(ctx, statement); err != nil {
			return err
		}
	}
	return nil
}

// updateTotals adds to the totals what has changed in the orders since it last ran. The merge
// commits together with the job's position, so no order is counted twice, even after a crash.
func (t tour) updateTotals(ctx context.Context) error {
	totals := t.session.DeltaByName("totals")
	_, err := totals.ApplyChanges(ctx, "sum", t.orders, func(changes *dataframe.Frame) (dataframe.Change, error) {
		signed := fn.Expr("IF(_change_type IN ('insert', 'update_postimage'), cents, -cents)")
		differences := changes.GroupBy("customer").Agg(fn.Sum(signed).As("cents"))
		return totals.As("t").Merge(differences.As("d"), fn.Expr("t.customer = d.customer")).
			WhenMatchedUpdate(dataframe.Assignments{"cents": fn.Expr("t.cents + d.cents")}).
			WhenNotMatchedInsertAll(), nil
	})
	if err != nil {
		return err
	}
	lines, err := dataframe.Collect[string](ctx, totals.Frame().OrderBy("customer").SelectExpr("customer || '=' || cents"))
	fmt.Fprintln(t.out, "totals:", lines)
	return err
}

// load takes each file of a folder once, however often it runs.
func (t tour) load(ctx context.Context) error {
	landing := filepath.Join(t.dir, "landing")
	if _, err := dataframe.FromSlice(t.session, []order{{1, "north", 1200}, {2, "south", 560}}).Write().CSV(ctx, landing); err != nil {
		return err
	}
	for range 2 {
		report, err := t.orders.CopyInto(ctx, landing, dataframe.CopyOptions{Format: "csv"})
		if err != nil {
			return err
		}
		fmt.Fprintln(t.out, "new files loaded:", len(report.Loaded))
	}
	return nil
}

// appendOnce sends a batch twice, as a service does that crashed before it heard back.
func (t tour) appendOnce(ctx context.Context) error {
	batch := dataframe.FromSlice(t.session, []order{{3, "north", 90}, {4, "west", 4100}})
	for range 2 {
		report, err := t.orders.Once("checkout", 17).Append(ctx, batch)
		if err != nil {
			return err
		}
		fmt.Fprintln(t.out, "batch 17 skipped:", report.Commit.Skipped)
	}
	return nil
}

func (t tour) merge(ctx context.Context) error {
	changes := dataframe.FromSlice(t.session, []order{{2, "south", 600}, {3, "north", 0}, {5, "east", 75}})
	_, err := t.orders.As("t").Merge(changes.As("s"), fn.Expr("t.id = s.id")).
		WhenMatchedDelete(fn.Col("s.cents").Eq(0)).
		WhenMatchedUpdateAll().
		WhenNotMatchedInsertAll().
		Expect("every order has a customer", fn.Expr("count(customer) = count(*)")).
		Exec(ctx)
	return err
}

func (t tour) undoMistake(ctx context.Context) error {
	mistake, err := t.orders.Update(ctx, fn.Lit(true), dataframe.Assignments{"cents": fn.Lit(0)})
	if err != nil {
		return err
	}
	before := mistake.Commit.Version - 1
	total, err := dataframe.Collect[int64](ctx, t.session.SQL("SELECT sum(cents) FROM orders VERSION AS OF ?", before))
	if err != nil {
		return err
	}
	fmt.Fprintf(t.out, "version %d had %d cents\n", before, total[0])
	_, err = t.orders.Restore(ctx, before)
	return err
}

func (t tour) maintain(ctx context.Context) error {
	if _, err := t.orders.Optimize(ctx); err != nil {
		return err
	}
	expired, err := t.orders.Vacuum(ctx)
	if err != nil {
		return err
	}
	fmt.Fprintln(t.out, "files past the seven days:", len(expired))
	history, err := t.orders.History(ctx, -1)
	for _, commit := range history {
		fmt.Fprintln(t.out, commit.Version, commit.Operation)
	}
	return err
}
