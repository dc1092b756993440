package cluster_test

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/shoal-engine/shoal/adaptive"
	"github.com/shoal-engine/shoal/cluster"
	"github.com/shoal-engine/shoal/cluster/driver"
	"github.com/shoal-engine/shoal/dataframe"
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/settings"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/io/format"
	"github.com/shoal-engine/shoal/io/store"
	"github.com/shoal-engine/shoal/physical/function"
	"github.com/shoal-engine/shoal/physical/plan"
)

const keptRows = 600_000

var idColumn = types.Schema{{Name: "id", Type: types.Long}}

// statement runs hand-made plans in one job, as MERGE does.
type statement struct {
	t      *testing.T
	job    *adaptive.Job
	values settings.Values
}

// newStatement runs on a fleet, or in this process if the fleet is empty.
func newStatement(f *fleet) *statement {
	s := &statement{t: f.t, values: settings.Values{"cluster.secret": secret, "cluster.driver_stage_size": "0"}}
	var on cluster.Cluster
	if len(f.executors) > 0 {
		connection := must(driver.Connect(f.t.Context(), s.values, f.addresses()[:1]))(f.t)
		f.t.Cleanup(connection.Close)
		eventually(f.t, "all executors are known", func() bool {
			return len(must(connection.Members(f.t.Context()))(f.t)) == len(f.executors)
		})
		on = connection
	}
	s.job = adaptive.NewJob(f.t.Context(), on)
	f.t.Cleanup(func() { s.job.Close(nil) })
	return s
}

func (s *statement) query(root *plan.Node) adaptive.Query {
	return adaptive.Query{
		Plan: root, Settings: s.values, Functions: &function.Env{Zone: time.UTC}, Files: format.Input{Store: store.Default},
	}
}

// keep shuffles the numbers below keptRows, and keeps them.
func (s *statement) keep(by plan.Distribution) *plan.Kept {
	numbers := &plan.Node{Op: &plan.Range{End: keptRows, Step: 1, Partitions: 60}, Schema: idColumn}
	exchange := &plan.Exchange{By: by, Partitions: 30}
	if by == plan.ByHash {
		exchange.Keys = []int{0}
	}
	kept, _, err := s.job.Keep(s.t.Context(), s.query(numbers.With(exchange, numbers)))
	if err != nil || kept.Rows != keptRows {
		s.t.Fatalf("kept %+v: %v", kept, err)
	}
	return kept
}

// checkSum adds the kept numbers up in a later query.
func (s *statement) checkSum(kept *plan.Kept) (*adaptive.Report, error) {
	rows := &plan.Node{Op: kept, Schema: idColumn}
	sum := &plan.Aggregate{Calls: []plan.AggregateCall{{Name: "sum", Args: []*plan.Expr{plan.ColumnOf(idColumn, 0)}}}}
	var got int64
	report, err := s.job.Run(s.t.Context(), s.query(rows.With(sum, rows)), func(batch *vector.Batch) error {
		got = batch.Columns[0].Value(0).Int
		return nil
	})
	if want := int64(keptRows * (keptRows - 1) / 2); err == nil && got != want {
		s.t.Errorf("the kept rows add up to %d, want %d", got, want)
	}
	return report, err
}

func TestKeptRowsStayOnTheExecutorsUntilReleased(t *testing.T) {
	f := &fleet{t: t, memory: "1MB"}
	f.add(store.Default)
	f.add(store.Default)
	s := newStatement(f)
	kept := s.keep(plan.RoundRobin)
	for range 2 {
		report := must(s.checkSum(kept))(t)
		if executorsIn((*dataframe.Report)(report))["driver"] || report.Stages[0].RowsIn != keptRows || len(report.Stages) != 2 {
			t.Errorf("want the executors to read the rows where they lie:\n%s", report)
		}
	}
	if f.metric("spilled_bytes_total") == 0 || f.metric("shuffle_outputs") == 0 || f.metric("queries") != 2 {
		t.Error("want each executor to have one job, and the rows to be held and spilled")
	}
	s.job.Release(kept)
	eventually(t, "the rows are freed", func() bool { return f.metric("shuffle_outputs") == 0 })
	_, err := s.checkSum(kept)
	wantError(t, err, "has not kept")
}

func TestKeptRowsInOneProcess(t *testing.T) {
	s := newStatement(newFleet(t, 0))
	first, second := s.keep(plan.ByHash), s.keep(plan.RoundRobin)
	for _, kept := range []*plan.Kept{first, second, first} {
		must(s.checkSum(kept))(t)
	}
}

func TestLostKeptRowsAreComputedAgainIfTheyAreRepeatable(t *testing.T) {
	f := newFleet(t, 3)
	s := newStatement(f)
	kept := s.keep(plan.ByHash)
	f.fullest().Close()
	if report := must(s.checkSum(kept))(t); !strings.Contains(report.String(), "computed lost output of stage 1 again") {
		t.Error(report)
	}
	must(s.checkSum(kept))(t)
}

func TestLostKeptRowsThatMayDifferFailTheirReaders(t *testing.T) {
	f := newFleet(t, 3)
	s := newStatement(f)
	kept := s.keep(plan.RoundRobin)
	f.fullest().Close()
	report, err := s.checkSum(kept)
	if !errors.Is(err, adaptive.ErrKeptRowsLost) || report.Restarts > 0 {
		t.Fatalf("got %v after %d restarts", err, report.Restarts)
	}
	must(s.checkSum(s.keep(plan.RoundRobin)))(t) // The statement can begin again in the same job.
}
