//go:build interop && linux

package cluster_test

import (
	"bufio"
	"flag"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/shoal-engine/shoal/dataframe"
	"github.com/shoal-engine/shoal/dataframe/dataframetest"
	"github.com/shoal-engine/shoal/io/store"
)

var runs = flag.Uint64("runs", 6, "how many seeded runs each test of faults makes")

// binaryVariable passes the built command to a test that runs itself again.
const binaryVariable = "TEST_SHOAL_BINARY"

func buildShoal(t *testing.T) string {
	if path := os.Getenv(binaryVariable); path != "" {
		return path
	}
	path := filepath.Join(t.TempDir(), "shoal")
	run(t, "go", "build", "-o", path, "../cmd/shoal")
	return path
}

func run(t *testing.T, command ...string) {
	t.Helper()
	if out, err := exec.Command(command[0], command[1:]...).CombinedOutput(); err != nil {
		t.Fatalf("%v: %v\n%s", command, err, out)
	}
}

// process is an executor of its own.
type process struct {
	*exec.Cmd
	address string
}

func startExecutor(t *testing.T, environment []string, command ...string) *process {
	p := &process{Cmd: exec.Command(command[0], append(command[1:], "--slots", "1")...)}
	p.Env = append(environment, "SHOAL_CLUSTER_SECRET="+secret)
	p.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	log := must(p.StderrPipe())(t)
	if err := p.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(p.kill)
	var said []string
	for lines := bufio.NewScanner(log); lines.Scan(); said = append(said, lines.Text()) {
		if found := regexp.MustCompile(`executor started" address=(\S+)`).FindStringSubmatch(lines.Text()); found != nil {
			go func() { _, _ = io.Copy(io.Discard, log) }()
			p.address = found[1]
			return p
		}
	}
	t.Fatal("the executor did not start: ", said)
	return nil
}

func (p *process) kill() {
	_ = p.Process.Kill() // it may have gone already
	_ = p.Wait()
}

func (p *process) signal(t *testing.T, signal syscall.Signal) {
	if err := p.Process.Signal(signal); err != nil {
		t.Error(err)
	}
}

// chaos writes tables while things go wrong.
type chaos struct {
	t         *testing.T
	root      string
	executors []*process
	steps     int // of progress in a calm write
	want      []string
	recovered map[string]int
}

const (
	// heavyRows shuffles both sides of a join, then for an aggregate, and then as the hint says.
	heavyRows = `SELECT /*+ %s */ k, k %% 5 AS p, max(s) AS s, count(*) AS n
		FROM (SELECT id %% 200000 AS k FROM range(0, 600000, 1, 24)) JOIN (SELECT id, md5(string(id)) AS s FROM range(0, 200000, 1, 12)) ON k = id GROUP BY k`
	checksum = "SELECT count(*), count(DISTINCT k), sum(decimal(hash(k, p, s, n))) FROM "
)

func newChaos(t *testing.T, root string, executors []*process) *chaos {
	c := &chaos{t: t, root: root, executors: executors, recovered: map[string]int{}}
	c.want = must(rowsOf(t.Context(), dataframetest.Session(t), checksum+"("+fmt.Sprintf(heavyRows, "REBALANCE")+")"))(t)
	c.steps = c.write("calm", "REBALANCE", 1, func() {})
	t.Cleanup(func() { t.Logf("of %d runs, so many reported each recovery: %v", *runs, c.recovered) })
	return c
}

func (c *chaos) addresses() (addresses []string) {
	for _, p := range c.executors {
		addresses = append(addresses, p.address)
	}
	return addresses
}

// strike writes a table, with a fault at a random moment. Half of the runs have a shuffle that is not repeatable.
func (c *chaos) strike(seed uint64, random *rand.Rand, fault func()) {
	hint := []string{"REPARTITION(k)", "REBALANCE"}[random.IntN(2)]
	c.write(fmt.Sprint("seed-", seed), hint, 1+random.IntN(c.steps), func() {
		time.Sleep(time.Duration(random.IntN(20_000)) * time.Microsecond)
		fault()
	})
}

// write calls meanwhile after so many steps of progress, which keeps a fault within the write on a machine of any speed.
func (c *chaos) write(name, hint string, after int, meanwhile func()) (steps int) {
	t, table := c.t, store.Join(c.root, name)
	moment := make(chan struct{})
	reach := sync.OnceFunc(func() { close(moment) })
	progress := dataframe.OnProgress(func(dataframe.Progress) {
		steps++
		if steps == after {
			reach()
		}
	})
	s := dataframetest.Session(t, dataframe.Cluster(c.addresses()...),
		dataframe.Set("cluster.secret", secret), dataframe.Set("cluster.timeout", "3s"),
		dataframe.Set("join.broadcast_limit", "0"), dataframe.Set("write.target_file_size", "1MB"), progress)
	defer s.Close()
	eventually(t, "all the executors are listed", func() bool {
		listed, _ := s.Executors(t.Context())
		return !slices.ContainsFunc(c.executors, func(p *process) bool {
			return !slices.ContainsFunc(listed, func(e dataframe.Executor) bool { return e.Address == p.address })
		})
	})
	var report *dataframe.WriteReport
	ended := make(chan error)
	go func() {
		var err error
		report, err = s.SQL(fmt.Sprintf(heavyRows, hint)).Write().PartitionBy("p").Delta(t.Context(), table)
		reach()
		ended <- err
	}()
	<-moment
	meanwhile()
	if err := <-ended; err != nil {
		t.Fatal(name, ": ", err)
	}
	for _, recovery := range []string{"retried a task", "second attempt", "computed lost output", "wrote the files again", "Restarts"} {
		if strings.Contains(report.Execution.String(), recovery) {
			c.recovered[recovery]++
		}
	}
	if got := must(rowsOf(t.Context(), dataframetest.Session(t), checksum+"delta.`"+table+"`"))(t); !slices.Equal(got, c.want) {
		t.Fatalf("%s: got %v, want %v\n%s", name, got, c.want, report.Execution)
	}
	log := must(store.Default.List(t.Context(), store.Join(table, "_delta_log"), store.ListOptions{}))(t)
	if commits := slices.DeleteFunc(log, func(e store.Entry) bool { return !strings.HasSuffix(e.Path, ".json") }); len(commits) != 1 {
		t.Fatalf("%s: the commits are %v", name, commits)
	}
	return steps
}

func TestWritesSurviveExecutorsThatDieStopOrJoin(t *testing.T) {
	shoal := buildShoal(t)
	start := func(seeds []string) *process {
		return startExecutor(t, nil, shoal, "executor", "--bind", "127.0.0.1:0", "--join="+strings.Join(seeds, ","))
	}
	first := start(nil)
	c := newChaos(t, t.TempDir(), []*process{first, start([]string{first.address}), start([]string{first.address})})
	for seed := range *runs {
		random := rand.New(rand.NewPCG(seed, 0))
		i := random.IntN(len(c.executors))
		victim := c.executors[i]
		switch seed % 3 {
		case 0:
			c.strike(seed, random, victim.kill)
			c.executors[i] = start(c.addresses())
		case 1: // it wakes in the middle of the recovery, or after the commit
			c.strike(seed, random, func() {
				victim.signal(t, syscall.SIGSTOP)
				time.Sleep(time.Duration(random.IntN(6000)) * time.Millisecond)
				victim.signal(t, syscall.SIGCONT)
			})
		case 2:
			c.strike(seed, random, func() { c.executors[i] = start(c.addresses()) })
			victim.signal(t, syscall.SIGTERM)
			if victim.Wait() != nil {
				t.Error("an executor did not leave cleanly")
			}
		}
	}
}
