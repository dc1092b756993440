package settings

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/shoal-engine/shoal/internal/fault"
)

var variableName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[\pL_][\pL\pN_.-]*$`) })

// enginePrefixes start the keys that configure some engine. To take such a key for a variable would silently ignore it.
var enginePrefixes = []string{"shoal", "spark", "databricks", "hive", "mapred", "mapreduce", "parquet", "fs"}

// MayNameVariable reports whether SET may make a variable of a key. It may not if the key is a setting,
// lies under the prefix of one, or is so near to one that it is likely a mistake.
func MayNameVariable(key string) bool {
	key = strings.ToLower(key)
	prefix, _, hasPrefix := strings.Cut(key, ".")
	if !variableName().MatchString(key) || databricksKeys[key] != "" || hasPrefix && slices.Contains(enginePrefixes, prefix) {
		return false
	}
	return !slices.ContainsFunc(declared, func(d Declaration) bool {
		sharesPrefix := hasPrefix && strings.HasPrefix(d.Name, prefix+".")
		return sharesPrefix || resembles(key, d.Name) || d.Spark != "" && resembles(key, strings.ToLower(d.Spark))
	})
}

// resembles reports whether key is a setting's name with a typing mistake or two, or without its prefix.
func resembles(key, setting string) bool {
	const (
		mostMistakes = 2
		shortestKey  = 5 // two changes make anything of a shorter one
	)
	hasSeveralWords := strings.ContainsAny(key, "._")
	if hasSeveralWords && strings.HasSuffix(setting, "."+key) {
		return true
	}
	return len(key) >= shortestKey && fault.Distance([]rune(key), []rune(setting)) <= mostMistakes
}
