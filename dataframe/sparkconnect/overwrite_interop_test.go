//go:build interop

package sparkconnect_test

import (
	"bytes"
	"io"
	"net"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/shoal-engine/shoal/dataframe"
	"github.com/shoal-engine/shoal/dataframe/dataframetest"
)

// tripwire is a proxy that can break the connection when the client asks for the last step of an overwrite.
// It then deletes the target's files, as Spark would have by the time that a crash does most harm.
type tripwire struct {
	address string
	armed   atomic.Pointer[trap]
}

type trap struct {
	request *regexp.Regexp
	folder  string
}

func newTripwire(t *testing.T, server string) *tripwire {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = listener.Close() })
	w := &tripwire{address: "sc://" + listener.Addr().String()}
	go func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			go w.forward(client, strings.TrimPrefix(server, "sc://"))
		}
	}()
	return w
}

func (w *tripwire) forward(client net.Conn, address string) {
	defer client.Close()
	server, err := net.Dial("tcp", address)
	if err != nil {
		return
	}
	defer server.Close()
	go func() { _, _ = io.Copy(client, server) }()
	var recent []byte // a request may come in several reads
	buffer := make([]byte, 1<<16)
	for {
		n, err := client.Read(buffer)
		recent = append(bytes.Clone(recent[max(0, len(recent)-100):]), buffer[:n]...)
		if armed := w.armed.Load(); armed != nil && armed.request.Match(recent) {
			w.armed.Store(nil)
			files, _ := filepath.Glob(filepath.Join(armed.folder, "*"))
			for _, file := range files {
				_ = os.RemoveAll(file)
			}
			return
		}
		if _, failed := server.Write(buffer[:n]); err != nil || failed != nil {
			return
		}
	}
}

func testBrokenOverwrites(t *testing.T, address string) {
	proxy, local := newTripwire(t, address), dataframetest.Session(t)
	path := filepath.Join(t.TempDir(), "numbers")
	counted := regexp.MustCompile(`count\(1\) AS n`) // only the real write counts its rows
	overwrite := func(query string) error {
		// Each run is a new client, as it would be after a crash.
		_, err := open(t, proxy.address).SQL(query).Write().Mode(dataframe.Overwrite).Parquet(t.Context(), path)
		return err
	}
	wantCopy := func(err error, want []int64) {
		t.Helper()
		wantFailure(t, err, "OVERWRITE_UNFINISHED", "again")
		where := regexp.MustCompile(`as Parquet in (?:file:)?(\S+)\. `).FindStringSubmatch(err.Error())
		dataframetest.Equal(t, local.Read().Parquet(where[1]), want)
	}
	mustOverwrite := func(query string, want []int64) {
		t.Helper()
		if err := overwrite(query); err != nil {
			t.Fatal(err)
		}
		dataframetest.Equal(t, local.Read().Parquet(path), want)
	}
	mustOverwrite("SELECT id FROM range(1)", []int64{0})

	const fresh = "SELECT id FROM range(3)"
	for range 2 {
		proxy.armed.Store(&trap{counted, path})
		wantCopy(overwrite(fresh), []int64{0, 1, 2})
	}
	mustOverwrite(fresh, []int64{0, 1, 2})

	// This query must take effect once, though its input is gone when it runs again.
	own := "SELECT id + 10 AS id FROM parquet.`" + path + "`"
	proxy.armed.Store(&trap{counted, path})
	wantCopy(overwrite(own), []int64{10, 11, 12})
	wantCopy(overwrite(fresh), []int64{10, 11, 12})
	_, err := open(t, address).Range(1).Write().Mode(dataframe.Append).Parquet(t.Context(), path)
	wantCopy(err, []int64{10, 11, 12})
	mustOverwrite(own, []int64{10, 11, 12})

	// Once the marker is gone, an error would make the user apply the query a second time.
	proxy.armed.Store(&trap{regexp.MustCompile(`_shoal_overwrite_numbers[^/]`), t.TempDir()})
	mustOverwrite(own, []int64{20, 21, 22})
	if proxy.armed.Load() != nil {
		t.Error("the deletion of the copy was not interrupted")
	}
	mustOverwrite("SELECT id FROM range(10, 13)", []int64{10, 11, 12})
	if left, _ := filepath.Glob(filepath.Join(filepath.Dir(path), "_shoal*", "*")); left != nil {
		t.Errorf("the copy left %v", left)
	}

	s := open(t, address)
	exec(t, s, "CREATE TABLE broken USING parquet LOCATION '"+path+"'")
	const insert = "INSERT OVERWRITE broken SELECT id FROM range(20) WHERE id > (SELECT max(id) + 5 FROM broken)"
	proxy.armed.Store(&trap{regexp.MustCompile("INSERT OVERWRITE `broken`"), path})
	_, err = open(t, proxy.address).Exec(t.Context(), insert)
	wantCopy(err, []int64{18, 19})
	exec(t, s, insert)
	dataframetest.Equal(t, s.Table("broken"), []int64{18, 19})
	exec(t, s, "DROP TABLE broken")
}
