package workflow_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/trawl/trawl/shared/workflow"
)

// readServed reads body as the first answer, and returns its items' fields too.
func readServed(t *testing.T, config, contentType, body string) (string, workflow.Yield, error) {
	t.Helper()
	p := seeded(t, config, "/l")
	task, _ := first(t, p)
	a := answer(task.URL, body)
	a.Header = http.Header{"Content-Type": {contentType}}
	y, err := p.Read(task, a)
	r := result{items: y.Items}
	return strings.Join(r.metadata(), " "), y, err
}

const (
	rssFeed = `<?xml version="1.0"?><rss xmlns:dc="d"><channel><link>/</link><item><title><![CDATA[Tides & <moons>]]></title><link> n/1 </link>
		<dc:creator>Ann</dc:creator><pubDate>Mon, 15 Jul 2024 10:00:00 GMT</pubDate><enclosure url="/1.mp3"/>
		<description>&lt;p>High &lt;a href="w">water&lt;/a>&lt;/p></description></item></channel></rss>`
	atomFeed = `<feed xmlns="http://www.w3.org/2005/Atom" xml:base="/news/"><entry xml:base="2024/"><title type="html">A &amp;amp; B</title>
		<link rel="edit" href="e/1"/><link rel="alternate" href="1"/><author><name>Ann</name><uri>u</uri></author>
		<summary type="html">&lt;img src="i.png"></summary><content type="xhtml"><div><p>One</p><p>Two</p></div></content></entry></feed>`
)

func TestXMLIsReadAsXML(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ config, body, want string }{
		"RSS": {listing("item_selector: item", `url: link, title: title, by: 'dc\:creator', on: {selector: pubDate, as: date}, f: {selector: enclosure, as: url}`, ""), rssFeed,
			`{"by":"Ann","f":"https://shop.test/1.mp3","on":"2024-07-15","title":"Tides & <moons>","url":"https://shop.test/n/1"}`},
		"HTML in RSS": {listing("item_selector: item", "content: description, d: {selector: description, fields: {to: {selector: a, attribute: href}}}", ""), rssFeed,
			`{"content":"High water","d":{"to":"https://shop.test/w"}}`},
		"Atom": {listing("item_selector: entry", "link: link, title: title, by: author, content: content, s: {selector: summary, fields: {i: {selector: img, as: url}}}", ""), atomFeed,
			`{"by":"Ann u","content":"One\nTwo","link":"https://shop.test/news/2024/1","s":{"i":"https://shop.test/news/2024/i.png"},"title":"A & B"}`},
		"an entry is its link": {listing("item_selector: entry", "url: {}", ""), atomFeed, `{"url":"https://shop.test/news/2024/1"}`},
		"an api step's items":  {listing("item_xpath: //item", "by: {xpath: dc:creator}", ", method: api"), rssFeed, `{"by":"Ann"}`},
		"an api step's page":   {oneStep("type: scrape, method: api, selectors: {t: title}", ""), rssFeed, `{"t":"Tides & <moons>"}`},
		"XHTML":                {scraping("n: table > tbody td"), `<?xml version="1.0"?><html><body><table><tr><td>1<br></td></tr></table>`, `{"n":"1"}`},
	} {
		for _, contentType := range []string{"application/xml", "text/html", "text/plain"} {
			got, _, err := readServed(t, c.config, contentType, c.body)
			require.NoError(t, err, name)
			assert.Equal(t, c.want, got, "%s as %s", name, contentType)
		}
	}
}

func TestAFeedIsReadToItsLastPage(t *testing.T) {
	t.Parallel()
	config := oneStep("type: crawl", "extraction: {item_selector: entry, fields: {id: id}}, pagination: {type: next_button, selector: 'link[rel=next]'}")
	got := crawl(t, seeded(t, config, "/l"), pages(map[string]string{
		"/l":     `<feed xml:base="old/"><link rel="self" href="/l"/><link rel="next" href="2"/><entry><id>1</id></entry></feed>`,
		"/old/2": `<feed><entry><id>2</id></entry></feed>`,
	}))
	assert.Equal(t, []string{`{"id":"1"}`, `{"id":"2"}`}, got.metadata())
	assert.False(t, got.cut)
}

func TestCSVIsAListOfItems(t *testing.T) {
	t.Parallel()
	const body = "Route;Fare (€) *;No.\r\nMull;1.208,50;7\r\n\r\nUig;;8\r\n"
	const whole = `{"Fare (€) *":"1.208,50","No.":"7","Route":"Mull"} {"Fare (€) *":"","No.":"8","Route":"Uig"}`
	const picked, fields = `{"fare":1208.50,"to":"Mull"} {"fare":null,"to":"Uig"}`, `to: {label: route}, fare: {label: Fare (€), as: number}`
	for _, c := range []struct{ config, contentType, want string }{
		{oneStep("type: scrape, method: api", ""), "text/csv", whole},
		{calling("format: csv"), "text/html", whole},
		{calling("metadata_fields: {" + fields + "}"), "application/vnd.ms-excel", picked},
		{calling(`data_path: "$[?@.Route == 'Uig']", metadata_fields: {to: route}`), "text/csv", `{"to":"Uig"}`},
		{listing("item_selector: tr", fields, ""), "text/csv", picked},
		{oneStep("type: crawl", "extraction: {fields: {"+fields+"}}"), "text/csv; header=present", picked},
	} {
		got, y, err := readServed(t, c.config, c.contentType, body)
		require.NoError(t, err, c.config)
		assert.Equal(t, c.want, got, c.config)
		assert.Empty(t, y.Warning, c.config)
	}
}

func TestOddRowsOfCSVAreReported(t *testing.T) {
	t.Parallel()
	got, y, err := readServed(t, calling("format: csv"), "text/csv", "a,b\n1\n\"2,3\n4,5")
	require.NoError(t, err)
	assert.Equal(t, `{"a":"1","b":null} {"a":"4","b":"5"}`, got)
	assert.Regexp(t, "line 2.*line 3", y.Warning)
	assert.True(t, y.Cut)
}

func TestAnAnswerOfAnotherKindFailsAndSaysSo(t *testing.T) {
	t.Parallel()
	for _, c := range [][3]string{
		{calling("data_path: items"), rssFeed, "is XML, and the step reads JSON"},
		{oneStep("type: scrape, method: api, selectors: {t: price}", ""), rssFeed, "is XML, and the step reads JSON"},
		{listing("item_selector: item", "t: title", ""), strings.TrimSuffix(rssFeed, "</channel></rss>"), "cut short"},
		{calling("format: csv"), "<!doctype html><p>Sign in", "not CSV"},
		{calling("format: csv"), "Too many requests", "Too many requests"},
		{calling("format: csv"), `{"error": "quota"}`, "quota"},
		{calling("format: csv"), "", "empty"},
	} {
		_, _, err := readServed(t, c[0], "text/plain", c[1])
		assert.ErrorContains(t, err, c[2])
	}
}
