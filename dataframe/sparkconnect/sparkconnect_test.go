package sparkconnect_test

import (
	"errors"
	"net"
	osexec "os/exec"
	"strings"
	"testing"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"

	"github.com/shoal-engine/shoal/dataframe"
	_ "github.com/shoal-engine/shoal/dataframe/sparkconnect"
	"github.com/shoal-engine/shoal/internal/testserver/sparktest"
)

const token = "c2VjcmV0IHRva2Vu=="

func classOf(err error) string {
	if known, ok := errors.AsType[*dataframe.Error](err); ok {
		return known.Class
	}
	return ""
}

func wantFailure(t *testing.T, err error, class, words string) {
	t.Helper()
	if classOf(err) != class || !strings.Contains(err.Error(), words) || strings.Contains(err.Error(), token[:8]) {
		t.Errorf("got %v; want %s with %q, and no token", err, class, words)
	}
}

func TestAServerThatIsAwayFailsPromptly(t *testing.T) {
	address, start := sparktest.Nobody(t), time.Now()
	_, err := dataframe.Open(t.Context(), dataframe.Remote(address+"/;token="+token))
	wantFailure(t, err, "CONNECT_UNAVAILABLE", strings.TrimPrefix(address, "sc://"))
	if waited := time.Since(start); waited > 10*time.Second {
		t.Errorf("it took %v", waited)
	}
}

func TestABadAddressIsNotRepeated(t *testing.T) {
	for _, address := range []string{
		"http://127.0.0.1/;token=", "sc://127.0.0.1:x/;token=", "sc://127.0.0.1/token=", "sc://127.0.0.1/;use_ssl=", "sc:///;token=",
	} {
		_, err := dataframe.Open(t.Context(), dataframe.Remote(address+token))
		wantFailure(t, err, "INVALID_CONNECT_URL", "sc://HOST:PORT")
	}
}

func TestTheTokenArrivesWholeAndIsNeverShown(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	server := grpc.NewServer(grpc.UnknownServiceHandler(func(_ any, stream grpc.ServerStream) error {
		headers, _ := metadata.FromIncomingContext(stream.Context())
		return status.Errorf(codes.Unauthenticated, "got %s for %s", headers["authorization"], headers["x-cluster"])
	}))
	go func() { _ = server.Serve(listener) }()
	defer server.Stop()
	address := "sc://" + listener.Addr().String() + "/;x-cluster=blue"

	_, err = dataframe.Open(t.Context(), dataframe.Remote(address+";token="+token))
	wantFailure(t, err, "CONNECT_UNAUTHENTICATED", "got [Bearer (the token)] for [blue]")
	_, err = dataframe.Open(t.Context(), dataframe.Remote(address), dataframe.Set("remote.token", token))
	wantFailure(t, err, "CONNECT_UNAUTHENTICATED", "got [Bearer (the token)] for [blue]")
	_, err = dataframe.Open(t.Context(), dataframe.Remote(address+";use_ssl=true;token="+token))
	wantFailure(t, err, "CONNECT_UNAVAILABLE", "handshake")
}

func TestOnlyThisPackageLinksTheClient(t *testing.T) {
	for pattern, want := range map[string]bool{"..": false, "../functions": false, "../dataframetest": false, ".": true} {
		linked, err := osexec.CommandContext(t.Context(), "go", "list", "-deps", pattern).Output()
		if got := strings.Contains(string(linked), "internal/connect/pb"); err != nil || got != want {
			t.Errorf("%s links the protocol: %t, %v", pattern, got, err)
		}
	}
}
