package json

import (
	"slices"
	"strings"

	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/text"
	"github.com/shoal-engine/shoal/internal/vector"
	"github.com/shoal-engine/shoal/io/internal/textfile"
)

// node is one place in a record, such as a key or the elements of an array, and the vector that its values go to.
// A reader builds the tree of nodes once, from the columns that the query wants. Keys that the query does not
// read have nodes too, without vectors, so that they can be predicted and skipped without a lookup in a map.
type node struct {
	rejected int // how many of its values did not fit

	kind      types.Kind
	label     string         // for messages
	out       *vector.Vector // nil for a field that is not read
	parse     textfile.Parser
	undecided bool    // the sample had no value here, so any value proves the guessed type wrong
	children  []*node // those that are read: a struct's fields, an element, or a key and a value

	// Of a struct.
	fields map[string]*node // all that are known, by name
	first  *node            // the field that came first last time
	visits uint64           // counts the objects that were read here

	// Of a field. Records mostly repeat their keys, so the next one is predicted and only compared.
	name        string
	key         string    // with its quotes and colon
	words, mask [2]uint64 // key's first 16 bytes
	next        *node
	visited     uint64 // the struct's visits when it last had this field
	valueAt     int    // the position of the value that it had then
}

// newNode makes the node that reads wanted, where the data is of type whole.
func (o *options) newNode(wanted, whole types.Type, out *vector.Vector, path, label string) *node {
	n := &node{kind: wanted.Kind, label: label, out: out, undecided: o.undecided[path]}
	if whole.Kind != wanted.Kind {
		whole = wanted
	}
	switch wanted.Kind {
	case types.KindStruct:
		n.fields = map[string]*node{}
		places := map[string]int{} // there may be too many fields to search for each
		for at, f := range slices.Backward(whole.Fields) {
			n.addField(f.Name, &node{})
			places[f.Name] = at
		}
		for i, f := range wanted.Fields {
			at, exact := places[f.Name]
			if !exact {
				at = types.Schema(whole.Fields).Index(f.Name)
			}
			known := f
			if at >= 0 {
				known = whole.Fields[at]
			}
			childLabel := strings.TrimPrefix(label+"."+f.Name, ".")
			child := o.newNode(f.Type, known.Type, out.Children[i], path+fieldStep(known.Name), childLabel)
			n.children = append(n.children, n.addField(known.Name, child))
		}
	case types.KindArray, types.KindMap:
		for i, f := range wanted.Fields {
			n.children = append(n.children, o.newNode(f.Type, whole.Fields[i].Type, out.Children[i], path+elementStep, label))
		}
	default:
		n.parse = o.Parser(wanted)
	}
	return n
}

func (n *node) addField(name string, field *node) *node {
	field.name = name
	field.key = string(text.AppendJSONString(nil, []byte(name))) + ":"
	for i := range min(len(field.key), 16) {
		field.words[i/8] |= uint64(field.key[i]) << (i % 8 * 8)
		field.mask[i/8] |= 0xff << (i % 8 * 8)
	}
	n.fields[name] = field
	return field
}

// isAt reports whether the field's key and colon stand at a position.
func (n *node) isAt(data []byte, at int) bool {
	head := data[at : at+16]
	if textfile.Word(head, 0)&n.mask[0] != n.words[0] || textfile.Word(head, 8)&n.mask[1] != n.words[1] {
		return false
	}
	return len(n.key) <= 16 || len(n.key) < len(data)-at && string(data[at:at+len(n.key)]) == n.key
}

// fieldIgnoringCase finds a declared field without regard to case, and remembers the answers for the first keys.
func (n *node) fieldIgnoringCase(name string) *node {
	const remembered = 10_000
	field := &node{}
	at := slices.IndexFunc(n.out.Type.Fields, func(f types.Field) bool { return strings.EqualFold(f.Name, name) })
	if at >= 0 {
		field = n.children[at]
	}
	if len(n.fields) >= remembered {
		return field
	}
	n.fields[name] = field
	if at < 0 {
		n.addField(name, field)
	}
	return field
}

func (n *node) setNull(row int) {
	n.out.SetNull(row)
	if n.kind == types.KindStruct {
		for _, child := range n.children {
			child.setNull(row)
		}
	}
}

// share points the strings, at every depth, at the text that their spans cover.
func (n *node) share(text *vector.Vector) {
	if n.kind == types.KindString {
		n.out.SharePayload(text)
	}
	for _, child := range n.children {
		child.share(text)
	}
}
