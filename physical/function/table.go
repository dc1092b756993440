package function

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/fault"
)

// A rule checks a call's arguments, says how to coerce them, and picks the result type and the code.
type rule func(b *binding) (types.Type, step)

// An aggregateRule is a rule for an aggregate function.
type aggregateRule func(b *binding) Aggregate

// All lists the table by name. Operators, and forms that only the analyzer calls, have no Doc.
func All() []*Function {
	return slices.SortedFunc(maps.Values(builtin), func(a, b *Function) int { return cmp.Compare(a.Name, b.Name) })
}

// Names lists the functions that users call by name.
func Names() []string {
	var names []string
	for _, f := range All() {
		if f.Doc != "" {
			names = append(names, f.Name)
		}
	}
	return names
}

// The families, which are the sections of the manual.
const (
	Conditions = "Conditions and NULLs"
	Casts      = "Casts"
	Numbers    = "Numbers"
	Strings    = "Strings"
	Patterns   = "Patterns"
	Encodings  = "Encodings, hashes and URLs"
	Times      = "Dates and times"
	Nested     = "Arrays, maps and structs"
	Lambdas    = "Higher-order functions"
	Records    = "JSON and CSV"
	Variants   = "Variants"
	Session    = "Random values and the session"
	Aggregates = "Aggregates"
)

// Families lists them in the manual's order.
func Families() []string {
	return []string{
		Conditions, Casts, Numbers, Strings, Patterns, Encodings, Times, Nested, Lambdas, Records, Variants, Session, Aggregates,
	}
}

// family returns what enters a scalar function in the table, under each of the names that spaces separate.
// In params, [x] is optional, x... repeats, and 'x' is usually a literal string and not a column.
func family(family string) func(names, params, doc string, r rule, options ...func(*Function)) {
	return func(names, params, doc string, r rule, options ...func(*Function)) {
		for name := range strings.FieldsSeq(names) {
			f := &Function{Name: name, Params: params, Doc: doc, Family: family, Deterministic: true}
			f.Scalar = func(env *Env, args []Arg) (Scalar, error) {
				b := newBinding(f, env, args)
				if b.err != nil {
					return Scalar{}, b.err
				}
				return b.finish(r(b))
			}
			for _, option := range options {
				option(f)
			}
			builtin[name] = f
		}
	}
}

// nondeterministic marks a function that may give another result for the same arguments.
func nondeterministic(f *Function) {
	f.Volatile = true
	f.Deterministic = false
}

// raises marks a function whose purpose is to fail the statement.
func raises(f *Function) { f.Volatile = true }

func positional(f *Function) { f.Positional = true }

func readsClock(f *Function) { f.Clock = true }

// sizedBy marks a function whose result is as long as these arguments say.
func sizedBy(positions ...int) func(*Function) {
	const small = 256
	return func(f *Function) {
		f.Expands = func(args []Arg) bool {
			return slices.ContainsFunc(positions, func(i int) bool {
				return i < len(args) && (args[i].Const == nil || args[i].Const.Int > small || args[i].Const.Int < -small)
			})
		}
	}
}

// aggregate enters an aggregate function in the table.
func aggregate(names, params, doc string, r aggregateRule) {
	for name := range strings.FieldsSeq(names) {
		f := &Function{Name: name, Params: params, Doc: doc, Family: Aggregates, Deterministic: true}
		f.Aggregate = func(env *Env, args []Arg) (Aggregate, error) {
			b := newBinding(f, env, args)
			if b.err != nil {
				return Aggregate{}, b.err
			}
			bound := r(b)
			bound.Args = b.types
			return bound, b.err
		}
		builtin[name] = f
	}
}

// Param is one of a function's parameters, as Params declares it.
type Param struct {
	Name     string
	Optional bool
	Repeats  bool
	Literal  bool // a string given for it is most likely text, and not a column's name
}

// Parameters reads f.Params.
func (f *Function) Parameters() []Param {
	var params []Param
	for word := range strings.FieldsSeq(f.Params) {
		params = append(params, Param{
			Name:     strings.Trim(word, "[]'.,"),
			Optional: word[0] == '[',
			Repeats:  strings.Contains(word, "..."),
			Literal:  strings.Contains(word, "'"),
		})
	}
	return params
}

func (f *Function) checkCount(n int) error {
	least, most := 0, 0
	for _, p := range f.Parameters() {
		if !p.Optional {
			least++
		}
		most++
		if p.Repeats {
			most = max(most, n)
		}
	}
	if n < least || n > most {
		return wrongCount(f, n)
	}
	return nil
}

func wrongCount(f *Function, n int) error {
	return fault.New("WRONG_NUM_ARGS", "%s takes (%s), but was given %d arguments", f.Name, strings.ReplaceAll(f.Params, "'", ""), n)
}

// typed is the rule of a function with fixed types. The last of params serves all later arguments.
func typed(result types.Type, run step, params ...types.Type) rule {
	return func(b *binding) (types.Type, step) {
		b.from(0, params...)
		return result, run
	}
}

// total is like typed, for a function that never fails.
func total(result types.Type, run step, params ...types.Type) rule {
	return safe(typed(result, run, params...))
}

// safe marks a function that never fails.
func safe(r rule) rule {
	return func(b *binding) (types.Type, step) {
		b.safe = true
		return r(b)
	}
}

// seesNulls marks a function that decides what NULL arguments give.
func seesNulls(r rule) rule {
	return func(b *binding) (types.Type, step) {
		b.seesNulls = true
		return r(b)
	}
}

// try makes a function give NULL where it would fail.
func try(r rule) rule {
	return func(b *binding) (types.Type, step) {
		b.lenient = true
		return r(b)
	}
}
