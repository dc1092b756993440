package function

import (
	"testing"
	"unicode/utf8"

	"golang.org/x/text/language"
)

func TestCaseShortcutsAgreeWithTheLibrary(t *testing.T) {
	for _, to := range []letterCase{lowerCase, upperCase} {
		full := to.full(language.Und)
		for c := range rune(0x20000) {
			if s := "aZ@[`{" + string(c) + "zA"; utf8.ValidRune(c) && string(to.append(nil, s)) != full.String(s) {
				t.Errorf("%q became %q, want %q", s, to.append(nil, s), full.String(s))
			}
		}
	}
}
