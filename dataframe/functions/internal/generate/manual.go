package main

import (
	_ "embed"
	"fmt"
	"slices"
	"strings"

	"github.com/shoal-engine/shoal/physical/function"
)

const (
	windows    = "Window functions"
	generators = "Generators"
)

//go:embed preface.md
var preface string

func manual(all []*function.Function) []byte {
	page := []byte(preface)
	for _, family := range append(function.Families(), windows, generators) {
		page = fmt.Appendf(page, "\n## %s\n\n| SQL | Go | |\n| --- | --- | --- |\n", family)
		members := slices.DeleteFunc(slices.Clone(all), func(f *function.Function) bool { return f.Family != family })
		for len(members) > 0 {
			first := members[0]
			var calls, wrappers []string
			members = slices.DeleteFunc(members, func(f *function.Function) bool {
				same := f.Doc == first.Doc && f.Params == first.Params
				if same {
					calls, wrappers = append(calls, "`"+f.Name+"`"), append(wrappers, "`"+goName(f.Name)+"`")
				}
				return same
			})
			calls[0] = fmt.Sprintf("`%s(%s)`", first.Name, first.Params)
			page = fmt.Appendf(page, "| %s | %s | %s |\n", strings.Join(calls, ", "),
				strings.Join(slices.Compact(wrappers), ", "), first.Doc)
		}
	}
	return page
}
