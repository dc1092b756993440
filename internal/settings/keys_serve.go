package settings

import "time"

// The settings of a Spark Connect server.
var (
	ServeToken = declare(text, Declaration{
		Name: "serve.token", Secret: true,
		Doc: "What every client of `shoal serve` must present. By default a random one is kept in the user's config folder.",
	})
	ServeSessionTimeout = declare(atLeast(time.Millisecond), Declaration{
		Name: "serve.session_timeout", Default: "1h", Process: true,
		Doc: "How long a client's session may be idle before the server closes it.",
	})
	ServeReattachTimeout = declare(atLeast(time.Millisecond), Declaration{
		Name: "serve.reattach_timeout", Default: "1m", Process: true,
		Doc: "How long a query waits for a client whose connection has dropped, before it is cancelled.",
	})
	ServeDrain = declare(atLeast(0), Declaration{
		Name: "serve.drain", Default: "25s", Process: true,
		Doc: "How long a server that is stopping lets its running queries finish.",
	})
)
