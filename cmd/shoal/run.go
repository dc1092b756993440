package main

import (
	"github.com/spf13/cobra"

	"github.com/shoal-engine/shoal/cmd/shoal/internal/cell"
	"github.com/shoal-engine/shoal/cmd/shoal/internal/ipynb"
	"github.com/shoal-engine/shoal/cmd/shoal/internal/terminal"
)

func init() { commands = append(commands, runCommand) }

func runCommand(a *app) *cobra.Command {
	var pairs []string
	var save string
	cmd := &cobra.Command{
		Use:     "run FILE",
		Short:   "Run a notebook from top to bottom, and stop at the first error",
		Example: "  shoal run report.ipynb --param day=2024-01-31",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			params, err := parsePairs("--param", pairs)
			if err != nil {
				return err
			}
			if err := ipynb.CheckPath(save); err != nil {
				return usageError{err}
			}
			cells, err := cell.ReadFile(args[0])
			if err != nil {
				return err
			}
			engine, _, err := a.openNotebook(cmd.Context(), params, save != "" || terminal.Is(a.stdout))
			if err != nil {
				return err
			}
			if err := engine.RunAll(cmd.Context(), cells); err != nil || save == "" {
				return err
			}
			if err := ipynb.CheckPath(save); err != nil { // a cell may have made the file
				return err
			}
			return ipynb.Write(save, cells)
		},
	}
	cmd.Flags().StringArrayVar(&pairs, "param", nil,
		"give :name in SQL and params[\"name\"] in Go a value, as `name=value`; may be repeated")
	cmd.Flags().StringVar(&save, "save", "", "write the notebook with its outputs to this .ipynb `file`, if all cells succeed")
	return cmd
}
