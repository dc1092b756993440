package session

import "github.com/shoal-engine/shoal/dataframe/internal/logical"

// SessionVariables are those that DECLARE had made when the statement began. The caller must not change the map.
func (st *Statement) SessionVariables() logical.SessionVariables { return st.state.sessionVariables }

// StoreVariables adds or replaces session variables. Other statements see all of the changes or none.
func (s *Session) StoreVariables(variables []*logical.SessionVariable) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for _, variable := range variables {
		s.state.sessionVariables = withEntry(s.state.sessionVariables, variable.Name, variable)
	}
}

// DropSessionVariable removes a variable that DECLARE has made.
func (s *Session) DropSessionVariable(name string) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.state.sessionVariables = withEntry(s.state.sessionVariables, name, nil)
}

// EnterDefinition makes the statement see no session variables and refuse stored functions, until leave is called.
// It is for checking an expression that a table will keep after the session has ended.
func (st *Statement) EnterDefinition() (leave func()) {
	visible, wasInside := st.state.sessionVariables, st.InDefinition
	st.state.sessionVariables, st.InDefinition = nil, true
	return func() { st.state.sessionVariables, st.InDefinition = visible, wasInside }
}
