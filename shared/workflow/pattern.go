package workflow

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/trawl/trawl/shared/weburl"
)

// pageMark stands for {page}, whose braces a URL parser would escape.
const pageMark = "~PAGE~"

// pattern is a url_template, resolved.
type pattern struct {
	url weburl.URL
}

// newPattern resolves a template against a page of its list.
func newPattern(template string, current weburl.URL) (pattern, error) {
	// "page/{page}/" must replace the number that the page has, not go below it.
	if !isAbsolute(template) && !strings.HasPrefix(template, "/") && !strings.HasPrefix(template, "?") && !strings.Contains(template, "#") {
		if tail, err := current.Resolve("/" + template); err == nil {
			if at := numbered("", strings.TrimSuffix(tail.Path(), "/"), "/?$").FindStringIndex(current.Path()); at != nil {
				template = current.Path()[:at[0]] + tail.Target()
			}
		}
	}
	u, err := resolve(current, template)
	return pattern{u}, err
}

// numbered returns a regexp for text with a number in the place of each pageMark.
func numbered(before, text, after string) *regexp.Regexp {
	literal := regexp.QuoteMeta(strings.ToValidUTF8(text, "\uFFFD"))
	return regexp.MustCompile(before + strings.ReplaceAll(literal, pageMark, `(\d+)`) + after)
}

// numberOf returns the page that a URL is on, if it is of this pattern.
func (p pattern) numberOf(u weburl.URL) (int64, bool) {
	match := numbered("^", strings.TrimSuffix(p.url.Path(), "/"), "/?$").FindStringSubmatch(u.Path())
	for _, param := range queryOf(p.url) {
		if name, value := splitParam(param); len(match) < 2 && strings.Contains(value, pageMark) {
			match = numbered("^", value, "$").FindStringSubmatch(queryOf(u).get(name))
		}
	}
	if len(match) < 2 {
		match = numbered("^", p.url.Route(), "$").FindStringSubmatch(u.Route())
	}
	if len(match) < 2 {
		return 0, false
	}
	number, err := strconv.ParseInt(match[1], 10, 64)
	return number, err == nil
}

// page returns the URL of a page, with the parameters of the current one, which outrank the template's.
func (p pattern) page(number int64, current weburl.URL) (weburl.URL, error) {
	fill := func(s string) string { return strings.ReplaceAll(s, pageMark, textOf(number)) }
	own := queryOf(current)
	q := queryOf(current)
	for _, param := range queryOf(p.url) {
		switch name, _ := splitParam(param); {
		case !own.has(name):
			q = append(q, fill(param))
		case strings.Contains(param, pageMark):
			q[own.index(name)] = fill(param)
		}
	}
	return weburl.Parse(q.after(p.url.Origin()+fill(p.url.Path())) + fill(p.url.Route()))
}
