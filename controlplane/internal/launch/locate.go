package launch

import (
	"strings"

	"github.com/trawl/trawl/shared/fault"
	"github.com/trawl/trawl/shared/jsonvalue"
)

// locate takes the faults of a job, in which the request and its config are merged, and puts under
// "config" those that the request's own fields did not cause.
func (r Request) locate(faults fault.List) (located fault.List) {
	for _, f := range faults {
		if r.gave(f.Path) {
			located = append(located, f)
		} else {
			located.Nest("config", fault.List{f})
		}
	}
	return located
}

func (r Request) gave(path string) bool {
	path, _, _ = strings.Cut(path, "[")
	keys := strings.Split(path, ".")
	switch keys[0] {
	case "seed_url", "variables", "metadata", "max_pages", "documents":
		return true
	case "global_config":
		return r.Global != "" && overrides(r.Global, keys[1:])
	}
	return false
}

// overrides reports whether JSON text has a value at keys, or one that takes the place of a parent.
func overrides(text string, keys []string) bool {
	value, _ := jsonvalue.Parse([]byte(text)) // what cannot be read is itself at fault
	for _, key := range keys {
		object, ok := value.(map[string]any)
		if !ok {
			break
		}
		if value, ok = object[key]; !ok {
			return false
		}
	}
	return true
}
