package config

import (
	"slices"
	"strings"

	"github.com/trawl/trawl/shared/fault"
	"github.com/trawl/trawl/shared/selector"
)

// maxExcludeSelectors bounds the searches of each page.
const maxExcludeSelectors = 100

// ContentChoice corrects what is taken for a page's main text and Markdown. All else is read from the whole page.
type ContentChoice struct {
	// MainSelector names the elements that are the content, in place of Trawl's own choice.
	MainSelector string `json:"main_selector,omitempty"`
	// ExcludeSelectors name elements that are never content.
	ExcludeSelectors []string `json:"exclude_selectors,omitempty"`
}

// HasSelectors reports whether any of the choice is the user's.
func (c ContentChoice) HasSelectors() bool {
	return c.MainSelector != "" || len(c.ExcludeSelectors) > 0
}

// Over returns base, with each key that c gives in place of its own.
func (c ContentChoice) Over(base ContentChoice) ContentChoice {
	if c.MainSelector != "" {
		base.MainSelector = c.MainSelector
	}
	if len(c.ExcludeSelectors) > 0 {
		base.ExcludeSelectors = slices.Clone(c.ExcludeSelectors)
	}
	return base
}

// CheckSelectors adds to faults each selector that is wrong.
func (c ContentChoice) CheckSelectors(faults *fault.List) {
	check := func(path, text string) {
		if strings.TrimSpace(text) == "" {
			faults.Add(path, "is empty; write a CSS selector")
		}
		report(faults, path, selector.CheckCSS(text))
	}
	if c.MainSelector != "" {
		check("main_selector", c.MainSelector)
	}
	if len(c.ExcludeSelectors) > maxExcludeSelectors {
		faults.Add("exclude_selectors", "has %d selectors; the most is %d", len(c.ExcludeSelectors), maxExcludeSelectors)
		return
	}
	for i, text := range c.ExcludeSelectors {
		check(fault.Index("exclude_selectors", i), text)
	}
}
