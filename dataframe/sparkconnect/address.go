package sparkconnect

import (
	"cmp"
	"fmt"
	"net/url"
	"os"
	"runtime"
	"strconv"
	"strings"

	"google.golang.org/grpc/metadata"

	"github.com/shoal-engine/shoal/dataframe/internal/connect/pb"
	"github.com/shoal-engine/shoal/internal/fault"
)

// address is what a connection string says.
type address struct {
	host, port string
	useTLS     bool
	token      string
	user       *pb.UserContext
	agent      string
	headers    metadata.MD // the parameters that have no meaning of their own
}

// errInvalidAddress does not repeat the address, which may hold a token.
var errInvalidAddress = fault.New("INVALID_CONNECT_URL",
	"the address of a Spark Connect server is sc://HOST:PORT, or sc://HOST:PORT/;key=value;key=value")

// parseAddress reads sc://HOST:PORT/;key=value;... A token in it replaces the given one.
func parseAddress(text, token string) (address, error) {
	base, parameters, _ := strings.Cut(text, ";")
	server, err := url.Parse(strings.TrimSuffix(base, "/"))
	if err != nil || server.Scheme != "sc" || server.Hostname() == "" || server.Path != "" {
		return address{}, errInvalidAddress
	}
	a := address{host: server.Hostname(), port: cmp.Or(server.Port(), "15002"), token: token, headers: metadata.MD{}}
	var user, agent string
	for parameter := range strings.FieldsFuncSeq(parameters, func(r rune) bool { return r == ';' }) {
		key, escaped, isPair := strings.Cut(parameter, "=")
		value, err := url.PathUnescape(escaped)
		if err != nil || !isPair {
			return address{}, errInvalidAddress
		}
		switch strings.ToLower(key) {
		case "token":
			a.token = value
		case "use_ssl":
			if a.useTLS, err = strconv.ParseBool(value); err != nil {
				return address{}, errInvalidAddress
			}
		case "user_id":
			user = value
		case "user_agent":
			agent = value
		case "session_id": // The client opens sessions of its own, one for each set of settings.
		default:
			a.headers.Set(key, value)
		}
	}
	a.user = &pb.UserContext{UserId: cmp.Or(user, os.Getenv("USER"), "na")}
	agent = cmp.Or(agent, os.Getenv("SPARK_CONNECT_USER_AGENT"), "_SPARK_CONNECT_GO")
	a.agent = fmt.Sprintf("%s os/%s go/%s", agent, runtime.GOOS, runtime.Version())
	return a, nil
}
