package logical

import "github.com/shoal-engine/shoal/physical/plan"

// TableID is a table's identity. It is the same under whichever name or path the table is reached.
type TableID struct {
	Format   string // the table format, in lower case
	Location string // in canonical form
}

// Lister lists the files of a scan that may hold rows which pass a condition. The scan's Op is a
// *Files, and the condition, which may be nil, is over the scan's columns.
type Lister func(scan *Node, condition *Expr) ([]plan.File, error)

// ListFiles has each scan with a Lister list its files, given the filter directly above the scan.
// It is called once the optimizer has pushed the filters down, so that a table format whose list of
// files is itself costly to read can skip most of that.
func ListFiles(root *Node) (*Node, error) {
	parents := map[*Node][]*Node{}
	root.Walk(func(n *Node) {
		for _, input := range n.Inputs {
			if isUnlisted(input) {
				parents[input] = append(parents[input], n)
			}
		}
	})
	var err error
	listed := root.Transform(func(n *Node) *Node {
		if !isUnlisted(n) || err != nil {
			return n
		}
		var condition *Expr
		if len(parents[n]) == 1 { // Another parent may need rows that this one filters out.
			if filter, ok := parents[n][0].Op.(*Filter); ok {
				condition = filter.Condition
			}
		}
		files := *n.Op.(*Files)
		files.Files, err = files.Lister(n, condition)
		files.Lister = nil
		return &Node{Op: &files, Columns: n.Columns}
	})
	return listed, err
}

func isUnlisted(n *Node) bool {
	files, ok := n.Op.(*Files)
	return ok && files.Lister != nil
}
