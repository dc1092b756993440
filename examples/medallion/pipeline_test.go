package medallion_test

import (
	_ "embed"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/shoal-engine/shoal/dataframe"
	"github.com/shoal-engine/shoal/dataframe/dataframetest"
)

//go:embed pipeline.sql
var pipeline string

// childVariable makes the test binary a process that only runs the script, so that it can be killed.
const childVariable = "MEDALLION_CHILD"

// arrivals has what the tables hold after each file has landed.
var arrivals = []struct {
	file             string
	events           int64
	customers, daily []string
}{
	{"2024-03-01.json", 4, []string{"1 Riga now", "2 Tartu now"}, []string{"2024-03-01 2 52.50"}},
	{
		"2024-03-02.json", 8, []string{"1 Riga 2024-03-02", "1 Kaunas now", "2 Tartu now", "3 Turku now"},
		[]string{"2024-03-01 2 52.50", "2024-03-02 2 7.25"},
	},
	{
		"2024-03-03.json", 8, []string{"1 Riga 2024-03-02", "1 Kaunas now", "3 Turku now"},
		[]string{"2024-03-01 1 12.50", "2024-03-02 1 7.25", "2024-03-03 1 99.99"},
	},
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func run(t *testing.T, script string) *dataframe.Session {
	t.Helper()
	s := dataframetest.Session(t, dataframe.Set("warehouse", "warehouse"))
	for _, statement := range dataframe.SplitStatements(script) {
		_, err := s.Exec(t.Context(), statement)
		check(t, err)
	}
	return s
}

// eachArrival lands the files one by one in a new working folder. After each it calls disturb, runs the script, and checks the tables.
func eachArrival(t *testing.T, disturb func()) *dataframe.Session {
	landing, err := filepath.Abs("landing")
	check(t, err)
	t.Chdir(t.TempDir())
	check(t, os.Mkdir("landing", 0o700))
	var s *dataframe.Session
	for _, want := range arrivals {
		data, err := os.ReadFile(filepath.Join(landing, want.file))
		check(t, err)
		check(t, os.WriteFile(filepath.Join("landing", want.file), data, 0o600))
		disturb()
		s = run(t, pipeline)
		dataframetest.Equal(t, s.SQL("SELECT count(*) FROM bronze.events"), []int64{want.events})
		dataframetest.Equal(t, s.SQL("SELECT concat_ws(' ', customer, city, nvl(string(date(valid_to)), 'now')) FROM silver.customers"),
			want.customers)
		dataframetest.Equal(t, s.SQL("SELECT count(DISTINCT key) FROM silver.customers"), []int{len(want.customers)})
		dataframetest.Equal(t, s.SQL("SELECT concat_ws(' ', day, orders, revenue) FROM gold.daily"), want.daily)
	}
	dataframetest.Equal(t, s.SQL("SELECT id || ' ' || city FROM silver.orders JOIN silver.customers ON key = customer_key"),
		[]string{"101 Riga", "103 Kaunas", "104 Turku"})
	return s
}

func TestASecondRunChangesNothing(t *testing.T) {
	s := eachArrival(t, func() { run(t, pipeline) })
	dataframetest.Equal(t, s.SQL("SELECT max(version) FROM (DESCRIBE HISTORY gold.daily)"), []int{len(arrivals)})
	dataframetest.Equal(t, s.SQL("SELECT string(body:amount) FROM bronze.events WHERE body:order::int = 104"), []string{"on request", "99.99"})
	dataframetest.Equal(t, s.SQL("SELECT string(body:kind) FROM bronze.events WHERE body:customer::int = 2"), []string{"erase"})
}

func TestARunAfterTheFeedHasExpired(t *testing.T) {
	eachArrival(t, func() {
		run(t, pipeline+"; SET delta.retention_check = false; VACUUM silver.orders RETAIN 0 HOURS")
	})
}

func TestKilledRunsDoNoHarm(t *testing.T) {
	if os.Getenv(childVariable) != "" {
		run(t, pipeline)
		return
	}
	program, err := os.Executable()
	check(t, err)
	random := rand.New(rand.NewPCG(1, 2))
	eachArrival(t, func() {
		// Each run lives longer than the last, until one is through.
		for lifetime := 10 * time.Millisecond; ; lifetime += lifetime/8 + time.Duration(random.IntN(2000))*time.Microsecond {
			child := exec.CommandContext(t.Context(), program, "-test.run=^"+t.Name()+"$")
			child.Env = append(os.Environ(), childVariable+"=1")
			killer := time.AfterFunc(time.Hour, func() { _ = child.Process.Kill() }) // It may have ended already.
			check(t, child.Start())
			killer.Reset(lifetime)
			err := child.Wait()
			if killer.Stop() {
				check(t, err)
				return
			}
		}
	})
}
