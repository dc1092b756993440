package window

import (
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/physical/plan"
)

// peers is a run of rows that tie, within a partition of size rows. Positions count from the partition's start.
type peers struct {
	from, to, size int
	number         int // of the run, from 1
	argument       int

	tiedBefore, tiedAfter int // how many more rows of the run lie in other units
}

// rankings fill out's rows for one run of peers; base is the partition's first row.
var rankings = map[string]func(p peers, out *vector.Vector, base int){
	"row_number": ints(func(_ peers, row int) int { return row + 1 }),
	"rank":       ints(func(p peers, _ int) int { return p.from - p.tiedBefore + 1 }),
	"dense_rank": ints(func(p peers, _ int) int { return p.number }),
	"ntile": ints(func(p peers, row int) int {
		small, large := p.size/p.argument, p.size%p.argument // large tiles have one more row, and come first
		if row < large*(small+1) {
			return row/(small+1) + 1
		}
		return (row-large)/small + 1
	}),
	"percent_rank": floats(func(p peers) float64 { return float64(p.from-p.tiedBefore) / float64(max(p.size-1, 1)) }),
	"cume_dist":    floats(func(p peers) float64 { return float64(p.to+p.tiedAfter) / float64(p.size) }),
}

func ints(value func(p peers, row int) int) func(peers, *vector.Vector, int) {
	return func(p peers, out *vector.Vector, base int) {
		for row := p.from; row < p.to; row++ {
			out.Ints[base+row] = int64(value(p, row))
		}
	}
}

func floats(value func(p peers) float64) func(peers, *vector.Vector, int) {
	return func(p peers, out *vector.Vector, base int) {
		for row, x := p.from, value(p); row < p.to; row++ {
			out.Floats[base+row] = x
		}
	}
}

func ranking(rank func(peers, *vector.Vector, int), call plan.WindowCall, result types.Type) evaluator {
	argument := intArgument(call, 0, 1)
	return func(rows *sortedRows, out *vector.Vector) error {
		out.Reset(result, rows.Len)
		rows.eachPartition(func(from, to int) {
			p := peers{size: to - from, argument: argument}
			if to == rows.Len {
				p.size += rows.after.rows
			}
			if from == 0 { // The partition may start in an earlier unit.
				from = -rows.before.rows
				p.to = rows.before.rows
				p.number = rows.before.peers
				p.tiedBefore = rows.before.tied
				p.size += rows.before.rows
			}
			for from+p.to < to {
				p.from, p.to, p.number = p.to, rows.peersEnd(from+p.to)-from, p.number+1
				if from+p.to == rows.Len {
					p.tiedAfter = rows.after.tied
				}
				rank(p, out, from)
				p.tiedBefore = 0
			}
		})
		return nil
	}
}

func intArgument(call plan.WindowCall, i, otherwise int) int {
	if i < len(call.Args) && call.Args[i].Kind == plan.Literal {
		return int(call.Args[i].Value.Int)
	}
	return otherwise
}
