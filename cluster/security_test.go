package cluster_test

import (
	"crypto/tls"
	"io"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"github.com/apache/arrow-go/v18/arrow/flight"
	"github.com/hashicorp/memberlist"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/credentials/insecure"

	"github.com/shoal-engine/shoal/cluster/executor"
	"github.com/shoal-engine/shoal/cluster/peer"
	"github.com/shoal-engine/shoal/dataframe"
	"github.com/shoal-engine/shoal/internal/settings"
	"github.com/shoal-engine/shoal/io/store"
)

func TestAWrongSecretOrVersionIsNamed(t *testing.T) {
	f, other := newFleet(t, 1), "another secret, also of enough characters"
	address := f.addresses()[0]
	_, err := dataframe.Open(t.Context(), dataframe.Cluster(address), dataframe.Set("cluster.secret", other))
	wantError(t, err, "CLUSTER_SECRET_MISMATCH", address)

	config := f.config(store.Default)
	config.Settings["cluster.secret"] = other
	_, err = executor.Start(t.Context(), config)
	wantError(t, err, "CLUSTER_SECRET_MISMATCH")

	identity := must(peer.NewIdentity(settings.Values{"cluster.secret": secret}))(t)
	identity.Version = "0/v0.0.1"
	dialer := identity.NewDialer()
	defer dialer.Close()
	_, err = dialer.Members(t.Context(), address)
	wantError(t, err, "CLUSTER_VERSION_MISMATCH", "0/v0.0.1")

	_, err = dataframe.Open(t.Context(), dataframe.Cluster(address), dataframe.Set("cluster.secret", "short"))
	wantError(t, err, "at least 32 characters")
}

func TestNothingIsServedWithoutTheSecret(t *testing.T) {
	f := newFleet(t, 1)
	for name, transport := range map[string]credentials.TransportCredentials{
		"no TLS": insecure.NewCredentials(), "no certificate": credentials.NewTLS(&tls.Config{InsecureSkipVerify: true}),
	} {
		client := must(flight.NewClientWithMiddleware(f.addresses()[0], nil,
			nil, grpc.WithTransportCredentials(transport), grpc.WithNoProxy()))(t)
		stream, err := client.DoAction(t.Context(), &flight.Action{Type: "members"})
		if err == nil {
			_, err = stream.Recv()
		}
		client.Close()
		t.Run(name, func(t *testing.T) { wantError(t, err, "Unavailable") })
	}

	config := memberlist.DefaultLocalConfig()
	config.BindAddr = "127.0.0.1"
	config.AdvertiseAddr = "127.0.0.1"
	config.BindPort = 0
	config.LogOutput = io.Discard
	stranger := must(memberlist.Create(config))(t)
	defer func() { _ = stranger.Shutdown() }()
	if _, err := stranger.Join(f.addresses()); err == nil || stranger.NumMembers() > 1 || f.metric("members") > 1 {
		t.Error("gossip that is not encrypted was accepted")
	}
}

func TestOnlyLoopbackIsBoundUnasked(t *testing.T) {
	for want, seeds := range map[string][]string{"127.0.0.1": nil, "127.0.0.1:0": {"127.0.0.1:7946", "localhost"}} {
		if got := must(peer.DefaultBind(seeds))(t); got != want {
			t.Errorf("to join %v it binds %s, want %s", seeds, got, want)
		}
	}
	_, err := peer.DefaultBind([]string{"127.0.0.1", "192.0.2.1"}) // which only parses them
	wantError(t, err, "CLUSTER_CANNOT_LISTEN", "192.0.2.1", "--bind")
}

func TestOneMachineNeedsNoSetUp(t *testing.T) {
	for _, variable := range []string{"XDG_CONFIG_HOME", "HOME", "AppData"} {
		t.Setenv(variable, t.TempDir())
	}
	var starting sync.WaitGroup
	executors, failures := make([]*executor.Executor, 4), make([]error, 4)
	for i := range executors {
		config := newFleet(t, 0).config(store.Default)
		config.Settings = nil
		starting.Go(func() { executors[i], failures[i] = executor.Start(t.Context(), config) })
	}
	starting.Wait()
	for i, e := range executors {
		defer must(e, failures[i])(t).Close()
		must(dataframe.Open(t.Context(), dataframe.Cluster(e.Member().Address)))(t).Close()
	}
	dir := filepath.Join(must(os.UserConfigDir())(t), "shoal")
	if files := must(os.ReadDir(dir))(t); len(files) != 1 || must(files[0].Info())(t).Mode() != 0o600 {
		t.Errorf("the config folder holds %v", files)
	}
}
