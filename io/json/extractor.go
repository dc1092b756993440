package json

import "slices"

// Extractor finds what some paths lead to in one document after another. It serves one goroutine.
//
// The documents of a column mostly have the same keys in the same order, and differ only in their values. So the
// Extractor remembers the layouts that it has seen. A document with a known layout is checked by comparing the text
// between its values, and each path is then known to lead to one of those values. Other documents are parsed.
type Extractor struct {
	Document
	paths []Path
	depth int // of the longest path of keys

	layouts piece // its successors are the first pieces of all known layouts
	pieces  int
	starts  []int // where each piece starts in the document in hand

	text    []byte  // the document in hand
	targets []place // for each path, if that document has a known layout
}

// mostPieces stops the learning where documents have ever new keys.
const mostPieces = 512

// piece is a part of a layout: some fixed text, and then a value unless the document ends there.
// Layouts that begin alike share their first pieces, as in a trie.
type piece struct {
	text       string
	isLeaf     bool // the value lies below all paths, so it may be an object without changing where they lead
	successors []*piece
	targets    []place // for each path, if the document ends with this text
}

// place is a position in a document, counted from the start of one of its pieces.
type place struct{ piece, offset int }

var (
	nowhere = place{piece: -1}
	unknown = place{piece: -2} // the layout does not settle where the path leads
)

// NewExtractor makes an Extractor. A nil path leads to nothing.
func NewExtractor(paths ...Path) *Extractor {
	e := &Extractor{paths: paths}
	for _, path := range paths {
		if path.hasOnlyKeys() {
			e.depth = max(e.depth, len(path))
		}
	}
	return e
}

// Start takes the next document, which must not change until its values have been extracted.
func (e *Extractor) Start(text []byte) {
	e.text = text
	e.pad(append(e.data[:0], text...))
	e.targets = e.match()
	if e.targets == nil && e.pieces < mostPieces && e.data[e.root] == '{' && e.skip(e.root, 0) >= 0 {
		e.learn()
		e.targets = e.match()
	}
}

// Append appends what a path leads to, as get_json_object gives it, and reports whether there was anything.
func (e *Extractor) Append(dst []byte, path int) ([]byte, bool) {
	switch {
	case e.paths[path] == nil:
		return dst, false
	case e.targets == nil:
		return e.Extract(dst, e.text, e.paths[path])
	}
	switch target := e.targets[path]; target {
	case nowhere:
		return dst, false
	case unknown:
		return e.extractLoaded(dst, e.paths[path])
	default:
		return e.appendText(dst, e.starts[target.piece]+target.offset), true
	}
}

// match gives the targets of the document's layout, or nil if that is not known or a value is malformed.
func (e *Extractor) match() []place {
	data := e.data
	e.starts = e.starts[:0]
	at := 0
	for candidates := e.layouts.successors; len(candidates) > 0; {
		p := candidates[0]
		candidates = candidates[1:]
		end := at + len(p.text)
		if end >= len(data) || string(data[at:end]) != p.text {
			continue
		}
		if p.targets != nil {
			e.starts = append(e.starts, at)
			return p.targets
		}
		// Paths pass over a null and go into an object, so those belong to the fixed text of another layout.
		if c := data[end]; c == 'n' || c <= ' ' || c == '{' && !p.isLeaf {
			continue
		}
		e.starts = append(e.starts, at)
		if at = e.skip(end, e.depth); at < 0 {
			return nil
		}
		candidates = p.successors
	}
	return nil
}

// learn adds the layout of the document in hand, which is a valid object.
func (e *Extractor) learn() {
	last, from := &e.layouts, 0
	e.starts = e.starts[:0]
	addPiece := func(end int, isLeaf bool) {
		text := string(e.data[from:end])
		at := slices.IndexFunc(last.successors, func(p *piece) bool { return p.text == text })
		if at < 0 {
			at = len(last.successors)
			last.successors = append(last.successors, &piece{text: text, isLeaf: isLeaf})
			e.pieces++
		}
		last = last.successors[at]
		e.starts = append(e.starts, from)
	}
	var addValue func(at, depth int)
	addValue = func(at, depth int) {
		switch {
		case e.data[at] == 'n':
		case e.data[at] == '{' && depth < e.depth:
			for _, item := range e.items(at) {
				addValue(item, depth+1)
			}
		default:
			addPiece(at, depth == e.depth)
			from = e.skip(at, depth)
		}
	}
	addValue(e.root, 0)
	addPiece(e.skip(e.root, 0), false)
	last.targets = make([]place, len(e.paths))
	for i, path := range e.paths {
		last.targets[i] = e.placeOf(path)
	}
}

// placeOf finds where a path leads in the document whose layout is being learned.
func (e *Extractor) placeOf(path Path) place {
	if !path.hasOnlyKeys() {
		return unknown
	}
	e.sawOtherCase = false
	at, _ := e.follow(e.root, path, 0)
	switch {
	case e.sawOtherCase:
		return unknown
	case at < 0:
		return nowhere
	}
	after, _ := slices.BinarySearch(e.starts, at+1)
	return place{piece: after - 1, offset: at - e.starts[after-1]}
}
