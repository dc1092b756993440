package backfill

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/shoal-engine/shoal/dataframe"
	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/internal/session"
	"github.com/shoal-engine/shoal/dataframe/internal/table"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/io/store"
	"github.com/shoal-engine/shoal/physical/plan"
)

var errInspected = errors.New("the plan has been seen")

// inspectAll fingerprints each interval before any runs, so that a source that changes meanwhile counts as changed.
func (r *run) inspectAll(ctx context.Context) error {
	for i, o := range r.report.Outcomes {
		if i > 0 && r.SQL != "" { // The same text reads the same sources.
			r.fingerprints = append(r.fingerprints, r.fingerprints[0])
			continue
		}
		fingerprint, err := r.inspect(ctx, o.Interval)
		// A Go job may read other files in each interval, and only those that are at fault should fail.
		if err != nil && (r.SQL != "" || fault.HasClass(err, clockClass) || ctx.Err() != nil) {
			return err
		}
		r.fingerprints = append(r.fingerprints, fingerprint)
	}
	return nil
}

// inspect analyzes an interval's work without running it.
func (r *run) inspect(ctx context.Context, in Interval) (fingerprint int64, err error) {
	digest := sha256.New()
	fmt.Fprintln(digest, r.SQL+r.substituted, r.Revision, r.whole, r.whole.Start.Location(),
		r.report.Outcomes[0].Interval, r.MissingOnly)
	comparable := r.SQL != "" || r.Revision != ""
	checks := session.Checks{Guard: func(st *session.Statement, n *logical.Node) error {
		comparable = comparable && (r.Revision != "" || !readsGoData(n))
		describe(digest, n)
		return cmp.Or(checkClock(st, n, r.statement == ""), r.addSources(digest, st), errInspected)
	}}
	if r.statement != "" {
		target := r.table
		session.SetChecks(&target, checks)
		_, err = target.Exec(ctx, r.statement, r.arguments(in)...)
	} else {
		err = explainWith(ctx, r.Rows(r.session, in), checks)
	}
	if errors.Is(err, errInspected) {
		err = nil
	}
	if !comparable || err != nil {
		fmt.Fprint(digest, rand.Text())
	}
	return int64(binary.BigEndian.Uint64(digest.Sum(nil)) >> (64 - fingerprintBits)), err
}

// explainWith plans a frame under some checks. It works on a copy, as the job may use the frame again.
func explainWith(ctx context.Context, frame *dataframe.Frame, checks session.Checks) error {
	if err := frame.Err(); err != nil {
		return err
	}
	checked := *frame
	session.SetChecks(&checked, checks)
	_, err := checked.Explain(ctx)
	return err
}

// describe writes out a plan's operators and expressions, so that a changed view counts as a changed query.
func describe(digest io.Writer, root *logical.Node) {
	root.Walk(func(n *logical.Node) {
		fmt.Fprint(digest, n.Op.Name(), n.Schema())
		if join, ok := n.Op.(*logical.Join); ok {
			fmt.Fprint(digest, join.Kind)
		}
		n.EachExpr(func(top *logical.Expr) {
			top.Walk(func(e *logical.Expr) { fmt.Fprint(digest, e.Kind, e.Name, e.Type, e.Value) })
		})
	})
}

func readsGoData(root *logical.Node) (found bool) {
	root.Walk(func(n *logical.Node) {
		switch n.Op.(type) {
		case *plan.External, *plan.MapBatches:
			found = true
		}
	})
	return found
}

// addSources lists the files that the statement reads, but for those of the target, which the run itself changes.
func (r *run) addSources(digest io.Writer, st *session.Statement) error {
	for _, source := range st.Sources {
		if len(source.Paths) == 0 || slices.ContainsFunc(source.Paths, store.IsWeb) {
			fmt.Fprint(digest, rand.Text()) // Nothing would show that a database or a download has changed.
			continue
		}
		location, err := store.Canonical(source.Paths[0])
		if err != nil {
			return err
		}
		isTimeTravel := table.VersionOption.IsGiven(source.Options) || table.TimestampOption.IsGiven(source.Options)
		if r.snapshot != nil && location == r.snapshot.Table.Dir() && !isTimeTravel {
			r.readsTarget = true
			continue
		}
		scans, err := table.ListedScans(source.Plan)
		if err != nil {
			return err
		}
		for _, scan := range scans {
			for _, file := range scan.Op.(*logical.Files).Files {
				fmt.Fprintf(digest, "%q %d %d %x\n", file.Path, file.Size, file.Modified.UnixNano(), file.Deleted)
			}
		}
	}
	return nil
}
