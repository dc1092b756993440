package vector

import (
	"slices"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/memory"
	"github.com/shoal-engine/shoal/internal/parallel"
)

// Concat copies vectors of one type, at least one, end to end. The parts are copied at the same time.
// As with a [Collector], the result is a dictionary if all the parts have small ones, or the same permanent one.
func Concat(team parallel.Team, parts []*Vector) *Vector { return concatInto(team, new(Vector), parts) }

// concatInto is Concat, which reuses room for a flat result. A part may already lie in its own place there.
func concatInto(team parallel.Team, room *Vector, parts []*Vector) *Vector {
	if coded := concatCodes(team, parts); coded != nil {
		return coded
	}
	return concatFlat(team, room, parts)
}

// Flatten is [Vector.Flat] for a long vector.
func Flatten(team parallel.Team, v *Vector) *Vector {
	if v.Dict == nil || v.Dict.Class != Strings || !team.Helps(v.Len) {
		return v.Flat(new(Vector))
	}
	flat := &Vector{Type: v.Type, Class: Strings, Len: v.Len, Spans: memory.Uncleared[Span](v.Len, v.Len)}
	flat.SharePayload(v.Dict)
	if len(v.Dict.Nulls) > 0 {
		flat.Nulls = make([]bool, v.Len)
	}
	team.Chunks(v.Len, func(from, to int) {
		Gather(flat.Spans[from:to], v.Dict.Spans, v.Codes[from:to])
		if flat.Nulls != nil {
			Gather(flat.Nulls[from:to], v.Dict.Nulls, v.Codes[from:to])
		}
	})
	return flat
}

// concatCodes gives nil unless the parts can share a dictionary.
func concatCodes(team parallel.Team, parts []*Vector) *Vector {
	var builder dictionaryBuilder
	whole := New(parts[0].Type, 0)
	remaps := make([][]int32, len(parts))
	for p, part := range parts {
		var none Vector
		none.Slice(part, 0, 0)
		if !builder.append(whole, &none) {
			return nil
		}
		remaps[p] = slices.Clone(builder.remapped)
	}
	starts := startsOf(parts, func(part *Vector) int { return part.Len })
	// Extend leaves the codes uncleared, so that the team shares the faults of their pages.
	whole.Codes = memory.Extend(whole.Codes, starts[len(parts)])
	codes := whole.ResetDictionary(whole.Dict, whole.DictID, starts[len(parts)])
	team.Each(len(parts), func(p int) {
		if IsPermanent(whole.DictID) {
			copy(codes[starts[p]:], parts[p].Codes)
		} else {
			Gather(codes[starts[p]:starts[p+1]], remaps[p], parts[p].Codes)
		}
	})
	return whole
}

// selfContained gives each part as a flat vector with its own payload, since concatFlat copies payloads whole.
// Slices of one long vector would otherwise each bring all of its bytes.
func selfContained(team parallel.Team, parts []*Vector) []*Vector {
	parts = slices.Clone(parts)
	team.Each(len(parts), func(p int) {
		part := parts[p]
		if part.Dict != nil || part.borrowed != borrowsNothing && payloadLen(part) > 0 {
			parts[p] = part.Clone()
		}
	})
	return parts
}

func concatFlat(team parallel.Team, whole *Vector, parts []*Vector) *Vector {
	parts = selfContained(team, parts)
	class := ClassOf(parts[0].Type)
	if slices.ContainsFunc(parts, func(part *Vector) bool { return part.Class == Wides }) {
		class = Wides
	}
	starts := startsOf(parts, func(part *Vector) int { return part.Len })
	whole.reshapeUncleared(parts[0].Type, class, starts[len(parts)])
	if slices.ContainsFunc(parts, func(part *Vector) bool { return len(part.Nulls) > 0 }) {
		whole.MakeNulls()
	}
	payloads := startsOf(parts, payloadLen)
	if class == Strings {
		whole.Data = memory.Extend(whole.Data, payloads[len(parts)])
	}
	team.Each(len(parts), func(p int) { whole.place(parts[p], starts[p], payloads[p]) })
	if class == Lists || class == Structs {
		for c := range whole.Type.Fields {
			children := make([]*Vector, len(parts))
			for p, part := range parts {
				children[p] = part.Children[c]
			}
			whole.Children = append(whole.Children, concatFlat(team, new(Vector), children))
		}
	}
	return whole
}

// reshapeUncleared gives v so many rows, all of which the caller must set. Their page faults then fall to those who do.
func (v *Vector) reshapeUncleared(t types.Type, class Class, n int) {
	v.reshape(t, class, 0)
	v.grow(v, n)
}

// place copies a part, without its children, to row at. The part's bytes or elements begin at payload.
func (v *Vector) place(part *Vector, at, payload int) {
	if len(part.Nulls) > 0 {
		copy(v.Nulls[at:], part.Nulls[:part.Len])
	}
	switch v.Class {
	case Bools:
		copy(v.Bools[at:], part.Bools[:part.Len])
	case Ints:
		copy(v.Ints[at:], part.Ints[:part.Len])
	case Floats:
		copy(v.Floats[at:], part.Floats[:part.Len])
	case Wides:
		for i := range part.Len {
			v.Wides[at+i] = part.Decimal(i)
		}
	case Strings, Lists:
		for i, span := range part.Spans[:part.Len] {
			v.Spans[at+i] = span + MakeSpan(payload, 0)
		}
		if v.Class == Strings {
			copy(v.Data[payload:], part.Data)
		}
	}
}

// payloadLen is the number of bytes or elements that a flat vector's spans may point into.
func payloadLen(v *Vector) int {
	if v.Class == Lists {
		return v.Children[0].Len
	}
	return len(v.Data)
}

// startsOf lays the parts end to end, and gives each one's start and then the end.
func startsOf(parts []*Vector, length func(*Vector) int) []int {
	starts := make([]int, len(parts)+1)
	for p, part := range parts {
		starts[p+1] = starts[p] + length(part)
	}
	return starts
}
