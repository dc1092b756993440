package store

import (
	"path"
	"path/filepath"
	"strings"

	"github.com/shoal-engine/shoal/internal/fault"
)

// standardInput is the path that "-" stands for.
const standardInput = "/dev/stdin"

// SplitURL takes a path apart. A local path has no scheme or bucket, and is its own key.
func SplitURL(p string) (scheme, bucket, key string) {
	scheme, rest, found := strings.Cut(p, "://")
	if !found || scheme == "" || strings.ContainsAny(scheme, `/\`) {
		return "", "", p
	}
	bucket, key, _ = strings.Cut(rest, "/")
	return scheme, bucket, key
}

// IsLocal reports whether a canonical path is on this machine.
func IsLocal(p string) bool {
	scheme, _, _ := SplitURL(p)
	return scheme == ""
}

// Canonical gives the one spelling of a path that a user wrote: absolute, clean, without a final
// slash, local rather than file://, and s3:// rather than s3a://. It does not resolve links.
func Canonical(p string) (string, error) {
	if p == "-" {
		return standardInput, nil
	}
	if IsWeb(p) {
		return "", errWebAddress
	}
	if strings.HasPrefix(p, "dbfs:/") { // With one slash, it would pass for a local folder.
		return "", fault.New("UNSUPPORTED_FEATURE", "dbfs: paths are not supported; name the bucket or the folder that lies behind %s", p)
	}
	scheme, bucket, key := SplitURL(p)
	if scheme != "" && strings.Contains(bucket, ":") && strings.Contains(p, "@") {
		return "", fault.New("INVALID_PATH",
			"a %s:// path must not hold a key, since paths are shown in plans and errors; put it in the environment", scheme)
	}
	scheme = strings.ToLower(scheme)
	switch scheme {
	case "":
		if strings.HasPrefix(p, "file:/") {
			p = p[len("file:"):]
		}
	case "file":
		p = "/" + key
		if bucket != "" && bucket != "localhost" {
			p = bucket + p
		}
	case "s3a", "s3n":
		return Join("s3://"+bucket, key), nil
	default:
		return Join(scheme+"://"+bucket, key), nil
	}
	p, err := filepath.Abs(p)
	return filepath.ToSlash(p), err
}

// Join adds names to a folder's path, and cleans the result.
func Join(dir string, names ...string) string {
	scheme, bucket, key := SplitURL(dir)
	if scheme == "" {
		return path.Join(dir, path.Join(names...))
	}
	return scheme + "://" + bucket + strings.TrimSuffix(path.Join("/", key, path.Join(names...)), "/")
}

// Dir is the folder that holds p. A root or a bucket is its own folder.
func Dir(p string) string { return Join(p, "..") }

// Base is the last name in p.
func Base(p string) string { return path.Base(p) }

// Rel is the part of p below dir, if p is below it.
func Rel(dir, p string) (string, bool) {
	rest, found := strings.CutPrefix(p, strings.TrimSuffix(dir, "/"))
	if !found || len(rest) < 2 || rest[0] != '/' {
		return "", false
	}
	return rest[1:], true
}
