package dataframe

import (
	"context"

	"github.com/shoal-engine/shoal/dataframe/internal/command"
	"github.com/shoal-engine/shoal/dataframe/internal/session"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/internal/settings"
)

// Remote runs the session's work on the Spark Connect server at an address such as sc://HOST:PORT,
// or on Shoal's own engine if the address is empty. The program must import the client:
//
//	import _ "github.com/shoal-engine/shoal/dataframe/sparkconnect"
//
// docs/connect.md says what carries over.
func Remote(address string) Option { return func(c *config) { c.remote = address } }

func (s *Session) sparkBackend(ctx context.Context, c config, values settings.Values) (session.Backend, error) {
	switch {
	case command.Dial == nil:
		return nil, fault.New("CONNECT_NOT_LINKED", `Remote needs: import _ "github.com/shoal-engine/shoal/dataframe/sparkconnect"`)
	case len(c.cluster) > 0:
		return nil, misuse("Remote and Cluster each say where to run; give one")
	}
	return command.Dial(ctx, c.remote, values, s.record)
}
