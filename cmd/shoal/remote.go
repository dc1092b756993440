package main

import (
	"strings"

	"github.com/spf13/pflag"

	_ "github.com/shoal-engine/shoal/dataframe/sparkconnect" // for dataframe.Remote
)

// remoteAddress is the flag --remote.
type remoteAddress string

func (r *remoteAddress) addFlag(flags *pflag.FlagSet) {
	flags.StringVar((*string)(r), "remote", "", "run on the Spark Connect server at this `address`, as sc://HOST:PORT")
}

func (r *remoteAddress) check(join []string) error {
	switch address := strings.ToLower(string(*r)); {
	case address == "":
	case strings.Contains(address, ";token="):
		return misuse("others can see a flag, so --remote takes no token; put it in SHOAL_REMOTE_TOKEN")
	case !strings.HasPrefix(address, "sc://"):
		return misuse("--remote wants sc://HOST:PORT")
	case len(join) > 0:
		return misuse("--remote and --join each say where to run; give one")
	}
	return nil
}
