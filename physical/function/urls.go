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
	scalar("parse_url", parts, "takes the PROTOCOL, AUTHORITY, USERINFO, HOST, PATH, QUERY, FILE or REF of a URL, or one key of its QUERY", typed(str, texts(parseURL), str))
	scalar("try_parse_url", parts, "is parse_url, but NULL for text that is not a URL", try(total(str, texts(parseURL), str)))
	scalar("url_encode", "str", "escapes a string as an HTML form does", rewrite(appendFormEncoded))
	scalar("url_decode", "str", "undoes url_encode", typed(str, texts(formDecode), str))
	scalar("try_url_decode", "str", "is url_decode, but NULL for a broken escape", try(total(str, texts(formDecode), str)))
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

func splitURI(s string) (u uri, ok bool) {
	if _, err := url.PathUnescape(s); err != nil || strings.ContainsAny(s, "\"<>\\^`{|}") ||
		strings.ContainsFunc(s, unicode.IsSpace) || strings.ContainsFunc(s, unicode.IsControl) || strings.Count(s, "#") > 1 {
		return u, false
	}
	s, u.fragment.text, u.fragment.present = strings.Cut(s, "#")
	if at := strings.IndexAny(s, ":/?"); at >= 0 && s[at] == ':' {
		u.scheme, s = piece{s[:at], true}, s[at+1:]
		if ok = at > 0 && u.scheme.text[0]|0x20-'a' < 26 && isMadeOf(u.scheme.text, "+-.") && s != ""; !ok || s[0] != '/' {
			return u, ok
		}
	}
	s, u.query.text, u.query.present = strings.Cut(s, "?")
	if rest, found := strings.CutPrefix(s, "//"); found {
		end := strings.IndexByte(rest+"/", '/')
		u.authority, s = piece{rest[:end], end > 0}, rest[end:]
		if rest == "" && !u.query.present && !u.fragment.present || !u.findHost() && strings.ContainsAny(u.authority.text, "[]") {
			return u, false
		}
	}
	u.path = piece{s, true}
	return u, !strings.ContainsAny(s, "[]")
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
	if name, found := strings.CutSuffix(strings.TrimRight(host, "0123456789"), ":"); found {
		host = name
	}
	if address, err := netip.ParseAddr(strings.Trim(host, "[]")); err != nil || address.Is6() != strings.HasPrefix(host, "[") {
		labels := strings.Split(strings.TrimSuffix(host, "."), ".")
		for i, label := range labels {
			if label == "" || !isMadeOf(label, "-") || strings.Trim(label, "-") != label || i > 0 && i == len(labels)-1 && label[0] <= '9' {
				return false
			}
		}
	}
	u.user, u.host = piece{user, hasUser}, piece{host, true}
	return true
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
