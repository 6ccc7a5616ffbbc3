package config

import (
	"encoding/json"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/trawl/trawl/shared/fault"
	"github.com/trawl/trawl/shared/jsonvalue"
)

// expand reads a lone selector as a field that has nothing else.
func (*Field) expand(value any, _ string, _ *fault.List) any {
	switch value.(type) {
	case string, json.Number:
		return map[string]any{"selector": value}
	}
	return value
}

const spanPart = `(\d+(?:\.\d+)?) *([smhdw]) *`

var (
	spanParts = regexp.MustCompile(spanPart)
	wholeSpan = regexp.MustCompile(`^(?:` + spanPart + `)+$`)
)

// expand turns "14d" or "1h30m" into seconds. It takes no capitals, since "1M" may mean a month.
func (*Span) expand(value any, path string, faults *fault.List) any {
	if _, err := jsonvalue.Float(value); err == nil {
		return value
	}
	text, _ := value.(string)
	if !wholeSpan.MatchString(strings.TrimSpace(text)) {
		faults.Add(path, "%v", jsonvalue.Mismatch(`seconds, or a length of time like "90m", "12h" or "14d"`, value))
		return nil
	}
	units := map[string]float64{"s": 1, "m": 60, "h": 3600, "d": 86400, "w": 7 * 86400}
	var seconds float64
	for _, part := range spanParts.FindAllStringSubmatch(text, -1) {
		count, _ := strconv.ParseFloat(part[1], 64) // too many digits give infinity, which decode refuses
		seconds += count * units[part[2]]
	}
	return json.Number(strconv.FormatFloat(seconds, 'f', -1, 64))
}

// expand lifts the keys under "config" to stand beside "type", and renames "token". A new type
// drops the credentials that were read before, which were meant for the old one.
func (a *Authentication) expand(value any, path string, faults *fault.List) any {
	object, ok := value.(map[string]any)
	if !ok {
		return value
	}
	if object["type"] != nil {
		*a = Authentication{}
	}
	flat := map[string]any{"type": object["type"]}
	lift := func(from map[string]any, path string, known ...string) {
		known = append(known, keyNames(reflect.TypeFor[Credentials]())...)
		for _, name := range sortedKeys(from) {
			to := name
			if name == "token" {
				to = "token_field"
			}
			switch {
			case !slices.Contains(known, name):
				faults.Unknown(fault.Key(path, name), "key", name, known)
			case from[name] == nil, name == "type", name == "config":
			case flat[to] != nil:
				faults.Add(fault.Key(path, name), "%s is given twice; keep one", to)
			default:
				flat[to] = from[name]
			}
		}
	}
	lift(object, path, "type", "config", "token")
	if nested, ok := object["config"].(map[string]any); ok {
		lift(nested, fault.Key(path, "config"), "token")
	} else if object["config"] != nil {
		faults.Add(fault.Key(path, "config"), "must be an object")
	}
	return flat
}

// A block that is given is meant to be used, unless it says otherwise.

func (*Proxy) expand(value any, _ string, _ *fault.List) any {
	object, _ := value.(map[string]any)
	if address, _ := object["config"].(map[string]any); len(address) == 0 {
		return value
	}
	return enabledByDefault(value)
}

func (s *InfiniteScroll) expand(value any, path string, faults *fault.List) any {
	if *s == (InfiniteScroll{}) {
		*s = InfiniteScroll{MaxScrolls: 10, ScrollDelay: 1000, NoChangeLimit: 3}
	}
	return switchOrBlock(value, path, faults)
}

func (s *Screenshot) expand(value any, path string, faults *fault.List) any {
	if *s == (Screenshot{}) {
		s.FullPage = true
	}
	return switchOrBlock(value, path, faults)
}

func (*Gates) expand(value any, path string, faults *fault.List) any {
	return switchOrBlock(value, path, faults)
}

// switchOrBlock reads true or false as a block that has only "enabled".
func switchOrBlock(value any, path string, faults *fault.List) any {
	if _, isBlock := value.(map[string]any); isBlock {
		return enabledByDefault(value)
	}
	on, err := jsonvalue.Bool(value)
	if err != nil {
		faults.Add(path, "%v", jsonvalue.Mismatch("true, false or an object", value))
		return nil
	}
	return map[string]any{"enabled": on}
}

func enabledByDefault(value any) any {
	if object, ok := value.(map[string]any); ok && object["enabled"] == nil {
		object["enabled"] = true
	}
	return value
}
