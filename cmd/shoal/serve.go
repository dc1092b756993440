package main

import (
	"crypto/tls"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/shoal-engine/shoal/cmd/shoal/internal/terminal"
	"github.com/shoal-engine/shoal/dataframe/server"
)

func init() { commands = append(commands, serveCommand) }

func serveCommand(a *app) *cobra.Command {
	var config server.Config
	var certificateFile, keyFile string
	cmd := &cobra.Command{
		Use:   "serve [--bind HOST:PORT] [--python PATH]",
		Short: "Answer PySpark programs and JDBC tools, as a Spark Connect server",
		Long: "Answer PySpark programs and JDBC tools, as a Spark Connect server.\n" +
			"Clients must present the token in SHOAL_SERVE_TOKEN. Without that, a random one is kept in the config folder.",
		Example: "  shoal serve --python python3",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if a.remote != "" {
				return misuse("serve runs queries on Shoal's own engine, so it takes no --remote")
			}
			if certificateFile != "" {
				certificate, err := tls.LoadX509KeyPair(certificateFile, keyFile)
				if err != nil {
					return fmt.Errorf("cannot use the TLS certificate: %w", err)
				}
				config.TLS = &tls.Config{Certificates: []tls.Certificate{certificate}, MinVersion: tls.VersionTLS12}
			}
			a.progress = nil // Many clients' queries would fight over one bar.
			a.logging.isService = true
			session, err := a.open(cmd.Context())
			if err != nil {
				return err
			}
			config.Logger = a.logger()
			config.Ready = a.printConnection
			return server.Serve(cmd.Context(), session, config)
		},
	}
	cmd.Flags().StringVar(&config.Bind, "bind", server.DefaultAddress, "listen at this `address`; any but loopback needs TLS")
	cmd.Flags().StringVar(&config.Python, "python", "", "run clients' Python functions with the interpreter at this `path`")
	cmd.Flags().StringVar(&config.Monitor, "monitor", "", "serve /healthz and /metrics at this `address`")
	cmd.Flags().StringVar(&certificateFile, "tls-cert", "", "the PEM `file` of the server's certificate")
	cmd.Flags().StringVar(&keyFile, "tls-key", "", "the PEM `file` of the certificate's private key")
	cmd.MarkFlagsRequiredTogether("tls-cert", "tls-key")
	return cmd
}

// printConnection prints the line to paste into PySpark. Output that is not a terminal may end up in a log, so the
// line then says where the token is, and not what it is.
func (a *app) printConnection(endpoint server.Endpoint) {
	url := endpoint.URL + ";token="
	const line = "spark = SparkSession.builder.remote(%s).getOrCreate()\n"
	switch {
	case endpoint.TokenFile == "":
		fmt.Fprintf(a.stdout, "import os; "+line, fmt.Sprintf(`%q + os.environ["SHOAL_SERVE_TOKEN"]`, url))
	case terminal.Is(a.stdout):
		fmt.Fprintf(a.stdout, line, fmt.Sprintf("%q", url+endpoint.Token))
	default:
		fmt.Fprintf(a.stdout, line, fmt.Sprintf("%q + open(%q).read().strip()", url, endpoint.TokenFile))
	}
}
