package peer

import (
	"fmt"
	"testing"
	"testing/synctest"
	"time"

	"github.com/shoal-engine/shoal/internal/settings"
)

func TestConnectionsToGonePeersDoNotPileUp(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		identity, err := NewIdentity(settings.Values{"cluster.secret": "a secret that serves only these tests"})
		if err != nil {
			t.Fatal(err)
		}
		d := identity.NewDialer()
		defer d.Close()
		for port := range 100 {
			if _, err := d.Client(fmt.Sprint("127.0.0.1:", port+1)); err != nil { // which connects only for a call
				t.Fatal(err)
			}
			time.Sleep(connectTimeout * 2 / 3)
		}
		if len(d.connections) != 2 {
			t.Errorf("%d connections are kept, want the last two", len(d.connections))
		}
	})
}
