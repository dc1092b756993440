package sort

import (
	"bytes"

	"github.com/shoal-engine/shoal/internal/memory"
	"github.com/shoal-engine/shoal/internal/vector"
)

// sieve drops the rows of a batch that come after a threshold row. It keeps any row that it cannot judge quickly.
type sieve struct {
	passed []int32 // the rows that may come before the threshold
	tied   []int32 // the rows that equal it in the keys so far
	room   []int32 // the buffer in which tied is narrowed
	flat   vector.Vector
}

func (s *sieve) start(rows int) {
	s.passed = memory.Resize(s.passed, rows)[:0]
	s.room = memory.Resize(s.room, rows)
	s.tied = vector.AllRows(rows)
}

// sift compares the tied rows' next key with that of the threshold, which is a row of kept.
// It reports false, and leaves the rows as they are, if it has no quick comparison for this key.
func (s *sieve) sift(column, kept *vector.Vector, threshold int, descending bool) bool {
	v := column.Flat(&s.flat)
	switch {
	case kept.IsNull(threshold) || v.Class != kept.Class:
		return false
	case v.Class == vector.Ints:
		siftNumbers(s, v.Ints, v.Nulls, kept.Ints[threshold], descending)
	case v.Class == vector.Floats:
		siftNumbers(s, v.Floats, v.Nulls, kept.Floats[threshold], descending)
	case v.Class == vector.Strings:
		s.siftStrings(v, kept.Bytes(threshold), descending)
	default:
		return false
	}
	return true
}

// siftNumbers passes a NaN on either side, since that is neither after nor equal.
func siftNumbers[T int64 | float64](s *sieve, values []T, nulls []bool, threshold T, descending bool) {
	tied, n := s.room, 0
	for _, row := range s.tied {
		x := values[row]
		isAfter := x > threshold
		if descending {
			isAfter = x < threshold
		}
		if vector.Bit(isAfter)|vector.Bit(x == threshold) == 0 || len(nulls) > 0 && nulls[row] {
			s.passed = append(s.passed, row)
			continue
		}
		tied[n] = row
		n += vector.Bit(x == threshold)
	}
	s.tied = tied[:n]
}

func (s *sieve) siftStrings(v *vector.Vector, threshold []byte, descending bool) {
	tied := s.room[:0]
	for _, row := range s.tied {
		switch order := bytes.Compare(v.Bytes(int(row)), threshold); {
		case v.IsNull(int(row)), order != 0 && (order > 0) == descending:
			s.passed = append(s.passed, row)
		case order == 0:
			tied = append(tied, row)
		}
	}
	s.tied = tied
}
