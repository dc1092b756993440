package parquet

import "sync"

// shelf holds the expanded pages of a small file while several workers read parts of the same row groups.
type shelf struct {
	mutex   sync.Mutex
	readers int
	pages   map[int64]*shelvedPage // by offset
}

type shelvedPage struct {
	ready  chan struct{}
	body   buffer
	levels []byte
	err    error
}

func (s *shelf) join() {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.readers++; s.pages == nil {
		s.pages = map[int64]*shelvedPage{}
	}
}

func (s *shelf) leave() {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.readers--; s.readers == 0 {
		for _, p := range s.pages {
			p.body.release()
		}
		s.pages = nil
	}
}

// start expands a page unless another worker has begun to, and reports whether it did.
func (s *shelf) start(stream *pageStream, ref *pageRef, head []byte) (p *shelvedPage, started bool) {
	s.mutex.Lock()
	if p = s.pages[ref.offset]; p == nil {
		p, started = &shelvedPage{ready: make(chan struct{}), err: errPageSize}, true
		s.pages[ref.offset] = p
	}
	s.mutex.Unlock()
	if started {
		defer close(p.ready)
		p.levels, p.err = stream.expand(ref, head, &p.body)
		p.levels = append(make([]byte, 0, len(p.levels)+padding), p.levels...) // they lie in the worker's scratch
	}
	return p, started
}

// await calls help, until that finds nothing to do, rather than wait idly.
func (p *shelvedPage) await(help func() bool) {
	for helping := true; helping; helping = help() {
		select {
		case <-p.ready:
			return
		default:
		}
	}
	<-p.ready
}

// shelve makes the reader share pages, if its part of a row group is one of several small ones.
func (r *reader) shelve(part rowRange, groupRows int64) {
	if r.shelf == nil && part.end-part.start < min(groupRows, 2*fineSplit) && !isRemote(r.footer.file.Path) {
		r.shelf = &r.footer.shelf
		r.shelf.join()
	}
	for _, c := range r.leaves {
		c.stream.shelf, c.stream.help = r.shelf, nil
		if r.shelf != nil {
			c.stream.help = r.help
		}
	}
}

func (r *reader) leaveShelf() {
	if r.shelf != nil {
		r.shelf.leave()
		r.shelf = nil
	}
}

// help expands one page that this window may need, and that no worker has begun.
func (r *reader) help() bool {
	for _, c := range r.leaves {
		if c.leaf.maxRepetition > 0 || c.locate(r.window.start) != nil || c.loaded {
			continue
		}
		if _, started := r.shelf.start(&c.stream, &c.ref, c.stream.buffered(c.ref.offset)); started {
			return true
		}
	}
	return false
}
