package settings

import (
	"slices"
	"strings"
	"time"
)

// ruleNames lists the settings that switch a rule. Like the declarations, it changes only while packages initialise.
var ruleNames []string

// Rule gives the setting that turns the rule of this name off. It declares the setting if keys_engine.go has not,
// so that a new rule needs no edit in this package. Call it only to initialise a package-level variable.
func Rule(name string) Key[bool] {
	if !slices.Contains(ruleNames, name) {
		ruleNames = append(ruleNames, name)
	}
	if slices.ContainsFunc(declared, func(d Declaration) bool { return d.Name == name }) {
		return Key[bool]{Name: name, text: "true", parse: boolean}
	}
	_, short, _ := strings.Cut(name, ".")
	return declare(boolean, Declaration{Name: name, Default: "true", Doc: "Apply the rule " + short + "."})
}

// RuleNames lists the setting of every rule that can be turned off, in all the packages that the program links.
func RuleNames() []string { return slices.Sorted(slices.Values(ruleNames)) }

// AreTrue reports whether all the given switches are on.
func (v Values) AreTrue(switches ...Key[bool]) bool {
	return !slices.ContainsFunc(switches, func(key Key[bool]) bool { return !key.Get(v) })
}

// RuleTime is the time that one rule took during a query.
type RuleTime struct {
	Rule    string        `json:"rule"`
	Elapsed time.Duration `json:"elapsed"`
}

// RuleTimes holds one entry for each rule, in the order in which the rules first ran.
type RuleTimes []RuleTime

// Add counts more time for a rule.
func (t *RuleTimes) Add(rule string, elapsed time.Duration) {
	for i := range *t {
		if (*t)[i].Rule == rule {
			(*t)[i].Elapsed += elapsed
			return
		}
	}
	*t = append(*t, RuleTime{rule, elapsed})
}
