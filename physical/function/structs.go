package function

import (
	"strconv"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/internal/vector"
)

func init() {
	scalar := family(Nested)
	scalar("struct", "[cols...]", "makes a struct whose fields are named after the columns", func(b *binding) (types.Type, step) {
		fields := make([]types.Field, len(b.args))
		for i, t := range b.types {
			fields[i] = types.Field{Name: "col" + strconv.Itoa(i+1), Type: t}
		}
		return makeStruct(b, fields, 1)
	})
	scalar("named_struct", "['namesAndValues'...]", "makes a struct from names and values in turn", func(b *binding) (types.Type, step) {
		return makeStruct(b, b.namedFields(), 2)
	})
	scalar("getitem", "col, key", "", getItem)
	scalar("get", "array, index", "is the element at index, counting from 0, or NULL if there is none", try(elementFromZero))
	scalar("element_at", "col, 'key'", "is an array's element, counting from 1, or from the end if negative, or a map's value", elementAt)
	scalar("try_element_at", "col, 'key'", "is element_at, but NULL for an index past the end", try(elementAt))
}

// namedFields reads arguments that are names and values in turn.
func (b *binding) namedFields() []types.Field {
	if len(b.args)%2 != 0 {
		b.wrongCount()
	}
	fields := make([]types.Field, len(b.args)/2)
	for i := range fields {
		name := b.constant(2*i, types.String, vector.Null)
		if name.Null || b.kind(2*i) != types.KindString {
			b.mismatch(2*i, "a field's name")
		}
		fields[i] = types.Field{Name: name.Text, Type: b.types[2*i+1]}
	}
	return fields
}

func makeStruct(b *binding, fields []types.Field, stride int) (types.Type, step) {
	b.seesNulls, b.safe = true, true
	return types.Struct(fields...), func(r *row) {
		for i, child := range r.Out.Children {
			assign(child, r.Args[(i+1)*stride-1])
		}
	}
}

func getItem(b *binding) (types.Type, step) {
	switch t := b.types[0]; {
	case t.Kind == types.KindMap:
		return mapValue(b)
	case t.Kind == types.KindStruct:
		field := b.field(t)
		if b.err != nil {
			return t, nil
		}
		return t.Fields[field].Type, func(r *row) { takeField(r.Out, r.Args[0], field) }
	case t.Kind == types.KindArray && t.Element().Kind == types.KindStruct && b.kind(1) == types.KindString:
		field := b.field(t.Element())
		if b.err != nil {
			return t, nil
		}
		return types.Array(t.Element().Fields[field].Type), perWorker(func() step {
			var elements vector.Vector
			return func(r *row) {
				r.flatten(0, r.Out.Spans)
				elements.Take(r.Args[0].Children[0], r.picks)
				takeField(r.Out.Children[0], &elements, field)
			}
		})
	case t.Kind != types.KindArray && t.Kind != types.KindNull:
		b.reject(fault.New("INVALID_EXTRACT_BASE_FIELD_TYPE", "a value of type %s has no parts to take", t))
	}
	return elementFromZero(b)
}

// field finds the field of t that the second argument names.
func (b *binding) field(t types.Type) int {
	b.safe = true
	if b.args[1].Const == nil || b.kind(1) != types.KindString {
		b.reject(fault.New("INVALID_EXTRACT_FIELD_TYPE", "a struct's field must be named by a literal string"))
		return -1
	}
	name, fields := b.args[1].Const.Text, types.Schema(t.Fields)
	i := fields.Index(name)
	if i < 0 {
		b.reject(fault.New("FIELD_NOT_FOUND", "no field %q in %s%s", name, t, fault.DidYouMean(name, fields.Names())))
	}
	return i
}

func takeField(out, structs *vector.Vector, field int) {
	out.Take(structs.Children[field], vector.AllRows(structs.Len))
	out.AddNulls(structs.Nulls)
}

// element gives, in each row, the row of the first argument's last child that f returns, or NULL for -1.
//
//go:noinline
func element(f func(r *row) int) step {
	return perWorker(func() step {
		var missing []bool
		return func(r *row) {
			r.picks = append(r.picks[:0], make([]int32, r.Len)...)
			for r.next() {
				if j := f(r); j >= 0 {
					r.picks[r.i] = int32(j)
				} else {
					r.null()
				}
			}
			if source := r.Args[0].Children[len(r.Args[0].Children)-1]; source.Len > 0 {
				missing = append(missing[:0], r.Out.Nulls...)
				r.Out.Take(source, r.picks)
				r.Out.AddNulls(missing)
			}
		}
	})
}

func elementFromZero(b *binding) (types.Type, step) {
	b.safe = b.lenient
	if !b.types[1].IsIntegral() {
		b.as(1, types.Int)
	}
	return b.array(0).Element(), element(func(r *row) int { return r.index(r.int(1), "INVALID_ARRAY_INDEX", "get") })
}

// index finds element n, from 0, of the array in the first argument.
func (r *row) index(n int64, class, lenient string) int {
	s := r.span(0)
	if n >= 0 && n < int64(s.Len()) {
		return s.Offset() + int(n)
	}
	if !r.lenient {
		r.fail(class, "the index %d is outside an array of %d elements; use %s to get NULL instead", r.int(1), s.Len(), lenient)
	}
	return -1
}

func elementAt(b *binding) (types.Type, step) {
	if b.kind(0) == types.KindMap {
		return mapValue(b)
	}
	b.as(1, types.Int)
	return b.array(0).Element(), element(func(r *row) int {
		n := r.int(1)
		if n == 0 {
			r.zeroIndex()
		} else if n < 0 {
			n += int64(r.span(0).Len()) + 1
		}
		return r.index(n-1, "INVALID_ARRAY_INDEX_IN_ELEMENT_AT", "try_element_at")
	})
}

func mapValue(b *binding) (types.Type, step) {
	b.safe = true
	t := b.types[0]
	if key, ok := CommonType(t.Key(), b.types[1]); ok && !mixesText(t.Key(), b.types[1]) {
		b.cast(0, types.Map(b.cast(1, key), t.Value()))
	} else {
		b.as(1, t.Key())
	}
	return t.Value(), element(func(r *row) int { return r.find() })
}
