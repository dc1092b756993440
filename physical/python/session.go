package python

import (
	"crypto/rand"
	"path/filepath"
	"slices"
	"sync"

	"github.com/vmihailenco/msgpack/v5"

	"github.com/shoal-engine/shoal/internal/fault"
)

// Session is one client's share of a pool. Its workers never serve another session, since Python code can leave
// anything behind in its process. A Session is safe for concurrent use.
type Session struct {
	id   string
	pool *Pool

	mutex   sync.Mutex
	modules []module // only ever appended to
}

// module is a file of Python code, or an archive of such files, that the session's functions can import.
type module struct {
	Name string `json:"name"`
	Data []byte `json:"data"`
}

// NewSession starts a session, which has no workers until it calls a function. A nil pool gives a nil session.
func (p *Pool) NewSession() *Session {
	if p == nil {
		return nil
	}
	return &Session{id: rand.Text(), pool: p}
}

// AddFile lets the session's functions import a .py file, or what is in a .zip, .egg or .whl file.
func (s *Session) AddFile(name string, data []byte) error {
	if s == nil {
		return ErrNoPython
	}
	if name != filepath.Base(name) || !filepath.IsLocal(name) {
		return fault.New("INVALID_ARTIFACT_PATH", "the Python file %q must have a plain name, without folders", name)
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.modules = append(s.modules, module{name, data})
	return nil
}

func (s *Session) allModules() []module {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return slices.Clip(s.modules)
}

// Close stops the session's idle workers. Those on executors stop once they have been idle for a while.
func (s *Session) Close() {
	if s != nil {
		s.pool.stopIdle(func(w *worker) bool { return w.session == s.id })
	}
}

// EncodeMsgpack writes what an executor must know of the session.
func (s *Session) EncodeMsgpack(e *msgpack.Encoder) error { return e.EncodeMulti(s.id, s.allModules()) }

// DecodeMsgpack reads what EncodeMsgpack wrote. The session can call nothing until a pool has adopted it.
func (s *Session) DecodeMsgpack(d *msgpack.Decoder) error { return d.DecodeMulti(&s.id, &s.modules) }

// Adopt has a function that has just been decoded run on this pool's workers.
func (p *Pool) Adopt(f *Function) { f.Session.pool = p }
