package session

// Holder is embedded in the public session. It lets Shoal's other public packages reach the state
// behind that session through [Of], without adding to the public API.
type Holder struct{ state *Session }

// Hold wraps a session's state.
func Hold(state *Session) Holder { return Holder{state} }

func (h Holder) held() *Session { return h.state }

// Of returns the state behind a public session.
func Of(public interface{ held() *Session }) *Session { return public.held() }
