package main

import (
	"fmt"
	"go/format"
	"go/token"
	"slices"
	"strings"

	"github.com/shoal-engine/shoal/physical/function"
)

// handWritten have their wrappers in functions.go, or need none.
var handWritten = strings.Fields("cast convert_timezone count log ltrim named_struct range rtrim stack trim when dateadd datediff datepart")

// spellings are the Go words that are not just a name's words with capitals.
var spellings = strings.Fields(`ASCII CRC32 CSV DT ID JSON LTZ MD5 NTZ SHA SHA1 SHA2 URL UTC UUID XXHash64 YM
	DateAdd DateDiff DatePart DayName DayOfMonth DayOfWeek DayOfYear MonthName WeekOfYear TimestampAdd TimestampDiff TimeDiff LocalTimestamp
	EndsWith StartsWith ILike RLike IfNull IsNaN IsNotNull IsNull NullIf NullIfZero ZeroIfNull TypeOf ForAll PosExplode
	ShiftLeft ShiftRight ShiftRightUnsigned`)

func goName(name string) string {
	if name == "range" {
		return "Session.Range"
	}
	words := strings.Split(name, "_")
	for i, word := range words {
		words[i] = strings.ToUpper(word[:1]) + word[1:]
		if at := slices.IndexFunc(spellings, func(s string) bool { return strings.EqualFold(s, word) }); at >= 0 {
			words[i] = spellings[at]
		}
	}
	return strings.Join(words, "")
}

func wrappers(all []*function.Function) ([]byte, error) {
	source := []byte("// Code generated from the table of functions by go generate. DO NOT EDIT.\n\npackage functions\n")
	for _, f := range all {
		if !slices.Contains(handWritten, f.Name) {
			source = append(source, wrapper(f)...)
		}
	}
	return format.Source(source)
}

func wrapper(f *function.Function) string {
	params, doc := f.Parameters(), goName(f.Name)+" "+f.Doc+"."
	if len(params) > 1 && params[0].Optional && !params[1].Optional { // such a form is for SQL alone
		doc, _, _ = strings.Cut(doc, ";")
		params, doc = params[1:], doc+"."
	}
	fixed := slices.IndexFunc(append(params, function.Param{Optional: true}),
		func(p function.Param) bool { return p.Optional || p.Repeats })
	var declared, passed, literals []string
	for i, p := range params[:fixed] {
		name := identifier(p.Name)
		declared = append(declared, name+" "+paramType(f, i))
		passed = append(passed, name)
		if p.Literal {
			passed[i] = "Lit(" + name + ")"
		}
	}
	for i := 1; i < len(declared); i++ {
		if strings.HasSuffix(declared[i], " any") {
			declared[i-1] = strings.TrimSuffix(declared[i-1], " any")
		}
	}
	callee, head := "Call", []string{fmt.Sprintf("%q", f.Name)}
	if rest := params[fixed:]; len(rest) > 0 {
		name := identifier(rest[0].Name)
		if len(rest) > 1 {
			name, doc = "optional", doc+" The optional arguments are "+list(names(rest))+"."
		}
		callee, declared = "call", append(declared, name+" ...any")
		if first := slices.IndexFunc(rest, func(p function.Param) bool { return p.Literal }); first >= 0 {
			name = fmt.Sprintf("literalsFrom(%d, %s)", first, name)
		}
		head = append(head, name)
	}
	literals = names(slices.DeleteFunc(params, func(p function.Param) bool { return !p.Literal }))
	if len(literals) > 0 {
		doc += " A string for " + strings.Replace(list(literals), " and ", " or ", 1) + " is a literal."
	}
	return fmt.Sprintf("\n%s\nfunc %s(%s) Column { return %s(%s) }\n",
		comment(doc), goName(f.Name), strings.Join(declared, ", "), callee, strings.Join(append(head, passed...), ", "))
}

func identifier(name string) string {
	if token.IsKeyword(name) {
		return "col"
	}
	return name
}

// paramType is a func type for a lambda that has one form, and otherwise any.
func paramType(f *function.Function, i int) string {
	var forms []string
	for n := 1; f.Lambda != nil && n <= 3; n++ {
		if _, err := f.Lambda(make([]function.Arg, i), n); err == nil {
			forms = append(forms, "func(Column"+strings.Repeat(", Column", n-1)+") Column")
		}
	}
	if len(forms) != 1 {
		return "any"
	}
	return forms[0]
}

func names(params []function.Param) (all []string) {
	for _, p := range params {
		all = append(all, p.Name)
	}
	return all
}

func list(words []string) string {
	last := len(words) - 1
	return strings.TrimPrefix(strings.Join(words[:last], ", ")+" and "+words[last], " and ")
}

func comment(text string) string {
	const width = 110
	lines := []string{"//"}
	for word := range strings.FieldsSeq(text) {
		if len(lines[len(lines)-1])+len(word) >= width {
			lines = append(lines, "//")
		}
		lines[len(lines)-1] += " " + word
	}
	return strings.Join(lines, "\n")
}
