package draft

import "strings"

// Literal keeps a config from reading a site's text as a reference.
func Literal(text string) string { return strings.ReplaceAll(text, "${", `\${`) }
