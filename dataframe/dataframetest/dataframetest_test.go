package dataframetest_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/shoal-engine/shoal/dataframe/dataframetest"
)

// recorder keeps the failure that a test would have reported.
type recorder struct {
	testing.TB
	failure string
}

func (r *recorder) Errorf(format string, args ...any) { r.failure = fmt.Sprintf(format, args...) }

func TestTheClockStandsStill(t *testing.T) {
	dataframetest.Equal(t, dataframetest.Session(t).SQL("SELECT current_timestamp()"), []time.Time{dataframetest.Now})
}

func TestDifferencesAreReadable(t *testing.T) {
	type row struct {
		ID   int
		Name *string
	}
	s := dataframetest.Session(t)
	frame := s.SQL("SELECT * FROM VALUES (1, 'a'), (2, NULL), (2, NULL) AS t(id, name)")
	for _, c := range []struct {
		check func(testing.TB)
		want  string
	}{
		{func(t testing.TB) { dataframetest.Equal(t, frame, []row{{2, nil}, {1, new("a")}, {2, nil}}) }, ""},
		{
			func(t testing.TB) { dataframetest.Equal(t, frame, []row{{1, new("b")}, {2, nil}}) },
			"the rows differ (-want +got):\n- {ID: 1, Name: \"b\"}\n+ {ID: 1, Name: \"a\"}\n+ {ID: 2, Name: NULL}",
		},
		{
			func(t testing.TB) { dataframetest.EqualInOrder(t, s.Range(2), []int{1}) },
			"the rows differ (-want +got):\n- row 1: 1\n+ row 1: 0\n+ row 2: 1",
		},
		{
			func(t testing.TB) { dataframetest.EqualFrames(t, s.Range(1), s.SQL("SELECT 0 AS id")) },
			"the columns differ (-want +got):\n- id int\n+ id bigint",
		},
	} {
		r := &recorder{TB: t}
		c.check(r)
		if r.failure != c.want {
			t.Errorf("got the failure %q, want %q", r.failure, c.want)
		}
	}
}
