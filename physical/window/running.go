package window

import (
	"github.com/shoal-engine/shoal/internal/memory"
	"github.com/shoal-engine/shoal/internal/vector"
)

const (
	chunksPerStep = 128
	runsPerChunk  = 120 // not a power of two, or the chunks of a step would share cache sets
)

// chunk is some consecutive runs of one partition, which one group of the accumulator goes through.
type chunk struct {
	run, last int32 // the next run, and the last
	added     int32 // the rows before this one are in its state
	seed      int32 // the row of seeds that it starts from, or -1
}

// running serves frames that start with their partition. Each chunk is a group, and each step adds
// the next run's rows to all of them at once, so the work is vectorised whatever the partitions' lengths.
// before holds the states of what precedes the first partition.
func (a *frameAggregate) running(before *vector.Vector) error {
	chunks, err := a.chunks(before)
	if err != nil {
		return err
	}
	a.places = memory.Resize(a.places, len(a.runs))
	for ; len(chunks) > 0; chunks = chunks[min(len(chunks), chunksPerStep):] {
		if err := a.runThrough(chunks[:min(len(chunks), chunksPerStep)]); err != nil {
			return err
		}
	}
	a.results, a.unsorted = a.unsorted, a.results
	a.results.Reset(a.unsorted.Type, 0)
	a.results.AppendRows(&a.unsorted, a.places)
	return nil
}

// chunks divides the runs into chunks. A later chunk of a partition starts from a seed: the state of the rows before it.
// One group makes the seeds by adding the rows in order, so that a sum of doubles rounds as it would without chunks.
func (a *frameAggregate) chunks(before *vector.Vector) (all []chunk, err error) {
	starts, ends := a.frames.starts, a.frames.ends
	a.seeds.Reset(a.Bound.State, 0)
	for run, row := range a.runs {
		next := chunk{run: int32(run), added: starts[row], seed: -1}
		switch {
		case run == 0 && before.Len > 0:
			a.Resize(0)
			a.Resize(1)
			if err = a.Merge(make([]int32, before.Len), before); err == nil {
				next.seed, err = a.saveSeed()
			}
		case run == 0 || starts[row] != starts[a.runs[run-1]]:
		case next.run-all[len(all)-1].run < runsPerChunk || a.Bound.Holistic:
			all[len(all)-1].last++
			continue
		default:
			previous := all[len(all)-1]
			if previous.seed < 0 {
				a.Resize(0)
				a.Resize(1)
			}
			next.added = max(ends[a.runs[run-1]], previous.added)
			a.addRows(0, int(previous.added), int(next.added))
			if err = a.update(); err == nil {
				next.seed, err = a.saveSeed()
			}
		}
		if err != nil {
			return nil, err
		}
		next.last = next.run
		all = append(all, next)
	}
	return all, nil
}

func (a *frameAggregate) saveSeed() (int32, error) {
	if err := a.State(0, 1, &a.scratch); err != nil {
		return 0, err
	}
	a.seeds.Append(&a.scratch)
	return int32(a.seeds.Len - 1), nil
}

// runThrough appends the results of some chunks' runs, and notes their places.
func (a *frameAggregate) runThrough(active []chunk) error {
	a.Resize(0)
	a.Resize(len(active))
	for group, s := range active {
		if s.seed >= 0 {
			a.addRows(int32(group), int(s.seed), int(s.seed)+1)
		}
	}
	if err := a.mergeFrom(&a.seeds); err != nil {
		return err
	}
	for first, last := 0, len(active); first < last; {
		for group := first; group < last; group++ {
			if s := &active[group]; s.run <= s.last {
				end := max(a.frames.ends[a.runs[s.run]], s.added)
				a.addRows(int32(group), int(s.added), int(end))
				s.added = end
			}
		}
		if err := a.update(); err != nil {
			return err
		}
		if err := a.read(first, last, &a.scratch); err != nil {
			return err
		}
		for group := first; group < last; group++ {
			if s := &active[group]; s.run <= s.last {
				a.places[s.run] = int32(a.results.Len + len(a.sources))
				a.sources = append(a.sources, int32(group-first))
				s.run++
			}
		}
		a.results.AppendRows(&a.scratch, a.sources)
		a.sources = a.sources[:0]
		for first < last && active[first].run > active[first].last {
			first++
		}
		for first < last && active[last-1].run > active[last-1].last {
			last--
		}
	}
	return a.worker.Yield()
}
