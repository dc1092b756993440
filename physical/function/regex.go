package function

import (
	"errors"
	"iter"
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/internal/regex"
	"github.com/shoal-engine/shoal/internal/vector"
)

func init() {
	scalar := family(Patterns)
	const two = "str, 'pattern'"
	str, integer, strs := types.String, types.Int, types.Array(types.String)
	scalar("rlike regexp regexp_like", two, "tells whether a regular expression matches some part of str",
		func(b *binding) (types.Type, step) {
			b.safe = hasValidPattern(b, 1, compileLinearRegex)
			return matching(types.Boolean, func(r *row, re *expression) { r.Out.Bools[r.i] = re.Matches(r.text(0)) }, str)(b)
		})
	scalar("regexp_count", two, "counts the matches of a regular expression",
		matching(integer, func(r *row, re *expression) {
			r.Out.Ints[r.i] = 0
			for range re.all(r.text(0)) {
				r.Out.Ints[r.i]++
			}
		}, str))
	scalar("regexp_instr", two+", [group]", "is where the first match starts, counting from 1, or 0",
		matching(integer, func(r *row, re *expression) {
			r.Out.Ints[r.i] = 0
			if m := re.first(r.text(0)); m != nil {
				r.Out.Ints[r.i] = 1
				for _, c := range r.text(0)[:m[0]] {
					r.Out.Ints[r.i] += int64(utf16.RuneLen(c))
				}
			}
		}, str, str, integer))
	scalar("regexp_substr", two, "is the first match, or NULL", matching(str, func(r *row, re *expression) {
		if m := re.first(r.text(0)); m != nil && m[1] > m[0] {
			r.Out.SetText(r.i, m.group(r.text(0), 0))
		} else {
			r.null()
		}
	}, str))
	scalar("regexp_extract", two+", [group]", "is a group, by default the first, of the first match, or an empty string",
		matching(str, func(r *row, re *expression) {
			if m := re.first(r.text(0)); m != nil {
				r.Out.SetText(r.i, r.chosenGroup(m))
			}
		}, str, str, integer))
	scalar("regexp_extract_all", two+", [group]", "lists a group, by default the first, of every match",
		matching(strs, func(r *row, re *expression) {
			out := r.Out.Children[0]
			start := out.Len
			for m := range re.all(r.text(0)) {
				out.SetText(out.Grow(1), r.chosenGroup(m))
			}
			r.Out.EndList(r.i, start)
		}, str, str, integer))
	scalar("regexp_replace", two+", 'replacement', [pos]",
		"replaces every match from pos on; in the replacement, $1 is the first group", func(b *binding) (types.Type, step) {
			if pos := b.constant(3, integer, vector.Value{Int: 1}); !pos.Null && pos.Int < 1 {
				b.mismatch(3, "a position from 1")
			}
			return matching(str, replaceMatches, str, str, str, integer)(b)
		})
	scalar("split", two+", [limit]", "splits around the matches of a regular expression, into at most limit parts if that is positive",
		typed(strs, splitAround, str, str, integer))
}

// expression is a regular expression that matches as Java's does. It serves one worker.
type expression struct {
	matcher
	extended *regex.Extended // the matcher again, if it is of the kind that can run too long
	isEmpty  bool
	literal  string   // if the expression is no more than plain text
	names    []string // of the user's groups
}

// matcher is a [regex.Matcher] or, for the few expressions that need one, a [regex.Extended].
type matcher interface {
	Matches(s string) bool
	First(s string) []int
	Next(s string, start, end int) []int
	SubexpNames() []string
}

// match is the start and the end of each group.
type match []int

func (m match) group(s string, n int) string {
	if m[2*n] < 0 {
		return ""
	}
	return s[m[2*n]:m[2*n+1]]
}

func compileRegex(source string) (*expression, error) {
	translated, isExtended, err := translateRegex(source, false)
	if err != nil {
		return nil, err
	}
	re := &expression{isEmpty: translated == ""}
	if isExtended {
		re.extended, err = regex.CompileExtended(translated)
		re.matcher = re.extended
	} else {
		err = re.compileLinear(translated)
	}
	if err != nil {
		return nil, fault.New("INVALID_PARAMETER_VALUE", "%q is not a regular expression: %w", source, err)
	}
	re.names = slices.DeleteFunc(slices.Clone(re.SubexpNames()), func(name string) bool { return name == lineEnd })
	return re, nil
}

func (re *expression) compileLinear(translated string) error {
	linear, err := regex.Compile(translated)
	if err != nil {
		return err
	}
	re.matcher = linear
	if prefix, whole := linear.LiteralPrefix(); whole && linear.NumSubexp() == 0 && linear.MatchString(" "+prefix+" ") {
		re.literal = prefix
	}
	return nil
}

// compileLinearRegex is compileRegex for an expression that must never fail on a row.
func compileLinearRegex(source string) (*expression, error) {
	re, err := compileRegex(source)
	if err == nil && re.extended != nil {
		err = errors.New("the expression may backtrack")
	}
	return re, err
}

// checkFinished ends the batch if the row's search gave up, since its result would be wrong. It also ends the batch
// if the query has been canceled, since a batch of searches that backtrack can take hours.
func (re *expression) checkFinished(r *row) {
	switch {
	case re.extended == nil:
	case re.extended.Err != nil:
		r.abort(fault.New("INVALID_PARAMETER_VALUE",
			"the regular expression %q backtracks too much on %q (%v); make its repeats possessive, as in a++, or do not nest them",
			r.text(1), r.shown(0), re.extended.Err))
	case r.env.Context != nil && r.env.Context.Err() != nil:
		r.abort(r.env.Context.Err())
	}
}

// tidy gives back a line break that $ took, and drops the groups that stand for it.
func (re *expression) tidy(m match) match {
	if m == nil || len(m) == 2*len(re.names) {
		return m
	}
	end, kept := m[1], m[:0]
	for n, name := range re.SubexpNames() {
		if name != lineEnd {
			kept = append(kept, m[2*n], m[2*n+1])
		} else if m[2*n] >= 0 {
			end = m[2*n]
		}
	}
	for i := range kept {
		kept[i] = min(kept[i], end)
	}
	return kept
}

func (re *expression) first(s string) match { return re.tidy(re.First(s)) }

// all finds every match. Each lasts until the next.
func (re *expression) all(s string) iter.Seq[match] {
	return func(yield func(match) bool) {
		for m := re.First(s); m != nil; {
			start, end := m[0], m[1]
			if !yield(re.tidy(m)) {
				return
			}
			m = re.Next(s, start, end)
		}
	}
}

// split appends the parts of s to parts. An empty match at the start makes none.
func (re *expression) split(parts []string, s string, limit int) []string {
	more := func() bool { return len(parts)+1 != limit }
	switch {
	case re.literal != "":
		for before, after, found := strings.Cut(s, re.literal); found && more(); before, after, found = strings.Cut(s, re.literal) {
			parts, s = append(parts, before), after
		}
	case re.isEmpty:
		for n := offsetOf(s, 1); n < len(s) && more(); n = offsetOf(s, 1) {
			parts, s = append(parts, s[:n]), s[n:]
		}
	default:
		at := 0
		for m := range re.all(s) {
			if m[1] > 0 && more() {
				parts, at = append(parts, s[at:m[0]]), m[1]
			}
		}
		s = s[at:]
	}
	return append(parts, s)
}

func withRegex(f func(r *row, re *expression)) step {
	return compiled(1, "", compileRegex, func(pattern func(*row) (*expression, bool)) step {
		return each(func(r *row) {
			if re, ok := pattern(r); ok {
				f(r, re)
				re.checkFinished(r)
			}
		})
	})
}

func matching(result types.Type, f func(r *row, re *expression), params ...types.Type) rule {
	return typed(result, withRegex(f), params...)
}

var splitAround = compiled(1, "", compileRegex, func(pattern func(*row) (*expression, bool)) step {
	var parts []string
	return func(r *row) {
		out, data := r.Out.Children[0], r.Args[0].Data
		for r.next() {
			re, ok := pattern(r)
			if !ok {
				return
			}
			parts = re.split(parts[:0], r.text(0), int(r.intOr(2, -1)))
			re.checkFinished(r)
			start := out.Grow(len(parts))
			for j, part := range parts {
				out.Spans[start+j] = spanOf(part, data)
			}
			r.Out.EndList(r.i, start)
		}
		out.SharePayload(r.Args[0])
	}
})

func (r *row) chosenGroup(m match) string {
	n := r.intOr(2, 1)
	if n < 0 || n >= int64(len(m)/2) {
		r.fail("INVALID_PARAMETER_VALUE", "the regular expression %q has no group %d; 0 is the whole match", r.text(1), n)
		return ""
	}
	return m.group(r.text(0), int(n))
}

func replaceMatches(r *row, re *expression) {
	start, s, replacement := len(r.Out.Data), r.text(0), r.text(2)
	skipped := offsetOf(s, r.intOr(3, 1)-1)
	dst, s := append(r.Out.Data, s[:skipped]...), s[skipped:]
	switch {
	case s == "" && r.intOr(3, 1) > 1:
	case re.literal != "" && !strings.ContainsAny(replacement, `$\`):
		dst = appendReplaced(dst, s, re.literal, replacement)
	default:
		at := 0
		for m := range re.all(s) {
			dst, at = re.expand(append(dst, s[at:m[0]]...), r, s, m), m[1]
			if r.err != nil || !r.fitsLength(int64(len(dst)-start)) {
				return
			}
		}
		dst = append(dst, s[at:]...)
	}
	r.Out.Data = dst
	r.Out.EndBytes(r.i, start)
}

// expand appends the replacement, in which $1 and ${name} are groups and a backslash quotes what follows.
func (re *expression) expand(dst []byte, r *row, s string, m match) []byte {
	for rest := r.text(2); rest != ""; {
		c, n := rest[0], -1
		rest = rest[1:]
		switch {
		case c == '\\' && rest != "":
			dst, rest = append(dst, rest[0]), rest[1:]
			continue
		case c != '$' && c != '\\':
			dst = append(dst, c)
			continue
		case strings.HasPrefix(rest, "{"):
			var name string
			name, rest, _ = strings.Cut(rest[1:], "}")
			n = slices.Index(re.names, name)
		default:
			for rest != "" && rest[0]-'0' <= 9 && max(n, 0)*10+int(rest[0]-'0') < len(re.names) {
				n, rest = max(n, 0)*10+int(rest[0]-'0'), rest[1:]
			}
		}
		if n < 0 {
			r.fail("INVALID_REGEXP_REPLACE",
				`the replacement %q names no group of %q; write \$ for a dollar sign and \\ for a backslash`, r.text(2), r.text(1))
			break
		}
		dst = append(dst, m.group(s, n)...)
	}
	return dst
}
