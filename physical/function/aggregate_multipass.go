package function

import "github.com/shoal-engine/shoal/internal/vector"

// multiPassSampler is a sampler that turns large groups into selections when its samples outgrow a limit.
type multiPassSampler struct {
	*sampler
	limit     int64
	rereading bool
}

const (
	// fewestSelected is the smallest group that is worth a selection, whose histograms take memory too.
	fewestSelected = 1 << 16
	// mostCollected is the most rows of one interval that a selection keeps in order to rank them directly.
	mostCollected = 1 << 13
)

func (m *multiPassSampler) Resize(n int) {
	if n == 0 {
		m.selections, m.rereading = nil, false
	}
	m.sampler.Resize(n)
}

func (m *multiPassSampler) Update(groups []int32, args []*vector.Vector) error {
	samples, err := m.toSamples(args)
	if err != nil {
		return err
	}
	isFull := m.Size() > m.limit
	if !isFull && !m.rereading && m.selections == nil {
		m.addAll(groups, samples)
		return nil
	}
	for i, g := range groups {
		switch selected := m.selectionOf(int(g)); {
		case samples[i].weight == 0:
		case m.rereading:
			if selected != nil {
				selected.add(samples[i])
			}
		case selected != nil:
			m.addToSelection(g, samples[i])
		default:
			m.add(g, samples[i])
			if isFull && len(m.groups[g]) >= fewestSelected {
				m.startSelection(int(g))
			}
		}
	}
	return nil
}

func (m *multiPassSampler) startSelection(g int) {
	m.selections = append(m.selections, make([]*selection, len(m.groups)-len(m.selections))...)
	m.selections[g] = newSelection()
	m.selections[g].beginPass(mostCollected)
	for _, x := range m.groups[g] {
		m.selections[g].add(x)
	}
	m.held -= int64(cap(m.groups[g]))
	m.groups[g] = nil
}

func (m *multiPassSampler) nextPass() (again bool) {
	m.rereading = true
	for _, selected := range m.selections {
		if selected == nil || m.rows < 0 {
			continue
		}
		selected.endPass(m.wantedRanks)
		selected.beginPass(mostCollected)
		again = again || selected.rowsLeft() > 0
	}
	return again
}
