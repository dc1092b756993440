package main

import (
	"github.com/spf13/cobra"

	"github.com/shoal-engine/shoal/dataframe"
)

// addCompletion adds the command that prints a shell's script, and says what flags can be given.
func addCompletion(root *cobra.Command) {
	root.InitDefaultCompletionCmd()
	among := func(values ...string) cobra.CompletionFunc {
		return cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp)
	}
	values := map[string]cobra.CompletionFunc{
		"format": among(outputFormats...), "source-format": among("csv", "json", "parquet"),
		"every": among("hour", "day", "month"), "set": completeSetting,
	}
	for _, cmd := range append([]*cobra.Command{root}, root.Commands()...) {
		for name, complete := range values {
			_ = cmd.RegisterFlagCompletionFunc(name, complete) // fails where the flag is missing, or shared and so done
		}
		if cmd.Name() == "completion" {
			cmd.Example = "  source <(shoal completion bash)"
		}
	}
}

func completeSetting(*cobra.Command, []string, string) (keys []string, _ cobra.ShellCompDirective) {
	for _, key := range dataframe.SettingKeys() {
		keys = append(keys, key+"=")
	}
	return keys, cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveNoSpace
}
