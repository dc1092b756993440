package optimizer

import (
	"slices"

	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/vector"
)

const (
	// fewestExcluded is the number of != terms from which one lookup beats them. A scan can also skip by such a term.
	fewestExcluded = 8
	// mostComputedSubjects bounds the search for an equal expression among those that are not plain columns.
	mostComputedSubjects = 16
)

// termSplitter takes a term apart into its subject and its constants. It gives no constants for a term of another form.
type termSplitter func(term *expr) (subject *expr, items []vector.Value)

// constantList is the terms of an OR or an AND that compare one subject with constants.
type constantList struct {
	subject *expr
	items   []vector.Value
	terms   int
}

// gatherEqualities turns the terms of an OR that compare the same value with constants into one lookup in a hash table.
//
//	x % 9 = 1 OR y = 2 OR x % 9 IN (3, 4)   =>   x % 9 IN (1, 3, 4) OR y = 2
func (o *optimizer) gatherEqualities(terms []*expr) []*expr {
	return o.gatherLists(terms, 2, equalsConstants, func(in *expr) *expr { return in })
}

// gatherInequalities does the same for a long AND of x != 1, x != 2 and so on.
func (o *optimizer) gatherInequalities(terms []*expr) []*expr {
	if len(terms) < fewestExcluded {
		return terms
	}
	return o.gatherLists(terms, fewestExcluded, differsFromConstants, func(in *expr) *expr { return predicate("not", in) })
}

func equalsConstants(e *expr) (subject *expr, items []vector.Value) {
	if e.Kind == logical.In {
		return e.Args[0], e.Value.Items
	}
	return comparedBy("=", e)
}

func differsFromConstants(e *expr) (subject *expr, items []vector.Value) {
	if e.IsCall("not") {
		return equalsConstants(e.Args[0])
	}
	return comparedBy("!=", e)
}

func comparedBy(operator string, e *expr) (subject *expr, items []vector.Value) {
	if e.IsCall(operator) && isLiteral(e.Args[1]) && e.Args[0].Type.Equal(e.Args[1].Type) {
		return e.Args[0], []vector.Value{*e.Args[1].Value}
	}
	return nil, nil
}

// gatherLists replaces each list of at least fewest terms with one term, in the place of its first.
// The subject is therefore computed for no row for which it was not computed before.
func (o *optimizer) gatherLists(terms []*expr, fewest int, split termSplitter, wrap func(in *expr) *expr) []*expr {
	listOf := make([]*constantList, len(terms))
	ofColumns := map[logical.ID]*constantList{}
	var computed []*constantList
	for i, term := range terms {
		subject, items := split(term)
		switch {
		case len(items) == 0 || o.volatile(subject):
			continue
		case isColumn(subject):
			if ofColumns[subject.ID] == nil {
				ofColumns[subject.ID] = &constantList{subject: subject}
			}
			listOf[i] = ofColumns[subject.ID]
		default:
			at := slices.IndexFunc(computed, func(list *constantList) bool { return list.subject.Equal(subject) })
			if at < 0 && len(computed) == mostComputedSubjects {
				continue
			}
			if at < 0 {
				at = len(computed)
				computed = append(computed, &constantList{subject: subject})
			}
			listOf[i] = computed[at]
		}
		listOf[i].items = append(listOf[i].items, items...)
		listOf[i].terms++
	}
	var gathered []*expr
	for i, list := range listOf {
		switch {
		case list == nil || list.terms < fewest:
			gathered = append(gathered, terms[i])
		case list.items != nil:
			gathered = append(gathered, wrap(among(list.subject, list.items)))
			list.items = nil
		}
	}
	return gathered
}

// among is subject IN (items).
func among(subject *expr, items []vector.Value) *expr {
	return &expr{Kind: logical.In, Type: types.Boolean, Value: &vector.Value{Items: items}, Args: []*expr{subject}}
}

// containsAsIn rewrites array_contains(array(1, 2), x) as x IN (1, 2), by which a scan can skip files. Both treat NULLs alike.
func (o *optimizer) containsAsIn(e *expr) *expr {
	array, subject := e.Args[0], e.Args[1]
	if o.env.User[e.Name] != nil || !isLiteral(array) || len(array.Value.Items) == 0 || !subject.Type.Equal(array.Type.Element()) {
		return e
	}
	return unwrapIn(among(subject, array.Value.Items))
}
