package workflow_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestMetadataFieldsDropsInheritedFields(t *testing.T) {
	t.Parallel()
	const chain = `steps:
	- {name: form, type: scrape, method: api, config: {url: "${variables.seed_url}"}, selectors: {csrf: csrf, shop: shop}}
	- {name: list, type: scrape, method: api, input_from: form.detail_urls, config: {url: "https://shop.test/l"}, selectors: {id: id}, output: {%s}}
	- {name: more, type: scrape, method: api, input_from: list.detail_urls, config: {url: "https://shop.test/m"}, selectors: {n: n}, output: {%s}}
	- {name: item, type: scrape, method: api, input_from: more.detail_urls, config: {url: "https://shop.test/i?t=${input.csrf}"}, selectors: {p: p}, output: {%s}}`
	site := pages(map[string]string{"/": `{"csrf":"c","shop":"s"}`, "/l": `{"id":1}`, "/m": `{"n":2}`, "/i?t=c": `{"p":3}`})
	for named, want := range map[[3]string]string{
		{"", "", ""}:                                           `{"csrf":"c","id":1,"n":2,"p":3,"shop":"s"}`,
		{"metadata_fields: [id]", "", ""}:                      `{"id":1,"n":2,"p":3}`,
		{"metadata_fields: [id, shop]", "", ""}:                `{"id":1,"n":2,"p":3,"shop":"s"}`,
		{"metadata_fields: []", "metadata_fields: [shop]", ""}: `{"p":3,"shop":"s"}`,
		{"", "", "metadata_fields: [id]"}:                      `{"id":1,"p":3}`,
		{"", "metadata_fields: [n]", "metadata_fields: [p]"}:   `{"n":2,"p":3}`,
	} {
		got := crawl(t, seeded(t, fmt.Sprintf(chain, named[0], named[1], named[2]), "/"), site)
		assert.Equal(t, []string{want}, got.metadata(), named)
	}
}
