package config

import (
	"cmp"
	"net/http"
	"reflect"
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
	if s.Method == MethodBrowser {
		c.Browser.validate(faults)
	} else {
		refuse(faults, c.Browser, `is for steps with the method "browser"`, keyNames(reflect.TypeFor[Browser]())...)
	}
}

// validateURL checks as much of a URL as is known before its references are filled in. One that
// starts with "/" or "?" is relative, to the website or to the page that it is used for.
func validateURL(faults *fault.List, path, raw string) {
	if raw = strings.TrimSpace(raw); raw == "" || strings.Contains(raw, "${") || raw[0] == '/' || raw[0] == '?' {
		return
	}
	_, err := weburl.ParseTyped(raw)
	report(faults, path, err)
}

func validateEncoding(faults *fault.List, path, label string) {
	if _, err := htmlindex.Get(label); label != "" && err != nil {
		faults.Add(path, `unknown encoding %.40q; use a name that browsers know, like "utf-8", "windows-1252" or "shift_jis"`, label)
	}
}

func (b *Body) validate(faults *fault.List) {
	if b.Data == nil {
		faults.Add("data", "is required: it is what the body holds")
		return
	}
	if _, ok := b.Data.(map[string]any); b.Type == "form" && !ok {
		report(faults, "data", jsonvalue.Mismatch("an object of the form's fields", b.Data))
	}
}
