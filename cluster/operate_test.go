package cluster_test

import (
	"log/slog"
	"strings"
	"sync"
	"testing"

	"github.com/shoal-engine/shoal/cluster/executor"
	"github.com/shoal-engine/shoal/dataframe"
	"github.com/shoal-engine/shoal/io/store"
)

// journal is a log that a test can read while it is written.
type journal struct {
	mutex sync.Mutex
	text  strings.Builder
}

func (j *journal) Write(p []byte) (int, error) {
	j.mutex.Lock()
	defer j.mutex.Unlock()
	return j.text.Write(p)
}

func (j *journal) logger() *slog.Logger { return slog.New(slog.NewTextHandler(j, nil)) }

func (j *journal) has(part string) bool {
	j.mutex.Lock()
	defer j.mutex.Unlock()
	return strings.Contains(j.text.String(), part)
}

// addLogging adds an executor whose log the test can read.
func (f *fleet) addLogging() *journal {
	log, config := new(journal), f.config(store.Default)
	config.Logger = log.logger()
	e := must(executor.Start(f.t.Context(), config))(f.t)
	f.t.Cleanup(e.Close)
	f.executors = append(f.executors, e)
	return log
}

func TestAnExecutorLogsHowEachQueryEnded(t *testing.T) {
	f := newFleet(t, 0)
	log := f.addLogging()
	var last dataframe.StatementState
	s := f.session(dataframe.OnStatement(func(state dataframe.StatementState) { last = state }))

	must(s.Exec(t.Context(), "SELECT sum(id) FROM range(0, 100000, 1, 4)"))(t)
	eventually(t, "the end is logged", func() bool { return log.has(`msg="query ended" query_id=` + last.ID) })

	_, err := s.Exec(t.Context(), "SELECT sum(1 / (id - 99999)) FROM range(0, 100000, 1, 4)")
	wantError(t, err, "DIVIDE_BY_ZERO")
	eventually(t, "the failure is logged", func() bool { return log.has(`level=WARN msg="query failed" query_id=` + last.ID) })
	stage := last.Queries[0].Report.Unfinished[0]
	if !stage.Failed || stage.Tasks != 3 || stage.TasksPlanned != 4 || len(stage.Timeline) != 4 {
		t.Errorf("the failed stage is %+v", stage)
	}
	wantInReport(t, s, "a task failed at "+f.addresses()[0])
}

func TestALostExecutorIsLoggedAndTheLostRunIsReported(t *testing.T) {
	f, log := newFleet(t, 3), new(journal)
	var lost string
	s := f.session(dataframe.Logger(log.logger()), atStage(1, func() {
		victim := f.fullest()
		lost = victim.Member().Address
		victim.Close()
	}))
	eventually(t, "all executors are known", func() bool { return len(must(s.Executors(t.Context()))(t)) == 3 })
	const unrepeatable = "SELECT count(*) FROM (SELECT DISTINCT id, rand() FROM range(0, 600000, 1, 60))"
	must(s.Exec(t.Context(), unrepeatable))(t)
	if !log.has(`level=WARN msg="executor lost" query_id=`) || !log.has("address="+lost) {
		t.Errorf("the log lacks the loss of %s:\n%s", lost, &log.text)
	}
	runs := s.LastReport().LostRuns
	if len(runs) == 0 || !strings.Contains(runs[0].Cause, "output was lost") || len(runs[0].Report.Stages) == 0 {
		t.Errorf("the lost runs are %+v", runs)
	}
}
