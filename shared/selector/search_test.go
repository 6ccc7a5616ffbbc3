package selector

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/PuerkitoBio/goquery"
	"github.com/andybalholm/cascadia"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/trawl/trawl/shared/jsonvalue"
)

func tree(t require.TestingT, markup string) *goquery.Selection {
	document, err := goquery.NewDocumentFromReader(strings.NewReader(markup))
	require.NoError(t, err)
	return document.Selection
}

func value(t require.TestingT, text string) any {
	parsed, err := jsonvalue.Parse([]byte(text))
	require.NoError(t, err)
	return parsed
}

func drawSelector(t *rapid.T, depth int) string {
	pick := func(from ...string) string { return rapid.SampledFrom(from).Draw(t, "part") }
	var s strings.Builder
	for i := range rapid.IntRange(1, 3).Draw(t, "compounds") {
		if i > 0 {
			s.WriteString(pick(" ", " ", ">", " + ", " ~ ", ", ", " /* > */ "))
		}
		s.WriteString(pick("*", "div", "B", "i", `\64 iv`, ".x", ":not(b)"))
		s.WriteString(pick("", "", "", ".x", `[title="a] b"]`, "[title#=[a]]", `:contains(") t")`, ":matchesOwn((t))", ":empty", ":only-of-type",
			":first-child", ":last-of-type", ":nth-child(odd)", ":nth-last-child(2)", ":nth-of-type(-n + 2)", ":nth-last-of-type(3n-1)"))
		if depth > 0 && rapid.Bool().Draw(t, "nested") {
			s.WriteString(pick(":not(", ":HAS( ", ":haschild(") + drawSelector(t, depth-1) + pick(")", " )"))
		}
	}
	return s.String()
}

func TestCSSMatchesWhatCascadiaDoes(t *testing.T) {
	t.Parallel()
	pieces := rapid.SampledFrom([]string{"<div>", "<div class=x>", "</div>", "<b>", "</b>", `<i title="a] b"></i>`, "<i class=x></i>", ") t", "<!---->"})
	rapid.Check(t, func(t *rapid.T) {
		page, search := tree(t, strings.Join(rapid.SliceOfN(pieces, 20, 40).Draw(t, "page"), "")), NewSearch(nil)
		for range 20 {
			source := drawSelector(t, 2)
			compiled, err := CompileCSS(source)
			require.NoError(t, err)
			// Cascadia lets *:contains match a text node.
			reference := cascadia.MustCompile(strings.ReplaceAll(source, "*:", ":not(u):"))
			if want := page.FindMatcher(reference); want.Length() > 0 {
				require.True(t, fmt.Sprint(want.Nodes) == fmt.Sprint(search.Find(compiled, page).Nodes), source)
				require.Same(t, want.Nodes[0], search.FirstNode(compiled, page.Nodes[0]), source)
			} else {
				require.Equal(t, page.FilterMatcher(reference).Length(), search.Find(compiled, page).Length(), source)
			}
		}
	})
}

func TestCSSTakesStepsInProportionToThePage(t *testing.T) {
	t.Parallel()
	const items = 400
	deep, wide := tree(t, strings.Repeat("<div><a>x</a>", items)), tree(t, "<ul>"+strings.Repeat("<li><a>x</a>", items))
	for _, c := range []struct {
		page   *goquery.Selection
		source string
		want   int
	}{
		{deep, ".gone div div div div div div a", 0},
		{deep, "body div div div div div div a", items - 5},
		{deep, "div:has(div:has(div:has(div:has(.gone))))", 0},
		{deep, `a:\6eot(.gone div div div div a)`, items},
		{deep, "div:contains(gone) div > div div a", 0},
		{wide, ".gone ~ li ~ li ~ li ~ li ~ li a", 0},
		{wide, "ul:haschild(.gone) > li", 0},
		{wide, "li:nth-last-child(odd) ~ li:nth-of-type(2n)", items/2 - 1},
	} {
		compiled, err := CompileCSS(c.source)
		require.NoError(t, err)
		search := NewSearch(nil)
		assert.Equal(t, c.want, search.Find(compiled, c.page).Length(), c.source)
		assert.Less(t, search.steps, 50*items, c.source)
	}
}

func TestPathsTakeStepsInProportionToTheValue(t *testing.T) {
	t.Parallel()
	const items = 400
	deep := value(t, strings.Repeat(`{"a":`, items)+"1"+strings.Repeat("}", items))
	wide := value(t, `{"max": 1, "list": [`+strings.Repeat(`{"n": 1},`, items)+"0]}")
	for _, c := range []struct {
		in     any
		source string
		want   int
	}{
		{deep, "$..a..a..a..a..a..gone", 0},
		{deep, "$..*..*..*..*.gone", 0},
		{deep, "$..[?@..[?@..[?@..gone]]]", 0},
		{deep, "$" + strings.Repeat("[*,*]", 40) + ".gone", 0},
		{wide, "$.list[?@.n == value($..max)]", items},
		{wide, "$..[?$..[?$..[?$..gone]]]", 0},
	} {
		compiled, err := CompilePath(c.source)
		require.NoError(t, err)
		search := NewSearch(nil)
		assert.Len(t, search.Select(compiled, c.in), c.want, c.source)
		assert.Less(t, search.steps, 50*items, c.source)
	}
}

func TestASearchThatGivesUpSaysWhyAndFindsNothing(t *testing.T) {
	t.Parallel()
	deep := value(t, strings.Repeat("[", 500)+strings.Repeat("]", 500))
	vast, err := CompilePath("$..*..*..*..*..*")
	require.NoError(t, err)
	search := NewSearch(nil)
	search.deadline = time.Now().Add(time.Hour)
	assert.Empty(t, search.Select(vast, deep))
	assert.ErrorContains(t, search.Err(), `"$..*..*..*..*..*": it selects over`)

	endless, err := CompilePath("$..[?count(@..[?count(@..[?count(@..[?count(@..*) > 0]) > 0]) > 0]) > 0]")
	require.NoError(t, err)
	stop := make(chan struct{})
	time.AfterFunc(10*time.Millisecond, func() { close(stop) })
	search = NewSearch(stop)
	assert.Empty(t, search.Select(endless, deep))
	assert.ErrorIs(t, search.Err(), errStopped)

	css, err := CompileCSS("p")
	require.NoError(t, err)
	search = NewSearch(nil)
	search.deadline = time.Time{}
	assert.Zero(t, search.Find(css, tree(t, "<p>")).Length())
	assert.ErrorContains(t, search.Err(), "took over 30s")
}

func TestFiltersTellLongNumbersApart(t *testing.T) {
	t.Parallel()
	rows := value(t, `{"pick": [1234567890123456789], "rows": [{"n": "a", "id": 1234567890123456788}, {"n": "b", "id": 1234567890123456789, "in": [1234567890123456789]},
		{"n": "c", "id": 1234567890123456790, "in": [1234567890123456790]}, {"n": "d", "id": 9999999999999999998}, {"n": "e", "id": "1234567890123456789"},
		{"n": "f", "price": 0.10000000000000001}]}`)
	for filter, want := range map[string]string{
		"@.id == 1234567890123456789":                               `["b"]`,
		"@.id == 1.234567890123456789e18":                           `["b"]`,
		"@.id == '1234567890123456789'":                             `["e"]`,
		"@.id != 1234567890123456789 && @.id < 9999999999999999998": `["a","c"]`,
		"@.id > 1234567890123456789":                                `["c","d"]`,
		"(1234567890123456789 >= @.id)":                             `["a","b"]`,
		"@.id == 9999999999999999999":                               `null`,
		"@.id == $.pick[0]":                                         `["b"]`,
		"@.in == $.pick":                                            `["b"]`,
		"@.in[?@ == 1234567890123456790]":                           `["c"]`,
		"@.price == 0.1":                                            `["f"]`,
	} {
		compiled, err := CompilePath("$.rows[?" + filter + "].n")
		require.NoError(t, err, filter)
		got, err := json.Marshal(compiled.Select(rows))
		require.NoError(t, err)
		assert.Equal(t, want, string(got), filter)
	}
}

func FuzzSelectorsNeverPanic(f *testing.F) {
	for _, seed := range []string{"a:not(b > c)[d#=(e)]", `:\6eot(a)`, "$..a[?!length(@) || match(@.b, 'c') && count($..*) > 1]", "$[?!1]", "a[1:2]"} {
		f.Add(seed)
	}
	page, document := tree(f, "<a d=e><b>c</b></a>"), value(f, `{"a": [{"b": "c"}, 1, null, [true]]}`)
	f.Fuzz(func(t *testing.T, source string) {
		search := NewSearch(nil)
		if css, err := CompileCSS(source); err == nil {
			search.Find(css, page)
		}
		if path, err := CompilePath(source); err == nil {
			search.Select(path, document)
		}
		require.NoError(t, search.Err())
	})
}
