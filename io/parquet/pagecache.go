package parquet

import "sync"

// pageCache holds the decompressed pages of a small file while several workers read parts of the same row groups.
//
// A scan of few row groups is cut into splits that are smaller than a row group, so that every core has
// work. Neighboring splits then need the same pages, and the cache has each page decompressed only once.
// It belongs to the file's footer, is safe for concurrent use, and is emptied when its last reader leaves.
type pageCache struct {
	mutex   sync.Mutex
	readers int
	pages   map[int64]*cachedPage // by offset
}

// cachedPage may be read once ready is closed.
type cachedPage struct {
	ready  chan struct{}
	body   buffer
	levels []byte
	err    error
}

func (c *pageCache) addReader() {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.readers++
	if c.pages == nil {
		c.pages = map[int64]*cachedPage{}
	}
}

func (c *pageCache) removeReader() {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.readers--
	if c.readers == 0 {
		for _, p := range c.pages {
			p.body.release()
		}
		c.pages = nil
	}
}

// load decompresses a page unless another worker has begun to, and reports whether this call did the work.
func (c *pageCache) load(stream *pageStream, ref *pageRef, head []byte) (p *cachedPage, loaded bool) {
	c.mutex.Lock()
	p = c.pages[ref.offset]
	if p == nil {
		// The error is what waiting workers see if decompression panics.
		p = &cachedPage{ready: make(chan struct{}), err: errPageSize}
		loaded = true
		c.pages[ref.offset] = p
	}
	c.mutex.Unlock()
	if loaded {
		defer close(p.ready)
		p.levels, p.err = stream.readBody(ref, head, &p.body)
		// The levels lie in this worker's scratch buffer, so the cache needs a copy.
		p.levels = append(make([]byte, 0, len(p.levels)+padding), p.levels...)
	}
	return p, loaded
}

// await waits for the page. Meanwhile it calls otherWork, until that reports that there is none left.
func (p *cachedPage) await(otherWork func() bool) {
	for working := true; working; working = otherWork() {
		select {
		case <-p.ready:
			return
		default:
		}
	}
	<-p.ready
}

// joinPageCache makes the reader share pages, if its part of a row group is one of several small ones.
func (r *reader) joinPageCache(part rowRange, groupRows int64) {
	if r.cache == nil && part.end-part.start < min(groupRows, 2*fineSplit) && !isRemote(r.footer.file.Path) {
		r.cache = &r.footer.cache
		r.cache.addReader()
	}
	for _, c := range r.leaves {
		c.stream.cache, c.stream.whileWaiting = r.cache, nil
		if r.cache != nil {
			c.stream.whileWaiting = r.preloadPage
		}
	}
}

func (r *reader) leavePageCache() {
	if r.cache != nil {
		r.cache.removeReader()
		r.cache = nil
	}
}

// preloadPage decompresses one page that this window may need and that no worker has begun. It is false if there is none.
func (r *reader) preloadPage() bool {
	for _, c := range r.leaves {
		if c.leaf.maxRepetition > 0 || c.locate(r.window.start) != nil || c.loaded {
			continue
		}
		if _, loaded := r.cache.load(&c.stream, &c.ref, c.stream.buffered(c.ref.offset)); loaded {
			return true
		}
	}
	return false
}
