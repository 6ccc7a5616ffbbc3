package workflow_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/fault"
	"github.com/trawl/trawl/shared/workflow"
)

func scraping(fields string) string { return oneStep("type: scrape, selectors: {"+fields+"}", "") }

func listing(item, fields, keys string) string {
	return oneStep("type: crawl"+keys, "extraction: {"+item+", fields: {"+fields+"}}")
}

func calling(response string) string {
	return oneStep("type: crawl, method: api", "response: {"+response+"}")
}

func TestAFieldFindsAndShapesItsValue(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ config, body, want string }{
		"types": {
			scraping(`p: {selector: b, as: price}, c: {selector: b, as: currency}, n: {selector: i, regex: '#(\d+)', as: integer}, d: {selector: u, as: date}`),
			"<b>€1,061.70</b><i>Sale 3</i><i>Lot #0021</i><u>on 15 July 2024</u>", `{"c":"EUR","d":"2024-07-15","n":21,"p":1061.70}`},
		"a column settles its own": {listing("item_selector: li", "n: {as: number}, d: {attribute: title, as: date}", ""),
			`<li title="03/04/2026">1.234<li title="13/04/2026">2,5`, `{"d":"2026-04-03","n":1234} {"d":"2026-04-13","n":2.5}`},
		"another field settles it":  {scraping("a: {selector: b, as: date}, b: {selector: i, as: date}"), "<b>03/04/2026</b><i>04/23/2026</i>", `{"a":"2026-03-04","b":"2026-04-23"}`},
		"a locale settles it":       {scraping("a: {selector: b, as: number, locale: de}"), "<b>1.234</b>", `{"a":1234}`},
		"an input is for machines":  {scraping(`a: {xpath: "//input/@value", as: number}`), `<input value="912.500">`, `{"a":912.500}`},
		"a stamp outranks its text": {scraping("a: {selector: time, as: date}"), `<time datetime="2024-07-15T10:00:00Z">yesterday</time>`, `{"a":"2024-07-15"}`},
		"attributes that are flags": {listing("item_selector: input", "on: {attribute: checked, as: boolean}", ""), "<input checked><input>", `{"on":true} {"on":false}`},
		"links": {
			scraping(`url: {selector: p, attribute: onclick, regex: "'(.*)'"}, id: {selector: a, attribute: href, regex: 'id=(\d+)'}, i: {selector: img, as: url}, x: {xpath: //a/@href}`),
			`<p onclick="go('a/1')"><a href="?id=7"></a><img src=i.png>`, `{"i":"https://shop.test/i.png","id":"7","url":"https://shop.test/a/1","x":"https://shop.test/l?id=7"}`},
		"figures in several elements": {listing("item_selector: li", "n: {as: integer}", ""),
			`<li>12<sup><a href="#n">1</a></sup><li><span style="display: none">000123</span>123<li><b>4</b><i>120 reviews</i><li>10<sup>2</sup><li><b>4</b><b>2</b><li><b hidden>7</b>`,
			`{"n":12} {"n":123} {"n":4} {"n":100} {"n":42} {"n":7}`},
		"raised cents": {listing("item_selector: li", "p: {as: price}", ""), `<li>$19<sup>99</sup><li><b>$</b><b>18</b><b>50</b><li>$17<sup>.25</sup>`, `{"p":19.99} {"p":18.50} {"p":17.25}`},
		"values for programs": {scraping("a: {selector: meta, as: price}, b: {selector: input, as: number}, c: {label: Paid, as: boolean}, d: {label: Form, attribute: href}"),
			`<meta content="1.250"><input value="2.500"><table><tr><th>Paid<td><img alt="True"><tr><th>Form<td><a href="f">get</a>`, `{"a":1.250,"b":2.500,"c":true,"d":"https://shop.test/f"}`},
		"words are no link": {listing("item_selector: li", "t: {attribute: id}, u: {as: url}", ""),
			`<li id=1>pending<li id=2><a href=about></a><li id=3><img src="data:," data-src=a.jpg><li id=4>www.a.test<li id=5>Ask us.`,
			`{"t":"1","u":null} {"t":"2","u":"https://shop.test/about"} {"t":"3","u":"https://shop.test/a.jpg"} {"t":"4","u":"https://www.a.test/"} {"t":"5","u":null}`},
		"a stamp within the match": {listing("item_selector: li", "d: {as: datetime}", ""),
			`<li>Posted <time datetime="2024-07-15T10:00:00+02:00">2h ago</time><li><time datetime="2024-07-16">16 July 2024</time> at 2pm<li>1 May 2024 9:00, edited <time datetime="2024-07-17T10:00Z">today</time>`,
			`{"d":"2024-07-15T10:00:00+02:00"} {"d":"2024-07-16T14:00:00"} {"d":"2024-05-01T09:00:00"}`},
		"a stamp beside a label": {scraping("d: {label: Posted, as: date}"), `<dl><dt>Posted<dd><time datetime="2024-07-15">3 days ago</time></dl>`, `{"d":"2024-07-15"}`},
		"markup that knows better than its text": {scraping("c: {selector: b, as: currency}, p: {selector: i, as: currency}, n: {selector: data, as: integer}, q: {selector: select, as: integer}"),
			`<b itemprop=priceCurrency content=CAD>$</b><i itemprop=price content=5>€5</i><data value=1234>1.2k</data><select><option>1<option selected>2</select>`, `{"c":"CAD","n":1234,"p":"EUR","q":2}`},
		"XML has no flags": {listing("item_selector: o", "r: {attribute: required, as: boolean}", ""), `<?xml version="1.0"?><l><o required="false"/><o required="1"/></l>`, `{"r":false} {"r":true}`},
		"a link among words": {listing("item_selector: li", "t: {attribute: id}, u: {as: url}", ""),
			`<li id=1>See https://a.test/x_(y), or call<li id=2>Us (www.b.test).<li id=3>Open 24/7<li id=4>price list.pdf`,
			`{"t":"1","u":"https://a.test/x_(y)"} {"t":"2","u":"https://www.b.test/"} {"t":"3","u":null} {"t":"4","u":"https://shop.test/price%20list.pdf"}`},
		"a set of pictures": {scraping("u: {selector: img, attribute: srcset, as: url}"), `<img srcset="w_1,h_2/a.jpg 1x, b.jpg 2x">`, `{"u":"https://shop.test/w_1,h_2/a.jpg"}`},
		"one object of a list": {calling(`metadata_fields: {o: {selector: o, fields: {p: p}}, z: {selector: o, fields: {p: "[1].p"}}}`),
			`[{"o":{"p":1}},{"o":[{"p":2},{"p":3}]}]`, `{"o":{"p":1},"z":null} {"o":{"p":2},"z":{"p":3}}`},
		"one object of a script's list": {scraping("o: {selector: script, as: json, fields: {n: name, s: sku}}"),
			`<script>{"name":"Site"}</script><script>[{"name":"Shop"},{"name":"Pot","sku":7}]</script>`, `{"o":{"n":"Pot","s":7}}`},
		"a label in XML is a name": {listing("item_selector: o", "n: {label: name}, i: {label: ID, as: integer}, c: {label: City}", ""),
			`<?xml version="1.0"?><l><o id="07"><by><Name>Ann</Name><City>Oslo</City></by><Name>Pot</Name></o></l>`, `{"c":"Oslo","i":7,"n":"Pot"}`},
		"a state in microdata": {scraping("s: {selector: link, as: boolean}"), `<p><link itemprop=availability href="https://schema.org/OutOfStock">`, `{"s":false}`},
		"a range shares its scale": {listing("item_selector: li", "p: {as: price}", ""),
			`<li>£20-25k a year<li>$1.5 to 2 million<li>3–4 Mio. €<li>$500-2k<li>$1,500-2k<li>$12-15<li>$5-$10k<li>$1-100k<li>£5 - 10m cable`,
			`{"p":20000} {"p":1500000} {"p":3000000} {"p":500} {"p":1500} {"p":12} {"p":null} {"p":null} {"p":null}`},
		"a stamp that says less than its text": {listing("item_selector: time", "d: {as: datetime}", ""),
			`<time datetime="2024-07-15">15 July 2024, 2pm</time><time datetime="14:00">16 July 2024 14:00</time><time datetime="">17 July 2024</time><time datetime="2024-07-18">Thursday</time>`,
			`{"d":"2024-07-15T14:00:00"} {"d":"2024-07-16T14:00:00"} {"d":"2024-07-17T00:00:00"} {"d":"2024-07-18T00:00:00"}`},
		"blank microdata":                    {scraping("p: {selector: b, as: price}"), `<b itemprop=price content="">$5</b>`, `{"p":5}`},
		"a computed number may be Unix time": {scraping("n: {selector: b, as: integer}, d: {expr: n + 86400, as: date}"), `<b>1721001600</b>`, `{"d":"2024-07-16","n":1721001600}`},
		"the script that has it": {scraping("a: {selector: script, as: json, expr: value.offers.price}, b: {selector: script, as: json, fields: {n: name, p: offers.price}}"),
			`<script>go()</script><script>{"name":"Shop"}</script><script>{"name":"Pot","offers":{"price":5}}</script>`, `{"a":5,"b":{"n":"Pot","p":5}}`},
		"a value that fails is null, and keeps its row": {listing("item_selector: li", "p: {selector: b, as: price, default: 0}, f: {attribute: data-x, as: boolean}", ""),
			`<li><b>$5</b><li><b>Call us</b><li data-x=""><b></b><li data-x=1>`, `{"f":null,"p":5} {"f":null,"p":null} {"f":true,"p":0}`},
		"the page's fields go to each item": {listing("item_selector: tr", "n: {selector: td, as: integer}", `, selectors: {d: {selector: script, as: json, expr: value.k}, t: {selector: script, as: json, expr: value.k * n}}`),
			`<script>{"k":3}</script><table><tr><th>n<tr><td>1<tr><td>2`, `{"d":3,"n":1,"t":3} {"d":3,"n":2,"t":6}`},
		"arrays line up": {scraping("a: {selector: td, type: array}, n: {selector: td, type: array, as: integer}"), "<table><tr><td>1<td><td>3", `{"a":["1","","3"],"n":[1,null,3]}`},
		"the next row":   {listing("item_selector: tr.a", `a: td, b: "+ tr td"`, ""), "<table><tr class=a><td>1<tr><td>2<tr class=a><td>3<tr><td>4", `{"a":"1","b":"2"} {"a":"3","b":"4"}`},
		"items by XPath": {listing(`item_xpath: "//li[b]"`, `a: {xpath: "text()"}, n: {xpath: "count(b)"}`, ""), "<li>x <b></b><b></b><li>y", `{"a":"x","n":2}`},
		"nested, by labels": {scraping("area: {label: Area, as: integer}, y: {selector: '#y tr', type: array, fields: {year: {label: Year, as: integer}, t: {label: Tonnes}}}"),
			"<dl><dt>Area<dd>1,091 ha</dl><table id=y><tr><th>Year<th>Tonnes<tr><td rowspan=2>2024<td>a<tr><td>b", `{"area":1091,"y":[{"t":"a","year":2024},{"t":"b","year":2024}]}`},
		"an object that is not there": {scraping("a: b, o: {selector: i, fields: {x: u}}"), "<b>1</b><i></i>", `{"a":"1","o":null}`},
		"expressions come after what they use": {scraping(`a: {expr: z * 2}, z: {selector: b, as: price, expr: value + 1}, u: {expr: url}, n: {expr: missing * 2}, missing: {selector: i, as: number}`),
			"<b>$4.50</b>", `{"a":11,"missing":null,"n":null,"u":"https://shop.test/l","z":5.5}`},
		"a computed field has a type": {scraping(`a: b, d: {expr: 'a + " 2024"', as: date}, c: {default: 3}`), "<b>15 July</b>", `{"a":"15 July","c":3,"d":"2024-07-15"}`},
		"a default makes no item":     {listing("item_selector: tr", `a: td, b: {selector: i, default: x}, c: {expr: "1"}`, ""), "<table><tr><th>h<tr><td>1", `{"a":"1","b":"x","c":1}`},
		"where":                       {listing("item_selector: li", "t: li, n: {as: integer}", ", where: n > 1"), "<li>1<li>2<li>none", `{"n":2,"t":"2"}`},
		"JSON in a script": {scraping(`v: {selector: script, as: json, expr: value.lots, type: single}, l: {selector: script, as: json, fields: {first: "lots[0].id"}}`),
			"<script>// data\nwindow.d = {lots: [{id: 9007199254740993123}]};</script>", `{"l":{"first":9007199254740993123},"v":[{"id":9007199254740993123}]}`},
		"a list in a script": {scraping(`l: {selector: script, as: json, expr: value.lots, type: array, fields: {n: id}}, n: {selector: script, type: array, expr: len(value)}`),
			`<script>a = {lots: [{id: 1}, {id: 2}]}</script><script>b = {}</script>`, `{"l":[{"n":1},{"n":2}],"n":2}`},
		"items in a script": {oneStep("type: crawl", `response: {from: script, data_path: lots, metadata_fields: {n: {selector: n, as: integer}}}`),
			`<script>init()</script><script>x = {"lots": [{"n": "7"}, {"n": 8.0}]}</script>`, `{"n":7} {"n":8}`},
		"HTML in JSON": {calling(`metadata_fields: {t: {selector: b, attribute: text}, o: {selector: b, fields: {l: {selector: a, as: url}}}, m: {selector: b, as: markdown}}`),
			`[{"b":"<a href=/1>x &amp; y</a>"}]`, `{"m":"md:<a href=/1>x &amp; y</a>","o":{"l":"https://shop.test/1"},"t":"x & y"}`},
		"items in JSON's HTML": {oneStep("type: crawl, method: api", "response: {data_path: html}, extraction: {item_selector: tr, fields: {a: td}}"),
			`{"html":"<tr><td>1</td></tr><tr><td>2</td></tr>"}`, `{"a":"1"} {"a":"2"}`},
		"JSON has types and objects too": {
			calling(`metadata_fields: {p: {selector: p, as: price, locale: de}, id: {label: id, as: text}, l: {selector: l, type: array, fields: {q: {selector: q, as: integer}}}}`),
			`[{"p":1.234,"ID":5,"l":[{"q":"2 pcs"},{}]}]`, `{"id":"5","l":[{"q":2}],"p":1.234}`},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			got := crawl(t, seeded(t, c.config, "/l"), pages(map[string]string{"/l": c.body}))
			assert.Empty(t, got.failures)
			assert.False(t, got.cut, got.warnings)
			assert.Equal(t, c.want, strings.Join(got.metadata(), " "))
		})
	}
}

func TestWhatCannotBeConvertedIsNullAndCounted(t *testing.T) {
	t.Parallel()
	fields := `t: b, e: {selector: b, expr: nil}, d: {selector: b, as: date, default: "2000-01-01"}, c: {expr: "1"}, o: {selector: i, type: array, fields: {t: i, n: {as: integer}}}`
	y, err := readFirst(t, seeded(t, listing("item_selector: li", fields, ""), "/"), "<li><b>03/04/2026</b><i>1</i><i>2</i><li><b>soon</b><i>x</i>")
	require.NoError(t, err)
	assert.Equal(t, map[string]int64{"t": 2, "e": 0, "d": 0, "o": 2, "o.t": 2, "o.n": 1}, y.Filled, "a default hides no dead field")
	require.Len(t, y.Unconverted, 2)
	assert.Equal(t, workflow.Unconverted{Count: 2, Example: "03/04/2026", Why: y.Unconverted["d"].Why}, y.Unconverted["d"])
	assert.Equal(t, "x", y.Unconverted["o.n"].Example)
	assert.Empty(t, y.Warning)
}

func TestOnlyARowWithDataIsWarnedOfWhenNothingMatches(t *testing.T) {
	t.Parallel()
	for rows, warned := range map[string]bool{"<tr><th>a<th>b<tr><td colspan=2>Group": false, "<tr><td>x<td>y": true} {
		y, err := readFirst(t, seeded(t, listing("item_selector: tr", "a: b", ""), "/"), "<table><tr><td><b>1</b>"+rows)
		require.NoError(t, err)
		assert.Equal(t, warned, y.Warning != "", rows)
	}
}

func TestAnExampleHoldsNoSecret(t *testing.T) {
	t.Parallel()
	const secret = "tok-4f9a81c7d2e6b305"
	p := compile(t, oneStep("type: scrape, selectors: {d: {selector: b, as: date}}", `headers: {X-Key: "${ENV.KEY}"}`), config.Run{SeedURL: origin}, env{"KEY": secret})
	y, err := readFirst(t, p, "<b>"+strings.Repeat("x ", 55)+secret+"</b>")
	require.NoError(t, err)
	assert.EqualValues(t, 1, y.Unconverted["d"].Count)
	assert.NotContains(t, y.Unconverted["d"].Example, secret[:8])
}

func TestASecretIsHiddenBeforeItIsCutOrChanged(t *testing.T) {
	t.Parallel()
	const secret = "Tok-4F9a81c7D2e6b305"
	fields := `a: {selector: b, regex: '^(.{12})'}, b: {selector: b, expr: lower(value)}, c: b, d: {expr: "c[:12]"}`
	p := compile(t, oneStep("type: scrape, selectors: {"+fields+"}", `headers: {X-Key: "${ENV.KEY}"}`), config.Run{SeedURL: origin}, env{"KEY": secret})
	y, err := readFirst(t, p, "<b>"+secret+" is your key</b>")
	require.NoError(t, err)
	assert.Contains(t, y.Items[0].Metadata, "your key")
	assert.NotContains(t, strings.ToLower(y.Items[0].Metadata), "4f9a")
}

func TestAnExpressionSeesHeadersAndCarriedFields(t *testing.T) {
	t.Parallel()
	p := seeded(t, `steps:
	- {name: list, type: crawl, config: {extraction: {item_selector: li, fields: {url: a, n: {selector: i, as: integer}}}}}
	- {name: one, type: scrape, input_from: list, where: n < 9, selectors: {
			n: {selector: i, as: integer, default: 0}, twice: {expr: n * 2}, tag: {expr: 'headers["etag"]'}, jar: {expr: 'headers["set-cookie"]'}}}`, "/")
	y, err := readFirst(t, p, "<li><a href=/1></a><i>4</i><li><a href=/2></a><i>9</i>")
	require.NoError(t, err)
	require.Len(t, y.Tasks, 2)
	read := func(task workflow.Task) workflow.Yield {
		a := answer(task.URL, "<p>")
		a.Header = http.Header{"Etag": {"v1"}, "Set-Cookie": {"a=b"}}
		y, err := p.Read(task, a)
		require.NoError(t, err)
		return y
	}
	assert.JSONEq(t, `{"n":4,"twice":8,"tag":"v1","jar":null,"url":"https://shop.test/1"}`, read(y.Tasks[0]).Items[0].Metadata)
	assert.True(t, read(y.Tasks[1]).Filtered)
	assert.Empty(t, read(y.Tasks[1]).Items)
}

func TestWhereEndsNoList(t *testing.T) {
	t.Parallel()
	paged := strings.Replace(listing("item_selector: li", `n: {as: integer}, at: {expr: url}`, ", where: n % 2 == 0"), "extraction:", "pagination: {type: page_based}, extraction:", 1)
	got := crawl(t, seeded(t, paged, "/l"), pages(map[string]string{
		"/l": "<li>2<li>1", "/l?page=2": "<li>3<li>5", "/l?page=3": "<li>2<li>7", "/l?page=4": "<li>8<li>9", "/l?page=5": "<li>8<li>9",
	}))
	assert.Len(t, got.requests, 5, "the page that repeats is the end, though its computed field differs")
	assert.Len(t, got.items, 3)
	assert.False(t, got.cut, got.warnings)
}

func TestAWhereThatFailsLeavesTheJobIncomplete(t *testing.T) {
	t.Parallel()
	y, err := readFirst(t, seeded(t, listing("item_selector: li", "n: li", ", where: n > 1"), "/"), "<li>2")
	require.NoError(t, err)
	assert.True(t, y.Cut)
	assert.Contains(t, y.Warning, "where failed")
}

func TestAConstantIsNoDataInAnErrorObject(t *testing.T) {
	t.Parallel()
	_, err := readFirst(t, seeded(t, oneStep(`type: scrape, method: api, selectors: {a: a, c: {default: 1}}`, ""), "/"), `{"error":"busy","node":"n1"}`)
	assert.ErrorContains(t, err, "an error in place of data")
}

func TestABadFieldIsAFaultWithItsPath(t *testing.T) {
	t.Parallel()
	for fields, path := range map[string]string{
		`a: {selector: b, regex: "("}`:                             "selectors.a.regex",
		`a: {xpath: "//["}`:                                        "selectors.a.xpath",
		`a: {expr: "1 +"}`:                                         "selectors.a.expr",
		`a: {expr: prise}, price: b`:                               "selectors.a.expr",
		`a: {expr: b}, b: {expr: a}`:                               "selectors.a.expr",
		`a: {selector: b, label: c}`:                               "selectors.a.label",
		`a: {selector: b, as: float}`:                              "selectors.a.as",
		`a: {selector: b, locale: de}`:                             "selectors.a.locale",
		`a: {selector: b, as: number, locale: "no such"}`:          "selectors.a.locale",
		`a: {selector: b, as: date, format: "%Q"}`:                 "selectors.a.format",
		`a: {selector: b, as: date, timezone: Mars}`:               "selectors.a.timezone",
		`a: {selector: b, default: 1, required: true}`:             "selectors.a.required",
		`a: {selector: b, fields: {c: {selector: i, regex: "["}}}`: "selectors.a.fields.c.regex",
		`a: {selector: b, regex: x, fields: {c: i}}`:               "selectors.a.regex",
	} {
		var faults fault.List
		config.ParseWorkflow([]byte(scraping(fields)), "", &faults)
		if assert.Len(t, faults, 1, fields) {
			assert.Equal(t, "steps[0]."+path, faults[0].Path)
		}
	}
}
