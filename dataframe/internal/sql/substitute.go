package sql

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/internal/settings"
)

// Substitute replaces each ${name} in a statement that a user has submitted. A variable, which SET made, is put in
// as SQL text. A parameter may fill only a string literal, and is escaped so that it stays text.
// An undefined name is an error, because '${day}' as a plain string would match rows that the user never meant.
//
// Comments are left alone, and so is \${name}. What has been put in is not searched again.
func Substitute(text string, variables map[string]string, params map[string]*logical.Term) (string, error) {
	if !strings.Contains(text, "${") {
		return text, nil
	}
	s := &substitution{text: text, variables: variables, params: params}
	tokens := lex(text)
	var calls []openCall
	for i, t := range tokens {
		last := len(calls) - 1
		switch {
		case t.key == "(":
			calls = append(calls, openCall{isRegexpReplace: i > 0 && tokens[i-1].key == "REGEXP_REPLACE"})
		case t.key == ")" && last >= 0:
			calls = calls[:last]
		case t.key == "," && last >= 0:
			calls[last].argument++
		}
		if len(calls) > MaxNesting {
			break // the parser refuses the statement
		}
		if err := s.visit(&tokens[i], calls); err != nil {
			err.Site = t.site().String()
			return "", err
		}
	}
	return s.out.String() + text[s.copied:], nil
}

// openCall is a parenthesis that has not been closed yet.
type openCall struct {
	isRegexpReplace bool
	argument        int // counted from 0
}

// inReplacement is true of the third argument of regexp_replace, in which ${name} may be a group of the pattern.
func (c openCall) inReplacement() bool { return c.isRegexpReplace && c.argument == 2 }

// substitution builds the new text of one statement.
type substitution struct {
	text      string
	variables map[string]string
	params    map[string]*logical.Term

	out    strings.Builder
	copied int // the text up to here is in out
}

// reference also matches what no variable can be called, as in ${run date} or ${a${b}}, so that those are errors too.
var reference = regexp.MustCompile(`^\$\{\s*([^\s}'"][^}'"\n]*?)\s*\}`)

// replace puts other text in place of the text from start up to end.
func (s *substitution) replace(start, end int, with string) {
	s.out.WriteString(s.text[s.copied:start])
	s.out.WriteString(with)
	s.copied = end
}

// visit handles the references that start within a token. Outside quotes, a reference spans several tokens.
func (s *substitution) visit(t *token, calls []openCall) *fault.Error {
	for at := max(t.start, s.copied); at < t.end(); at = max(at+1, s.copied) {
		switch rest := s.text[at:]; {
		case t.kind == stringToken && rest[0] == '\\':
			at++ // the literal's own escapes make $ of \$, and a backslash of \\
		case strings.HasPrefix(rest, `\${`):
			s.replace(at, at+3, "${")
		case strings.HasPrefix(rest, "${"):
			match := reference.FindStringSubmatch(rest)
			if match == nil || t.kind == stringToken && s.belongsToRegexp(match[1], at, calls) {
				continue
			}
			value, err := s.valueOf(match[1], t)
			if err != nil {
				return err
			}
			s.replace(at, at+len(match[0]), value)
		}
	}
	return nil
}

// belongsToRegexp reports whether a reference in a string literal is a part of a regular expression or its replacement.
func (s *substitution) belongsToRegexp(name string, at int, calls []openCall) bool {
	if s.text[at-1] == '\\' && strings.Trim(name, "0123456789,") == "" {
		return true // a dollar sign and its quantifier, as in '\\${2}'
	}
	if !slices.ContainsFunc(calls, openCall.inReplacement) {
		return false
	}
	if strings.Contains(s.text, "(?<"+name+">") || strings.Contains(s.text, "(?P<"+name+">") {
		return true
	}
	// A pattern that comes from a column or a parameter may have the group. If not, the function says so.
	_, isVariable := s.variables[VariableName(name)]
	return !isVariable && s.params[name] == nil && !strings.ContainsAny(name, ":.")
}

// VariableName drops the prefixes that Spark and Hive allow before a variable's name.
func VariableName(name string) string {
	prefix, rest, _ := strings.Cut(name, ":")
	if slices.Contains([]string{"hivevar", "hiveconf", "spark", "sparkconf"}, prefix) && rest != "" {
		return rest
	}
	return name
}

// valueOf gives the SQL text that stands for a name within the token t.
func (s *substitution) valueOf(name string, t *token) (string, *fault.Error) {
	const class = "UNRESOLVED_VARIABLE"
	name = VariableName(name)
	if param := s.params[name]; param != nil && strings.Trim(name, "0123456789") != "" {
		isText := param.Kind == logical.LiteralTerm && param.Type.Kind == types.KindString && !param.Value.Null
		switch {
		case t.kind != stringToken:
			return "", fault.New(class, "${%s} names a parameter, which can fill only text inside a string literal; "+
				"write :%s for its value, or IDENTIFIER(:%s) for a name", name, name, name)
		case !isText:
			return "", fault.New(class, "${%s} names a parameter whose value is not a string; write :%s, without quotes", name, name)
		}
		return escapeWithin(t, param.Value.Text), nil
	}
	if value, defined := s.variables[name]; defined {
		return value, nil
	}
	if _, err := settings.Find(name); err == nil || strings.Contains(name, ":") {
		return "", fault.New(class, "${%s} is not a variable: neither settings nor the environment are substituted", name)
	}
	known := slices.Sorted(maps.Keys(s.variables))
	known = append(known, slices.Sorted(maps.Keys(s.params))...)
	return "", fault.New(class, `the variable ${%s} is not defined%s Define it with SET %s=value, or write \${ for the text itself.`,
		name, fault.DidYouMean(name, known), name)
}

var stringEscapes = strings.NewReplacer(`\`, `\\`, `'`, `\'`, `"`, `\"`)

// escapeWithin writes text so that it is part of the string literal t, whatever it holds.
// A raw string has no escapes, so it is closed and opened again; the parser joins adjacent literals.
func escapeWithin(t *token, text string) string {
	escaped := stringEscapes.Replace(text)
	quote := t.text[len(t.text)-1:]
	if isRaw := t.text[:1] != quote; isRaw {
		return quote + " '" + escaped + "' r" + quote
	}
	return escaped
}
