// Package kernel lets Jupyter run cells, by its messaging protocol over ZeroMQ.
package kernel

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"net"
	"os"
	"os/signal"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/go-zeromq/zmq4"

	"github.com/shoal-engine/shoal/cmd/shoal/internal/cell"
	"github.com/shoal-engine/shoal/cmd/shoal/internal/ipynb"
)

const textWidth = 120

// connection is the file in which Jupyter says where to listen.
type connection struct {
	Transport string `json:"transport"`
	IP        string `json:"ip"`
	Key       string `json:"key"`
	Scheme    string `json:"signature_scheme"`
	Shell     int    `json:"shell_port"`
	Control   int    `json:"control_port"`
	Publish   int    `json:"iopub_port"`
	Input     int    `json:"stdin_port"`
	Heartbeat int    `json:"hb_port"`
}

func readConnection(path string) (c connection, err error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return c, err
	}
	if err := json.Unmarshal(data, &c); err != nil {
		return c, fmt.Errorf("%s is not a Jupyter connection file: %w", path, err)
	}
	if c.Key == "" || c.Scheme != "hmac-sha256" {
		return c, fmt.Errorf("%s must have a key and the signature_scheme hmac-sha256: the kernel runs only signed messages", path)
	}
	return c, nil
}

func (c connection) endpoint(port int) string {
	if c.Transport == "ipc" {
		return fmt.Sprintf("ipc://%s-%d", c.IP, port)
	}
	return "tcp://" + net.JoinHostPort(c.IP, strconv.Itoa(port))
}

// kernel serves one Jupyter connection. The shell goroutine runs one cell at a time. The control goroutine answers
// interrupts and shutdown requests while a cell runs. Both publish on the same iopub socket.
type kernel struct {
	wire
	engine   *cell.Engine
	iopub    zmq4.Socket
	log      *log.Logger
	shutdown context.CancelFunc

	current   atomic.Pointer[request] // the cell that outputs belong to
	interrupt atomic.Pointer[context.CancelFunc]
	publisher sync.Mutex

	queries  *RunningQueries
	progress progressOutput
}

// Serve runs a kernel until Jupyter shuts it down or ctx ends. It takes over SIGINT, which then cancels only the running cell.
func Serve(ctx context.Context, connectionFile string, config cell.Config, queries *RunningQueries, warnings io.Writer) error {
	c, err := readConnection(connectionFile)
	if err != nil {
		return err
	}
	k := &kernel{wire: wire{key: []byte(c.Key), session: rand.Text(), seen: map[string]bool{}}, log: log.New(warnings, "shoal kernel: ", 0)}
	k.queries = queries
	k.engine = cell.New(config, k)
	defer k.engine.Close()

	socketContext := context.WithoutCancel(ctx)
	quiet := zmq4.WithLogger(log.New(io.Discard, "", 0))
	shell := zmq4.NewRouter(socketContext, quiet)
	control := zmq4.NewRouter(socketContext, quiet)
	heartbeat := zmq4.NewRep(socketContext, quiet)
	k.iopub = zmq4.NewPub(socketContext, quiet)
	for port, socket := range map[int]zmq4.Socket{
		c.Shell: shell, c.Control: control, c.Heartbeat: heartbeat, c.Publish: k.iopub, c.Input: zmq4.NewRouter(socketContext, quiet),
	} {
		defer socket.Close()
		if err := socket.Listen(c.endpoint(port)); err != nil {
			return err
		}
	}
	ctx, k.shutdown = context.WithCancel(ctx)
	defer k.shutdown()

	signal.Reset(os.Interrupt)
	interrupts := make(chan os.Signal, 1)
	signal.Notify(interrupts, os.Interrupt)
	defer signal.Stop(interrupts)

	go receive(ctx, heartbeat, func(ping zmq4.Msg) { _ = heartbeat.Send(ping) }) // the client asks again
	go k.serveControl(ctx, control, interrupts)
	k.serveShell(ctx, shell)
	time.Sleep(50 * time.Millisecond) // closing a socket drops what it has yet to send
	return nil
}

func receive(ctx context.Context, socket zmq4.Socket, handle func(zmq4.Msg)) {
	for ctx.Err() == nil {
		if message, err := socket.Recv(); err == nil { // an error is one client's leaving
			handle(message)
		}
	}
}

// requests queues a socket's signed requests.
func (k *kernel) requests(ctx context.Context, socket zmq4.Socket) <-chan *request {
	queue := make(chan *request, 1024)
	go receive(ctx, socket, func(message zmq4.Msg) {
		if r, err := k.decode(message.Frames); err != nil {
			k.log.Printf("ignored a message: %v", err)
		} else {
			queue <- r
		}
	})
	return queue
}

func (k *kernel) serveControl(ctx context.Context, socket zmq4.Socket, interrupts <-chan os.Signal) {
	queue := k.requests(ctx, socket)
	orphaned, parent := time.Tick(time.Second), os.Getppid()
	for {
		select {
		case r := <-queue:
			k.answer(socket, r, func() fields { return k.controlReply(r) })
		case <-interrupts:
			k.interruptCell()
		case <-orphaned:
			if os.Getenv("JPY_PARENT_PID") != "" && os.Getppid() != parent { // Jupyter has died
				k.shutdown()
			}
		case <-ctx.Done():
			return
		}
	}
}

func (k *kernel) serveShell(ctx context.Context, socket zmq4.Socket) {
	queue := k.requests(ctx, socket)
	policy := abortPolicy{shortestDelay: map[string]time.Duration{}}
	for {
		select {
		case r := <-queue:
			policy.observe(r)
			k.answer(socket, r, func() fields {
				isCell := r.kind == "execute_request"
				if isCell && policy.aborts(r) {
					return fields{"status": "aborted"}
				}
				reply := k.shellReply(ctx, r)
				stopsOnError := r.content.StopOnError == nil || *r.content.StopOnError
				if isCell && stopsOnError && reply["status"] == "error" {
					policy.failedAt = time.Now()
				}
				return reply
			})
		case <-ctx.Done():
			return
		}
	}
}

// answer sends the reply to a request, if it has one, between the statuses busy and idle.
func (k *kernel) answer(socket zmq4.Socket, r *request, work func() fields) {
	k.publish(r, "status", fields{"execution_state": "busy"})
	if reply := work(); reply != nil {
		k.send(socket, r.identities, r, strings.TrimSuffix(r.kind, "_request")+"_reply", reply)
	}
	k.publish(r, "status", fields{"execution_state": "idle"})
	if r.kind == "shutdown_request" {
		k.shutdown()
	}
}

func (k *kernel) publish(parent *request, kind string, content fields) {
	k.publisher.Lock()
	defer k.publisher.Unlock()
	k.send(k.iopub, [][]byte{[]byte(kind)}, parent, kind, content)
}

func (k *kernel) interruptCell() {
	if cancel := k.interrupt.Load(); cancel != nil {
		(*cancel)()
	}
}

// Width implements cell.Display.
func (k *kernel) Width() int { return textWidth }

// Show implements cell.Display.
func (k *kernel) Show(output ipynb.Output) {
	r := k.current.Load()
	if r == nil || r.content.Silent {
		return
	}
	k.progress.Lock()
	defer k.progress.Unlock()
	if output.Stream == "" {
		k.hideProgress(r)
	}
	k.progress.hasOtherOutput = true
	kind, content := output.Message()
	k.publish(r, kind, content)
}
