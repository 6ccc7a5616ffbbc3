package config

import (
	"fmt"
	"slices"

	"github.com/trawl/trawl/shared/fault"
	"github.com/trawl/trawl/shared/selector"
)

func (b *Browser) validateBrowser(faults *fault.List) {
	validateHeaders(faults, "extra_headers", b.ExtraHeaders)
	for i, action := range b.Actions {
		under(faults, fault.Index("actions", i), action.validate)
	}
}

func (a Action) validate(faults *fault.List) {
	own, known := map[string][]string{
		"wait":           {"selector", "duration"},
		"click":          {"selector"},
		"hover":          {"selector"},
		"fill":           {"selector", "value"},
		"scroll":         {"direction", "count"},
		"execute_script": {"script"},
	}[a.Type]
	if !known {
		return
	}
	allowOnly(faults, a, fmt.Sprintf("is not for the action %q", a.Type), append(own, "type", "optional", "timeout", "delay")...)
	report(faults, "selector", selector.CheckCSS(a.Selector))
	if a.Type != "scroll" && a.Duration == 0 && !slices.Contains(givenKeys(a), own[0]) {
		faults.Add(own[0], "is required for the action %q", a.Type)
	}
}
