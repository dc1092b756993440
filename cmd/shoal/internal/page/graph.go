package page

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/shoal-engine/shoal/dataframe"
)

// A node's size, and the distance from one to the next, in pixels.
const (
	nodeWidth, nodeHeight = 184, 78
	columnStep, rowStep   = 296, 98
	colours               = 6
)

// graph lays the stages out from left to right, each just before the first that reads it.
type graph struct {
	Width, Height int
	Nodes         []*node
	Edges         []edge
}

type node struct {
	X, Y                     int
	Title, Operators, Detail string
	Colour                   int    // -1 for the result
	State                    string // of a stage that has not finished
	Decided                  bool

	depth int // how many edges lead from it to the end
}

type edge struct {
	Path        string
	X, Y        int
	Rows, Bytes string
}

func (q *query) Graph() (g graph) {
	stages, nodes := q.Stages(), map[int]*node{}
	byID := map[int]stage{}
	for _, stage := range stages {
		byID[stage.ID] = stage
		nodes[stage.ID] = stageNode(stage)
		g.Nodes = append(g.Nodes, nodes[stage.ID])
	}
	deepest := 0
	for _, stage := range slices.Backward(stages) {
		for _, id := range stage.Inputs {
			if input := nodes[id]; input != nil {
				input.depth = max(input.depth, nodes[stage.ID].depth+1)
			}
		}
		deepest = max(deepest, nodes[stage.ID].depth)
	}
	rows := 0
	var place func(id int)
	place = func(id int) { // a stage is in the row of its first input, and each leaf starts a row
		n, first := nodes[id], rows
		if n == nil || n.Y >= 0 {
			return
		}
		n.X, n.Y = (deepest-n.depth)*columnStep, first*rowStep
		for _, input := range byID[id].Inputs {
			place(input)
		}
		rows = max(rows, first+1)
	}
	for _, stage := range slices.Backward(stages) {
		place(stage.ID)
		for _, id := range stage.Inputs {
			if input, ok := byID[id]; ok {
				g.connect(nodes[id], nodes[stage.ID], input.RowsOut, input.ShuffleBytes)
			}
		}
	}
	end := q.endNode()
	end.X = deepest * columnStep
	g.Nodes = append(g.Nodes, end)
	if len(stages) > 0 && (q.Status() == "done" || q.StoppedEarly) {
		t := q.Totals()
		g.connect(nodes[stages[len(stages)-1].ID], end, max(q.Report.Rows, t.RowsWritten), t.Written)
	}
	g.Width = end.X + nodeWidth + 2
	g.Height = (max(rows, 1)-1)*rowStep + nodeHeight + 2
	return g
}

func stageNode(s stage) *node {
	detail := plural(int64(s.Tasks), "task") + " · " + duration(s.Elapsed)
	if s.State != "" {
		detail = count(int64(s.Tasks)) + " of " + plural(int64(s.TasksPlanned), "task") + " done"
	}
	return &node{
		Title: fmt.Sprint("Stage ", s.ID), Operators: operators(s.Plan()), Detail: detail,
		Colour: s.ID % colours, State: s.State, Decided: len(s.Decisions) > 0, depth: 1, Y: -1,
	}
}

func (q *query) endNode() *node {
	switch {
	case !q.Done:
		return &node{Title: "No result yet", Operators: q.Status(), Colour: -1}
	case q.StoppedEarly:
		return &node{Title: "Partial result", Operators: q.Status(), Detail: plural(q.Report.Rows, "row"), Colour: -1}
	case q.Status() != "done":
		return &node{Title: "No result", Operators: q.Status(), Colour: -1}
	case q.TargetFileSize > 0:
		return &node{
			Title: "Files", Operators: plural(int64(len(q.Report.Files)), "file"),
			Detail: "target " + dataframe.FormatSize(q.TargetFileSize), Colour: -1,
		}
	}
	return &node{Title: "Result", Operators: plural(int64(len(q.Schema)), "column"), Detail: plural(q.Report.Rows, "row"), Colour: -1}
}

func (g *graph) connect(from, to *node, rows, bytes int64) {
	x0 := from.X + nodeWidth
	y0 := from.Y + nodeHeight/2
	x1 := to.X - 6
	y1 := to.Y + nodeHeight/2
	e := edge{
		X: x0 + 8, Y: y0, Rows: plural(rows, "row"),
		Path: fmt.Sprintf("M%d %dH%dC%d %d %d %d %d %dh6", x0, y0, x1-36, x1-12, y0, x1-30, y1, x1-6, y1),
	}
	if bytes > 0 {
		e.Bytes = dataframe.FormatSize(bytes)
	}
	g.Edges = append(g.Edges, e)
}

// operators names the main operators of a stage's plan, in the order in which rows pass them.
func operators(plan string) string {
	var names []string
	for line := range strings.Lines(plan) {
		words := strings.FieldsFunc(line, func(r rune) bool { return !unicode.IsLetter(r) })
		if len(words) > 0 && !slices.Contains(names, words[0]) &&
			!slices.Contains([]string{"Project", "Exchange", "Shuffle", "ShuffleRead", "Read"}, words[0]) {
			names = append(names, words[0])
		}
	}
	slices.Reverse(names)
	return shorten(strings.Join(names, " › "), 25)
}
