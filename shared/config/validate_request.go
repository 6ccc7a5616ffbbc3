package config

import (
	"cmp"
	"net/http"
	"regexp"
	"strings"

	"golang.org/x/net/http/httpguts"
	"golang.org/x/text/encoding/htmlindex"

	"github.com/trawl/trawl/shared/fault"
	"github.com/trawl/trawl/shared/jsonvalue"
	"github.com/trawl/trawl/shared/weburl"
)

// validateRequest checks the keys of a step's config that say what to send.
func (s *Step) validateRequest(faults *fault.List) {
	c := &s.Config
	validateURL(faults, "url", c.URL)
	validateHeaders(faults, "headers", c.Headers)
	validateEncoding(faults, "encoding", c.Encoding)
	method := strings.ToUpper(c.HTTPMethod)
	if method != "" {
		faults.OneOf("http_method", method, "GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS", "QUERY", "SEARCH", "REPORT", "PROPFIND")
	}
	if c.Body != nil {
		under(faults, "body", c.Body.validate)
		if method == http.MethodHead {
			faults.Add("body", "a HEAD request has no body")
		}
	}
	if c.Form != nil {
		under(faults, "form", c.Form.validate)
		refuse(faults, *c, "is not for a step with a form, which says itself how it is sent", "body", "http_method")
		if s.Method == MethodBrowser || c.handlesPage() {
			faults.Add("form", `is for plain HTTP; in a browser, use the actions "fill" and "click"`)
		}
	}
	if c.Authentication != nil {
		under(faults, "authentication", c.Authentication.validate)
	}
	if e := c.ErrorHandling; e != nil {
		if e.RetryAfterHeader != "" && !httpguts.ValidHeaderFieldName(e.RetryAfterHeader) {
			faults.Add("error_handling.retry_after_header", `is not a header's name; write it like "Retry-After"`)
		}
		if e.Timeout != 0 && e.Timeout != cmp.Or(c.Timeout, e.Timeout) {
			faults.Add("error_handling.timeout", "is another name for the timeout beside it, and differs; keep one")
		}
	}
	s.validateRendering(faults)
}

// validateURL checks a URL that may be relative, unless references have yet to be filled in.
func validateURL(faults *fault.List, path, raw string) {
	switch raw = strings.TrimSpace(raw); {
	case strings.Contains(raw, "${"):
	case startsWithHost.MatchString(raw):
		faults.Add(path, `would be read as a path; start it with "https://", or with "./" if it is one`)
	case startsWithScheme.MatchString(raw):
		_, err := weburl.ParseTyped(raw)
		report(faults, path, err)
	}
}

var (
	startsWithHost   = regexp.MustCompile(`^(www\.|[\w.-]+:\d+(/|$)|[\w-]+(\.[\w-]+)+/)`)
	startsWithScheme = regexp.MustCompile(`^[A-Za-z][A-Za-z\d+.-]*:`)
)

func validateEncoding(faults *fault.List, path, label string) {
	if _, err := htmlindex.Get(label); label != "" && err != nil {
		faults.Add(path, `unknown encoding %.40q; use a name that browsers know, like "utf-8", "windows-1252" or "shift_jis"`, label)
	}
}

func (f *Form) validate(faults *fault.List) {
	report(faults, "selector", checkCSS(f.Selector))
	report(faults, "submit", checkCSS(f.Submit))
	for _, name := range sortedKeys(f.Fields) {
		values, isList := f.Fields[name].([]any)
		if !isList {
			values = []any{f.Fields[name]}
		}
		for _, value := range values {
			if _, err := asText(value); err != nil {
				report(faults, fault.Key("fields", name), jsonvalue.Mismatch("text, a number, true, false or a list of those", value))
			}
		}
	}
}

func (b *Body) validate(faults *fault.List) {
	switch b.Data.(type) {
	case nil:
		faults.Add("data", "is required: it is what the body holds")
	case map[string]any, string:
	default:
		if b.Type == "form" {
			report(faults, "data", jsonvalue.Mismatch("an object of the form's fields", b.Data))
		}
	}
}
