package data

import (
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/trawl/trawl/shared/lazyregexp"
)

// path leads from a JSON value to values within it.
type path []hop

type hop struct {
	kind hopKind
	key  string
	// index is for nth, and is for having: what the key must be.
	index int
	is    string
}

type hopKind int

const (
	member hopKind = iota
	nth
	every
	allButFirst
	having
)

func (p path) then(h hop) path     { return append(slices.Clip(p), h) }
func (p path) key(key string) path { return p.then(hop{key: key}) }
func (p path) at(index int) path   { return p.then(hop{kind: nth, index: index}) }
func (p path) each() path          { return p.then(hop{kind: every}) }

func (p path) where(key, is string) path { return p.then(hop{kind: having, key: key, is: is}) }

func (p path) has(kind hopKind) bool {
	return slices.ContainsFunc(p, func(h hop) bool { return h.kind == kind })
}

// words returns the keys and labels that name what the path leads to.
func (p path) words() (words []string) {
	for _, h := range p {
		switch h.kind {
		case member:
			words = append(words, h.key)
		case having:
			words = append(words, h.is)
		}
	}
	return words
}

// word returns the last of its words, or with back one before that, as plain gives it.
func (p path) word(back int) string {
	if words := p.words(); back < len(words) {
		return plain(words[len(words)-1-back])
	}
	return ""
}

var (
	dottedKey = regexp.MustCompile(`^[\pL_@][\pL\pN_@:-]*$`)
	bareKey   = regexp.MustCompile(`^[A-Za-z_]\w*$`)
)

// String writes a dotted path where that can mean nothing else, and otherwise JSONPath.
func (p path) String() string {
	// A dotted "response" is the whole value wherever that key is absent.
	isQuery := len(p) > 0 && p[0].key == "response" || slices.ContainsFunc(p, func(h hop) bool {
		return h.kind == having || h.kind == allButFirst || h.kind == member && !dottedKey.MatchString(h.key)
	})
	var b strings.Builder
	if isQuery {
		b.WriteByte('$')
	}
	for _, h := range p {
		switch {
		case h.kind == nth:
			fmt.Fprintf(&b, "[%d]", h.index)
		case h.kind == every:
			b.WriteString("[*]")
		case h.kind == allButFirst:
			b.WriteString("[1:]")
		case h.kind == having:
			fmt.Fprintf(&b, "[?@%s==%s]", queryKey(h.key), quoted(h.is))
		case isQuery:
			b.WriteString(queryKey(h.key))
		default:
			b.WriteString("." + h.key)
		}
	}
	return strings.TrimPrefix(b.String(), ".")
}

func queryKey(key string) string {
	if bareKey.MatchString(key) {
		return "." + key
	}
	return "[" + quoted(key) + "]"
}

// quoted writes a JSONPath string, in which a config sees no ${reference}.
func quoted(text string) string {
	var b strings.Builder
	for i, r := range text {
		switch {
		case r == '\'' || r == '\\':
			b.WriteString(`\` + string(r))
		case r < ' ' || strings.HasPrefix(text[i:], "${"):
			fmt.Fprintf(&b, `\u%04X`, r)
		default:
			b.WriteRune(r)
		}
	}
	return "'" + b.String() + "'"
}

// plain returns a key's letters and digits in lower case, so that next_page and nextPage are one.
func plain(key string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, key)
}

// oneOf matches the whole of a word, as plain gives it, by any of the patterns that white space parts.
func oneOf(patterns string) *lazyregexp.Regexp {
	return lazyregexp.New(`^(?:` + strings.Join(strings.Fields(patterns), "|") + `)$`)
}

type object = map[string]any

// kinds parts values by what they are, and leaves out nulls.
func kinds(values []any) (scalars []any, objects []object, lists [][]any) {
	for _, value := range values {
		switch value := value.(type) {
		case nil:
		case object:
			objects = append(objects, value)
		case []any:
			lists = append(lists, value)
		default:
			scalars = append(scalars, value)
		}
	}
	return scalars, objects, lists
}

// members returns the objects' keys in order, and the values of each.
func members(objects []object) ([]string, map[string][]any) {
	values := map[string][]any{}
	for _, o := range objects {
		for key, value := range o {
			values[key] = append(values[key], value)
		}
	}
	return slices.Sorted(maps.Keys(values)), values
}

// textOf returns a scalar as it is written, and "" for anything else.
func textOf(value any) string {
	switch value := value.(type) {
	case string:
		return value
	case json.Number:
		return value.String()
	case bool:
		return fmt.Sprint(value)
	}
	return ""
}
