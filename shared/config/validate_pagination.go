package config

import (
	"fmt"
	"strings"

	"github.com/trawl/trawl/shared/fault"
	"github.com/trawl/trawl/shared/selector"
)

// paginates reports whether the step goes on to the next page.
func (s *Step) paginates() bool {
	p := s.Config.Pagination
	return p != nil && *p != Pagination{} && (p.Enabled == nil || *p.Enabled)
}

func (s *Step) validatePagination(faults *fault.List) {
	p := s.Config.Pagination
	indicators := []string{"has_next_indicator", "next_page_indicator"}
	own, known := map[string][]string{
		"next_button":  {"selector"},
		"url_pattern":  {"url_template", "start_page"},
		"page_based":   {"page_param", "start_page"},
		"offset_based": {"offset_param", "limit_param", "limit", "start_offset"},
		"cursor_based": {"cursor_param", "cursor_path"},
	}[p.Type]
	if !known {
		if p.Type == "" {
			faults.Add("type", "is required; use one of: next_button, url_pattern, page_based, offset_based, cursor_based")
		}
		return
	}
	own = append(own, "enabled", "type", "max_pages", "wait_after_click")
	allowOnly(faults, *p, fmt.Sprintf("is not for the type %q", p.Type), append(own, indicators...)...)
	if s.Method != MethodBrowser {
		refuse(faults, *p, `is for steps with the method "browser"`, "wait_after_click")
	}
	if !s.readsJSON() {
		refuse(faults, *p, `is a path in JSON, and this step reads HTML; use the type "next_button" to follow a link`, append(indicators, "cursor_path")...)
	}
	report(faults, "has_next_indicator", selector.CheckPath(p.HasNextIndicator))
	report(faults, "next_page_indicator", selector.CheckPath(p.NextPageIndicator))
	report(faults, "cursor_path", selector.CheckPath(p.CursorPath))
	switch p.Type {
	case "next_button":
		if report(faults, "selector", s.checkSelector(p.Selector)); p.Selector == "" && p.NextPageIndicator == "" {
			faults.Add("selector", `is required: it finds the link to the next page, like "a.next"`)
		}
	case "url_pattern":
		if !strings.Contains(p.URLTemplate, "{page}") && !strings.Contains(p.URLTemplate, "${pagination.") {
			faults.Add("url_template", `must hold {page} where the page's number goes, like "https://example.com/news/{page}"`)
		} else {
			validateURL(faults, "url_template", strings.ReplaceAll(p.URLTemplate, "{page}", "1"))
		}
	case "cursor_based":
		if p.CursorPath == "" && p.NextPageIndicator == "" {
			faults.Add("cursor_path", `is required: it finds the next cursor in the response, like "meta.next_cursor"`)
		} else if p.NextPageIndicator != "" {
			refuse(faults, *p, "is another name for next_page_indicator; keep one", "cursor_path")
		}
	}
}
