package function

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/shoal-engine/shoal/internal/fault"
)

// lineEnd names the groups that stand for Java's $, which also matches before a final line break.
// Go cannot look ahead, so the break is matched and then given back. No Java name has an underscore.
const lineEnd = "line_end"

// translator rewrites one of Java's regular expressions in Go's syntax.
type translator struct {
	rest    string
	out     []byte
	flags   []string // those in force, for each open group
	classes int      // open brackets
	refused string

	extended      bool // the output is for [regex.Extended], and may use its additions
	needsExtended bool // the expression uses one of them
}

// translateRegex also reports whether the result is for [regex.Extended]. It is only if the expression needs that.
func translateRegex(source string, extended bool) (translated string, isExtended bool, err error) {
	t := translator{rest: source, flags: []string{""}, extended: extended}
	for t.rest != "" && t.refused == "" {
		t.step()
	}
	if t.refused != "" {
		return "", false, fault.Unsupported("in the regular expression %q, %s", source, t.refused)
	}
	if t.needsExtended && !extended {
		return translateRegex(source, true)
	}
	return string(t.out), extended, nil
}

// writeExtended passes on syntax that only [regex.Extended] has.
func (t *translator) writeExtended(s string) {
	t.needsExtended = true
	t.write(s)
}

func (t *translator) skip(prefix string) (found bool) {
	t.rest, found = strings.CutPrefix(t.rest, prefix)
	return found
}

func (t *translator) take(n int) string {
	s := t.rest[:min(n, len(t.rest))]
	t.rest = t.rest[len(s):]
	return s
}

func (t *translator) until(end string) (s string) {
	s, t.rest, _ = strings.Cut(t.rest, end)
	return s
}

func (t *translator) write(s string) { t.out = append(t.out, s...) }

func (t *translator) on(flag string) bool { return strings.Contains(t.flags[len(t.flags)-1], flag) }

func (t *translator) step() {
	switch c := t.take(1); {
	case c == `\`:
		t.escape()
	case t.on("x") && strings.Contains(" \t\r\n", c):
	case t.on("x") && c == "#":
		t.until("\n")
	case c == "[":
		t.openClass()
	case t.classes > 0:
		if c == "&" && t.skip("&") {
			t.refused = "the intersection of classes (&&)"
		} else if c == "]" {
			t.classes--
		}
		if c != "]" || t.classes == 0 {
			t.write(c)
		}
	case c == "(":
		t.openGroup()
	case c == ")":
		t.flags = t.flags[:max(1, len(t.flags)-1)]
		t.write(c)
	case c == "." && !t.on("s"):
		t.write(`[^\n\r\x{85}\x{2028}\x{2029}]`)
	case c == "$" && !t.on("m"):
		t.endOfLine()
	case strings.Contains("*+?}", c) && strings.HasPrefix(t.rest, "+"):
		t.writeExtended(c + t.take(1)) // a possessive quantifier
	default:
		t.write(c)
	}
}

func (t *translator) endOfLine() {
	if t.extended {
		t.write(`(?=(?:\r\n|\n|\r)?\z)`)
	} else {
		t.write(`(?:(?P<` + lineEnd + `>\r\n|\n|\r)?\z)`)
	}
}

func (t *translator) openClass() {
	negated := t.skip("^")
	t.classes++
	switch {
	case t.classes > 1 && negated:
		t.refused = "a negated class inside another"
	case negated:
		t.write("[^")
	case t.classes == 1:
		t.write("[")
	}
	if t.skip("]") {
		t.write(`\]`)
	}
}

func (t *translator) openGroup() {
	current := t.flags[len(t.flags)-1]
	switch {
	case hasAnyPrefix(t.rest, "?=", "?!", "?>"): // lookahead, or an atomic group
		t.writeExtended("(" + t.take(2))
	case hasAnyPrefix(t.rest, "?<=", "?<!"): // lookbehind
		t.writeExtended("(" + t.take(3))
	case t.skip("?<"):
		t.write("(?<")
	case !t.skip("?"):
		t.write("(")
	default:
		flags := t.take(len(t.rest) - len(strings.TrimLeft(t.rest, "idmsuxU-")))
		set, unset, _ := strings.Cut(flags, "-")
		if strings.Contains(set, "U") {
			t.refused = "the flag U"
		}
		current = without(current+set, unset)
		passed := strings.TrimSuffix(without(flags, "duxU"), "-")
		if !t.skip(")") {
			t.write("(?" + passed)
			break
		}
		if passed != "" {
			t.write("(?" + passed + ")")
		}
		t.flags = t.flags[:len(t.flags)-1]
	}
	t.flags = append(t.flags, current)
}

func hasAnyPrefix(s string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(s, prefix) })
}

func without(s, characters string) string {
	return strings.Join(strings.FieldsFunc(s, func(c rune) bool { return strings.ContainsRune(characters, c) }), "")
}

func (t *translator) escape() {
	_, size := utf8.DecodeRuneInString(t.rest)
	switch c := t.take(size); c {
	case "Q":
		t.write(strings.ReplaceAll(regexp.QuoteMeta(t.until(`\E`)), "-", `\-`))
	case "s", "S":
		t.class("[:space:]", c == "S")
	case "h", "H":
		t.class(`\t\p{Zs}\x{180e}`, c == "H")
	case "v", "V":
		t.class(`\n-\r\x{85}\x{2028}\x{2029}`, c == "V")
	case "p", "P":
		t.property(c == "P")
	case "R":
		t.write(`(?:\r\n|[\n-\r\x{85}\x{2028}\x{2029}])`)
	case "Z":
		t.endOfLine()
	case "e":
		t.write(`\x1b`)
	case "c":
		t.write(fmt.Sprintf(`\x{%x}`, (t.take(1) + "@")[0]^64))
	case "0":
		n, _ := strconv.ParseUint(t.take(min(3, len(t.rest)-len(strings.TrimLeft(t.rest, "01234567")))), 8, 16)
		t.write(fmt.Sprintf(`\x{%x}`, n))
	case "u":
		t.write(`\x{` + t.take(4) + `}`)
	case "x":
		t.write(`\x`)
		if t.skip("{") {
			t.write("{" + t.until("}") + "}")
		}
	case "1", "2", "3", "4", "5", "6", "7", "8", "9", "k": // a back reference
		t.writeExtended(`\` + c)
	case "G", "X", "N":
		t.refused = `the escape \` + c
	default:
		if size <= 1 {
			t.write(`\`)
		}
		t.write(c)
	}
}

// class writes a set of characters, inside or outside brackets.
func (t *translator) class(members string, negated bool) {
	switch {
	case t.classes == 0 && negated:
		t.write("[^" + members + "]")
	case t.classes == 0:
		t.write("[" + members + "]")
	case !negated:
		t.write(members)
	case strings.HasPrefix(members, "[:"):
		t.write("[:^" + members[2:])
	case strings.Count(members, `\`) == 1:
		t.write(`\P` + members[2:])
	default:
		t.refused = "a negated class inside another"
	}
}

func (t *translator) property(negated bool) {
	name := t.take(1)
	if name == "{" {
		name = t.until("}")
	}
	name = name[strings.IndexByte(name, '=')+1:]
	switch name {
	case "Lower", "Upper", "ASCII", "Alpha", "Digit", "Alnum", "Punct", "Graph", "Print", "Blank", "Cntrl", "XDigit", "Space":
		t.class("[:"+strings.ToLower(name)+":]", negated)
	case "IsAlphabetic", "IsLetter", "javaLetter":
		t.class(`\p{L}`, negated)
	case "IsLowercase", "javaLowerCase":
		t.class(`\p{Ll}`, negated)
	case "IsUppercase", "javaUpperCase":
		t.class(`\p{Lu}`, negated)
	case "IsDigit", "javaDigit":
		t.class(`\p{Nd}`, negated)
	case "InCombiningDiacriticalMarks":
		t.class(`\x{300}-\x{36f}`, negated)
	default:
		if strings.HasPrefix(name, "In") || strings.HasPrefix(name, "java") {
			t.refused = "the property " + name
		}
		t.class(`\p{`+strings.TrimPrefix(name, "Is")+`}`, negated)
	}
}
