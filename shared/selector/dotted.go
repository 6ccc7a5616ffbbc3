package selector

import (
	"slices"
	"strconv"
	"strings"
)

// dotted is a path of keys and indexes. In a list, a key that is a number is an index.
type dotted []string

const wildcard = "*"

// parseDotted reads keys between dots, and "[0]", "[*]" or "['a key']" after any of them.
func parseDotted(s string) (steps dotted, ok bool) {
	for s != "" {
		var key string
		if s[0] == '[' {
			if key, s, ok = cutBracket(s); !ok {
				return nil, false
			}
		} else {
			end := strings.IndexAny(s+".", ".[")
			key, s = s[:end], s[end:]
			if strings.TrimSpace(key) == "" || strings.Contains(key, "]") {
				return nil, false
			}
		}
		steps = append(steps, key)
		if s == "." || s != "" && s[0] != '.' && s[0] != '[' {
			return nil, false
		}
		s = strings.TrimPrefix(s, ".")
	}
	return steps, true
}

func cutBracket(s string) (key, rest string, ok bool) {
	if len(s) > 1 && (s[1] == '\'' || s[1] == '"') {
		key, rest, ok = strings.Cut(s[2:], s[1:2]+"]")
		return key, rest, ok && !strings.Contains(key, s[1:2])
	}
	key, rest, ok = strings.Cut(s[1:], "]")
	_, err := strconv.Atoi(key)
	return key, rest, ok && (err == nil || key == wildcard)
}

func (d dotted) many() bool { return slices.Contains(d, wildcard) }

func (d dotted) selectFrom(value any) []any {
	if len(d) == 0 {
		return []any{value}
	}
	if d[0] == wildcard {
		var found []any
		for _, child := range children(value) {
			found = append(found, d[1:].selectFrom(child)...)
		}
		return found
	}
	switch value := value.(type) {
	case []any:
		i, err := strconv.Atoi(d[0])
		if i < 0 {
			i += len(value)
		}
		if err == nil && i >= 0 && i < len(value) {
			return d[1:].selectFrom(value[i])
		}
	case map[string]any:
		// A key may itself hold dots, as "@odata.nextLink" does.
		for n := 1; n <= len(d); n++ {
			if child, ok := value[strings.Join(d[:n], ".")]; ok {
				if found := d[n:].selectFrom(child); len(found) > 0 {
					return found
				}
			}
		}
	}
	return nil
}
