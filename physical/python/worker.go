package python

import (
	"bufio"
	"embed"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/shoal-engine/shoal/internal/fault"
)

//go:embed shoal_worker/*.py
var workerSource embed.FS

// secretPrefixes begin the names of the environment variables that may hold Shoal's secrets, or the credentials with
// which it reaches object stores and databases.
var secretPrefixes = []string{"SHOAL_", "AWS_", "AZURE_", "GOOGLE_APPLICATION_CREDENTIALS", "PGPASS", "PGSSLPASSWORD"}

// exitPatience is how long a worker that should exit is given before it is killed.
const exitPatience = 2 * time.Second

// worker is one Python process. It belongs to the pool while it is idle, and otherwise to one call.
type worker struct {
	session string
	command *exec.Cmd
	input   io.WriteCloser
	output  *bufio.Reader
	exited  chan struct{} // closed when the process has ended and its folder has been removed

	statement int64             // whose functions it has loaded
	calls     map[string]uint32 // the numbers under which it knows them, by Call.key
	modules   int               // how many of the session's modules it has

	busy         bool // it has not finished answering a request
	stopWatching func() bool
	idleTimer    *time.Timer
}

// startWorker starts a process, with a private folder for its own source and the session's modules.
func startWorker(interpreter, session string) (*worker, error) {
	folder, err := os.MkdirTemp("", "shoal-python-")
	if err != nil {
		return nil, fault.New("PYTHON_NOT_AVAILABLE", "cannot make a folder for a Python worker: %w", err)
	}
	w := &worker{session: session, exited: make(chan struct{}), calls: map[string]uint32{}}
	if err := w.start(interpreter, folder); err != nil {
		os.RemoveAll(folder)
		return nil, fault.New("PYTHON_NOT_AVAILABLE", "cannot start a Python worker: %w", err)
	}
	go func() {
		// Wait closes the pipes, so a read ends even if a child of the worker holds them open. The status is in ProcessState.
		_ = w.command.Wait()
		os.RemoveAll(folder)
		close(w.exited)
	}()
	return w, nil
}

func (w *worker) start(interpreter, folder string) (err error) {
	if err := os.CopyFS(folder, workerSource); err != nil {
		return err
	}
	const bootstrap = "import sys; sys.path.insert(0, sys.argv[1]); from shoal_worker.main import main; main(sys.argv[1])"
	w.command = exec.Command(interpreter, "-c", bootstrap, folder)
	w.command.Env = workerEnvironment()
	w.command.Stderr = os.Stderr
	if w.input, err = w.command.StdinPipe(); err != nil {
		return err
	}
	output, err := w.command.StdoutPipe()
	if err != nil {
		return err
	}
	w.output = bufio.NewReader(output)
	return w.command.Start()
}

// workerEnvironment is this process's environment without its secrets. Later entries override earlier ones.
func workerEnvironment() []string {
	// As in Spark, numerical libraries keep to the worker's one core, and strings hash alike in all workers.
	defaults := []string{"OMP_NUM_THREADS=1", "PYTHONHASHSEED=0", "PYTHONUNBUFFERED=1"}
	inherited := slices.DeleteFunc(os.Environ(), func(entry string) bool {
		return slices.ContainsFunc(secretPrefixes, func(prefix string) bool { return strings.HasPrefix(strings.ToUpper(entry), prefix) })
	})
	return append(defaults, inherited...)
}

func (w *worker) kill() { _ = w.command.Process.Kill() } // It fails only if the process has already ended.

// stop ends the worker's input, which lets its functions clean up, and waits for it to exit.
func (w *worker) stop() {
	w.input.Close()
	select {
	case <-w.exited:
	case <-time.After(exitPatience):
		w.kill()
		<-w.exited
	}
}

func (w *worker) hasExited() bool {
	select {
	case <-w.exited:
		return true
	default:
		return false
	}
}

// crashed is the error of a worker whose pipes have failed.
func (w *worker) crashed(function string) error {
	w.stop()
	return fault.New("PYTHON_WORKER_CRASHED",
		"the Python worker ended while it ran %s (%s); what it printed is in the standard error of the process that started it",
		function, w.command.ProcessState)
}
