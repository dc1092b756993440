package backfill

import (
	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/internal/session"
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/fault"
)

const clockClass = "BACKFILL_READS_CLOCK"

// checkClock refuses a plan whose rows depend on when it runs. Storing the current time unchanged, for auditing, is
// allowed. With follow, such an audit column is tracked through the plan, so that computing with it later is refused
// too.
func checkClock(st *session.Statement, root *logical.Node, follow bool) error {
	c := clockCheck{st: st, follow: follow, stamps: map[logical.ID]bool{}}
	if st.UsedClockLiteral {
		c.found = "a constant such as 'today'"
	}
	root.Walk(c.node)
	if c.found == "" {
		return nil
	}
	return fault.New(clockClass, "%s would give other rows on another day; use :start and :end, the interval's own time. "+
		"Only a bare current_timestamp() column may be stored", c.found)
}

// checkNoClock refuses any use of the clock in the value of a variable.
func checkNoClock(st *session.Statement, root *logical.Node) error {
	c := clockCheck{st: st}
	root.Walk(func(n *logical.Node) { n.EachExpr(c.refuse) })
	if c.found != "" {
		return fault.New(clockClass, "%s would give a variable another value on another day; pass the value as a parameter", c.found)
	}
	return checkClock(st, root, false)
}

// clockCheck walks a plan from its leaves up. A "stamp" is current_timestamp() as it is, or a column that holds it.
type clockCheck struct {
	st     *session.Statement
	follow bool
	stamps map[logical.ID]bool
	found  string
}

func (c *clockCheck) node(n *logical.Node) {
	project, ok := n.Op.(*logical.Project)
	if !ok {
		n.EachExpr(c.refuse)
		return
	}
	for i, e := range project.Exprs {
		if c.stores(e) && c.follow {
			c.stamps[n.Columns[i].ID] = true
		}
	}
}

// stores reports whether e may be the time as it is, and refuses any other use of the clock in it.
func (c *clockCheck) stores(e *logical.Expr) (stamp bool) {
	switch {
	case c.isStamp(e):
		return true
	case e.Kind == logical.Case && !c.follow: // UPDATE and MERGE choose between the old value and the new with a CASE.
		for i, arg := range e.Args {
			if i%2 == 0 && i < len(e.Args)-1 {
				c.refuse(arg)
			} else {
				stamp = c.stores(arg) || stamp
			}
		}
	default:
		c.refuse(e)
	}
	return stamp
}

func (c *clockCheck) isStamp(e *logical.Expr) bool {
	return e.Kind == logical.Column && c.stamps[e.ID] || c.readsClock(e) && e.Type.Kind == types.KindTimestamp
}

func (c *clockCheck) readsClock(e *logical.Expr) bool {
	if e.Kind != logical.Call || len(e.Args) > 0 {
		return false
	}
	f := c.st.Functions.Lookup(e.Name)
	return f != nil && f.Clock || e.Name == "unix_timestamp"
}

func (c *clockCheck) refuse(top *logical.Expr) {
	top.Walk(func(e *logical.Expr) {
		if c.readsClock(e) {
			c.found = e.Name + "()"
		} else if c.isStamp(e) {
			c.found = "the use of " + e.Name + ", which is current_timestamp(),"
		}
	})
}
