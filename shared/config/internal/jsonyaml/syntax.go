package jsonyaml

import (
	"bytes"
	"fmt"
	"regexp"
	"strings"
)

// syntaxError adds to the YAML parser's words, which speak of tokens and contexts, the first line
// that has one of the usual causes.
func syntaxError(text []byte, err error) error {
	message := strings.TrimPrefix(err.Error(), "yaml: ")
	if !strings.HasPrefix(message, "line ") && strings.Contains(message, "not allowed in this context") {
		message = "line 1: " + message // the parser names every line but the first
	}
	causes := []struct {
		sign   *regexp.Regexp
		advice string
	}{
		{regexp.MustCompile(`^ *\t\s*\S`), "is indented with a tab; use spaces"},
		{regexp.MustCompile(`^ *\x{A0}|:\x{A0}`), "has a no-break space, as text copied from a web page may; use plain spaces"},
		{regexp.MustCompile("^```"), "is a Markdown fence; take it out"},
		{regexp.MustCompile(`^\s*/[/*]`), "is a comment that neither JSON nor YAML has; take it out"},
		{regexp.MustCompile(`[{,] *\w+: *[^"'\s,]*\$\{`), "has ${…} inside braces; put that value in quotes"},
	}
	number := 0
	for line := range bytes.Lines(text) {
		number++
		for _, cause := range causes {
			if cause.sign.Match(line) {
				return fmt.Errorf("not valid YAML: %s (line %d %s)", message, number, cause.advice)
			}
		}
	}
	return fmt.Errorf("not valid YAML: %s", message)
}
