package sql

import (
	"regexp"
	"slices"
	"strings"
)

// mask stands where a secret was.
const mask = "***"

// span is the bytes of some text from start up to end.
type span struct{ start, end int }

var (
	// urlPassword matches the password in scheme://user:password@host, and among the parameters of a database's URL.
	urlPassword = regexp.MustCompile(`(?i)\w://[\w.%+~@-]*:([^\s/'"` + "`" + `]+)@|` +
		`(?:jdbc:|postgres(?:ql)?://)[^\s'"` + "`" + `]*?[?&;](?:ssl)?password=([^\s&'"` + "`" + `]+)`)
	// webQuery matches the query string of a web address, where signatures and tokens stand.
	webQuery = regexp.MustCompile(`(?is)^https?://[^?]*\?(.+)`)
	// quotedQuery is webQuery within other text, where the address ends at a space or a quote.
	quotedQuery = regexp.MustCompile(`(?i)(https?://[^\s?"]*\?)[^\s"]+`)
)

// beforePath lists the words after which a string, or the first argument of a call, is a path. Some are Go's methods.
var beforePath = []string{
	"FROM", "JOIN", "TO", "PATH", "LOCATION", "READ_FILES", "CSV", "JSON", "PARQUET", "LOAD",
	"SUMMARIZE", "DESCRIBE", "DESC", "TABLE", "EXTENDED", "FORMATTED",
}

// Redact masks the secrets in the text of statements, for whatever shows or keeps that text. They are the passwords among
// options and in URLs, and the query strings of https:// paths. A string that is only compared or selected stays.
func Redact(text string) string { return redactFrom(text, 0) }

// RedactMessage masks the query string of each web address in a message, which may quote the name of a table.
func RedactMessage(message string) string { return quotedQuery.ReplaceAllString(message, "${1}"+mask) }

// redactFrom returns the text from an offset on, without the secrets that the whole text shows it to have.
func redactFrom(text string, from int) string {
	secrets := findSecrets(text)
	slices.SortFunc(secrets, func(a, b span) int { return a.start - b.start })
	var out strings.Builder
	for _, secret := range secrets {
		if secret.end > from {
			out.WriteString(text[from:max(from, secret.start)] + mask)
			from = secret.end
		}
	}
	return out.String() + text[from:]
}

func findSecrets(text string) (secrets []span) {
	if !strings.Contains(text, "://") && !strings.Contains(strings.ToLower(text), "password") {
		return nil
	}
	for _, match := range urlPassword.FindAllStringSubmatchIndex(text, -1) {
		secrets = append(secrets, span{max(match[2], match[4]), max(match[3], match[5])})
	}
	return append(secrets, findSecretTokens(text)...)
}

// findSecretTokens finds the secrets that only the words before them show to be such. A string that holds a statement
// with such a secret, as for EXECUTE IMMEDIATE, is secret as a whole.
func findSecretTokens(text string) (secrets []span) {
	tokens, inOptions := lex(text), false
	for i := 1; i < len(tokens); i++ {
		t, before := &tokens[i], &tokens[i-1]
		switch t.key {
		case "(":
			inOptions = slices.Contains([]string{"OPTIONS", "OPTION", "WITH", "FORMAT_OPTIONS"}, before.key)
		case ")":
			inOptions = false
		}
		if t.kind == symbolToken || t.kind == endToken {
			continue
		}
		if i > 1 && slices.Contains([]string{"=", ",", "("}, before.key) {
			before = &tokens[i-2]
		}
		value, name := contentOf(t), contentOf(before)
		key := strings.ToUpper(text[name.start:name.end])
		query := webQuery.FindStringSubmatchIndex(text[value.start:value.end])
		if inOptions && strings.HasSuffix(key, "PASSWORD") {
			secrets = append(secrets, value)
		} else if query != nil && (t.text[0] == '`' || slices.Contains(beforePath, key)) {
			secrets = append(secrets, span{value.start + query[2], value.end})
		} else if t.kind == stringToken && findSecretTokens(unquote(t.text)) != nil {
			secrets = append(secrets, value)
		}
	}
	return secrets
}

// contentOf is a token without its quotes.
func contentOf(t *token) span {
	switch t.kind {
	case stringToken, quotedToken:
		return span{t.start + strings.IndexAny(t.text, "'\"`") + 1, t.end() - 1}
	case unclosedToken:
		return span{t.start + 1, t.end()}
	}
	return span{t.start, t.end()}
}
