// Lakehouse keeps a Delta table of orders: it loads, appends, merges, repairs, travels in time and tidies up.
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
	for _, step := range []func(context.Context) error{t.create, t.load, t.appendOnce, t.merge, t.undoMistake, t.maintain} {
		if err := step(ctx); err != nil {
			return err
		}
	}
	_, err = t.orders.Frame().OrderBy("id").Print(ctx, out, dataframe.PrintOptions{})
	return err
}

func (t tour) create(ctx context.Context) error {
	_, err := t.session.Exec(ctx, "CREATE TABLE orders (id BIGINT NOT NULL, customer STRING, cents BIGINT) CLUSTER BY (customer, id)")
	if err == nil {
		_, err = t.session.Exec(ctx, "ALTER TABLE orders ADD CONSTRAINT no_refunds CHECK (cents >= 0)")
	}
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
