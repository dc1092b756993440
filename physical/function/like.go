package function

import (
	"math"
	"strings"
	"unicode/utf8"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/internal/vector"
)

func init() {
	scalar := family(Patterns)
	scalar("like", "str, 'pattern', ['escape']", "matches a pattern in which % is any text and _ is any character", like(false))
	scalar("ilike", "str, 'pattern', ['escape']", "is like without regard to letter case", like(true))
}

// likePattern is the runs between a pattern's % signs. The first and the last are anchored.
type likePattern []likeRun

// likeRun is pieces of text with one _ between each and the next.
type likeRun []string

func compileLike(source string, escape rune) (likePattern, error) {
	pattern, run := likePattern{}, likeRun{""}
	escaped := false
	for _, c := range source {
		switch special := c == '%' || c == '_' || c == escape; {
		case escaped && !special:
			return nil, fault.New("INVALID_FORMAT", "in the pattern %q, the escape character stands before %q", source, c)
		case escaped || !special:
			run[len(run)-1], escaped = run[len(run)-1]+string(c), false
		case c == escape:
			escaped = true
		case c == '_':
			run = append(run, "")
		default:
			pattern, run = append(pattern, run), likeRun{""}
		}
	}
	if escaped {
		return nil, fault.New("INVALID_FORMAT", "the pattern %q ends with the escape character", source)
	}
	return append(pattern, run), nil
}

func (p likePattern) matches(s string) bool {
	s, ok := p[0].cutPrefix(s)
	if !ok || len(p) == 1 {
		return ok && s == ""
	}
	s, ok = p[len(p)-1].cutSuffix(s)
	for i := 1; ok && i < len(p)-1; i++ {
		s, ok = p[i].cutFirst(s)
	}
	return ok
}

func (run likeRun) cutPrefix(s string) (string, bool) {
	s, ok := strings.CutPrefix(s, run[0])
	for i := 1; ok && i < len(run); i++ {
		_, size := utf8.DecodeRuneInString(s)
		s, ok = strings.CutPrefix(s[size:], run[i])
		ok = ok && size > 0
	}
	return s, ok
}

func (run likeRun) cutSuffix(s string) (string, bool) {
	s, ok := strings.CutSuffix(s, run[len(run)-1])
	for i := len(run) - 2; ok && i >= 0; i-- {
		_, size := utf8.DecodeLastRuneInString(s)
		s, ok = strings.CutSuffix(s[:len(s)-size], run[i])
		ok = ok && size > 0
	}
	return s, ok
}

// cutFirst returns what follows the run's first match.
func (run likeRun) cutFirst(s string) (string, bool) {
	for {
		at := strings.Index(s, run[0])
		if at < 0 {
			return "", false
		}
		if rest, ok := run.cutPrefix(s[at:]); ok || at == len(s) {
			return rest, ok
		}
		_, size := utf8.DecodeRuneInString(s[at:])
		s = s[at+size:]
	}
}

// matchAll has a loop of its own for the commonest shape, text%.
func (p likePattern) matchAll(out []bool, in *vector.Vector) {
	switch {
	case len(p) == 2 && len(p[0]) == 1 && len(p[1]) == 1 && p[1][0] == "":
		for i := range out {
			out[i] = strings.HasPrefix(in.Text(i), p[0][0])
		}
	case len(p) <= 2 || !p.scanPayload(out, in):
		for i := range out {
			out[i] = p.matches(in.Text(i))
		}
	}
}

// scanPayload sweeps all the strings at once for the pattern's rarest piece of text, and tries only
// the rows that have it. It declines unless the strings lie in order and most lack the piece.
func (p likePattern) scanPayload(out []bool, in *vector.Vector) bool {
	spans := in.Spans
	start, end, total := math.MaxInt, 0, 0
	for _, s := range spans {
		if s.Len() > 0 {
			if s.Offset() < end {
				return false
			}
			start, end, total = min(start, s.Offset()), s.End(), total+s.Len()
		}
	}
	if total == 0 || end-start > 8*total {
		return false
	}
	data, sample := in.Data[:end], in.Data[start:min(start+2048, end)]
	piece, count := p.rarestPiece(view(sample))
	if piece == "" || 2*count*(end-start) > len(spans)*len(sample) {
		return false
	}
	clear(out)
	search := newPairSearch(piece, sample)
	for at, i := search.next(data, start), 0; at >= 0; at = search.next(data, spans[i].End()) {
		for spans[i].Len() == 0 || spans[i].End() <= at {
			i++
		}
		out[i] = p.matches(in.Text(i))
	}
	return true
}

func (p likePattern) rarestPiece(sample string) (rarest string, fewest int) {
	fewest = math.MaxInt
	for _, run := range p {
		for _, piece := range run {
			if n := strings.Count(sample, piece); piece != "" && (n < fewest || n == fewest && len(piece) > len(rarest)) {
				rarest, fewest = piece, n
			}
		}
	}
	return rarest, fewest
}

func like(anyCase bool) rule {
	return func(b *binding) (types.Type, step) {
		b.from(0, types.String)
		escape := []rune(b.constant(2, types.String, vector.Value{Text: `\`}).Text)
		if len(escape) != 1 {
			b.refuse("INVALID_ESCAPE_CHAR", "needs one character as its escape")
			return types.Boolean, nil
		}
		compile := func(source string) (likePattern, error) {
			if anyCase {
				source = string(appendLower(nil, source))
			}
			return compileLike(source, escape[0])
		}
		if literal := b.args[1].Const; literal != nil && b.args[1].Type.Kind == types.KindString {
			pattern, err := compile(literal.Text)
			b.safe = err == nil
			if b.safe && !anyCase {
				return types.Boolean, func(r *row) { pattern.matchAll(r.Out.Bools, r.Args[0]) }
			}
		}
		return types.Boolean, compiled(1, "", compile, func(pattern func(*row) (likePattern, bool)) step {
			return bools(func(r *row) bool {
				s := r.text(0)
				if anyCase {
					r.buffer = appendLower(r.buffer[:0], s)
					s = view(r.buffer)
				}
				p, ok := pattern(r)
				return ok && p.matches(s)
			})
		})
	}
}
