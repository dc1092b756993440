package analyzer

import (
	"github.com/shoal-engine/shoal/dataframe/internal/catalog"
	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/internal/sql"
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/variant"
	"github.com/shoal-engine/shoal/physical/function"
)

// pathInto is value:path. It gives a variant for a variant, and text for JSON text.
func (a *analyzer) pathInto(value, path *logical.Expr) *logical.Expr {
	switch value.Type.Kind {
	case types.KindString:
		return a.call(function.JSONPath, value, path)
	case types.KindVariant, types.KindNull:
		_, err := variant.ParsePath(path.Value.Text)
		a.check(err)
		return a.call("variant_get", value, path)
	}
	a.fail("COLUMN_IS_NOT_VARIANT_TYPE", "a path with a colon needs a variant or JSON text, but this is of type %s", value.Type)
	return nil
}

// castOfPath turns a cast of variant_get(v, path) into variant_get(v, path, type), which builds no variant in between.
// It is nil for any other cast.
func (a *analyzer) castOfPath(e *logical.Expr, to types.Type, try bool) *logical.Expr {
	const name = "variant_get"
	if e.Kind != logical.Call || e.Name != name || len(e.Args) != 2 || a.Functions.User[name] != nil {
		return nil
	}
	typed := []*logical.Expr{e.Args[0], e.Args[1], stringLiteral(catalog.TypeSQL(to))}
	if try {
		return a.call("try_"+name, typed...)
	}
	return a.call(name, typed...)
}

// pathName is the last key of a term of the form value:path, which names its column. It is empty for other terms.
func pathName(term *logical.Term) string {
	if term.Kind != logical.CallTerm || term.Name != sql.PathOperator {
		return ""
	}
	return term.Args[2].Value.Text
}

func (a *analyzer) displayPath(term *logical.Term) string {
	shown := "variant_get(" + a.displayAll(term.Args[:2], ", ") + ")"
	if name := pathName(term); name != "" {
		return shown + " AS " + name
	}
	return shown
}
