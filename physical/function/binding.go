package function

import (
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/civil"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/internal/vector"
)

// binding holds a call while its function's rule checks the arguments and chooses their types. It records the first
// error, and after that its methods return placeholder types, so a rule needs no error checks of its own.
type binding struct {
	function *Function
	env      *Env
	args     []Arg
	types    []types.Type // what each argument is to be cast to
	err      error
	apart    func(x, y types.Type) bool // if set, the types that widen refuses to mix

	badOption       error // see Scalar.BadOption
	seesNulls, safe bool
	lenient         bool // a row that fails is NULL
}

func newBinding(f *Function, env *Env, args []Arg) *binding {
	b := &binding{function: f, env: env, args: args, types: make([]types.Type, len(args)), err: f.checkCount(len(args))}
	for i, arg := range args {
		b.types[i] = arg.Type
	}
	return b
}

func (b *binding) finish(result types.Type, run step) (Scalar, error) {
	if b.err != nil {
		return Scalar{}, b.err
	}
	bound := Scalar{Args: b.types, Result: result, SeesNulls: b.seesNulls, Safe: b.safe, BadOption: b.badOption}
	bound.NewKernel = func() Kernel {
		r := &row{env: b.env, bound: b.args, zone: civil.In(b.env.Zone), utc: civil.In(nil), lenient: b.lenient}
		return func(c *Call) error {
			r.Call, r.i, r.err = c, -1, nil
			r.constants.startBatch()
			run(r)
			return r.err
		}
	}
	return bound, nil
}

func (b *binding) reject(err error) {
	if b.err == nil {
		b.err = err
	}
}

// refuse says what is wrong with the call. The message follows the function's name.
func (b *binding) refuse(class, format string, args ...any) {
	b.reject(fault.New(class, "%s "+format, append([]any{b.function.Name}, args...)...))
}

func (b *binding) mismatch(i int, want string) {
	b.refuse("DATATYPE_MISMATCH", "needs %s as argument %d, but was given %s", want, i+1, b.args[i].Type)
}

func (b *binding) wrongCount() { b.reject(wrongCount(b.function, len(b.args))) }

func (b *binding) has(i int) bool { return i < len(b.args) }

func (b *binding) last() int { return len(b.args) - 1 }

func (b *binding) kind(i int) types.Kind { return b.types[i].Kind }

// as coerces argument i, if there is one. It keeps a type whose kind is among the choices,
// and otherwise takes the first choice that it can be cast to without being asked.
func (b *binding) as(i int, choices ...types.Type) types.Type {
	if !b.has(i) {
		return choices[0]
	}
	for _, t := range choices {
		if b.kind(i) == t.Kind && !t.IsNested() {
			return b.types[i]
		}
	}
	for _, t := range choices {
		if canCoerce(b.types[i], t) {
			return b.cast(i, t)
		}
	}
	b.mismatch(i, choices[0].String())
	return choices[0]
}

// from coerces the arguments from first on. The last of params serves all later ones.
func (b *binding) from(first int, params ...types.Type) {
	for i := first; b.has(i); i++ {
		b.as(i, params[min(i-first, len(params)-1)])
	}
}

// exactly is as for an argument that is never coerced, unless it is NULL.
func (b *binding) exactly(i int, t types.Type) {
	if b.has(i) && b.kind(i) != types.KindNull && b.kind(i) != t.Kind {
		b.mismatch(i, t.String())
	}
	b.as(i, t)
}

func (b *binding) cast(i int, t types.Type) types.Type {
	b.types[i] = t
	return t
}

// number keeps any numeric type, and reads a string as a double.
func (b *binding) number(i int) types.Type {
	if b.types[i].IsNumeric() {
		return b.types[i]
	}
	return b.as(i, types.Double)
}

// numberOrInterval is number that also keeps year-month and day-time intervals.
func (b *binding) numberOrInterval(i int) types.Type {
	if isANSIInterval(b.types[i]) {
		return b.types[i]
	}
	return b.number(i)
}

func (b *binding) integral(i int) types.Type {
	if !b.types[i].IsIntegral() {
		b.exactly(i, types.Int)
	}
	return b.types[i]
}

func (b *binding) timestamp(i int) types.Type { return b.as(i, types.Timestamp, types.TimestampNTZ) }

// array requires an array. NULL is an array of NULLs.
func (b *binding) array(i int) types.Type { return b.nested(i, "an array", types.Array(types.Null)) }

// mapping is array for a map.
func (b *binding) mapping(i int) types.Type {
	return b.nested(i, "a map", types.Map(types.Null, types.Null))
}

func (b *binding) nested(i int, want string, empty types.Type) types.Type {
	if b.kind(i) == empty.Kind {
		return b.types[i]
	}
	if b.kind(i) != types.KindNull {
		b.mismatch(i, want)
	}
	return b.cast(i, empty)
}

// widen is CommonType that refuses the call if there is none.
func (b *binding) widen(x, y types.Type) types.Type {
	t, ok := CommonType(x, y)
	if !ok || b.apart != nil && b.apart(x, y) {
		b.refuse("DATATYPE_MISMATCH", "cannot mix %s and %s; cast one of them", x, y)
		return x
	}
	return t
}

// common casts every stride-th argument from first on to their common type.
func (b *binding) common(first, stride int) types.Type {
	t := types.Null
	for i := first; b.has(i); i += stride {
		t = b.widen(t, b.types[i])
	}
	for i := first; b.has(i); i += stride {
		b.cast(i, t)
	}
	return t
}

// notVoid refuses an untyped NULL.
func (b *binding) notVoid() {
	for i := range b.types {
		if b.kind(i) == types.KindNull {
			b.mismatch(i, "a value that has a type")
		}
	}
}

func (b *binding) orderable(t types.Type) types.Type {
	if !Orderable(t) {
		b.refuse("DATATYPE_MISMATCH", "cannot compare values of type %s", t)
	}
	return t
}

// constant gives argument i, which must be a literal, as a t. It casts the value here, so that
// the plan keeps a plain literal. An argument that is absent gives otherwise.
func (b *binding) constant(i int, t types.Type, otherwise vector.Value) vector.Value {
	switch {
	case !b.has(i):
		return otherwise
	case !canCoerce(b.types[i], t):
		b.mismatch(i, t.String())
		return otherwise
	case b.args[i].Const == nil:
		b.refuse("DATATYPE_MISMATCH", "needs a constant as argument %d", i+1)
		return otherwise
	}
	x, err := CastValue(b.env, *b.args[i].Const, b.types[i], t)
	if err != nil {
		b.reject(err)
		return otherwise
	}
	return x
}

// flag is constant for an optional boolean.
func (b *binding) flag(i int) bool { return b.constant(i, types.Boolean, vector.Value{}).Int != 0 }

// hasValidPattern reports whether argument i is a literal string that compiles, so that no row can fail for its sake.
func hasValidPattern[T any](b *binding, i int, compile func(string) (T, error)) bool {
	if !b.has(i) || b.args[i].Const == nil || b.args[i].Type.Kind != types.KindString {
		return false
	}
	_, err := compile(b.args[i].Const.Text)
	return err == nil
}
