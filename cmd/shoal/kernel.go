package main

import (
	"os"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/shoal-engine/shoal/cmd/shoal/internal/kernel"
	"github.com/shoal-engine/shoal/dataframe"
)

func init() { commands = append(commands, kernelCommand) }

func kernelCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "kernel",
		Short:   "Run the notebook in Jupyter",
		Example: "  shoal kernel install",
		Args:    cobra.NoArgs,
		RunE:    func(*cobra.Command, []string) error { return misuse("kernel wants install or serve") },
	}
	cmd.AddCommand(installKernelCommand(a), &cobra.Command{
		Use:     "serve CONNECTION_FILE",
		Short:   "Be a kernel; Jupyter runs this",
		Example: "  shoal kernel serve kernel-1234.json",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			a.progress = nil // the terminal is the Jupyter server's
			a.ui.portIsShared = true
			queries := new(kernel.RunningQueries)
			config, err := a.notebookConfig(cmd.Context(), nil, dataframe.OnQuery(queries.Record))
			if err != nil {
				return err
			}
			return kernel.Serve(cmd.Context(), args[0], config, queries, a.stderr)
		},
	})
	return cmd
}

func installKernelCommand(a *app) *cobra.Command {
	var prefix string
	cmd := &cobra.Command{
		Use:     "install",
		Short:   "Tell Jupyter of this program; its kernels get the shared flags that are given here",
		Example: "  shoal kernel install --memory 8GB",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if _, err := a.sessionOptions(); err != nil {
				return err
			}
			program, err := os.Executable()
			if err != nil {
				return err
			}
			folder, err := kernel.Install(append([]string{program, "kernel", "serve"}, givenFlags(cmd.InheritedFlags())...), prefix)
			if err == nil {
				a.note("Installed the kernel in %s", folder)
			}
			return err
		},
	}
	cmd.Flags().StringVar(&prefix, "prefix", "", "install for the Python environment in this `folder`, and not for the user")
	return cmd
}

// givenFlags returns the flags that the user gave, as command-line arguments.
func givenFlags(flags *pflag.FlagSet) (args []string) {
	flags.VisitAll(func(flag *pflag.Flag) {
		values := []string{flag.Value.String()}
		if list, ok := flag.Value.(pflag.SliceValue); ok {
			values = list.GetSlice()
		}
		for _, value := range values {
			if flag.Changed {
				args = append(args, "--"+flag.Name+"="+value)
			}
		}
	})
	return args
}
