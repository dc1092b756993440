package main

import (
	"github.com/spf13/cobra"

	"github.com/shoal-engine/shoal/dataframe"
)

func init() { commands = append(commands, clusterCommand) }

func clusterCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:     "cluster --join HOST:PORT",
		Short:   "List a cluster's live executors",
		Example: "  shoal cluster --join 10.0.0.1",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if len(a.join) == 0 {
				return misuse("--join must name one of the cluster's executors")
			}
			session, err := a.open(cmd.Context())
			if err != nil {
				return err
			}
			executors, err := session.Executors(cmd.Context())
			if err != nil {
				return err
			}
			return a.print(cmd.Context(), dataframe.FromSlice(session, executors))
		},
	}
}
