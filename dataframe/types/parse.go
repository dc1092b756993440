package types

import (
	"math"
	"strconv"
	"strings"
	"unicode"

	"github.com/shoal-engine/shoal/internal/fault"
)

// maxNesting is how deep arrays, maps and structs may lie in each other.
const maxNesting = 100

// Parse reads a type in Spark's spelling, such as "decimal(18,2)" or "array<struct<id: int>>".
func Parse(ddl string) (Type, error) {
	field, err := ParseField(ddl)
	return field.Type, err
}

// ParseField reads a type into a field without a name, which keeps the length of a CHAR or a VARCHAR.
func ParseField(ddl string) (Field, error) {
	p := parser{text: ddl}
	field := p.field(0)
	return field, p.finish()
}

// ParseSchema reads a list of columns, such as "id bigint NOT NULL, name string", or a struct type.
func ParseSchema(ddl string) (Schema, error) {
	if t, err := Parse(ddl); err == nil && t.Kind == KindStruct {
		return t.Fields, nil
	}
	p := parser{text: ddl}
	fields := p.fields(0)
	return fields, p.finish()
}

// parser keeps its first error, after which it reads nothing more.
type parser struct {
	text string
	at   int
	err  error
}

func (p *parser) fail(class, problem string) {
	if p.err == nil {
		p.err = fault.New(class, "%s at position %d of the type %.200q", problem, p.at+1, p.text)
	}
	p.at = len(p.text)
}

func (p *parser) finish() error {
	if p.rest() != "" {
		p.fail("PARSE_SYNTAX_ERROR", "unexpected text")
	}
	return p.err
}

func (p *parser) rest() string {
	rest := strings.TrimLeftFunc(p.text[p.at:], unicode.IsSpace)
	p.at = len(p.text) - len(rest)
	return rest
}

func (p *parser) peekWord() string {
	rest := p.rest()
	after := strings.TrimLeftFunc(rest, func(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) })
	return rest[:len(rest)-len(after)]
}

func (p *parser) word() string {
	word := p.peekWord()
	if word == "" {
		p.fail("PARSE_SYNTAX_ERROR", "expected a name")
	}
	p.at += len(word)
	return word
}

// accept takes a keyword or a mark, if that comes next.
func (p *parser) accept(token string) bool {
	word := p.peekWord()
	found := strings.EqualFold(word, token) || word == "" && strings.HasPrefix(p.rest(), token)
	if found {
		p.at += len(token)
	}
	return found
}

func (p *parser) expect(token string) {
	if !p.accept(token) {
		p.fail("PARSE_SYNTAX_ERROR", "expected "+token)
	}
}

func (p *parser) number() int {
	n, err := strconv.Atoi(p.word())
	if err != nil {
		p.fail("PARSE_SYNTAX_ERROR", "expected a number")
	}
	return n
}

// quoted reads up to the closing quote, the opening one having been taken.
func (p *parser) quoted(quote byte) string {
	var text []byte
	for ; p.at < len(p.text); p.at++ {
		switch c := p.text[p.at]; {
		case p.at+1 < len(p.text) && (c == quote && p.text[p.at+1] == quote || c == '\\' && quote != '`'):
			p.at++
		case c == quote:
			p.at++
			return string(text)
		}
		text = append(text, p.text[p.at])
	}
	p.fail("PARSE_SYNTAX_ERROR", "unclosed quote")
	return ""
}

func (p *parser) fields(depth int) []Field {
	var fields []Field
	for more := true; more; more = p.accept(",") {
		var name string
		if p.accept("`") {
			name = p.quoted('`')
		} else {
			name = p.word()
		}
		p.accept(":")
		field := p.field(depth)
		field.Name = name
		field.NotNull = p.accept("not")
		if field.NotNull {
			p.expect("null")
		}
		if p.accept("comment") {
			p.expect("'")
			p.quoted('\'')
		}
		fields = append(fields, field)
	}
	return fields
}

// field reads a type, and keeps a string's length.
func (p *parser) field(depth int) Field {
	fixed := p.accept("char") || p.accept("character")
	if !fixed && !p.accept("varchar") {
		return Field{Type: p.typ(depth)}
	}
	p.expect("(")
	defer p.expect(")")
	return Field{Type: String, Length: int32(min(p.number(), math.MaxInt32)), Fixed: fixed}
}

// withLengths gives the parts of an array or a map the lengths that they were declared with.
func withLengths(t Type, parts ...Field) Type {
	for i, part := range parts {
		t.Fields[i].Length, t.Fields[i].Fixed = part.Length, part.Fixed
	}
	return t
}

func (p *parser) typ(depth int) Type {
	if depth > maxNesting {
		p.fail("PARSE_SYNTAX_ERROR", "more than "+strconv.Itoa(maxNesting)+" levels of nesting")
		return Null
	}
	switch name := strings.ToLower(p.word()); name {
	case "decimal", "dec", "numeric":
		return p.decimal()
	case "interval":
		return p.interval()
	case "array":
		p.expect("<")
		defer p.expect(">")
		element := p.field(depth + 1)
		return withLengths(Array(element.Type), element)
	case "map":
		p.expect("<")
		defer p.expect(">")
		key := p.field(depth + 1)
		p.expect(",")
		value := p.field(depth + 1)
		return withLengths(Map(key.Type, value.Type), key, value)
	case "struct":
		p.expect("<")
		if p.accept(">") {
			return Struct()
		}
		defer p.expect(">")
		return Struct(p.fields(depth + 1)...)
	default:
		t, known := plainTypes[name]
		if !known {
			p.at -= min(p.at, len(name))
			p.fail("UNSUPPORTED_DATATYPE", unknownType(name))
		}
		return t
	}
}

// unknownType tells a type that only Spark or Databricks has from a typing mistake.
func unknownType(name string) string {
	switch name {
	case "time", "geography", "geometry", "object":
		return "the type " + strings.ToUpper(name) + " is not supported,"
	}
	return "no type " + strconv.Quote(name)
}

var plainTypes = map[string]Type{
	"void": Null, "boolean": Boolean, "tinyint": Byte, "byte": Byte, "smallint": Short, "short": Short,
	"int": Int, "integer": Int, "bigint": Long, "long": Long, "float": Float, "real": Float, "double": Double,
	"string": String, "binary": Binary, "date": Date, "variant": Variant,
	"timestamp": Timestamp, "timestamp_ltz": Timestamp, "timestamp_ntz": TimestampNTZ,
}

func (p *parser) decimal() Type {
	precision, scale := 10, 0
	if p.accept("(") {
		precision = p.number()
		if p.accept(",") {
			scale = p.number()
		}
		p.expect(")")
	}
	if precision > MaxPrecision {
		p.fail("DECIMAL_PRECISION_EXCEEDS_MAX_PRECISION", "a decimal has at most 38 digits")
	} else if precision < 1 || scale > precision {
		p.fail("INVALID_DECIMAL_TYPE", "a decimal's precision is at least 1 and at least its scale")
	}
	return Decimal(precision, scale)
}

func (p *parser) interval() Type {
	from, found := p.unit()
	if !found {
		return Interval
	}
	to := from
	if p.accept("to") {
		to, found = p.unit()
		if !found || to <= from || from <= Month && to > Month {
			p.fail("PARSE_SYNTAX_ERROR", "no such range of interval units")
		}
	}
	return IntervalOf(from, to)
}

func (p *parser) unit() (Unit, bool) {
	for unit, name := range unitNames {
		if p.accept(name) {
			return Unit(unit), true
		}
	}
	return 0, false
}

// IntervalOf is the year-month or day-time interval that has the given units.
func IntervalOf(from, to Unit) Type {
	if from <= Month {
		return Type{Kind: KindYearMonth, From: from, To: to}
	}
	return Type{Kind: KindDayTime, From: from, To: to}
}
