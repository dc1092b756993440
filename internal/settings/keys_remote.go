package settings

// RemoteToken is kept apart from the server's address, so that the address can be a flag.
var RemoteToken = declare(text, Declaration{
	Name: "remote.token", Secret: true,
	Doc: "The bearer token for a Spark Connect server, unless its address has one.",
})
