package main

import (
	"strconv"

	"github.com/spf13/cobra"

	"github.com/shoal-engine/shoal/cmd/shoal/internal/heap"
	"github.com/shoal-engine/shoal/dataframe"
)

func init() { commands = append(commands, executorCommand) }

func executorCommand(a *app) *cobra.Command {
	var serve dataframe.ServeConfig
	var slots int
	cmd := &cobra.Command{
		Use:     "executor [--bind HOST:PORT] [--join HOST:PORT]",
		Short:   "Join or found a cluster, and run its tasks until stopped",
		Example: "  shoal executor --bind 10.0.0.2:7946 --join 10.0.0.1:7946",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if cmd.Flags().Changed("slots") {
				a.settings = append(a.settings, "slots.count="+strconv.Itoa(slots))
			}
			a.logging.isService = true
			options, err := a.sessionOptions()
			if err != nil {
				return err
			}
			serve.Ready = func(self dataframe.Executor) { heap.Limit(self.Memory) }
			return dataframe.Serve(cmd.Context(), serve, options...)
		},
	}
	cmd.Flags().StringVar(&serve.Bind, "bind", "",
		"listen at this `address`, on TCP and UDP (default 127.0.0.1:7946, or with --join any free port there)")
	cmd.Flags().StringVar(&serve.Advertise, "advertise", "", "the `address` at which others reach it, if not the one that is bound")
	cmd.Flags().StringVar(&serve.Monitor, "monitor", "", "serve /healthz and /metrics at this `address`")
	cmd.Flags().StringVar(&serve.Python, "python", "", "run the functions of PySpark programs with the Python at this `path`")
	cmd.Flags().IntVar(&slots, "slots", 0, "how many workers run at once (default one for each core)")
	return cmd
}
