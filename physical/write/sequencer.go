package write

import "sync"

// sequencer releases chunks to their file sequences in the order of the units, for a sorted write. A worker that is
// ahead never waits: its chunks are buffered like any others.
type sequencer struct {
	mutex   sync.Mutex
	units   []int // those that have not been let through, ascending
	waiting map[int][]delivery
	ended   map[int]bool
}

type delivery struct {
	to    *fileSequence
	chunk *bufferedChunk
}

func newSequencer(units []int) *sequencer {
	return &sequencer{units: units, waiting: map[int][]delivery{}, ended: map[int]bool{}}
}

// add, like end and endAll, returns the file sequences that have gained chunks.
func (q *sequencer) add(unit int, d delivery) []*fileSequence {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	q.waiting[unit] = append(q.waiting[unit], d)
	return q.advance(false)
}

func (q *sequencer) end(unit int) []*fileSequence {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	q.ended[unit] = true
	return q.advance(false)
}

func (q *sequencer) endAll() []*fileSequence {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	return q.advance(true)
}

func (q *sequencer) advance(all bool) (gained []*fileSequence) {
	for ; len(q.units) > 0; q.units = q.units[1:] {
		unit := q.units[0]
		for _, d := range q.waiting[unit] {
			d.to.enqueue(d.chunk)
			gained = append(gained, d.to)
		}
		delete(q.waiting, unit)
		if !all && !q.ended[unit] {
			break
		}
		delete(q.ended, unit)
	}
	return gained
}
