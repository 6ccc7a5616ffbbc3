package data_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/trawl/trawl/controlplane/internal/learn/data"
	"github.com/trawl/trawl/controlplane/internal/learn/draft"
	"github.com/trawl/trawl/shared/workflow"
)

func TestDataIsReadWithNoExample(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		text, last, key string
		rows            int
	}{
		"nested, beside facets": {
			`{"facets":[{"k":"a","n":1},{"k":"b","n":2},{"k":"c","n":3}],"reply":{"boats":[
			{"id":9007199254740993001,"shipName":"Ada","owner":{"name":"Kim"},"price":"12.50","built_at":1700000000,"link":"/b/1","tags":["x"],"crew":[{"id":1,"name":"A","age":3},{"id":2,"name":"B","age":4}]},
			{"id":9007199254740993002,"shipName":"Bo","owner":{"name":"Lee"},"price":"9.00","built_at":1700086400,"link":"/b/2","tags":["y","z"],"crew":[{"id":3,"name":"C","age":5},{"id":4,"name":"D","age":6}]}]}}`,
			`{"id":9007199254740993002,"ship_name":"Bo","owner_name":"Lee","price":9.00,"built_at":"2023-11-15T22:13:20Z","url":"https://api.test/b/2","tags":["y","z"],"crew":["C","D"]}`, "id", 2,
		},
		"a map by id": {`{"boats":{"b7":{"code":"b7","zip":"01234"},"b9":{"code":"b9","zip":"99999"}}}`, `{"code":"b9","zip":"99999"}`, "code", 2},
		"JSON:API": {
			`{"data":[{"type":"boat","id":"1","attributes":{"name":"Ada"},"relationships":{"port":{"data":{"type":"port","id":"5"}}},"links":{"self":"https://api.test/b/1"}}],
			"included":[{"type":"port","id":"5","attributes":{"name":"Hull"}},{"type":"port","id":"6","attributes":{"name":"Rye"}}]}`,
			`{"type":"boat","id":"1","name":"Ada","port_id":"5","url":"https://api.test/b/1"}`, "id", 1,
		},
		"HAL": {
			`{"_embedded":{"boats":[{"name":"Ada","_links":{"self":{"href":"/b/1"},"port":{"href":"/p"}}},{"name":"Bo","_links":{"self":{"href":"/b/2"}}}]}}`,
			`{"name":"Bo","url":"https://api.test/b/2"}`, "url", 2,
		},
		"GraphQL": {
			`{"data":{"port":{"id":"p","name":"Rye","size":3,"boats":{"edges":[{"cursor":"a","node":{"__typename":"Boat","id":"x","launched":"2020-02-03"}},{"cursor":"b","node":{"id":"y","launched":"2021-02-03"}}]}}}}`,
			`{"id":"y","launched":"2021-02-03"}`, "id", 2,
		},
		"Elasticsearch": {
			`{"took":3,"hits":{"total":{"value":2},"hits":[{"_index":"i","_id":"a","_score":1,"_source":{"name":"Ada"}},{"_index":"i","_id":"b","_score":1,"_source":{"name":"Bo"}}]}}`,
			`{"id":"b","name":"Bo"}`, "id", 2,
		},
		"OData":                     {`{"@odata.context":"x","value":[{"@odata.etag":"1","BoatID":1,"Name":"Ada"},{"@odata.etag":"2","BoatID":2,"Name":"Bo"}]}`, `{"boat_id":2,"name":"Bo"}`, "boat_id", 2},
		"GeoJSON":                   {`{"type":"FeatureCollection","features":[{"type":"Feature","geometry":{"type":"Point","coordinates":[1.5,52.1]},"properties":{"name":"Rye"}}]}`, `{"longitude":1.5,"latitude":52.1,"name":"Rye"}`, "name", 1},
		"rows beside their columns": {`{"columns":[{"name":"Port"},{"name":"Boats"}],"rows":[["Rye",3],["Hull",4]]}`, `{"port":"Hull","boats":4}`, "", 2},
		"rows under a header":       {`[["Port","Boats"],["Rye","3"],["Hull","4"]]`, `{"port":"Hull","boats":4}`, "", 2},
		"bare rows":                 {`[["Rye",3],["Hull",4]]`, `{"column_1":"Hull","column_2":4}`, "", 2},
		"a list after its envelope": {`[{"source":"log"},[{"name":"Ada"},{"name":"Bo"}]]`, `{"name":"Bo"}`, "name", 2},
		"groups":                    {`{"days":[{"day":"Mon","trips":[{"id":1,"to":"Rye"},{"id":2,"to":"Hull"}]},{"day":"Tue","trips":[{"id":3,"to":"Ayr"}]}]}`, `{"id":3,"to":"Ayr"}`, "id", 3},
		"groups by day":             {`{"trips":{"2024-07-15":[{"id":1},{"id":2}],"2024-07-16":[{"id":3}]}}`, `{"id":3}`, "id", 3},
		"orders with items": {
			`[{"no":1,"paid":true,"sum":3,"items":[{"name":"a","n":1},{"name":"b","n":2}]},{"no":2,"paid":false,"sum":4,"items":[{"name":"c","n":4}]}]`,
			`{"no":2,"paid":false,"sum":4,"items":["c"]}`, "", 2,
		},
		"a titled envelope": {
			`{"title":"Fleet","version":2,"by":"Kim","boats":[{"id":1,"a":1,"b":1,"c":1},{"id":2,"a":2,"b":2,"c":2}]}`, `{"id":2,"a":2,"b":2,"c":2}`, "id", 2,
		},
		"ids": {`[31,32,33]`, `{"value":33}`, "", 3},
		"one thing": {
			`{"id":4,"name":"Ada","length":9.5,"specs":[{"name":"Hull","value":"oak"}],"trips":[{"id":1,"title":"Out"},{"id":2,"title":"Back"}]}`,
			`{"id":4,"name":"Ada","length":9.5,"specs_hull":"oak","trips":["Out","Back"]}`, "", 1,
		},
		"odd keys": {`[{"a.b":1,"it's ${ENV.X}":2,"response":3,"x y":{"*":4}},{"a.b":5,"it's ${ENV.X}":6,"x y":{"*":8}}]`, `{"a_b":5,"its_env_x":6,"response":null,"x_y":8}`, "", 2},
		"JSON Feed": {
			`{"version":"1.1","title":"Log","home_page_url":"/","items":[{"id":"1","url":"https://api.test/1","name":{"rendered":"Fish &amp; chips"},"date_published":"2024-07-15T10:00:00+02:00"}]}`,
			`{"id":"1","url":"https://api.test/1","name":"Fish & chips","date_published":"2024-07-15T10:00:00+02:00"}`, "id", 1,
		},
		"CSV": {"Code;Fare (EUR);Day\n007;1,50;2024-07-15\n008;12,25;2024-07-16\n", `{"code":"008","fare_eur":12.25,"day":"2024-07-16"}`, "code", 2},
		"RSS": {
			`<rss><channel><title>Log</title><item><title>Out</title><link>https://api.test/1</link><guid>g1</guid><pubDate>Mon, 15 Jul 2024 10:00:00 GMT</pubDate><dc:creator>Kim</dc:creator><category>sea</category><x:knots>7</x:knots></item></channel></rss>`,
			`{"title":"Out","url":"https://api.test/1","id":"g1","published":"2024-07-15T10:00:00Z","author":"Kim","categories":["sea"],"knots":7}`, "id", 1,
		},
		"Atom": {
			`<feed xmlns="http://www.w3.org/2005/Atom"><entry><title>Out</title><link rel="replies" href="/c"/><link href="/1"/><id>g1</id><author><name>Kim</name></author><category term="sea"/></entry></feed>`,
			`{"title":"Out","url":"https://api.test/1","id":"g1","author":"Kim","categories":["sea"]}`, "id", 1,
		},
		"other XML": {
			`<?xml version="1.0"?><fleet><about><n>2</n></about><boat id="a"><name>Ada</name><size><feet>30</feet></size><tags><tag>x</tag><tag>y</tag></tags></boat><boat id="b"><name>Bo</name><size><feet>41</feet></size><tags><tag>z</tag></tags></boat></fleet>`,
			`{"id":"b","name":"Bo","size_feet":41,"tags":["z"]}`, "id", 2,
		},
		"a script of JSON": {
			`<div id="app"></div><script id="__NEXT_DATA__" type="application/json">{"props":{"menu":[{"id":1,"name":"a","to":"/a"},{"id":2,"name":"b","to":"/b"},{"id":3,"name":"c","to":"/c"}],
			"boats":[{"id":1,"name":"Ada","feet":30},{"id":2,"name":"Bo","feet":41}]}}</script>`, `{"id":2,"name":"Bo","feet":41}`, "id", 2,
		},
		"JSON-LD": {
			`<script type="application/ld+json">{"@type":"BreadcrumbList","itemListElement":[{"name":"a","item":"/a"},{"name":"b","item":"/b"},{"name":"c","item":"/c"}]}</script>
			<script type="application/ld+json">{"@type":"ItemList","itemListElement":[{"@type":"ListItem","position":1,"item":{"name":"Ada","url":"/1"}},{"@type":"ListItem","position":2,"item":{"name":"Bo","url":"/2"}}]}</script>`,
			`{"name":"Bo","url":"https://api.test/2"}`, "url", 2,
		},
		"an assignment after another": {
			`<p>…</p><script>window.settings = {theme: "dark"}; window.__STATE__ = {boats: [{id: 1, name: 'Ada', feet: 30}, {id: 2, name: 'Bo', feet: 41}]};</script>`,
			`{"id":2,"name":"Bo","feet":41}`, "id", 2,
		},
		"a cache of several types in an attribute": {
			`<div data-page='{"cache":{"Boat:1":{"__typename":"Boat","id":1,"name":"Ada","feet":30},"Boat:2":{"__typename":"Boat","id":2,"name":"Bo","feet":41},"Port:1":{"__typename":"Port","id":1}}}'></div>`,
			`{"id":2,"name":"Bo","feet":41}`, "id", 2,
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := page{text: c.text}
			s, _, ok := data.Learn(p.open(t), nil)
			require.True(t, ok)
			rows, next := run(t, s, p)
			require.Len(t, rows, c.rows)
			assert.Equal(t, parse(t, c.last), rows[len(rows)-1])
			assert.Equal(t, c.key, s.Key)
			assert.Empty(t, next)
		})
	}
}

func TestWhatHasNoRowsIsNotLearned(t *testing.T) {
	t.Parallel()
	for _, text := range []string{
		`[]`, `{}`, `{"total":0,"items":[],"facets":[{"name":"a","n":0},{"name":"b","n":0}]}`, `<rss><channel></channel></rss>`,
		`<script>window.shop = {cookiePolicy: [{id: 1, name: "a", days: 1}, {id: 2, name: "b", days: 2}]}</script>`,
		strings.Repeat("A long story. ", 50) + `<script>window.shop = {sizes: [{id: 1, name: "a", px: 1}, {id: 2, name: "b", px: 2}]}</script>`,
		`<script type="application/ld+json">{"@graph":[{"@type":"BreadcrumbList","itemListElement":[{"name":"a","item":"/a"},{"name":"b","item":"/b"}]}]}</script>`,
		`<p>Hello</p><script>window.dataLayer = [{"event":"view","page":"home"},{"event":"x","page":"y"}]</script>`,
	} {
		_, _, ok := data.Learn(page{text: text}.open(t), nil)
		assert.False(t, ok, text)
	}
}

func TestColumnsComeInTheAnswersOrder(t *testing.T) {
	t.Parallel()
	s, _, _ := data.Learn(page{text: `[{"z":1,"m":{"y":2,"b":3},"a":4}]`}.open(t), nil)
	assert.Equal(t, []string{"z", "m_y", "m_b", "a"}, names(s.Columns))
}

func names(columns []draft.Column) (all []string) {
	for _, c := range columns {
		all = append(all, c.Name)
	}
	return all
}

func TestThePagerLeadsWhereTheEngineGoes(t *testing.T) {
	t.Parallel()
	const items = `[{"id":"a","n":1},{"id":"b","n":2}]`
	for _, c := range []struct {
		target, text string
		header       http.Header
		kind, next   string
	}{
		{text: `{"next":"https://api.test/list?p=2","previous":null,"results":ITEMS}`, kind: "cursor_based", next: "/list?p=2"},
		{text: `{"next":null,"previous":"/list?p=1","results":ITEMS}`, kind: "cursor_based"},
		{text: `{"@odata.nextLink":"list?$skiptoken=9","value":ITEMS}`, kind: "cursor_based", next: "/list?$skiptoken=9"},
		{text: `{"_links":{"next":{"href":"/list/2"}},"_embedded":{"boats":ITEMS}}`, kind: "cursor_based", next: "/list/2"},
		{text: `{"links":[{"rel":"self","href":"/list"},{"rel":"next","href":"/list?o=2"}],"features":ITEMS}`, kind: "cursor_based", next: "/list?o=2"},
		{text: `{"next":"p2.json","items":ITEMS}`, kind: "next_button", next: "/p2.json"},
		{text: `ITEMS`, header: http.Header{"Link": {`</list?p=2>; rel="next"`}}, kind: "link_header", next: "/list?p=2"},
		{text: `ITEMS`, header: http.Header{"X-Wp-Totalpages": {"3"}}, kind: "page_based", next: "/list?page=2"},
		{text: `{"nextPageToken":"x+y","items":ITEMS}`, kind: "cursor_based", next: "/list?pageToken=x%2By"},
		{target: "/list?q=a&after=1", text: `{"meta":{"next_cursor":"k"},"items":ITEMS}`, kind: "cursor_based", next: "/list?q=a&after=k"},
		{text: `{"data":{"boats":{"nodes":ITEMS,"pageInfo":{"endCursor":"k","hasNextPage":true}}}}`, kind: "cursor_based", next: "/list?after=k"},
		{text: `{"data":{"boats":{"nodes":ITEMS,"pageInfo":{"endCursor":"k","hasNextPage":false}}}}`, kind: "cursor_based"},
		{text: `{"continue":{"btcontinue":"c|7","continue":"-||"},"query":{"boats":ITEMS}}`, kind: "cursor_based", next: "/list?btcontinue=c%7C7"},
		{text: `{"continue":{"btcontinue":"c","imcontinue":"4"},"query":{"boats":ITEMS}}`},
		{text: `{"next_page_params":{"before":"b","limit":2},"items":ITEMS}`, kind: "cursor_based", next: "/list?before=b"},
		{text: `{"object":"list","has_more":true,"data":ITEMS}`, kind: "cursor_based", next: "/list?starting_after=b"},
		{text: `{"has_more":true,"items":ITEMS}`, kind: "page_based", next: "/list?page=2"},
		{text: `{"next_page":2,"items":ITEMS}`, kind: "page_based", next: "/list?page=2"},
		{text: `{"meta":{"current_page":1,"from":1,"last_page":4,"total":8},"data":ITEMS}`, kind: "page_based", next: "/list?page=2"},
		{text: `{"number":0,"totalPages":4,"content":ITEMS}`, kind: "page_based", next: "/list?page=1"},
		{target: "/list?pageNo=3&q=a", text: `ITEMS`, kind: "page_based", next: "/list?pageNo=4&q=a"},
		{text: `{"total":9,"skip":0,"limit":2,"boats":ITEMS}`, kind: "offset_based", next: "/list?skip=2"},
		{text: `{"response":{"numFound":9,"start":0,"docs":ITEMS}}`, kind: "offset_based", next: "/list?start=2"},
		{target: "/list?limit=2", text: `{"total":5,"boats":ITEMS}`, kind: "offset_based", next: "/list?limit=2&offset=2"},
		{target: "/list?from=2020", text: `ITEMS`},
		{text: `{"total":2,"items":ITEMS}`},
		{text: `{"items":[{"id":1,"next":"/list?p=2"}],"next_update":"/soon"}`},
		{text: `<script id="s" type="application/json">{"page":1,"totalPages":3,"next":"/api?p=2","items":[{"id":1,"name":"a","n":1},{"id":2,"name":"b","n":2}]}</script>`, kind: "page_based", next: "/list?page=2"},
		{text: `<a rel="next" href="?seite=2">Next</a><script id="s" type="application/json">[{"id":1,"name":"a","n":1},{"id":2,"name":"b","n":2}]</script>`, kind: "page_based", next: "/list?seite=2"},
		{text: `<a rel="next" href="/list/page/2">Next</a><script id="s" type="application/json">[{"id":1,"name":"a","n":1},{"id":2,"name":"b","n":2}]</script>`, kind: "url_pattern", next: "/list/page/2"},
		{text: `<feed><link rel="next" href="?p=2"/><entry><title>a</title><link rel="next" href="/no"/></entry></feed>`, kind: "next_button", next: "/list?p=2"},
		{text: `<rss><channel><atom:link rel="next" href="?p=2"/><item><title>a</title></item></channel></rss>`, kind: "next_button", next: "/list?p=2"},
	} {
		p := page{c.target, strings.ReplaceAll(c.text, "ITEMS", items), c.header}
		s, _, ok := data.Learn(p.open(t), nil)
		require.True(t, ok, c.text)
		var kind string
		if s.Pagination != nil {
			kind = s.Pagination.Type
		}
		_, next := run(t, s, p)
		assert.Equal(t, c.kind, kind, c.text)
		assert.Equal(t, c.next, strings.TrimPrefix(next, origin), c.text)
		assert.Equal(t, next, s.Next.String(), c.text)
	}
}

func TestAFewNamesOfALongListAreNoKey(t *testing.T) {
	t.Parallel()
	s, _, ok := data.Learn(page{text: `{"next":"/list?p=2","items":[{"name":"Ada","owner_id":1},{"name":"Bo","owner_id":2}]}`}.open(t), nil)
	require.True(t, ok)
	assert.Empty(t, s.Key)
}

func TestWhatIsLeftOutIsADoubt(t *testing.T) {
	t.Parallel()
	s, _, _ := data.Learn(page{text: `{"afloat":[{"id":1,"sold":null,"new":""},{"id":2,"sold":null,"new":""}],"ashore":[{"id":3},{"id":4}]}`}.open(t), nil)
	assert.Regexp(t, "a value for new, sold.* another list, at ashore", strings.Join(s.Doubts, " "))
	assert.Len(t, s.Columns, 1)
}

func TestATotalWithNoWayToTheRestIsADoubt(t *testing.T) {
	t.Parallel()
	s, _, _ := data.Learn(page{text: `{"total":90,"items":[{"id":1},{"id":2}]}`}.open(t), nil)
	assert.Nil(t, s.Pagination)
	assert.Contains(t, strings.Join(s.Doubts, " "), "2 of 90")
}

const boats = `{"port":"Rye","featured":[{"label":"Ada"}],"boats":[
	{"id":9007199254740993001,"slug":"ada-1","info":{"label":"Ada","note":"Berth #12, north"},"cost":"£1,091.50","at":1721037600,"day":"15/07/2024","free":"yes","crew":[{"name":"Kim"},{"name":"Lee"}],"specs":[{"name":"Hull","value":"oak"},{"name":"Rig","value":"gaff"}]},
	{"id":9007199254740993002,"slug":"bo-2","info":{"label":"Bo","note":"Berth #7, south"},"cost":"£80","at":1721124000,"day":"01/08/2024","free":"no","crew":[{"name":"Max"}],"specs":[{"name":"Rig","value":"yawl"},{"name":"Hull","value":"ash"}]}]}`

func TestExamplesGiveExactlyTheirColumns(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ text, example, last, missing string }{
		{boats, `{"name":"Ada","price":1091.5,"day":"2024-07-15","free":true}`, `{"name":"Bo","price":80,"day":"2024-08-01","free":false}`, ""},
		{boats, `{"id":"9007199254740993001","berth":12,"hull":"oak"}`, `{"id":"9007199254740993002","berth":7,"hull":"ash"}`, ""},
		{boats, `{"crew":["Kim","Lee"],"page":"https://boats.test/b/ada-1/","port":"Rye"}`, `{"crew":["Max"],"page":"https://boats.test/b/bo-2/","port":"Rye"}`, ""},
		{boats, `{"at":"2024-07-15T10:00:00Z","colour":"green"}`, `{"at":"2024-07-16T10:00:00Z"}`, "colour"},
		{`{"id":4,"name":"Ada","pics":[{"src":"/a.png"},{"src":"/b.png"}]}`, `{"n":"Ada","i":4,"pic":"https://api.test/a.png"}`, `{"n":"Ada","i":4,"pic":"https://api.test/a.png"}`, ""},
		{`<rss><channel><item><title>Out</title><x>7</x></item><item><title>Back</title><x>8</x></item></channel></rss>`, `{"t":"Out","x":7}`, `{"t":"Back","x":8}`, ""},
		{"Port,Boats\nRye,\"1,091\"\nHull,4\n", `{"where":"Rye","n":1091}`, `{"where":"Hull","n":4}`, ""},
		{`<h1>Boats</h1><script>var state = ` + boats + `;</script>`, `{"name":"Ada","price":1091.5}`, `{"name":"Bo","price":80}`, ""},
	} {
		p := page{text: c.text}
		s, missing, ok := data.Learn(p.open(t), examples(t, c.example))
		require.True(t, ok, c.example)
		rows, _ := run(t, s, p)
		assert.Equal(t, c.missing, strings.Join(missing, " "), c.example)
		assert.Equal(t, parse(t, c.last), rows[len(rows)-1], c.example)
	}
}

func TestTwoPathsThatFitAnExampleAreADoubt(t *testing.T) {
	t.Parallel()
	doc := page{text: boats}.open(t)
	s, _, _ := data.Learn(doc, examples(t, `{"seen":"2024-07-15"}`))
	assert.Contains(t, s.Columns[0].Doubt, "one more example")
	s, _, _ = data.Learn(doc, examples(t, `{"seen":"2024-07-15"}`+"\n"+`{"seen":"2024-08-01"}`))
	assert.Equal(t, "day", s.Columns[0].Field.Selector)
	assert.Empty(t, s.Columns[0].Doubt)
}

func TestAnExampleThatIsNotThereIsNoRow(t *testing.T) {
	t.Parallel()
	_, missing, ok := data.Learn(page{text: boats}.open(t), examples(t, `{"name":"Ada"}`+"\n"+`{"name":"Zed"}`))
	assert.False(t, ok)
	assert.Equal(t, []string{"name"}, missing)
}

func TestRememberedRowsFindTheirMovedList(t *testing.T) {
	t.Parallel()
	var rows, items []string
	for i := range 20 {
		rows = append(rows, fmt.Sprintf(`{"name":"Boat %c","kind":"sloop","feet":%d,"gone":"x%d"}`, 'A'+i, 100+i, i))
		items = append(items, fmt.Sprintf(`{"title":"Boat %c","rig":"sloop","size":{"ft":%d}}`, 'A'+i+5, 105+i+i/14*50))
	}
	p := page{text: `{"v2":{"fleet":[` + strings.Join(items, ",") + `]}}`}
	s, missing, ok := data.Relearn(p.open(t), examples(t, strings.Join(rows, "\n")))
	require.True(t, ok)
	got, _ := run(t, s, p)
	assert.Equal(t, []string{"gone"}, missing)
	assert.Equal(t, "v2.fleet", s.Items.Selector)
	assert.Equal(t, parse(t, `{"name":"Boat F","kind":"sloop","feet":105}`), got[0])
}

func TestDetailsAddWhatTheListLacks(t *testing.T) {
	t.Parallel()
	docs := []*workflow.Document{page{text: `{"data":{"id":1,"url":"/1","feet":30}}`}.open(t), page{text: `{"data":{"id":2,"rig":"gaff"}}`}.open(t)}
	assert.Equal(t, []string{"feet", "rig"}, names(data.Details(docs, []draft.Column{{Name: "id"}})))
}

func TestAnyKeyLeadsToItsValue(t *testing.T) {
	t.Parallel()
	key := rapid.OneOf(rapid.String(), rapid.StringOf(rapid.RuneFrom([]rune(`a1.'"\[]*${}@ `))), rapid.SampledFrom([]string{"response", "${ENV.X}", "$", "0"}))
	rapid.Check(t, func(t *rapid.T) {
		outer, inner := key.Draw(t, "outer"), key.Draw(t, "inner")
		text, err := json.Marshal(map[string]any{outer: []any{map[string]any{inner: "Ada"}, map[string]any{inner: "Bo"}}})
		require.NoError(t, err)
		p := page{text: string(text)}
		s, _, ok := data.Learn(p.open(t), examples(t, `{"boat":"Ada"}`))
		require.True(t, ok)
		rows, _ := run(t, s, p)
		require.Equal(t, parse(t, `[{"boat":"Ada"},{"boat":"Bo"}]`), rows)
	})
}

func BenchmarkLearn(b *testing.B) {
	for _, size := range []int{5_000, 50_000} {
		items := make([]string, size)
		for i := range items {
			items[i] = fmt.Sprintf(`{"id":%d,"name":"Boat %d","day":"2024-07-15","owner":{"name":"Owner %d","url":"/o/%d"},"crew":[{"id":1,"name":"Kim"}],"note":"A fine boat, and seldom under water"}`, i, i, i, i)
		}
		doc := page{text: `{"items":[` + strings.Join(items, ",") + `]}`}.open(b)
		for name, rows := range map[string]string{"alone": "", "taught": fmt.Sprintf(`{"name":"Boat %d","day":"2024-07-15"}`, size-1)} {
			b.Run(fmt.Sprint(name, size), func(b *testing.B) {
				for b.Loop() {
					_, _, ok := data.Learn(doc, examples(b, rows))
					require.True(b, ok)
				}
			})
		}
	}
}
