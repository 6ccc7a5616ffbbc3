package product

import (
	"encoding/json"
	"strings"
)

// Attributes returns for each attribute the value that most sources give, and those sources' URLs.
// Case and quotes make no other value. Of values with as many sources, the first by URL wins.
func (p *Product) Attributes() (values map[string]json.RawMessage, urls map[string][]string) {
	type claim struct{ name, value string }
	values, urls = map[string]json.RawMessage{}, map[string][]string{}
	backers, spelling := map[claim][]string{}, map[claim]json.RawMessage{}
	for _, source := range p.Sources {
		var given map[string]json.RawMessage
		_ = json.Unmarshal([]byte(source.Attributes), &given) // it was stored as an object
		for name, value := range given {
			c := claim{name, strings.ToLower(strings.Trim(string(value), `"`))}
			if backers[c] = append(backers[c], source.URL); spelling[c] == nil {
				spelling[c] = value
			}
			if lead := len(backers[c]) - len(urls[name]); lead > 0 || lead == 0 && backers[c][0] < urls[name][0] {
				values[name], urls[name] = spelling[c], backers[c]
			}
		}
	}
	return values, urls
}
