package regex

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func pick(random *rand.Rand, choices ...string) string { return choices[random.IntN(len(choices))] }

func expression(random *rand.Rand, depth int) string {
	if depth == 0 {
		return pick(random, "a", "b", "ab", "é", "k", ".", "(?s:.)", "[^a]", `\w`, `\s`, `\pL`, "[a-c]",
			"^", "$", "(?m:^)", "(?m:$)", `\b`, `\B`, "", `\x{fffd}`, `[^\x00-\x{10ffff}]`)
	}
	part := func() string { return expression(random, random.IntN(depth)) }
	switch random.IntN(5) {
	case 0:
		return part() + "|" + part()
	case 1, 2:
		return pick(random, "(", "(?:", "(?i:") + part() + ")" + pick(random, "", "*", "+", "?", "*?", "+?", "??", "{2,3}", "{0}")
	default:
		return part() + part() + part()
	}
}

func all(m *Matcher, s string) (found [][]int) {
	for groups := m.First(s); groups != nil; groups = m.Next(s, groups[0], groups[1]) {
		found = append(found, slices.Clone(groups))
	}
	return found
}

func TestAgreesWithRegexp(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 3000 {
		source := expression(random, 5)
		m, err := Compile(source)
		if err != nil {
			t.Fatal(err)
		}
		m.read = minBytesForDFA
		general := *m
		general.backtracker = &backtracker{}
		for range 20 {
			var s string
			for range random.IntN(10) {
				s += pick(random, "a", "a", "b", "c", "A", "é", "É", "\u212a", " ", "\n", "\xff", "世")
			}
			if got := m.Matches(s); got != m.MatchString(s) {
				t.Fatalf("%q matches %q: %v", source, s, got)
			}
			if got, want := all(m, s), all(&general, s); !slices.EqualFunc(got, want, slices.Equal) {
				t.Fatalf("%q in %q: got %v, want %v", source, s, got, want)
			}
		}
	}
}

// FuzzAgainstStandardLibrary checks that the DFA and the backtracker find what package regexp finds.
func FuzzAgainstStandardLibrary(f *testing.F) {
	f.Add(`^https?://(?:www\.)?([^/]+)/.*$`, "https://www.example.org/a")
	f.Add(`(?i)\bk(é*?|a{2,3})$`, "x \u212aÉ\xff")
	f.Add(`(?m)(a|ab)(c|bcd)?^`, "abcd\n")
	f.Fuzz(func(t *testing.T, source, s string) {
		m, err := Compile(source)
		if err != nil {
			return
		}
		m.read = minBytesForDFA
		for _, text := range []string{s, s[len(s)/2:], s} { // The later texts meet the states that the first has built.
			want := m.FindStringSubmatchIndex(text)
			if matches, got := m.Matches(text), m.First(text); matches != (want != nil) || !slices.Equal(got, want) {
				t.Fatalf("%q in %q: got %v and %v, want %v", source, text, matches, got, want)
			}
		}
	})
}

func TestEmptyMatchFollowsAnother(t *testing.T) {
	m, err := Compile("a*")
	if err != nil {
		t.Fatal(err)
	}
	if got, want := slices.Concat(all(m, "baac")...), []int{0, 0, 1, 3, 3, 3, 4, 4}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

// The first has more states than are kept, the second more forks than a word holds, and the third
// would take a plain backtracker for ever.
func TestHardExpressions(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	var text strings.Builder
	for range 30_000 {
		text.WriteString(pick(random, "a", "b"))
	}
	for _, source := range []string{"a[ab]{20}c", "(a?b?){40}c", "((a*)*b*)*c"} {
		m, err := Compile(source)
		if err != nil {
			t.Fatal(err)
		}
		for _, s := range []string{text.String(), text.String() + strings.Repeat("a", 21) + "c"} {
			if want := m.FindStringSubmatchIndex(s); m.Matches(s) != (want != nil) || !slices.Equal(m.First(s), want) {
				t.Errorf("%q: got %v and %v, want %v", source, m.Matches(s), m.First(s), want)
			}
		}
	}
}

func TestGivesUpOnStatesThatSeldomRecur(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	m, err := Compile("a[ab]{20}b$")
	if err != nil {
		t.Fatal(err)
	}
	for range 3000 {
		var s string
		for range 40 {
			s += pick(random, "a", "b")
		}
		if got := m.Matches(s); got != m.MatchString(s) {
			t.Fatalf("%q: got %v", s, got)
		}
	}
	if !m.dfa.thrashes {
		t.Error("the DFA is still in use")
	}
}
