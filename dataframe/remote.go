package dataframe

import (
	"context"

	"github.com/shoal-engine/shoal/dataframe/internal/command"
	"github.com/shoal-engine/shoal/internal/fault"
)

// Remote runs the session's work on the Spark Connect server at an address such as sc://HOST:PORT,
// or on Shoal's own engine if the address is empty. The program must import the client:
//
//	import _ "github.com/shoal-engine/shoal/dataframe/sparkconnect"
//
// docs/connect.md says what carries over.
func Remote(address string) Option { return func(c *config) { c.remote = address } }

func (s *Session) dial(ctx context.Context, c config) error {
	switch {
	case c.remote == "":
		return nil
	case command.Dial == nil:
		return fault.New("CONNECT_NOT_LINKED", `Remote needs: import _ "github.com/shoal-engine/shoal/dataframe/sparkconnect"`)
	case len(c.cluster) > 0:
		return misuse("Remote and Cluster each say where to run; give one")
	}
	remote, err := command.Dial(ctx, c.remote, s.catalog.Settings(), s.record)
	if err == nil {
		s.catalog.UseRemote(remote)
	}
	return err
}

// verbatim is a statement's text, if that says all.
func verbatim(text string, args []any) string {
	if len(args) > 0 {
		return ""
	}
	return text
}
