package settings

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

func text(s string) (string, error) { return s, nil }

func boolean(s string) (bool, error) {
	b, err := strconv.ParseBool(strings.ToLower(s))
	if err != nil {
		return false, errors.New("want true or false")
	}
	return b, nil
}

func between(low, high int) func(string) (int, error) {
	return func(s string) (int, error) {
		n, err := strconv.Atoi(s)
		if err != nil || n < low || n > high {
			return 0, fmt.Errorf("want a whole number from %d to %d", low, high)
		}
		return n, nil
	}
}

func oneOf(choices ...string) func(string) (string, error) {
	return func(s string) (string, error) {
		s = strings.ToLower(s)
		if !slices.Contains(choices, s) {
			return "", fmt.Errorf("want one of %s", strings.Join(choices, ", "))
		}
		return s, nil
	}
}

func namedCounts(s string) (map[string]int, error) {
	counts := map[string]int{}
	for item := range strings.FieldsFuncSeq(s, func(r rune) bool { return r == ',' || r == ' ' }) {
		name, number, _ := strings.Cut(item, "=")
		n, err := strconv.Atoi(number)
		if err != nil || n < 1 || n > 4096 || name == "" {
			return nil, errors.New("want a list such as etl=2,dashboards=1")
		}
		counts[name] = n
	}
	return counts, nil
}

// ParseSize reads "128MB", "1.5g" or a number of bytes. As in Spark, MB is 2^20.
func ParseSize(s string) (int64, error) {
	s = strings.TrimSuffix(strings.TrimSuffix(strings.ToLower(strings.TrimSpace(s)), "b"), "i")
	shift := 0
	if s != "" {
		shift = 10 * (strings.IndexByte("kmgtp", s[len(s)-1]) + 1)
		if shift > 0 {
			s = s[:len(s)-1]
		}
	}
	n, err := strconv.ParseFloat(strings.TrimSpace(s), 64)
	n *= float64(int64(1) << shift)
	if err == nil && n >= 0 && n < 1<<62 {
		return int64(n), nil
	}
	return 0, errors.New("want a size such as 128MB")
}

func positiveSize(s string) (int64, error) {
	n, err := ParseSize(s)
	if err == nil && n == 0 {
		err = errors.New("want a size above zero")
	}
	return n, err
}

// FormatSize formats a number of bytes for people: "3.4 KB".
func FormatSize(bytes int64) string {
	if bytes < 1024 {
		return fmt.Sprintf("%d B", bytes)
	}
	size, unit := float64(bytes)/1024, 0
	for ; size >= 1024; unit++ {
		size /= 1024
	}
	return fmt.Sprintf("%.1f %cB", size, "KMGTPE"[unit])
}
