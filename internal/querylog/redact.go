package querylog

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"sync"
)

const (
	quote = "['\"`]"
	// inWord matches a character that is neither a space nor a quote.
	inWord     = "[^\\s'\"`]"
	secretWord = `(?:passw(?:or)?d|pwd|secret|token|credentials?|azure\.sas|(?:secret|access|account|api|private)[._-]?key)\b`
	// azureHost matches the account's host, with which Hadoop's settings for Azure end.
	azureHost = `\.[\w.-]+\.(?:dfs|blob)\.[\w.-]+`
	// secretName matches the end of a name that suggests a secret, as in db_password or fs.s3a.secret.key.
	secretName = secretWord + `(?:` + azureHost + `)?`
	// quoted matches a string, also one that lacks its closing quote.
	quoted = `'(?:[^'\\]|\\.|'')*'?|"(?:[^"\\]|\\.)*"?`
)

// clues lists, in lower case, what text must contain for any mask to match it.
var clues = []string{"://", "passw", "pwd", "secret", "token", "credential", "key", "azure"}

// mask says where secrets stand. The pattern's first group is kept, and the rest of its match is the secret.
type mask struct {
	pattern     *regexp.Regexp
	replacement string
}

var masks = sync.OnceValue(func() []mask {
	// assignment stands between a name and its value, as in "password", "x" or in password STRING DEFAULT 'x'.
	const assignment = `(?:` + quote + `(?:\s*[,:=]\s*|\s+)|(?:\s+string)?(?:\s+default)?(?:\s*:?=\s*|\s+))`
	return []mask{
		// The password in scheme://user:password@host.
		{regexp.MustCompile(`(\w://[\w.%+~@-]*:)[^\s/'"\x60]+@`), "${1}***@"},
		// The query string of a web address, where signatures stand.
		{regexp.MustCompile(`(?i)(https?://` + inWord + `*?\?)` + inWord + `+`), "${1}***"},
		// A string that is given to a secret's name.
		{regexp.MustCompile(`(?is)(` + secretName + assignment + `)(?:` + quoted + `)`), "${1}'***'"},
		// The bare value of a SET.
		{regexp.MustCompile(`(?i)(\bSET\s+[^\s=]*` + secretName + `[^\s=]*\s*=\s*)[^\s'"].*`), "${1}***"},
		// A parameter of a connection string.
		{regexp.MustCompile(`(?i)(` + secretName + `=)[^\s&;'"\x60]+`), "${1}***"},
	}
})

// Redact masks whatever looks like a secret in text that is logged or kept: SQL, Go, a plan or an error message.
// It would rather mask too much, so it also masks the value in WHERE password = 'x'.
func Redact(text string) string {
	lower := strings.ToLower(text)
	if !slices.ContainsFunc(clues, func(clue string) bool { return strings.Contains(lower, clue) }) {
		return text
	}
	for _, m := range masks() {
		text = m.pattern.ReplaceAllString(text, m.replacement)
	}
	return text
}

// Shorten cuts text to about so many bytes, and marks the cut.
func Shorten(text string, bytes int) string {
	if len(text) <= bytes {
		return text
	}
	return strings.ToValidUTF8(text[:bytes], "") + "…"
}

// jsonString matches one string of a JSON document.
var jsonString = regexp.MustCompile(`"(?:[^"\\]|\\.)*"`)

// RedactJSON applies [Redact] to every string of a valid document, so that no field can be forgotten.
func RedactJSON(document []byte) []byte {
	masked := map[string][]byte{} // Most strings are keys, which recur.
	return jsonString.ReplaceAllFunc(document, func(encoded []byte) []byte {
		if masked[string(encoded)] == nil {
			var text string
			_ = json.Unmarshal(encoded, &text) // Neither step can fail on a valid string.
			masked[string(encoded)], _ = json.Marshal(Redact(text))
		}
		return masked[string(encoded)]
	})
}
