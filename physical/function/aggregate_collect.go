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
	aggregate("listagg string_agg", "col, ['separator']",
		"joins the values that are not NULL; WITHIN GROUP (ORDER BY ...) orders them", listagg)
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
	store  *vector.Vector // a struct of the kept arguments and, if distinct, a count
	next   []int32        // 1 + the following row of the same group, or 0
	chains []chain
	walks  []walk

	table      *keys.Table // numbers the distinct pairs of group and value, as store does
	owners     vector.Vector
	ids, picks []int32

	// Merge unnests states into these, which are kept so that a batch allocates nothing.
	stateRows, stateGroups []int32
	taken                  vector.Vector
}

// chain is a group's first and last row, counted as next counts them.
type chain struct{ first, last, length int32 }

// walk is a row of a chain, and its place in picks.
type walk struct{ row, at int32 }

// collection says what a collector keeps, and what it makes of that.
type collection struct {
	arguments  []int
	distinct   bool
	keepsNulls bool
	result     types.Type
	finish     finisher
}

// finisher sets out, given the columns of a collector's store and each group's rows, as spans of picks.
type finisher func(columns []*vector.Vector, picks []int32, spans []vector.Span, out *vector.Vector)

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
		if k.keepsNulls {
			return c
		}
		return withoutNulls(c)
	}}
}

func (c *collector) Resize(n int) {
	c.chains = memory.ExtendZero(c.chains, n)
	if n > 0 {
		return
	}
	c.store.Reset(c.store.Type, 0)
	if c.distinct {
		c.table.Reset()
	}
	c.next = c.next[:0]
}

func (c *collector) Size() int64 {
	size := c.store.Size() + int64(4*len(c.next)+12*len(c.chains))
	if c.distinct {
		size += c.table.Size()
	}
	return size
}

// link adds a row to each of some groups.
func (c *collector) link(groups []int32) {
	row := int32(len(c.next))
	c.next = memory.ExtendZero(c.next, len(c.next)+len(groups))
	for _, g := range groups {
		chain := &c.chains[g]
		row++
		if chain.last > 0 {
			c.next[chain.last-1] = row
		} else {
			chain.first = row
		}
		chain.last = row
		chain.length++
	}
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
		c.link(groups)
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
	c.picks = c.picks[:0]
	for i, id := range c.ids {
		if int(id) == added+len(c.picks) {
			c.picks = append(c.picks, int32(i))
		}
		if len(columns) > 1 {
			counts.Ints[id] += columns[1].Ints[i]
		} else {
			counts.Ints[id]++
		}
	}
	c.store.Children[0].AppendRows(columns[0], c.picks)
	vector.Gather(c.picks, groups, c.picks)
	c.link(c.picks)
}

func (c *collector) Merge(groups []int32, states *vector.Vector) error {
	owners, rows := c.stateGroups[:0], c.stateRows[:0]
	for i, g := range groups {
		rows = appendRange(rows, states.Spans[i])
		for range states.Spans[i].Len() {
			owners = append(owners, g)
		}
	}
	c.stateGroups, c.stateRows = owners, rows
	for at := 0; at < len(rows); at += vector.BatchRows {
		end := min(at+vector.BatchRows, len(rows))
		c.taken.Take(states.Children[0], rows[at:end])
		c.add(owners[at:end], c.taken.Children)
	}
	return nil
}

// list puts the rows of some groups in picks, and each one's part of that in spans.
func (c *collector) list(from int, spans []vector.Span) {
	walks, total := c.walks[:0], 0
	for i, chain := range c.chains[from:][:len(spans)] {
		if chain.length > vector.MaxSpan {
			panic(vector.ErrTooLong)
		} else if chain.length > 0 {
			walks = append(walks, walk{chain.first, int32(total)})
		}
		spans[i] = vector.MakeSpan(total, int(chain.length))
		total += int(chain.length)
	}
	c.walks, c.picks = walks, memory.Resize(c.picks, total)
	// Chains are walked side by side, so that their waits for memory overlap.
	for open := range slices.Chunk(walks, 64) {
		for len(open) > 0 {
			n := 0
			for _, w := range open {
				c.picks[w.at], open[n] = w.row-1, walk{c.next[w.row-1], w.at + 1}
				n += vector.Bit(open[n].row > 0)
			}
			open = open[:n]
		}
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
		if distinct && b.types[0].Holds(types.KindMap) {
			b.mismatch(0, "a value without maps")
		}
		all := listing(func(_ []*vector.Vector, rows []int32) []int32 { return rows })
		return collection{arguments: []int{0}, distinct: distinct, result: types.Array(b.types[0]), finish: all}.bind(b)
	}
}

// listing makes an array of each group's values. It takes a function that reorders or drops the group's rows, in place.
func listing(choose func(columns []*vector.Vector, rows []int32) []int32) finisher {
	return func(columns []*vector.Vector, picks []int32, spans []vector.Span, out *vector.Vector) {
		out.Grow(len(spans))
		kept := 0
		for g, s := range spans {
			n := copy(picks[kept:], choose(columns, picks[s.Offset():s.End()]))
			out.Spans[g] = vector.MakeSpan(kept, n)
			kept += n
		}
		out.Children[0].Take(columns[0], picks[:kept])
	}
}

func mode(b *binding, descending bool) Aggregate {
	return collection{arguments: []int{0}, distinct: true, result: b.orderable(b.types[0]),
		finish: func(columns []*vector.Vector, picks []int32, spans []vector.Span, out *vector.Vector) {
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
	join := func(columns []*vector.Vector, picks []int32, spans []vector.Span, out *vector.Vector) {
		var parts vector.Vector
		out.Grow(len(spans))
		for g, s := range spans {
			rows, start := picks[s.Offset():s.End()], len(out.Data)
			if len(rows) == 0 {
				out.SetNull(g)
				continue
			}
			if len(terms) > 0 {
				slices.SortStableFunc(rows, func(i, j int32) (result int) {
					for k := 0; k < len(terms) && result == 0; k++ {
						result = order(columns[terms[k].Column], i, j, terms[k].Descending, terms[k].NullsLast)
					}
					return result
				})
			}
			parts.Take(columns[0], rows)
			end := start - len(separator)
			for _, part := range parts.Spans {
				end += len(separator) + part.Len()
			}
			out.Data = append(memory.Extend(out.Data, end)[:start], parts.Bytes(0)...)
			for i := 1; i < parts.Len; i++ {
				out.Data = append(append(out.Data, separator...), parts.Bytes(i)...)
			}
			out.EndBytes(g, start)
		}
	}
	return collection{arguments: arguments, result: t, finish: join}.bind(b)
}
