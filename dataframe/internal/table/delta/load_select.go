package delta

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/io/format"
	"github.com/shoal-engine/shoal/physical/plan"
)

// A load must not pass text through an inferred type that loses something. Without a query, each column is parsed
// straight to the type of the table's column. COPY INTO ... FROM (SELECT ...) puts expressions in between, so the
// type of each scalar in the files is chosen by how the query uses it:
//
//	SELECT amount, code ...        A value that is only copied or cast to one decimal or string type is parsed as that type.
//	SELECT amount * 100 ...        A double that leads to a decimal or an integer is read as a decimal that holds its values.
//	SELECT amount / rate AS d ...  A use that leads to neither still sees the double.

// usage is what a query does with one scalar of the files.
type usage struct {
	copiedTo []types.Type // the types to which it is copied or cast unchanged
	computed bool         // some expression uses it in another way
	exact    bool         // some use needs all of its digits
	scale    int          // the greatest scale of the decimals to which it leads
}

// destination is where the value of a term goes.
type destination struct {
	copiedTo *types.Type // set if the value arrives unchanged in a column or a cast of this type
	exact    bool        // the value leads to a decimal or an integer
	scale    int
}

// toward returns the destination of a value that is copied to a type, and goes on from there to d.
func (d destination) toward(t types.Type) destination {
	d.copiedTo = &t
	d.noteExactTypes(t)
	return d
}

func (d *destination) noteExactTypes(t types.Type) {
	if t.IsExact() {
		d.exact, d.scale = true, max(d.scale, int(t.Scale))
	}
	for _, f := range t.Fields {
		d.noteExactTypes(f.Type)
	}
}

// selectTyper finds the usages of a load's query. A scalar is identified by the positions that lead to it, as in "/2/0".
type selectTyper struct {
	source types.Type // a struct of the files' columns, as they were inferred
	table  types.Schema
	usages map[string]*usage
}

// planSelect gives read the schema with which the load's query loses nothing, if that
// differs from the inferred one, and returns the select list to use over that read.
func (l *loading) planSelect(read *logical.Read, inferred *logical.Node) ([]*logical.Term, error) {
	s := &selectTyper{source: types.Struct(inferred.Schema()...), table: l.base.Columns.Schema(), usages: map[string]*usage{}}
	for _, item := range l.Select {
		s.visitItem(item, s.noteName)
	}
	exact := s.source
	if !l.isTyped() && s.needsDigits(s.source, "") {
		options := maps.Clone(read.Options)
		options[strings.ToLower(format.PrefersDecimal)] = "true"
		found, err := l.st.Scan(&logical.Read{Format: read.Format, Paths: read.Paths, Options: options})
		if err != nil {
			return nil, err
		}
		exact = types.Struct(found.Schema()...)
	}
	chosen := s.chooseType(s.source, exact, "")
	for i, source := range inferred.Op.(*logical.Files).Sources {
		if l.isTyped() && source.Origin != plan.FromPartition {
			chosen.Fields[i] = s.source.Fields[i]
		}
	}
	if chosen.Equal(s.source) {
		return l.Select, nil
	}
	read.Schema = chosen.Fields
	items := make([]*logical.Term, len(l.Select))
	for i, item := range l.Select {
		items[i] = s.visitItem(item, func(name *logical.Term, to destination) *logical.Term {
			_, before, _ := resolve(s.source, name.Path)
			_, after, whole := resolve(chosen, name.Path)
			if whole && before.Kind == types.KindDouble && after.Kind == types.KindDecimal && !to.exact && !isString(to.copiedTo) {
				return name.CastTo(types.Double)
			}
			return name
		})
		if item.Kind == logical.NameTerm {
			items[i] = items[i].As(item.Path[len(item.Path)-1])
		}
	}
	return items, nil
}

func isString(t *types.Type) bool { return t != nil && t.Kind == types.KindString }

// nameVisitor is called for each name in a select list, and returns the term to put in its place.
type nameVisitor func(name *logical.Term, to destination) *logical.Term

// visitItem visits the names in one item of the select list, and returns a copy of the item.
func (s *selectTyper) visitItem(item *logical.Term, visit nameVisitor) *logical.Term {
	columnNamed := func(name string) (to destination) {
		if at := s.table.Index(name); at >= 0 {
			return to.toward(s.table[at].Type)
		}
		return to
	}
	switch item.Kind {
	case logical.StarTerm:
		_, expanded, _ := resolve(s.source, item.Path)
		for _, f := range expanded.Fields {
			visit(logical.Named(append(slices.Clone(item.Path), f.Name)...), columnNamed(f.Name))
		}
		return item
	case logical.NameTerm, logical.AliasTerm:
		return visitTerm(item, columnNamed(item.Path[len(item.Path)-1]), visit)
	}
	return visitTerm(item, destination{}, visit)
}

func visitTerm(term *logical.Term, to destination, visit nameVisitor) *logical.Term {
	switch term.Kind {
	case logical.NameTerm:
		return visit(term, to)
	case logical.AliasTerm:
	case logical.CastTerm:
		to = to.toward(term.Type)
		if term.Name == "try_cast" || term.Type.IsNested() { // Parsing would fail on a bad value, or match fields by name.
			to.copiedTo = nil
		}
	case logical.LambdaTerm:
		visitOuter := visit
		to.copiedTo = nil
		visit = func(name *logical.Term, to destination) *logical.Term {
			if slices.ContainsFunc(term.Path, func(parameter string) bool { return strings.EqualFold(parameter, name.Path[0]) }) {
				return name
			}
			return visitOuter(name, to)
		}
	default:
		to.copiedTo = nil
	}
	copied := *term
	copied.Args = slices.Clone(term.Args)
	for i, arg := range term.Args {
		copied.Args[i] = visitTerm(arg, to, visit)
	}
	// The analyzer finds other names in these clauses of a call, which are noted as uses but not replaced.
	clauses := slices.Clone(term.Within)
	if term.Filter != nil {
		clauses = append(clauses, term.Filter)
	}
	if term.Over != nil {
		clauses = slices.Concat(clauses, term.Over.PartitionBy, term.Over.OrderBy)
	}
	for _, clause := range clauses {
		visitTerm(clause, destination{}, visit)
	}
	return &copied
}

// resolve follows a name through structs as far as it can. It returns the
// identifier and the type of where it stopped, and whether that was the name's end.
func resolve(t types.Type, path []string) (id string, _ types.Type, whole bool) {
	for _, name := range path {
		at := types.Schema(t.Fields).Index(name)
		if t.Kind != types.KindStruct || at < 0 {
			return id, t, false
		}
		id, t = childID(id, at), t.Fields[at].Type
	}
	return id, t, true
}

func childID(id string, position int) string { return id + "/" + strconv.Itoa(position) }

func (s *selectTyper) noteName(name *logical.Term, to destination) *logical.Term {
	id, t, whole := resolve(s.source, name.Path)
	if !whole {
		to.copiedTo = nil
	}
	if id != "" { // Otherwise the name is none of the files' columns, such as _metadata.
		s.note(id, t, to)
	}
	return name
}

// note records a use of a value, and so of all the scalars inside it.
func (s *selectTyper) note(id string, t types.Type, to destination) {
	for i, f := range t.Fields {
		inner := to
		inner.copiedTo = nil
		if to.copiedTo != nil && to.copiedTo.Kind == t.Kind {
			at := i
			if t.Kind == types.KindStruct {
				at = types.Schema(to.copiedTo.Fields).Index(f.Name)
			}
			if at >= 0 {
				inner = destination{}.toward(to.copiedTo.Fields[at].Type)
			}
		}
		s.note(childID(id, i), f.Type, inner)
	}
	if t.IsNested() {
		return
	}
	u := s.usages[id]
	if u == nil {
		u = &usage{}
		s.usages[id] = u
	}
	if to.copiedTo == nil {
		u.computed = true
	} else if !slices.ContainsFunc(u.copiedTo, to.copiedTo.Equal) {
		u.copiedTo = append(u.copiedTo, *to.copiedTo)
	}
	u.exact = u.exact || to.exact || isString(to.copiedTo)
	u.scale = max(u.scale, to.scale)
}

// directType returns the type to which a scalar can be parsed straight, if its inferred type could lose something on the way.
func (u *usage) directType(inferred types.Type) (types.Type, bool) {
	if u == nil || u.computed || len(u.copiedTo) != 1 {
		return inferred, false
	}
	t := u.copiedTo[0]
	return t, t.Kind == types.KindString || t.Kind == types.KindDecimal && inferred.Kind == types.KindDouble
}

// needsDigits reports whether some double inside a value must become a decimal that holds all its values.
func (s *selectTyper) needsDigits(t types.Type, id string) bool {
	for i, f := range t.Fields {
		if s.needsDigits(f.Type, childID(id, i)) {
			return true
		}
	}
	u := s.usages[id]
	_, isDirect := u.directType(t)
	return t.Kind == types.KindDouble && u != nil && u.exact && !isDirect
}

// chooseType returns the type to read a value as. Exact is its type as inferred with decimals in place of doubles.
func (s *selectTyper) chooseType(inferred, exact types.Type, id string) types.Type {
	if inferred.IsNested() {
		chosen := inferred
		chosen.Fields = slices.Clone(inferred.Fields)
		for i, f := range inferred.Fields {
			if len(exact.Fields) == len(inferred.Fields) { // They differ only if a file has changed, which fails the load.
				chosen.Fields[i].Type = s.chooseType(f.Type, exact.Fields[i].Type, childID(id, i))
			}
		}
		return chosen
	}
	u := s.usages[id]
	if t, isDirect := u.directType(inferred); isDirect {
		return t
	}
	if !s.needsDigits(inferred, id) || exact.Kind != types.KindDecimal {
		return inferred
	}
	// The scale of a quotient follows that of its operands, so they get at least the scale of the result's column.
	wholeDigits := int(exact.Precision - exact.Scale)
	scale := min(max(int(exact.Scale), u.scale), types.MaxPrecision-wholeDigits)
	return types.Decimal(wholeDigits+scale, scale)
}
