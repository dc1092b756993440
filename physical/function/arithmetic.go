package function

import (
	"math"
	"math/bits"
	"slices"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/decimal"
	"github.com/shoal-engine/shoal/internal/vector"
)

func init() {
	scalar := family(Numbers)
	const two = "left, right"
	scalar("+", two, "", arithmetic('+'))
	scalar("-", two, "", arithmetic('-'))
	scalar("*", two, "", arithmetic('*'))
	scalar("/", two, "", arithmetic('/'))
	scalar("%", two, "", arithmetic('%'))
	scalar("mod", two, "is the remainder of left / right, with the sign of left", arithmetic('%'))
	scalar("pmod", two, "is the remainder of left / right, made positive by adding right", arithmetic(positiveMod))
	scalar("div", two, "divides and drops the fraction, giving a bigint", integerDivide)
	scalar("try_add", two, "is left + right, or NULL on overflow", tryArithmetic('+'))
	scalar("try_subtract", two, "is left - right, or NULL on overflow", tryArithmetic('-'))
	scalar("try_multiply", two, "is left * right, or NULL on overflow", tryArithmetic('*'))
	scalar("try_divide", two, "is left / right, or NULL if right is zero", tryArithmetic('/'))
	scalar("try_mod", two, "is left % right, or NULL if right is zero", tryArithmetic('%'))
	scalar("negative", "col", "changes the sign of a number or an interval", changeSign(false))
	scalar("abs", "col", "drops the sign of a number or an interval", changeSign(true))
	scalar("positive", "col", "gives a number or an interval unchanged", safe(func(b *binding) (types.Type, step) {
		return b.signed(0), unchanged
	}))
}

// operator is one of + - * / %, or positiveMod.
type operator byte

const positiveMod operator = 'p'

func arithmetic(op operator) rule {
	return func(b *binding) (types.Type, step) {
		if isTemporal(b.types[0]) || isTemporal(b.types[1]) {
			return op.temporal(b)
		}
		hasVoid := b.kind(0) == types.KindNull || b.kind(1) == types.KindNull
		right := b.args[1]
		nonZeroDivisor := right.Const != nil && (right.Const.Int != 0 || right.Const.Float != 0)
		isRemainder := op == '%' || op == positiveMod
		switch t := b.operands(); {
		case t.Kind == types.KindDecimal && (op != '/' || !hasVoid):
			return op.onDecimals(b)
		case op == '/':
			b.safe = nonZeroDivisor
			return b.cast(0, b.cast(1, types.Double)), op.onFloats
		case t.IsFloating():
			b.safe = !isRemainder || nonZeroDivisor
			return t, op.onFloats
		default:
			b.safe = isRemainder && nonZeroDivisor
			return t, op.onInts
		}
	}
}

// tryArithmetic casts a string operand itself, so that one which is no number gives NULL too.
func tryArithmetic(op operator) rule {
	return try(func(b *binding) (types.Type, step) {
		result, run := arithmetic(op)(b)
		b.safe = true
		k := slices.IndexFunc(b.args, func(arg Arg) bool { return arg.Type.Kind == types.KindString })
		if k < 0 {
			return result, run
		}
		t := b.types[k]
		b.cast(k, types.String)
		return result, perWorker(func() step {
			var c caster
			var operand vector.Vector
			return func(r *row) {
				c.cast(r, r.Args[k], t, &operand)
				call := *r.Call
				call.Args = slices.Clone(r.Args)
				r.Call, call.Args[k] = &call, &operand
				r.Out.AddNulls(operand.Nulls)
				run(r)
			}
		})
	})
}

// operands brings two numbers to one type, except that decimals keep their own digits.
func (b *binding) operands() types.Type {
	t, ok := CommonType(b.types[0], b.types[1])
	switch {
	case ok && t.Kind == types.KindNull:
		t = types.Double
	case !t.IsNumeric():
		b.refuseOperands()
		t = types.Double
	}
	for i, arg := range b.args {
		switch {
		case t.Kind != types.KindDecimal || arg.Type.Kind == types.KindNull:
			b.cast(i, t)
		case arg.Type.IsIntegral() && arg.Type.Kind != types.KindByte && arg.Const != nil && !arg.Const.Null:
			b.cast(i, types.Decimal(decimal.Digits(vector.Wide(arg.Const.Int)), 0))
		default:
			b.cast(i, asDecimal(arg.Type))
		}
	}
	return t
}

func (b *binding) refuseOperands() {
	b.refuse("DATATYPE_MISMATCH", "cannot be applied to %s and %s", b.args[0].Type, b.args[1].Type)
}

func (op operator) onFloats(r *row) {
	out := r.Out.Floats
	x, y := r.Args[0].Floats[:len(out)], r.Args[1].Floats[:len(out)]
	switch op {
	case '+':
		for i := range out {
			out[i] = x[i] + y[i]
		}
	case '-':
		for i := range out {
			out[i] = x[i] - y[i]
		}
	case '*':
		for i := range out {
			out[i] = x[i] * y[i]
		}
	case '/':
		zeros := 0
		for i := range out {
			out[i], zeros = x[i]/y[i], zeros|vector.Bit(y[i] == 0)
		}
		for zeros != 0 && r.next() {
			op.divisor(r, y[r.i] != 0)
		}
	default:
		for r.next() {
			op.divisor(r, y[r.i] != 0)
			rest := math.Mod(x[r.i], y[r.i])
			if op == positiveMod && rest < 0 {
				rest = math.Mod(rest+y[r.i], y[r.i])
			}
			out[r.i] = rest
		}
	}
	roundFloats(r.Out)
}

// divisor fails the row unless nonzero, which it returns.
func (op operator) divisor(r *row, nonzero bool) bool {
	switch {
	case nonzero:
	case op == '/':
		r.fail("DIVIDE_BY_ZERO", "division by zero; use try_divide to get NULL instead")
	default:
		r.fail("REMAINDER_BY_ZERO", "remainder by zero; use try_mod to get NULL instead")
	}
	return nonzero
}

// onBatch adds, subtracts or multiplies, and reports whether it is sure that nothing overflowed 64 bits.
func (op operator) onBatch(out, xs, ys []int64) bool {
	xs, ys = xs[:len(out)], ys[:len(out)]
	var overflow int64
	switch op {
	case '+':
		for i, x := range xs {
			y := ys[i]
			out[i] = x + y
			overflow |= (x ^ (x + y)) &^ (x ^ y)
		}
	case '-':
		for i, x := range xs {
			y := ys[i]
			out[i] = x - y
			overflow |= (x ^ (x - y)) & (x ^ y)
		}
	case '*':
		// An OR bounds values that are not negative, which most are, at half the cost of magnitudes.
		var left, right int64
		for i, x := range xs {
			y := ys[i]
			out[i], left, right = x*y, left|x, right|y
		}
		if left < 0 {
			left = magnitude(xs)
		}
		if right < 0 {
			right = magnitude(ys)
		}
		return bits.Len64(uint64(left))+bits.Len64(uint64(right)) < 63
	default:
		return false
	}
	return overflow >= 0
}

func (op operator) onInts(r *row) {
	out, width := r.Out.Ints, bitsOf(r.Out.Type)
	xs, ys := r.Args[0].Ints, r.Args[1].Ints
	if op == '%' || op == positiveMod {
		op.remainders(r, out, xs, ys)
		return
	}
	if op.onBatch(out, xs, ys) && (width == 64 || magnitude(out)>>(width-1) == 0) {
		return
	}
	for r.next() {
		var exact decimal.Int
		x, y := xs[r.i], ys[r.i]
		switch op {
		case '+':
			exact = vector.Wide(x).Add(vector.Wide(y))
		case '-':
			exact = vector.Wide(x).Add(vector.Wide(y).Neg())
		default:
			exact = decimal.Product(x, y)
		}
		if !exact.IsInt64() || wrap(out[r.i], width) != out[r.i] {
			r.overflow(string(op))
		}
	}
}

func (op operator) remainders(r *row, out, xs, ys []int64) {
	for i, y := range ys[:len(out)] {
		if y == 0 {
			r.i = i
			if !r.Out.IsNull(i) {
				op.divisor(r, false)
			}
			continue
		}
		rest := xs[i] % y
		if op == positiveMod && rest < 0 {
			rest = wrap(rest+y, max(32, bitsOf(r.Out.Type))) % y
		}
		out[i] = rest
	}
}

func (r *row) overflow(symbol string) {
	if r.lenient {
		r.null()
		return
	}
	class, sum := "ARITHMETIC_OVERFLOW", symbol+"("+r.shown(0)+")"
	if r.has(1) {
		sum = r.shown(0) + " " + symbol + " " + r.shown(1)
	}
	if t := r.Out.Type; isANSIInterval(t) && (symbol == "+" || symbol == "-" || symbol == "/") {
		class = "INTERVAL_ARITHMETIC_OVERFLOW"
	} else if bitsOf(t) < 32 && len(symbol) == 1 && r.has(1) {
		class = "BINARY_ARITHMETIC_OVERFLOW"
	}
	r.fail(class, "%s overflows %s; use a wider type, or a try_ function to get NULL", sum, r.Out.Type)
}

// narrowed gives the exact x as a value of the result's type, or fails the row.
func (r *row) narrowed(x decimal.Int, symbol string) int64 {
	if n := x.Int64(); !x.IsInt64() || wrap(n, bitsOf(r.Out.Type)) != n {
		r.overflow(symbol)
	}
	return x.Int64()
}

func integerDivide(b *binding) (types.Type, step) {
	if b.kind(0) == types.KindNull && b.kind(1) == types.KindNull {
		b.from(0, types.Long)
	}
	if (!isANSIInterval(b.types[0]) || b.kind(0) != b.kind(1)) && b.operands().IsFloating() {
		b.refuseOperands()
	}
	return types.Long, ints(func(r *row) int64 {
		x, y := r.decimal(0), r.decimal(1)
		if !operator('/').divisor(r, y != decimal.Int{}) {
			return 0
		}
		if x.IsInt64() && y.IsInt64() && r.scale(0) == r.scale(1) && x.Int64() != math.MinInt64 {
			return x.Int64() / y.Int64()
		}
		q, _, ok := decimal.QuoRem(x, r.scale(0), y, r.scale(1))
		if !ok {
			r.overflow("div")
		}
		return r.narrowed(q, "div")
	})
}

// signed requires a number or any interval.
func (b *binding) signed(i int) types.Type {
	if b.kind(i) == types.KindInterval {
		return types.Interval
	}
	return b.numberOrInterval(i)
}

//go:noinline
func changeSign(onlyNegative bool) rule {
	return func(b *binding) (types.Type, step) {
		t := b.signed(0)
		b.safe = t.IsFloating() || t.Kind == types.KindDecimal
		switch {
		case t.Kind == types.KindInterval:
			if onlyNegative {
				b.mismatch(0, "a number")
			}
			return t, each(func(r *row) {
				months, days, micros := r.decimal(0).Calendar()
				r.Out.Wides[r.i] = vector.CalendarInterval(-months, -days, -micros)
			})
		case t.IsFloating() && onlyNegative:
			return t, mapFloats(math.Abs)
		case t.IsFloating():
			return t, mapFloats(func(x float64) float64 { return -x })
		}
		return t, func(r *row) {
			in, out := r.Args[0], r.Out
			if in.Class == vector.Ints && magnitude(in.Ints)>>(bitsOf(t)-2) == 0 {
				all := int64(vector.Bit(onlyNegative) - 1)
				for i, x := range in.Ints[:len(out.Ints)] {
					flip := x>>63 | all
					out.Ints[i] = x ^ flip - flip
				}
				return
			}
			for r.next() {
				x := r.decimal(0)
				if !onlyNegative || x.Hi < 0 {
					x = x.Neg()
				}
				if t.Kind == types.KindDecimal {
					out.SetDecimal(r.i, x)
				} else {
					out.Ints[r.i] = r.narrowed(x, b.function.Name)
				}
			}
		}
	}
}

// mapFloats applies f to every row, even those under a NULL.
func mapFloats(f func(float64) float64) step {
	return func(r *row) {
		out := r.Out.Floats
		for i, x := range r.Args[0].Floats[:len(out)] {
			out[i] = f(x)
		}
	}
}
