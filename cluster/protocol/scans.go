package protocol

import "github.com/shoal-engine/shoal/physical/plan"

// A scan may list millions of files, so each task brings only its own. Units and files keep their
// numbers, on which seeds and a file's index depend. Scans are numbered as Node.Walk meets them.

// ScanSize is the length of a scan's lists.
type ScanSize struct{ Files, Splits int }

// ScanPart is a task's share of one scan.
type ScanPart struct {
	Scan, First int
	Splits      []plan.ScanSplit // from number First on
	Files       map[int]plan.File
}

// StripScans copies a stage's plan without its scans' lists.
func StripScans(node *plan.Node) (stripped *plan.Node, sizes []ScanSize) {
	stripped = node.With(node.Op)
	if op, ok := node.Op.(*plan.Scan); ok {
		scan := *op
		scan.Files, scan.Splits, stripped.Op = nil, nil, &scan
		return stripped, []ScanSize{{len(op.Files), len(op.Splits)}}
	}
	for _, input := range node.Inputs {
		input, more := StripScans(input)
		stripped.Inputs = append(stripped.Inputs, input)
		sizes = append(sizes, more...)
	}
	return stripped, sizes
}

// ScanParts gives what the units from up to to need.
func ScanParts(root *plan.Node, from, to int) (parts []ScanPart) {
	scans := 0
	var visit func(node *plan.Node, first int)
	visit = func(node *plan.Node, first int) {
		if op, ok := node.Op.(*plan.Scan); ok {
			if low, high := max(from-first, 0), min(to-first, len(op.Splits)); low < high {
				part := ScanPart{Scan: scans, First: low, Splits: op.Splits[low:high], Files: map[int]plan.File{}}
				for _, split := range part.Splits {
					part.Files[split.File] = op.Files[split.File]
				}
				parts = append(parts, part)
			}
			scans++
		}
		_, union := node.Op.(*plan.Union)
		for _, input := range node.Inputs {
			visit(input, first)
			if union {
				first += input.Units()
			}
		}
	}
	visit(root, 0)
	return parts
}

// Scans is the scans of a stage that has been received.
type Scans []*plan.Scan

// AllocateScans gives a stripped stage's scans their lists back, as yet blank.
func (s *Stage) AllocateScans() (scans Scans) {
	s.Root.Walk(func(node *plan.Node) {
		if op, ok := node.Op.(*plan.Scan); ok {
			size := s.Scans[len(scans)]
			op.Files = make([]plan.File, size.Files)
			op.Splits = make([]plan.ScanSplit, size.Splits)
			scans = append(scans, op)
		}
	})
	return scans
}

// Fill adds a task's parts. It writes nothing twice, as an earlier task may be reading it.
func (s Scans) Fill(parts []ScanPart) {
	for _, part := range parts {
		scan := s[part.Scan]
		for i, split := range part.Splits {
			if scan.Splits[part.First+i] != split {
				scan.Splits[part.First+i] = split
			}
		}
		for f, file := range part.Files {
			if scan.Files[f].Path == "" {
				scan.Files[f] = file
			}
		}
	}
}
