package logical

import "strings"

// SessionVariable is a typed value that DECLARE has named. It is immutable: SET VAR stores a new one.
type SessionVariable struct {
	Name    string
	Value   *Term // a literal of the variable's type
	Default *Term // is computed anew by each SET VAR name = DEFAULT
}

// SessionVariables are keyed by lower-case name.
type SessionVariables map[string]*SessionVariable

// CutVariableQualifier removes session or system.session from the start of a name, if more parts follow.
func CutVariableQualifier(path []string) []string {
	switch {
	case len(path) > 2 && strings.EqualFold(path[0], "system") && strings.EqualFold(path[1], "session"):
		return path[2:]
	case len(path) > 1 && strings.EqualFold(path[0], "session"):
		return path[1:]
	}
	return path
}

// Find returns the variable that the start of a name stands for, or nil. The rest of the name selects fields.
func (all SessionVariables) Find(path []string) (variable *SessionVariable, fields []string) {
	for _, name := range [][]string{CutVariableQualifier(path), path} {
		if variable := all[strings.ToLower(name[0])]; variable != nil {
			return variable, name[1:]
		}
	}
	return nil, nil
}
