package tree

import (
	"errors"
	"regexp"
	"strings"

	"golang.org/x/net/html"
)

var (
	entityReference = regexp.MustCompile(`&[A-Za-z_][\w.-]{0,63};`)
	// An external entity has SYSTEM or PUBLIC before its quotes, so it is never matched.
	entityDeclaration = regexp.MustCompile(`<!ENTITY\s+([\w.-]+)\s+("[^"]*"|'[^']*')`)
)

// maxExpansion is how many bytes a document's own entities may add, beyond its size.
const maxExpansion = 1 << 20

// entities returns what the names that a document refers to stand for: its own entities, which are
// expanded once and not within each other, and HTML's. Any other reference stays as it is written.
func entities(text []byte) (map[string]string, error) {
	values := map[string]string{}
	for _, match := range entityDeclaration.FindAllSubmatch(text, -1) {
		values[string(match[1])] = html.UnescapeString(string(match[2][1 : len(match[2])-1]))
	}
	room := len(text) + maxExpansion
	for rest := text; ; {
		at := entityReference.FindIndex(rest)
		if at == nil {
			return values, nil
		}
		reference := string(rest[at[0]:at[1]])
		name := reference[1 : len(reference)-1]
		if _, known := values[name]; !known {
			values[name] = reference
			// HTML would also read the start of an unknown name, as the &not of &notes;.
			if value := html.UnescapeString(reference); !strings.HasSuffix(value, ";") {
				values[name] = value
			}
		}
		if room -= len(values[name]); room < 0 {
			return nil, errors.New("the XML's entities stand for far more text than it has itself")
		}
		rest = rest[at[1]:]
	}
}
