package sparkconnect

import (
	"crypto/sha256"
	"fmt"
	"hash"
	"reflect"
	"slices"
	"strings"

	"github.com/shoal-engine/shoal/dataframe/internal/catalog"
	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/internal/session"
	"github.com/shoal-engine/shoal/physical/plan"
)

// requestID identifies a statement as the user wrote it, in any process. It needs no analysis,
// which could fail or give another plan once the statement's target is damaged.
type requestID struct {
	fingerprint  string
	hasLocalRows bool // the statement reads rows of this process, which the fingerprint does not cover
}

func identify[Statement any](st *session.Statement, statement Statement) requestID {
	h := &requestHasher{Hash: sha256.New(), view: st.TemporaryView, seen: map[uintptr]int{}}
	h.addNamespace(st.DefaultNamespace)
	h.add(reflect.ValueOf(statement))
	return requestID{fingerprint: fmt.Sprintf("%.8x", h.Sum(nil)), hasLocalRows: h.hasLocalRows}
}

// requestHasher hashes a syntax tree, without what differs from one run of a program to the next.
type requestHasher struct {
	hash.Hash
	view         func(path ...string) *logical.Query // finds a temporary view
	seen         map[uintptr]int                     // a frame that is used twice is hashed once
	hasLocalRows bool
}

func (h *requestHasher) add(v reflect.Value) {
	switch v.Kind() {
	case reflect.Pointer:
		h.addPointer(v)
	case reflect.Interface:
		h.add(v.Elem())
	case reflect.Struct:
		fmt.Fprint(h, v.Type().Name())
		for field, value := range v.Fields() {
			// A statement is the same on whichever line it stands.
			if field.IsExported() && field.Name != "Site" {
				h.add(value)
			}
		}
	case reflect.Slice, reflect.Array:
		fmt.Fprint(h, "[", v.Len())
		for _, item := range v.Seq2() {
			h.add(item)
		}
	case reflect.Map:
		keys := v.MapKeys()
		slices.SortFunc(keys, func(a, b reflect.Value) int { return strings.Compare(a.String(), b.String()) })
		for _, key := range keys {
			h.add(key)
			h.add(v.MapIndex(key))
		}
	case reflect.Func, reflect.Invalid:
	default:
		fmt.Fprintf(h, "%#v,", v)
	}
}

func (h *requestHasher) addPointer(v reflect.Value) {
	if v.IsNil() {
		fmt.Fprint(h, "nil,")
		return
	}
	if number, seen := h.seen[v.Pointer()]; seen {
		fmt.Fprint(h, "#", number)
		return
	}
	h.seen[v.Pointer()] = len(h.seen)
	if q, ok := reflect.TypeAssert[*logical.Query](v); ok {
		h.addQuery(q)
	} else {
		h.add(v.Elem())
	}
}

// addNamespace tells apart the same text under two current schemas.
func (h *requestHasher) addNamespace(name string) {
	if name != catalog.DefaultNamespace {
		fmt.Fprint(h, name)
	}
}

// addQuery hashes the temporary views that a query uses, and no others.
func (h *requestHasher) addQuery(q *logical.Query) {
	switch clause := q.Clause.(type) {
	case *logical.Pinned:
		outer := h.view
		defer func() { h.view = outer }()
		h.view = func(path ...string) *logical.Query { return clause.Views[session.ViewKey(path)] }
		h.addNamespace(clause.Namespace)
	case *logical.Table:
		h.add(reflect.ValueOf(clause))
		h.add(reflect.ValueOf(h.view(clause.Path...)))
	case *logical.Source:
		if numbers, isRange := clause.Op.(*plan.Range); isRange {
			h.add(reflect.ValueOf(numbers))
		} else {
			h.hasLocalRows = true
		}
	default:
		h.add(reflect.ValueOf(clause))
	}
	h.add(reflect.ValueOf(q.Inputs))
}
