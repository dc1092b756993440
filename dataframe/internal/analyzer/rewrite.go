package analyzer

import (
	"math"
	"os"
	"os/user"
	"slices"
	"strconv"
	"strings"

	"github.com/shoal-engine/shoal/dataframe/internal/catalog"
	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/internal/sql"
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/settings"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/physical/function"
)

// FunctionNames lists the built-in functions that users call by name.
func FunctionNames() []string {
	names := slices.Concat(function.Names(), windowFunctions, generators, strings.Fields(`cast try_cast coalesce ifnull nvl nvl2 if
		nullif typeof struct arrays_zip grouping grouping_id window input_file_name current_catalog current_database current_schema range
		iff session_window window_time input_file_block_start input_file_block_length current_user session_user user`))
	slices.Sort(names)
	return slices.Compact(names)
}

// rewrite resolves the functions that have no kernel of their own. It is nil for all others.
func (a *analyzer) rewrite(in *env, name string, term *logical.Term) *logical.Expr {
	args := func(least, most int) []*logical.Expr {
		exprs := a.exprsWithStars(in, term.Args)
		a.checkCount(name, len(exprs), least, most)
		return exprs
	}
	switch name {
	case "and":
		return a.connective(logical.And, a.exprs(in, operands(term)))
	case "or":
		return a.connective(logical.Or, a.exprs(in, operands(term)))
	case "in":
		return a.in(spreadLists(term.Args, args(1, math.MaxInt)))
	case "between":
		x := args(3, 3)
		return a.let(x[0], func(value *logical.Expr) *logical.Expr {
			return logical.NewAnd(a.call(">=", value, x[1]), a.call("<=", value, x[2]))
		})
	case "coalesce":
		return a.coalesce(args(1, math.MaxInt)...)
	case "ifnull", "nvl":
		return a.coalesce(args(2, 2)...)
	case "if", "iff":
		return a.conditional(args(3, 3))
	case "nvl2":
		x := args(3, 3)
		x[0] = a.call("isnotnull", x[0])
		return a.conditional(x)
	case "nullif":
		x := args(2, 2)
		return a.let(x[0], func(value *logical.Expr) *logical.Expr {
			return a.conditional([]*logical.Expr{a.call("=", value, x[1]), null(value.Type), value})
		})
	case "-":
		if len(term.Args) == 1 {
			return a.call("negative", args(1, 1)...)
		}
	case "<<":
		return a.call("shiftleft", args(2, 2)...)
	case ">>":
		return a.call("shiftright", args(2, 2)...)
	case ">>>":
		return a.call("shiftrightunsigned", args(2, 2)...)
	case "decode":
		if len(term.Args) > 2 {
			return a.decode(args(3, math.MaxInt))
		}
	case "mask":
		if slices.ContainsFunc(term.Args, func(arg *logical.Term) bool { return arg.Kind == logical.NamedArgTerm }) {
			return a.call(name, a.arguments(in, maskSignature(), term)...)
		}
	case sql.PathOperator:
		x := args(3, 3)
		return a.pathInto(x[0], x[1])
	case "typeof":
		return stringLiteral(args(1, 1)[0].Type.String())
	case "getitem":
		item := a.item(args(2, 2))
		if item.Kind == logical.Field {
			a.displayNames[term] = item.Name
		}
		return item
	case "struct":
		return a.structOf(a.namedArgs(in, term.Args, fieldNames("col", 1)))
	case "arrays_zip":
		var zipped []*logical.Expr
		for _, arg := range a.namedArgs(in, term.Args, fieldNames("", 0)) {
			zipped = append(zipped, stringLiteral(arg.name), arg.expr)
		}
		return a.call("named_arrays_zip", zipped...)
	case "grouping", "grouping_id":
		return a.groupingCall(in, name, term)
	case "window", "session_window":
		return a.timeWindowColumn(in, term)
	case "window_time":
		return a.windowTime(args(1, 1)[0])
	case "input_file_name":
		args(0, 0)
		path := a.inputFile(in, name, "file_path", stringLiteral(""))
		if settings.FileURIs.Get(a.Settings) {
			return a.call("file_uri", path)
		}
		return path
	case "input_file_block_length": // a file counts as one block, however it is split among tasks
		args(0, 0)
		return a.inputFile(in, name, "file_size", integer(types.Long, -1))
	case "input_file_block_start":
		args(0, 0)
		return a.call("least", a.inputFile(in, name, "file_size", integer(types.Long, -1)), integer(types.Long, 0))
	case "current_user", "session_user", "user":
		args(0, 0)
		return a.currentUser()
	case "current_catalog":
		args(0, 0)
		return stringLiteral(catalog.Name)
	case "current_database", "current_schema":
		args(0, 0)
		return stringLiteral(a.CurrentNamespace())
	}
	if isCastFunction(name) {
		t, _ := types.Parse(name) // each is a type's name
		return a.explicitCast("cast", args(1, 1)[0], t)
	}
	return nil
}

// currentUser is the account that runs the process. One that has no name, as in some containers, goes by its number.
func (a *analyzer) currentUser() *logical.Expr {
	if account, err := user.Current(); err == nil {
		return stringLiteral(account.Username)
	}
	return stringLiteral(strconv.Itoa(os.Getuid()))
}

// maskSignature is that of the one scalar function that Spark lets take its arguments by name.
func maskSignature() *sql.CreateFunction {
	param := func(name string, otherwise vector.Value) sql.ColumnDefinition {
		return sql.ColumnDefinition{Field: types.Field{Name: name, Type: types.String}, Default: logical.Constant(types.String, otherwise)}
	}
	return &sql.CreateFunction{Params: []sql.ColumnDefinition{
		{Field: types.Field{Name: "str", Type: types.String}},
		param("upperChar", vector.Value{Text: "X"}), param("lowerChar", vector.Value{Text: "x"}),
		param("digitChar", vector.Value{Text: "n"}), param("otherChar", vector.Null),
	}}
}

// decode is decode(value, search, result, ..., default).
func (a *analyzer) decode(args []*logical.Expr) *logical.Expr {
	return a.let(args[0], func(value *logical.Expr) *logical.Expr {
		branches := slices.Clone(args[1:])
		for i := 0; i+1 < len(branches); i += 2 {
			branches[i] = a.call("<=>", value, branches[i])
		}
		return a.conditional(branches)
	})
}

// operands flattens the chain that the builder makes of a.And(b).And(c), which may be long.
func operands(term *logical.Term) []*logical.Term {
	var all []*logical.Term
	for pending := []*logical.Term{term}; len(pending) > 0; {
		last := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		if last.Kind == logical.CallTerm && last.Name == term.Name {
			pending = append(pending, last.Args...)
		} else {
			all = append(all, last)
		}
	}
	slices.Reverse(all)
	return all
}

// newSeed differs for each call in a statement, and is the same when a task runs again.
func (a *analyzer) newSeed() *logical.Expr {
	const stride = 0x1e3779b97f4a7c15 // far apart, because each partition adds its number
	a.seed += stride
	return integer(types.Long, a.seed)
}

// useSeedOf draws the seeds from a query's own, if it has one, until the returned function is called.
func (a *analyzer) useSeedOf(q *logical.Query) (restore func()) {
	if q.Seed == 0 {
		return func() {}
	}
	before := a.seed
	a.seed = q.Seed
	return func() { a.seed = before }
}

// item is x[key], which for a struct is a field.
func (a *analyzer) item(args []*logical.Expr) *logical.Expr {
	switch parent, key := args[0], args[1]; {
	case parent.Type.Kind == types.KindStruct && (key.Kind != logical.Literal || key.Type.Kind != types.KindString):
		a.fail("INVALID_EXTRACT_FIELD_TYPE", "a struct's field is chosen by a literal string, not by %s", key.Type)
	case parent.Type.Kind == types.KindStruct:
		return a.field(parent, key.Value.Text)
	case !parent.Type.IsNested() && parent.Type.Kind != types.KindNull:
		a.fail("INVALID_EXTRACT_BASE_FIELD_TYPE", "only an array, a map or a struct has items, and this is of type %s", parent.Type)
	}
	return a.call("getitem", args...)
}

// namedArgs resolves arguments that become a struct's fields.
func (a *analyzer) namedArgs(in *env, terms []*logical.Term, unnamed func(position int, term *logical.Term) string) []named {
	var all []named
	for _, term := range terms {
		switch term.Kind {
		case logical.StarTerm:
			all = append(all, a.starArgs(in, term)...)
		case logical.NameTerm, logical.AliasTerm:
			all = append(all, named{name: term.Path[len(term.Path)-1], expr: a.expr(in, term)})
		case logical.FieldTerm:
			all = append(all, named{name: term.Name, expr: a.expr(in, term)})
		default:
			value := a.expr(in, term) // A term can be shown only once it is resolved.
			all = append(all, named{name: unnamed(len(all), term), expr: value})
		}
	}
	return all
}

// fieldNames numbers unnamed fields from first. But x['key'], which is how PySpark takes a field, is named after its key.
func fieldNames(prefix string, first int) func(int, *logical.Term) string {
	return func(position int, term *logical.Term) string {
		if term.Kind == logical.CallTerm && term.Name == "getitem" && len(term.Args) == 2 {
			if key := term.Args[1]; key.Kind == logical.LiteralTerm && key.Type.Kind == types.KindString && !key.Value.Null {
				return key.Value.Text
			}
		}
		return prefix + strconv.Itoa(first+position)
	}
}
