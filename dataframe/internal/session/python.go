package session

import (
	"fmt"
	"slices"
	"strings"

	"github.com/shoal-engine/shoal/physical/function"
	"github.com/shoal-engine/shoal/physical/python"
)

// RegisterPythonFunction lets SQL call a Python function by its name, in place of any other of that name.
func (s *Session) RegisterPythonFunction(f *python.Function) {
	s.DropFunction(f.Name)
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.state.pythonFunctions = withEntry(s.state.pythonFunctions, f.Name, f)
}

// PythonFunction is nil if none of that name has been registered.
func (st *Statement) PythonFunction(name string) *python.Function {
	return st.state.pythonFunctions[strings.ToLower(name)]
}

// AddPythonFunction enters a scalar or aggregate function among the statement's own, and returns its name there.
// The name is unique, since two functions of one query may both be called <lambda>.
func (st *Statement) AddPythonFunction(f *python.Function) string {
	for number := 1; ; number++ {
		name := fmt.Sprintf("%s#%d", strings.ToLower(f.Name), number)
		other := st.Functions.User[name]
		if other == nil {
			st.addFunction(name, function.OfPython(name, f))
			return name
		}
		if other.Python != nil && other.Python.Digest == f.Digest && slices.Equal(other.Python.Keywords, f.Keywords) {
			return name
		}
	}
}
