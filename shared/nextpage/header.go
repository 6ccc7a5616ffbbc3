package nextpage

import (
	"net/http"
	"regexp"
	"slices"
	"strings"
)

// The grammar of RFC 8288, in which a comma or a semicolon may stand inside a URL or a quoted value.
const linkParamPattern = `\s*;\s*([^\s=;,]*)\s*(?:=\s*("(?:[^"\\]|\\.)*"|[^;,]*))?`

var (
	linkValue = regexp.MustCompile(`<([^>]*)>((?:` + linkParamPattern + `)*)`)
	linkParam = regexp.MustCompile(linkParamPattern)
)

// InHeader returns the target of the response's own link with the relation "next".
func InHeader(header http.Header) (target string, found bool) {
	for _, line := range header.Values("Link") {
		for _, link := range linkValue.FindAllStringSubmatch(line, -1) {
			params := map[string]string{}
			for _, param := range slices.Backward(linkParam.FindAllStringSubmatch(link[2], -1)) { // the first of a name counts
				params[strings.ToLower(param[1])] = strings.Trim(param[2], `"' `)
			}
			// A link with an anchor is about something else.
			if params["anchor"] == "" && slices.Contains(strings.Fields(strings.ToLower(params["rel"])), "next") {
				return strings.TrimSpace(link[1]), true
			}
		}
	}
	return "", false
}
