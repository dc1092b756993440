package function

import (
	"cmp"
	"slices"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/memory"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/physical/keys"
)

func init() {
	aggregate("collect_list array_agg", "col", "gathers the values that are not NULL in an array", collect(false))
	aggregate("collect_set", "col", "gathers the distinct values that are not NULL in an array", collect(true))
	aggregate("listagg string_agg", "col, ['separator']", "joins the values that are not NULL; WITHIN GROUP (ORDER BY ...) orders them", listagg)
	aggregate("listagg_within_group string_agg_within_group", "args...", "", listagg)
	aggregate("mode", "col, [deterministic]", "is the most frequent value, and the smallest of those that tie", func(b *binding) Aggregate {
		b.flag(1)
		return mode(b, false)
	})
	aggregate("mode_within_group", "key, descending, nullsLast", "", func(b *binding) Aggregate { return mode(b, b.flag(1)) })
}

// collector keeps each group's rows, chained in one store. Its state is an array of them.
type collector struct {
	collection
	store       *vector.Vector // a struct of the kept arguments and, if distinct, a count
	next        []int32        // 1 + the following row of the same group, or 0
	first, last []int32        // likewise, for each group

	table      *keys.Table // numbers the distinct pairs of group and value, as store does
	owners     vector.Vector
	ids, picks []int32
}

// collection says what a collector keeps, and what it makes of that.
type collection struct {
	arguments []int
	distinct  bool
	result    types.Type
	// finish sets out, given the columns of the store and each group's rows, as spans of picks.
	finish func(columns []*vector.Vector, picks []int32, spans []vector.Span, out *vector.Vector)
}

func (k collection) bind(b *binding) Aggregate {
	var columns []types.Type
	for _, i := range k.arguments {
		columns = append(columns, b.types[i])
	}
	if k.distinct {
		columns = append(columns, types.Long)
	}
	return Aggregate{Result: k.result, State: types.Array(tuple(columns...)), OrderSensitive: !k.distinct, New: func() Accumulator {
		c := &collector{collection: k, store: vector.New(tuple(columns...), 0)}
		if k.distinct {
			c.table = keys.NewTable([]types.Type{types.Int, columns[0]})
		}
		return withoutNulls(c)
	}}
}

func (c *collector) Resize(n int) {
	if c.first, c.last = memory.ExtendZero(c.first, n), memory.ExtendZero(c.last, n); n > 0 {
		return
	}
	if c.store.Reset(c.store.Type, 0); c.distinct {
		c.table.Reset()
	}
	c.next = c.next[:0]
}

func (c *collector) Size() int64 {
	size := c.store.Size() + int64(4*len(c.next)+8*len(c.first))
	if c.distinct {
		size += c.table.Size()
	}
	return size
}

func (c *collector) link(g int32) {
	c.next = memory.ExtendZero(c.next, len(c.next)+1)
	if last := c.last[g]; last > 0 {
		c.next[last-1] = int32(len(c.next))
	} else {
		c.first[g] = int32(len(c.next))
	}
	c.last[g] = int32(len(c.next))
}

func (c *collector) Update(groups []int32, args []*vector.Vector) error {
	columns := make([]*vector.Vector, len(c.arguments))
	for i, k := range c.arguments {
		columns[i] = args[k]
	}
	c.add(groups, columns)
	return nil
}

func (c *collector) add(groups []int32, columns []*vector.Vector) {
	if c.distinct {
		c.addDistinct(groups, columns)
	} else {
		for i, child := range c.store.Children {
			child.Append(columns[i])
		}
		for _, g := range groups {
			c.link(g)
		}
	}
	c.store.Len = len(c.next)
}

func (c *collector) addDistinct(groups []int32, columns []*vector.Vector) {
	c.owners.Reset(types.Int, len(groups))
	for i, g := range groups {
		c.owners.Ints[i] = int64(g)
	}
	c.ids = c.table.Insert([]*vector.Vector{&c.owners, columns[0]}, len(groups), c.ids)
	counts := c.store.Children[1]
	added := counts.Grow(c.table.Len() - counts.Len)
	clear(counts.Ints[added:])
	c.picks = c.picks[:0]
	for i, id := range c.ids {
		if int(id) == len(c.next) {
			c.link(groups[i])
			c.picks = append(c.picks, int32(i))
		}
		if len(columns) > 1 {
			counts.Ints[id] += columns[1].Ints[i]
		} else {
			counts.Ints[id]++
		}
	}
	c.store.Children[0].AppendRows(columns[0], c.picks)
}

func (c *collector) Merge(groups []int32, states *vector.Vector) error {
	var owners, rows []int32
	for i, g := range groups {
		rows = appendRange(rows, states.Spans[i])
		for range states.Spans[i].Len() {
			owners = append(owners, g)
		}
	}
	var taken vector.Vector
	for at := 0; at < len(rows); at += vector.BatchRows {
		end := min(at+vector.BatchRows, len(rows))
		taken.Take(states.Children[0], rows[at:end])
		c.add(owners[at:end], taken.Children)
	}
	return nil
}

// list puts the rows of some groups in picks, and each one's part of that in spans.
func (c *collector) list(from int, spans []vector.Span) {
	c.picks = c.picks[:0]
	for i := range spans {
		start := len(c.picks)
		for at := c.first[from+i]; at > 0; at = c.next[at-1] {
			c.picks = append(c.picks, at-1)
		}
		if len(c.picks)-start > vector.MaxSpan {
			panic(vector.ErrTooLong)
		}
		spans[i] = vector.MakeSpan(start, len(c.picks)-start)
	}
}

func (c *collector) State(from, to int, out *vector.Vector) error {
	out.Reset(types.Array(c.store.Type), to-from)
	c.list(from, out.Spans)
	out.Children[0].Take(c.store, c.picks)
	return nil
}

func (c *collector) Result(from, to int, out *vector.Vector) error {
	spans := make([]vector.Span, to-from)
	c.list(from, spans)
	out.Reset(c.result, 0)
	c.finish(c.store.Children, c.picks, spans, out)
	return nil
}

func collect(distinct bool) aggregateRule {
	return func(b *binding) Aggregate {
		if distinct && holdsMap(b.types[0]) {
			b.mismatch(0, "a value without maps")
		}
		return collection{[]int{0}, distinct, types.Array(b.types[0]), func(columns []*vector.Vector, picks []int32, spans []vector.Span, out *vector.Vector) {
			out.Grow(len(spans))
			copy(out.Spans, spans)
			out.Children[0].Take(columns[0], picks)
		}}.bind(b)
	}
}

func mode(b *binding, descending bool) Aggregate {
	return collection{[]int{0}, true, b.orderable(b.types[0]), func(columns []*vector.Vector, picks []int32, spans []vector.Span, out *vector.Vector) {
		values, counts := columns[0], columns[1].Ints
		for _, s := range spans {
			if s.Len() == 0 {
				out.AppendNulls(1)
				continue
			}
			out.AppendRow(values, int(slices.MinFunc(picks[s.Offset():s.End()], func(i, j int32) int {
				return cmp.Or(cmp.Compare(counts[j], counts[i]), order(values, i, j, descending, false))
			})))
		}
	}}.bind(b)
}

// listagg takes a value, perhaps a separator, and for each sort key: the key, descending and nullsLast.
func listagg(b *binding) Aggregate {
	t, separator, firstKey := b.stringOrBinary(0), "", 1
	if len(b.args)%3 == 2 {
		separator, firstKey = b.constant(1, t, vector.Null).Text, 2
	}
	arguments, terms := []int{0}, []vector.SortKey{}
	for k := firstKey; b.has(k); k += 3 {
		b.orderable(b.types[k])
		terms = append(terms, vector.SortKey{Column: len(arguments), Descending: b.flag(k + 1), NullsLast: b.flag(k + 2)})
		arguments = append(arguments, k)
	}
	return collection{arguments, false, t, func(columns []*vector.Vector, picks []int32, spans []vector.Span, out *vector.Vector) {
		out.Grow(len(spans))
		for g, s := range spans {
			rows, start := picks[s.Offset():s.End()], len(out.Data)
			slices.SortStableFunc(rows, func(i, j int32) (result int) {
				for k := 0; k < len(terms) && result == 0; k++ {
					result = order(columns[terms[k].Column], i, j, terms[k].Descending, terms[k].NullsLast)
				}
				return result
			})
			for n, row := range rows {
				out.Data = append(append(out.Data, separator[:min(n, 1)*len(separator)]...), columns[0].Bytes(int(row))...)
			}
			if out.EndBytes(g, start); len(rows) == 0 {
				out.SetNull(g)
			}
		}
	}}.bind(b)
}
