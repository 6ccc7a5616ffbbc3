package workflow_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestADroppedFieldStillReachesTheRequestsOfALaterPagesItems(t *testing.T) {
	t.Parallel()
	got := crawl(t, seeded(t, `steps:
	- {name: form, type: scrape, method: api, config: {url: "${variables.seed_url}"}, selectors: {csrf: csrf}}
	- {name: in, type: scrape, method: api, input_from: form.detail_urls, config: {url: "https://shop.test/in"}, selectors: {ok: ok}, output: {metadata_fields: []}}
	- {name: list, type: crawl, method: api, input_from: in.detail_urls, config: {url: "https://shop.test/l",
			response: {data_path: items, metadata_fields: {id: id}}, pagination: {type: cursor_based, cursor_path: next}}}
	- {name: item, type: scrape, method: api, input_from: list.detail_urls, config: {url: "https://shop.test/${input.id}?t=${input.csrf}"}, selectors: {p: p}}`, "/"),
		pages(map[string]string{
			"/": `{"csrf":"c"}`, "/in": `{"ok":true}`, "/l": `{"items":[{"id":1}],"next":"/l?2"}`, "/l?2": `{"items":[{"id":2}],"next":null}`,
			"/1?t=c": `{"p":1}`, "/2?t=c": `{"p":2}`,
		}))
	assert.Equal(t, []string{`{"id":1,"p":1}`, `{"id":2,"p":2}`}, got.metadata())
}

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
