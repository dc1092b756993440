package function

import (
	"net/netip"
	"net/url"
	"strings"
	"unicode"

	"github.com/shoal-engine/shoal/dataframe/types"
)

func init() {
	scalar := family(Encodings)
	const parts = "url, 'part', ['key']"
	str := types.String
	scalar("parse_url", parts,
		"takes the PROTOCOL, AUTHORITY, USERINFO, HOST, PATH, QUERY, FILE or REF of a URL, or one key of its QUERY",
		typed(str, texts(parseURL), str))
	scalar("try_parse_url", parts, "is parse_url, but NULL for text that is not a URL", try(total(str, texts(parseURL), str)))
	scalar("url_encode", "str", "escapes a string as an HTML form does", rewrite(appendFormEncoded))
	scalar("url_decode", "str", "undoes url_encode", typed(str, texts(formDecode), str))
	scalar("try_url_decode", "str", "is url_decode, but NULL for a broken escape", try(total(str, texts(formDecode), str)))
	scalar("file_uri", "path", "", total(str, texts(fileURI), str))
}

// fileURI writes an absolute local path as a URI. Any other path is one already.
func fileURI(dst []byte, r *row) []byte {
	path := r.text(0)
	if strings.HasPrefix(path, "/") {
		path = (&url.URL{Scheme: "file", Path: path}).String()
	}
	return append(dst, path...)
}

func appendFormEncoded(dst []byte, s string) []byte {
	const digits = "0123456789ABCDEF"
	for _, c := range []byte(s) {
		switch {
		case isAlphanumeric(c) || strings.IndexByte("-_.*", c) >= 0:
			dst = append(dst, c)
		case c == ' ':
			dst = append(dst, '+')
		default:
			dst = append(dst, '%', digits[c>>4], digits[c&15])
		}
	}
	return dst
}

func formDecode(dst []byte, r *row) []byte {
	s, err := url.QueryUnescape(r.text(0))
	if err != nil {
		r.fail("CANNOT_DECODE_URL", "%q has a broken escape; use try_url_decode to get NULL instead", r.shown(0))
	}
	return append(dst, strings.ToValidUTF8(s, "\uFFFD")...)
}

// piece is a part of a URL that may be absent.
type piece struct {
	text    string
	present bool
}

// uri is a URL's parts as they were written, by Java's rules. net/url is more lenient, and unescapes them.
type uri struct{ scheme, authority, user, host, path, query, fragment piece }

const neverInURI = "\"<>\\^`{|}"

var (
	plainInURI = byteSetOf(func(c byte) bool { return c > ' ' && c < unicode.MaxASCII && strings.IndexByte(neverInURI+"%", c) < 0 })
	inLabel    = byteSetOf(func(c byte) bool { return isAlphanumeric(c) || c == '-' })
	inScheme   = byteSetOf(func(c byte) bool { return inLabel[c] || c == '+' || c == '.' })
	inFirst    = byteSetOf(func(c byte) bool { return c != ':' && c != '/' && c != '?' })
)

func fitsURI(s string) bool {
	s = s[plainInURI.leading(s):]
	if s == "" {
		return true
	}
	_, err := url.PathUnescape(s)
	return err == nil && !strings.ContainsAny(s, neverInURI) && !strings.ContainsFunc(s,
		unicode.IsSpace) && !strings.ContainsFunc(s, unicode.IsControl)
}

func hasBracket(s string) bool { return strings.Contains(s, "[") || strings.Contains(s, "]") }

func splitURI(s string) (u uri, ok bool) {
	if !fitsURI(s) || strings.Count(s, "#") > 1 {
		return u, false
	}
	s, u.fragment.text, u.fragment.present = strings.Cut(s, "#")
	if at := inFirst.leading(s); at < len(s) && s[at] == ':' {
		u.scheme, s = piece{s[:at], true}, s[at+1:]
		ok = at > 0 && u.scheme.text[0]|0x20-'a' < 26 && inScheme.leading(u.scheme.text) == at && s != ""
		if !ok || s[0] != '/' {
			return u, ok
		}
	}
	s, u.query.text, u.query.present = strings.Cut(s, "?")
	if rest, found := strings.CutPrefix(s, "//"); found {
		authority, _, _ := strings.Cut(rest, "/")
		u.authority, s = piece{authority, authority != ""}, rest[len(authority):]
		if rest == "" && !u.query.present && !u.fragment.present || !u.findHost() && hasBracket(authority) {
			return u, false
		}
	}
	u.path = piece{s, true}
	return u, !hasBracket(s)
}

func isMadeOf(s, punctuation string) bool {
	return !strings.ContainsFunc(s, func(c rune) bool {
		return c > unicode.MaxASCII || !isAlphanumeric(byte(c)) && !strings.ContainsRune(punctuation, c)
	})
}

// findHost splits the authority, if it names a server.
func (u *uri) findHost() bool {
	user, host, hasUser := strings.Cut(u.authority.text, "@")
	if !hasUser {
		host = user
	}
	if colon := strings.LastIndexByte(host, ':'); colon >= 0 && strings.TrimRight(host[colon:], "0123456789") == ":" {
		host = host[:colon]
	}
	if !isHostName(host) {
		if address, err := netip.ParseAddr(strings.Trim(host, "[]")); err != nil || address.Is6() != strings.HasPrefix(host, "[") {
			return false
		}
	}
	u.user, u.host = piece{user, hasUser}, piece{host, true}
	return true
}

func isHostName(s string) bool {
	s = strings.TrimSuffix(s, ".")
	for first := true; ; first = false {
		n := inLabel.leading(s)
		switch {
		case n == 0 || s[0] == '-' || s[n-1] == '-' || n < len(s) && s[n] != '.':
			return false
		case n == len(s):
			return first || s[0] > '9'
		}
		s = s[n+1:]
	}
}

func (u *uri) part(name string) piece {
	switch name {
	case "PROTOCOL":
		return u.scheme
	case "AUTHORITY":
		return u.authority
	case "USERINFO":
		return u.user
	case "HOST":
		return u.host
	case "PATH":
		return u.path
	case "QUERY":
		return u.query
	case "REF":
		return u.fragment
	case "FILE":
		if u.query.present {
			return piece{u.path.text + "?" + u.query.text, true}
		}
		return u.path
	}
	return piece{}
}

func (u *uri) parameter(key string) piece {
	for pair := range strings.SplitSeq(u.query.text, "&") {
		if value, found := strings.CutPrefix(pair, key+"="); found {
			return piece{value, true}
		}
	}
	return piece{}
}

func parseURL(dst []byte, r *row) []byte {
	var p piece
	switch u, ok := splitURI(r.text(0)); {
	case r.has(2) && r.text(1) != "QUERY":
	case !ok:
		r.fail("INVALID_URL", "%q is not a URL; use try_parse_url to get NULL instead", r.shown(0))
	case r.has(2):
		p = u.parameter(r.text(2))
	default:
		p = u.part(r.text(1))
	}
	if !p.present {
		r.null()
	}
	return append(dst, p.text...)
}
