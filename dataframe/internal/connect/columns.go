package connect

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/dlclark/regexp2/v2"

	"github.com/shoal-engine/shoal/dataframe/internal/connect/pb"
	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/internal/sql"
	"github.com/shoal-engine/shoal/dataframe/internal/steps"
	"github.com/shoal-engine/shoal/internal/fault"
)

// The relations here choose, compute and rename columns.

func (t *translator) project(project *pb.Project) *logical.Query {
	var inputs []*logical.Query
	if project.GetInput() != nil {
		inputs = append(inputs, t.query(project.GetInput()))
	}
	return logical.NewQuery(&logical.Select{Items: t.terms(project.GetExpressions())}, inputs...)
}

func (t *translator) withColumns(with *pb.WithColumns) *logical.Query {
	input, clause := t.query(with.GetInput()), new(logical.WithColumns)
	for _, alias := range with.GetAliases() {
		if len(alias.GetName()) != 1 {
			panic(invalid("a new column takes one name, not %q", alias.GetName()))
		}
		term := t.term(alias.GetExpr())
		clause.Names = append(clause.Names, alias.GetName()[0])
		clause.Terms = append(clause.Terms, term)
		clause.Metadata = append(clause.Metadata, cmp.Or(alias.GetMetadata(), term.Metadata))
	}
	return logical.NewQuery(clause, input)
}

func (t *translator) rename(rename *pb.WithColumnsRenamed) *logical.Query {
	clause := &logical.Rename{From: []string{}}
	for _, pair := range rename.GetRenames() {
		clause.From = append(clause.From, pair.GetColName())
		clause.To = append(clause.To, pair.GetNewColName())
	}
	unordered := rename.GetRenameColumnsMap() //nolint:staticcheck // Clients before 4.0 send it.
	for _, from := range slices.Sorted(maps.Keys(unordered)) {
		clause.From = append(clause.From, from)
		clause.To = append(clause.To, unordered[from])
	}
	return logical.NewQuery(clause, t.query(rename.GetInput()))
}

// drop leaves out columns. As in Spark, whatever is no column of the input is ignored.
func (t *translator) drop(drop *pb.Drop) *logical.Query {
	input := t.query(drop.GetInput())
	references := &logical.Drop{Strict: true}
	for _, term := range t.terms(drop.GetColumns()) {
		if term.Kind == logical.NameTerm {
			references.Columns = append(references.Columns, term)
		}
	}
	names := new(logical.Drop)
	for _, name := range drop.GetColumnNames() {
		names.Columns = append(names.Columns, logical.Named(name))
	}
	return logical.NewQuery(names, logical.NewQuery(references, input))
}

// matchingColumns lists the columns of a frame whose whole names match a pattern in backticks. Any other text is a
// column's name.
func (t *translator) matchingColumns(regex *pb.Expression_UnresolvedRegex) []*logical.Term {
	written := regex.GetColName()
	frame := t.frame(regex.PlanId, written)
	_, pattern, _ := strings.Cut(written, "`")
	pattern, isPattern := strings.CutSuffix(pattern, "`")
	if !isPattern {
		term := sql.ParseColumn(written)
		term.Query = frame
		return []*logical.Term{term}
	}
	if frame == nil {
		panic(fault.Unsupported("a pattern of columns that was not taken from a frame"))
	}
	matcher, err := regexp2.Compile(`(?i)\A(?:` + atomicGroups(pattern) + `)\z`)
	if err != nil {
		panic(fault.New("INVALID_PARAMETER_VALUE", "%q is not a valid pattern of columns: %w", pattern, err))
	}
	matcher.MatchTimeout = time.Second
	var matching []*logical.Term
	for _, column := range must(steps.Columns(t.st, frame)) {
		if must(matcher.MatchString(column.Name)) {
			matching = append(matching, column.Term)
		}
	}
	return matching
}

// possessive finds a plain group, a class or a character that is followed by one of Java's possessive quantifiers.
var possessive = regexp.MustCompile(`(\((?:\\.|[^()\\])*\)|\[(?:\\.|[^\]\\])*\]|\\.|[^()\[\]\\])([?*+]\+)?`)

// atomicGroups rewrites x?+ as (?>x?), which is how regexp2 spells it. Spark's users leave out columns with the
// pattern (a|b)?+.+, which package regexp cannot express.
func atomicGroups(pattern string) string {
	return possessive.ReplaceAllStringFunc(pattern, func(match string) string {
		parts := possessive.FindStringSubmatch(match)
		if parts[2] == "" {
			return match
		}
		return "(?>" + parts[1] + parts[2][:1] + ")"
	})
}
