package kernel

import (
	"crypto/rand"
	"fmt"
	"sync"
	"time"

	"github.com/shoal-engine/shoal/cmd/shoal/internal/ipynb"
	"github.com/shoal-engine/shoal/dataframe"
)

const (
	progressDelay    = time.Second // A query that ends sooner shows no bar.
	progressInterval = 250 * time.Millisecond
)

// RunningQueries holds the latest state of each query that has not ended. It is safe for concurrent use.
type RunningQueries struct {
	mutex  sync.Mutex
	states map[int64]dataframe.QueryState
}

// Record is the callback for [dataframe.OnQuery].
func (q *RunningQueries) Record(state dataframe.QueryState) {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	if q.states == nil {
		q.states = map[int64]dataframe.QueryState{}
	}
	q.states[state.ID] = state
	if state.Done {
		delete(q.states, state.ID)
	}
}

// newest is the query that started last.
func (q *RunningQueries) newest() (newest dataframe.QueryState, found bool) {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	for _, state := range q.states {
		if state.ID > newest.ID {
			newest = state
		}
	}
	return newest, len(q.states) > 0
}

// progressOutput is the output of the running cell that holds its progress bar. Its lock orders the bar's messages
// and those of the cell's other outputs.
type progressOutput struct {
	sync.Mutex
	displayID      string // by which Jupyter updates it; empty if the cell has no such output
	isVisible      bool
	hasOtherOutput bool
}

// followProgress shows a progress bar while the cell's queries run long, until stop is called. It draws by the clock,
// so the elapsed time moves on during a long task too.
func (k *kernel) followProgress(r *request) (stop func()) {
	k.progress.Lock()
	k.progress.displayID, k.progress.hasOtherOutput = "", false
	k.progress.Unlock()

	start, stopping := time.Now(), make(chan struct{})
	var drawing sync.WaitGroup
	drawing.Go(func() {
		ticks := time.Tick(progressInterval)
		for stopped := false; !stopped; {
			select {
			case <-ticks:
			case <-stopping:
				stopped = true
			}
			k.progress.Lock()
			if state, running := k.queries.newest(); running && !stopped && time.Since(start) >= progressDelay {
				k.showProgress(r, state)
			} else {
				k.hideProgress(r)
			}
			k.progress.Unlock()
		}
	})
	return func() {
		close(stopping)
		drawing.Wait()
	}
}

// showProgress needs the lock of k.progress.
func (k *kernel) showProgress(r *request, state dataframe.QueryState) {
	elapsed := time.Since(state.Start).Truncate(time.Second)
	text, bar := fmt.Sprint("Running, ", elapsed), "<progress></progress>"
	if state.Tasks > 0 {
		text = fmt.Sprintf("Stage %d: %d of %d tasks, %s", state.Stage, state.TasksDone, state.Tasks, elapsed)
		bar = fmt.Sprintf(`<progress value="%d" max="%d"></progress>`, state.TasksDone, state.Tasks)
	}
	k.progress.isVisible = true
	k.publishProgress(r, map[string]string{ipynb.Plain: text, ipynb.HTML: bar + " " + text})
}

// hideProgress needs the lock of k.progress. The protocol can remove only all of a cell's outputs, so if the cell has
// others, the bar's output stays and is emptied.
func (k *kernel) hideProgress(r *request) {
	switch {
	case !k.progress.isVisible:
	case k.progress.hasOtherOutput:
		k.publishProgress(r, map[string]string{ipynb.Plain: "", ipynb.HTML: ""})
	default:
		k.publish(r, "clear_output", fields{"wait": false})
		k.progress.displayID = ""
	}
	k.progress.isVisible = false
}

func (k *kernel) publishProgress(r *request, data map[string]string) {
	kind := "update_display_data"
	if k.progress.displayID == "" {
		kind, k.progress.displayID = "display_data", rand.Text()
	}
	k.publish(r, kind, fields{"data": data, "metadata": fields{}, "transient": fields{"display_id": k.progress.displayID}})
}
