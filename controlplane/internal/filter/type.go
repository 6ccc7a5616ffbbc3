package filter

import (
	"strings"

	"github.com/trawl/trawl/shared/fault"
)

var typeNames = map[kind]string{anyKind: "any", boolean: "boolean", number: "number", instant: "time", text: "text", object: "object"}

// TypeOf says how a field's values compare. It returns "" for a name that a condition or a sort cannot spell.
func (s Schema) TypeOf(name string) string {
	f, ok := s.find(name, "", new(fault.List))
	if !ok || len(name) > maxName || strings.ContainsAny(name, "!<>=~,") || name != strings.TrimSpace(name) || strings.HasPrefix(name, "-") {
		return ""
	}
	return typeNames[f.kind]
}
