package driver

import (
	"slices"
	"strings"

	"github.com/shoal-engine/shoal/cluster/peer"
	"github.com/shoal-engine/shoal/physical/function"
	"github.com/shoal-engine/shoal/physical/plan"
	"github.com/shoal-engine/shoal/physical/python"
)

// userCode is the user's own code that a plan calls, which not every executor can run.
type userCode struct {
	goFunctions     []string                    // an executor must have these compiled in
	pythonFunctions map[string]*python.Function // these travel with the plan
	unregistered    string                      // the name of a Go function that executors cannot know, as the session has not registered it
	needsPython     bool                        // for those, or for an operator
}

func userCodeOf(env *function.Env, root *plan.Node) userCode {
	code := userCode{pythonFunctions: map[string]*python.Function{}}
	root.WalkOnce(func(node *plan.Node) {
		for _, e := range node.Exprs() {
			e.Walk(func(e *plan.Expr) {
				if e.Kind == plan.Call {
					code.add(env, e.Name)
				}
			})
		}
		switch op := node.Op.(type) {
		case *plan.Aggregate:
			for _, call := range op.Calls {
				code.add(env, call.Name)
			}
		case *plan.Window:
			for _, call := range op.Calls {
				code.add(env, call.Name)
			}
		case *plan.PythonMap:
			code.needsPython = true
		}
	})
	slices.Sort(code.goFunctions)
	code.goFunctions = slices.Compact(code.goFunctions)
	return code
}

func (c *userCode) add(env *function.Env, name string) {
	name = strings.ToLower(name)
	switch f := env.User[name]; {
	case f == nil:
	case f.Python != nil:
		c.pythonFunctions[name] = f.Python
		c.needsPython = true
	default:
		c.goFunctions = append(c.goFunctions, name)
		if name == f.UniqueName {
			c.unregistered = f.Name
		}
	}
}

func (c *userCode) isEmpty() bool { return len(c.goFunctions) == 0 && !c.needsPython }

func (c *userCode) runsOn(m peer.Member) bool {
	hasGo := len(c.goFunctions) == 0 || c.isNamedBy(m) && m.Build == peer.Build()
	return hasGo && (m.Python || !c.needsPython)
}

// isNamedBy reports whether an executor has Go functions of all the names, from whatever build.
func (c *userCode) isNamedBy(m peer.Member) bool {
	return !slices.ContainsFunc(c.goFunctions, func(name string) bool { return !slices.Contains(m.Functions, name) })
}

// missingOn says why none of the executors can run the code, or nothing if one can.
func (c *userCode) missingOn(members []peer.Member) string {
	names := strings.Join(c.goFunctions, ", ")
	switch {
	case c.isEmpty() || slices.ContainsFunc(members, c.runsOn):
		return ""
	case c.unregistered != "":
		return "the session has not registered this " + c.unregistered
	case c.needsPython && !slices.ContainsFunc(members, func(m peer.Member) bool { return m.Python }):
		return "no executor was started with --python"
	case slices.ContainsFunc(members, c.isNamedBy):
		return "the executors have " + names + " from another build"
	default:
		return "the executors lack " + names
	}
}
