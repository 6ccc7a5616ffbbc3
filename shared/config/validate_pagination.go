package config

import (
	"fmt"
	"slices"
	"strings"

	"github.com/trawl/trawl/shared/fault"
	"github.com/trawl/trawl/shared/template"
)

// paginates reports whether the step goes on to the next page.
func (s *Step) paginates() bool {
	p := s.Config.Pagination
	return p != nil && *p != Pagination{} && (p.Enabled == nil || *p.Enabled)
}

func (s *Step) validatePagination(faults *fault.List) {
	p := s.Config.Pagination
	own, known := map[string][]string{
		"next_button":  {"wait_after_click"},
		"url_pattern":  {"url_template", "start_page"},
		"page_based":   {"page_param", "start_page"},
		"offset_based": {"offset_param", "limit_param", "limit", "start_offset"},
		"cursor_based": {"cursor_param", "cursor_path"},
		"link_header":  {},
	}[p.Type]
	if !known {
		if p.Type == "" {
			faults.Add("type", "is required; use one of: next_button, url_pattern, page_based, offset_based, cursor_based, link_header")
		}
		return
	}
	shared := []string{"enabled", "type", "max_pages", "selector", "has_next_indicator", "next_page_indicator"}
	allowOnly(faults, *p, fmt.Sprintf("is not for the type %q", p.Type), append(own, shared...)...)
	if !mayRender(s.Method) {
		refuse(faults, *p, forBrowserSteps, "wait_after_click")
	}
	pointers := slices.DeleteFunc(givenKeys(*p), func(name string) bool {
		return name != "selector" && name != "next_page_indicator" && name != "cursor_path"
	})
	if len(pointers) > 1 {
		faults.Add(pointers[1], "finds the next page, as %s does; keep one", pointers[0])
	}
	report(faults, "selector", s.checkSelector(p.Selector))
	report(faults, "has_next_indicator", s.checkSelector(p.HasNextIndicator))
	report(faults, "next_page_indicator", s.checkSelector(p.NextPageIndicator))
	report(faults, "cursor_path", s.checkSelector(p.CursorPath))
	switch p.Type {
	case "next_button":
		if len(pointers) == 0 {
			faults.Add("selector", `is required: it finds the link to the next page, like "a.next"`)
		}
	case "link_header":
		refuse(faults, *p, `is not for the type "link_header", whose next page is in the Link header`, "selector", "next_page_indicator")
	case "url_pattern":
		if strings.Contains(p.URLTemplate, "{page}") {
			validateURL(faults, "url_template", strings.ReplaceAll(p.URLTemplate, "{page}", "1"))
		} else {
			faults.Add("url_template", `must hold {page} where the page's number goes, like "https://example.com/news/{page}"`)
		}
	case "cursor_based":
		if len(pointers) == 0 && !slices.ContainsFunc(usesIn(s), func(u use) bool { return u.Source == template.Response }) {
			faults.Add("cursor_path", `is required: it finds the next cursor in the response, like "meta.next_cursor"`)
		}
	}
}
