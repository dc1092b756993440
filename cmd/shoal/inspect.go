package main

import (
	"encoding/json"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/shoal-engine/shoal/cmd/shoal/internal/terminal"
	"github.com/shoal-engine/shoal/dataframe"
)

func init() { commands = append(commands, inspectCommand) }

func inspectCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:     "inspect (PATH | TABLE)",
		Short:   "Show the schema, the rows and the file sizes of a folder or a table",
		Example: "  shoal inspect lake/orders",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if a.format != "table" && a.format != "jsonl" {
				return misuse("inspect prints --format table or jsonl")
			}
			session, err := a.open(cmd.Context())
			if err != nil {
				return err
			}
			inspection, err := session.Inspect(cmd.Context(), args[0])
			a.progress.clear(false)
			if err != nil {
				return withoutSite(err)
			}
			if a.format == "jsonl" {
				return json.NewEncoder(a.stdout).Encode(struct {
					*dataframe.Inspection
					Schema string
				}{inspection, inspection.Schema.String()})
			}
			_, err = io.WriteString(a.stdout, strings.Map(terminal.Harmless, inspection.String()))
			return err
		},
	}
}
