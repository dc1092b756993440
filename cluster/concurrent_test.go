package cluster_test

import (
	"context"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/shoal-engine/shoal/dataframe"
	"github.com/shoal-engine/shoal/dataframe/dataframetest"
)

// endless is a stage that runs until it is cancelled.
const endless = "(SELECT max(hash(id)) AS n FROM range(0, 1000000000000000, 1, 1000))"

// inOneProcessAndOnACluster runs a test with each kind of session.
func inOneProcessAndOnACluster(t *testing.T, test func(t *testing.T, open func(...dataframe.Option) *dataframe.Session)) {
	t.Run("local", func(t *testing.T) {
		test(t, func(options ...dataframe.Option) *dataframe.Session {
			return dataframetest.Session(t, append(options, dataframe.Set("slots.count", "2"))...)
		})
	})
	t.Run("cluster", func(t *testing.T) {
		f := newFleet(t, 2)
		test(t, f.session)
		eventually(t, "the work stops", func() bool { return f.metric("tasks_running")+f.metric("shuffle_outputs") == 0 })
	})
}

func TestIndependentStagesRunAtTheSameTime(t *testing.T) {
	const short = "(SELECT count(*) AS n FROM range(0, 1000, 1, 4))"
	inOneProcessAndOnACluster(t, func(t *testing.T, open func(...dataframe.Option) *dataframe.Session) {
		for _, query := range []string{
			"SELECT * FROM " + endless + " UNION ALL SELECT * FROM " + short,
			"SELECT /*+ BROADCAST(a) */ * FROM " + endless + " a JOIN " + short + " b ON a.n = b.n",
		} {
			ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
			s := open(dataframe.OnProgress(func(p dataframe.Progress) {
				if p.TasksDone == p.Tasks { // The short stage has ended, although the endless one comes first.
					cancel()
				}
			}))
			if _, err := s.SQL(query).Run(ctx); !errors.Is(err, context.Canceled) {
				t.Errorf("%s ended with %v", query, err)
			}
			cancel()
		}
	})
}

func TestAnEmptyBuildSideStopsTheProbeSide(t *testing.T) {
	const none = "(SELECT id FROM range(0, 900000, 1, 4) WHERE hash(id) = 5)"
	inOneProcessAndOnACluster(t, func(t *testing.T, open func(...dataframe.Option) *dataframe.Session) {
		// The probe side's failure is no more the query's than it would be if that side had never started.
		for _, probe := range []string{endless, "(SELECT max(1 DIV id) AS n FROM range(5))"} {
			query := "SELECT /*+ BROADCAST(b) */ count(*) FROM " + probe + " a JOIN " + none + " b ON a.n = b.id"
			dataframetest.Equal(t, open().SQL(query), []int64{0})
		}
	})
}

func TestConcurrentStagesRecoverTheOutputThatTheyShare(t *testing.T) {
	f := newFleet(t, 3)
	s := f.session(atStage(2, func() { f.fullest().Close() }))
	var branches []string
	for _, modulus := range []string{"70001", "50021", "30011"} {
		branches = append(branches, "SELECT max(total) FROM (SELECT sum(n * k) AS total FROM shared GROUP BY k % "+modulus+")")
	}
	sameAsLocal(t, s, "WITH shared AS (SELECT id % 200000 AS k, count(*) AS n FROM "+manyUnits+" GROUP BY k) "+
		strings.Join(branches, " UNION ALL ")+" ORDER BY 1")
	wantInReport(t, s, "computed lost output of stage 1 again")
}
