package function

import (
	"encoding/binary"
	"math"
	"runtime/debug"
	"strings"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/decimal"
	"github.com/shoal-engine/shoal/internal/vector"
)

func init() {
	scalar := family(Session)
	scalar("rand random", "[seed]", "is a random double from 0 up to 1", func(b *binding) (types.Type, step) {
		return types.Double, b.seeded(0, func(g *generator) step { return floats(func(*row) float64 { return g.float() }) })
	}, nondeterministic)
	scalar("randn", "[seed]", "is a random double from the standard normal distribution", func(b *binding) (types.Type, step) {
		return types.Double, b.seeded(0, func(g *generator) step { return floats(func(*row) float64 { return g.normal() }) })
	}, nondeterministic)
	scalar("uniform", "low, high, [seed]", "is a random number from low up to high, which is whole if both are", uniform, nondeterministic)
	scalar("randstr", "length, [seed]", "is a random string of letters and digits", randomString, nondeterministic)
	scalar("uuid", "[seed]", "is a random UUID", func(b *binding) (types.Type, step) {
		return types.String, b.seeded(0, func(g *generator) step {
			return texts(func(dst []byte, _ *row) []byte { return g.appendUUID(dst) })
		})
	}, nondeterministic)
	scalar("shuffle", "array, [seed]", "puts an array in a random order", func(b *binding) (types.Type, step) {
		return b.array(0), b.seeded(1, func(g *generator) step {
			return rearrange(func(_ *row, _ *vector.Vector, rows []int32) []int32 {
				source := g.wide()
				for i := range rows {
					j := source.below(i + 1)
					rows[i], rows[j] = rows[j], rows[i]
				}
				return rows
			})
		})
	}, nondeterministic)

	scalar("spark_partition_id", "", "is the number of the piece of work that holds the row",
		typed(types.Int, ints(func(r *row) int64 { return int64(r.Position.Unit) })), nondeterministic, positional)
	scalar("monotonically_increasing_id", "", "is an id that is unique and increasing, but not consecutive",
		typed(types.Long, perWorker(func() step {
			epoch, next := -1, int64(0)
			return ints(func(r *row) int64 {
				if epoch != r.Position.Epoch {
					epoch, next = r.Position.Epoch, int64(r.Position.Unit)<<33
				}
				next++
				return next - 1
			})
		})), nondeterministic, positional)
	scalar("version", "", "is Shoal's version",
		total(types.String, texts(func(dst []byte, _ *row) []byte { return append(dst, version()...) })))
	scalar("raise_error", "'message'", "fails the statement with a message", seesNulls(typed(types.Null, func(r *row) {
		r.i = 0
		r.fail("USER_RAISED_EXCEPTION", "%s", r.text(0))
	}, types.String)), raises)
	scalar("raise_class", "'class', 'message'", "", seesNulls(typed(types.Null, func(r *row) {
		r.i = 0
		r.fail(strings.Clone(r.text(0)), "%s", r.text(1))
	}, types.String)), raises)
	scalar("assert_true", "condition, ['message']",
		"fails the statement unless a condition is true", seesNulls(typed(types.Null, func(r *row) {
			for r.i = 0; r.i < r.Len && r.err == nil; r.i++ {
				if r.isNull(0) || !r.bool(0) {
					r.fail("USER_RAISED_EXCEPTION", "%s", r.textOr(1, "the condition of assert_true is not true"))
				}
			}
		}, types.Boolean, types.String)))
}

func version() string {
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, module := range append(info.Deps, &info.Main) {
			if module.Path == "github.com/shoal-engine/shoal" && module.Version != "" {
				return module.Version
			}
		}
	}
	return "(devel)"
}

// generator has Spark's two sources, so that a seed gives the same values in both: XORShift for numbers, and
// a wider one for ids and shuffles.
type generator struct {
	seed     int64
	state    uint64
	spare    float64
	hasSpare bool
	twister  *twister
}

func (g *generator) start(seed int64, unit int) {
	const arraySeed = 0x3c074a61
	seed += int64(unit)
	key := binary.BigEndian.AppendUint64(nil, uint64(seed))
	low := murmur3(key, arraySeed)
	*g = generator{seed: seed, state: murmur3(key, low)<<32 | low}
}

// wide starts the twister on its first use, as that takes microseconds.
func (g *generator) wide() *twister {
	if g.twister == nil {
		g.twister = new(twister)
		g.twister.start(g.seed)
	}
	return g.twister
}

func (g *generator) bits(n int) uint64 {
	g.state ^= g.state << 21
	g.state ^= g.state >> 35
	g.state ^= g.state << 4
	return g.state & (1<<n - 1)
}

func (g *generator) float() float64 { return float64(g.bits(26)<<27+g.bits(27)) / (1 << 53) }

// appendUUID writes one of version 4.
func (g *generator) appendUUID(dst []byte) []byte {
	var id [16]byte
	for at := 0; at < len(id); at += 4 {
		binary.BigEndian.PutUint32(id[at:], g.wide().uint32())
	}
	id[6], id[8] = id[6]&0x0f|0x40, id[8]&0x3f|0x80
	dst = append(dst, "00000000-0000-0000-0000-000000000000"...)
	formatted := (*[36]byte)(dst[len(dst)-36:])
	for i, at := range [...]uint8{0, 2, 4, 6, 9, 11, 14, 16, 19, 21, 24, 26, 28, 30, 32, 34} {
		const digits = "0123456789abcdef"
		formatted[at], formatted[at+1] = digits[id[i]>>4], digits[id[i]&15]
	}
	return dst
}

// normal uses Marsaglia's polar method, which makes two at a time.
func (g *generator) normal() float64 {
	g.hasSpare = !g.hasSpare
	if !g.hasSpare {
		return g.spare
	}
	for {
		x, y := 2*g.float()-1, 2*g.float()-1
		if s := x*x + y*y; s < 1 && s != 0 {
			factor := math.Sqrt(-2 * math.Log(s) / s)
			g.spare = y * factor
			return x * factor
		}
	}
}

// seeded starts a generator anew for each unit of work, from the seed in argument k, so that a retry gives the same rows.
func (b *binding) seeded(k int, draw func(g *generator) step) step {
	if b.has(k) {
		b.integral(k)
		if b.args[k].Const == nil {
			b.refuse("SEED_EXPRESSION_IS_UNFOLDABLE", "needs a constant seed")
		}
	}
	b.seesNulls = b.has(k) && b.args[k].Const != nil && b.args[k].Const.Null && k == 0
	seed := b.constant(k, types.Long, vector.Value{Int: b.env.Seed}).Int
	return perWorker(func() step {
		g, epoch := new(generator), -1
		run := draw(g)
		return func(r *row) {
			if epoch != r.Position.Epoch {
				epoch = r.Position.Epoch
				g.start(seed, r.Position.SourceUnit)
			}
			run(r)
		}
	})
}

// lessExact picks one of two numeric types: a floating one before a decimal, that before an integer, and then the wider.
func lessExact(x, y types.Type) types.Type {
	switch {
	case x.IsFloating() != y.IsFloating():
		if x.IsFloating() {
			return x
		}
	case x.Kind == types.KindDecimal, y.Kind != types.KindDecimal && x.Bits() > y.Bits():
		return x
	}
	return y
}

func uniform(b *binding) (types.Type, step) {
	x, y := b.number(0), b.number(1)
	t := b.widen(x, y)
	if x.Kind != y.Kind {
		t = lessExact(x, y)
	}
	low, high := b.constant(0, types.Double, vector.Null).Float, b.constant(1, types.Double, vector.Null).Float
	return t, b.seeded(2, func(g *generator) step {
		draw := func(*row) float64 { return low + (high-low)*g.float() }
		switch {
		case t.IsIntegral():
			return ints(func(r *row) int64 { return saturate(draw(r)) })
		case t.IsFloating():
			fill := floats(draw)
			return func(r *row) {
				fill(r)
				roundFloats(r.Out)
			}
		default:
			return decimals(func(r *row) (decimal.Int, bool) { return decimal.FromFloat(draw(r), t) })
		}
	})
}

func randomString(b *binding) (types.Type, step) {
	const alphabet = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
	length := b.constant(0, types.Int, vector.Null).Int
	if length < 0 || length > vector.MaxSpan {
		b.refuse("INVALID_PARAMETER_VALUE", "cannot make a string of %d characters", length)
	}
	return types.String, b.seeded(1, func(g *generator) step {
		return texts(func(dst []byte, _ *row) []byte {
			for range length {
				n := int32(g.bits(32)) % int32(len(alphabet))
				dst = append(dst, alphabet[max(n, -n)])
			}
			return dst
		})
	})
}
