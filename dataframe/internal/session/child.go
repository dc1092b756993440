package session

import "github.com/shoal-engine/shoal/internal/settings"

// Child starts a session with a copy of the present state, which its RESET returns to. Neither session sees what the
// other changes later, except for the global temporary views, which they share.
func (s *Session) Child(backend Backend) *Session {
	now := s.snapshot()
	return &Session{
		Backend: backend, Clock: s.Clock, Track: s.Track, GlobalViews: s.GlobalViews,
		initial: now.settings, isChild: true, state: now,
	}
}

// MaySet reports whether a key is the session's own to change. A child has no say in secrets or in the engine's settings.
func (s *Session) MaySet(key string) bool {
	if !s.isChild {
		return true
	}
	declared, _ := settings.Find(key) // Set explains an unknown key.
	return !declared.Process && !declared.Secret
}

// SetInitial changes a setting, and also the value to which RESET returns it. Call it before the session is in use.
func (s *Session) SetInitial(key, value string) error {
	initial, err := s.initial.With(key, value)
	if err != nil {
		return err
	}
	s.initial = initial
	return s.Set(key, value)
}
