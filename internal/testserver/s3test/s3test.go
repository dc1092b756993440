// Package s3test runs S3 servers on loopback for tests: a fake in the process, a real MinIO, and a bad network before either.
package s3test

import (
	"io"
	"log"
	"math/rand/v2"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"sync/atomic"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/johannesboyne/gofakes3"
	"github.com/johannesboyne/gofakes3/backend/s3mem"

	"github.com/shoal-engine/shoal/io/store"
	"github.com/shoal-engine/shoal/io/store/s3"
)

// Root is the bucket that every server has, empty at first.
const Root = "s3://" + bucket

const bucket, user, password = "lake", "dummy", "dummysecret"

// Server is an endpoint that lasts as long as its test.
type Server struct{ URL string }

// Store reaches the server.
func (s Server) Store() store.Store {
	return s3.New(aws.Config{BaseEndpoint: &s.URL, Credentials: credentials.NewStaticCredentialsProvider(user, password, "")})
}

// Use makes s3:// paths in store.Default go to the server. Tests that call it cannot run in parallel.
func (s Server) Use() { store.Register("s3", s.Store()) }

// Environment is what another process needs to reach the server, and nothing else.
func (s Server) Environment() []string {
	return []string{
		"AWS_ENDPOINT_URL=" + s.URL, "AWS_ACCESS_KEY_ID=" + user, "AWS_SECRET_ACCESS_KEY=" + password,
		"AWS_REGION=us-east-1", "AWS_ALLOW_HTTP=true", "AWS_EC2_METADATA_DISABLED=true",
	}
}

func serve(t testing.TB, handler http.Handler) Server {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return Server{server.URL}
}

// Fake starts a server in memory. It ignores the condition on a write in several parts.
func Fake(t testing.TB) Server {
	backend := s3mem.New()
	if err := backend.CreateBucket(bucket); err != nil {
		t.Fatal(err)
	}
	return serve(t, gofakes3.New(backend).Server())
}

// MinIO starts the program minio, which must be on PATH.
func MinIO(t testing.TB) Server {
	t.Helper()
	free, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	address, dir := free.Addr().String(), t.TempDir()
	_ = free.Close()
	if err := os.MkdirAll(filepath.Join(dir, "data", bucket), 0o700); err != nil {
		t.Fatal(err)
	}
	minio := exec.Command("minio", "server", "--quiet", "--address", address, filepath.Join(dir, "data"))
	minio.Env = []string{
		"HOME=" + dir, "MINIO_ROOT_USER=" + user, "MINIO_ROOT_PASSWORD=" + password,
		"MINIO_UPDATE=off", "MINIO_BROWSER=off", "MINIO_CALLHOME_ENABLE=off",
	}
	if err := minio.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = minio.Process.Kill(); _ = minio.Wait() })
	server := Server{"http://" + address}
	for deadline := time.Now().Add(time.Minute); ; {
		if _, err = server.Store().Stat(t.Context(), Root); err == nil {
			return server
		} else if time.Now().After(deadline) {
			t.Fatal("MinIO did not start: ", err)
		}
		time.Sleep(100 * time.Millisecond)
	}
}

// Fault is what a Network does to one request.
type Fault uint8

// The faults.
const (
	NoFault   Fault = iota
	Refuse          // answers 503, and does not pass the request on
	Conflict        // answers 409, as S3 does while another conditional write is under way
	LoseReply       // passes the request on, and then drops the connection
	CutReply        // sends only half of the reply's body
	Stall           // sends half of the reply's body, and then nothing until the client gives up
	Deny            // answers 403, as to a request that the caller's policy does not allow
)

// Sometimes fails the given share of requests, in all the ways that a network does.
func Sometimes(share float64) func(*http.Request) Fault {
	return func(*http.Request) Fault {
		if rand.Float64() >= share {
			return NoFault
		}
		return []Fault{Refuse, LoseReply, CutReply}[rand.N(3)]
	}
}

// Network is a proxy that delays and fails requests, and counts them.
type Network struct {
	Server
	Requests, Downloaded atomic.Int64 // the latter in bytes
}

// Behind puts a Network before the server.
func (s Server) Behind(t testing.TB, delay time.Duration, choose func(*http.Request) Fault) *Network {
	target, err := url.Parse(s.URL)
	if err != nil {
		t.Fatal(err)
	}
	n, proxy := &Network{}, httputil.NewSingleHostReverseProxy(target)
	proxy.ErrorLog = log.New(io.Discard, "", 0)
	n.Server = serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		n.Requests.Add(1)
		time.Sleep(delay)
		fault := choose(r)
		statuses := map[Fault]int{Refuse: http.StatusServiceUnavailable, Conflict: http.StatusConflict, Deny: http.StatusForbidden}
		if status := statuses[fault]; status != 0 {
			_, _ = io.Copy(io.Discard, r.Body)
			w.WriteHeader(status)
			return
		}
		reply := httptest.NewRecorder()
		proxy.ServeHTTP(reply, r)
		body := reply.Body.Bytes()
		if fault == CutReply || fault == Stall {
			body = body[:len(body)/2]
		}
		if fault != LoseReply {
			for name, values := range reply.Header() {
				w.Header()[name] = values
			}
			w.WriteHeader(reply.Code)
			n.Downloaded.Add(int64(len(body)))
			_, _ = w.Write(body)
			w.(http.Flusher).Flush()
		}
		if fault == Stall {
			<-r.Context().Done()
		}
		if fault != NoFault {
			panic(http.ErrAbortHandler)
		}
	}))
	return n
}
