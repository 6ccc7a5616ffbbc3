package locate_test

import (
	"cmp"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/net/html"
	"pgregory.net/rapid"

	"github.com/trawl/trawl/controlplane/internal/learn/learntest"
	"github.com/trawl/trawl/controlplane/internal/learn/locate"
	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/field"
	"github.com/trawl/trawl/shared/workflow"
)

// marked opens a page whose targets have the attribute x, and whose scope, if any, has s.
func marked(t *testing.T, page string) (doc *workflow.Document, scope *html.Node, targets []*html.Node) {
	doc = learntest.Open(t, "http://site.test/", page)
	scope = doc.Root
	for n := range doc.Root.Descendants() {
		if _, ok := field.Attribute(n, "x"); ok {
			targets = append(targets, n)
		}
		if _, ok := field.Attribute(n, "s"); ok {
			scope = n
		}
	}
	return doc, scope, targets
}

func written(f config.Field) string {
	if f.Label != "" {
		return "label " + f.Label
	}
	return cmp.Or(f.Selector, f.XPath)
}

func TestTheBestSelectorIsWhatAPersonWouldWrite(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ page, want string }{
		"a term":             {`<dl><dt>Hull</dt><dd class=v>Oak</dd><dt>Mast:</dt><dd class=v x>Pine</dd></dl>`, "label Mast"},
		"a column":           {`<table><tr><th>Boat<th>Berth<th>Fee<tr s><td>Tern<td x>B4<td>12</table>`, "label Berth"},
		"a row's header":     {`<table><tr><th>Boat<td>Tern<tr><th>Berth<td x>B4</table>`, "label Berth"},
		"not the cell ahead": {`<div s><span>Tern</span><span class=berth x>B4</span></div>`, ".berth"},
		"a table of divs":    {`<div><p><i>Berth</i><i class=value x>B4</i><p><i>Fee</i><i class=value>12</i></div>`, "label Berth"},
		"not a bold value":   {`<b>Sloops</b><h2 class=boat x>Tern</h2>`, ".boat"},
		"microdata":          {`<span class=boat itemprop=name x>Tern</span>`, "[itemprop=name]"},
		"a test id":          {`<span class="css-1x2y3z" data-testid=berth x>B4</span>`, "[data-testid=berth]"},
		"not looks":          {`<span class="mt-2 text-sm md:flex col-md-4 berth" x>B4</span>`, ".berth"},
		"not state":          {`<span class="odd is-active berth" x>B4</span>`, ".berth"},
		"not its own id":     {`<div class="post-1234 boat"><span x>Tern</span></div><span>Gull</span>`, ".boat span"},
		"not its own slug":   {`<span class="skipper-ann-lee skipper" id=ann-lee x>Ann Lee</span>`, ".skipper"},
		"a module's stem":    {`<span class="Boat_berth__a8Xk2" x>B4</span>`, "[class*=Boat_berth__]"},
		"a tag over a hash":  {`<h1 class="sc-bdVaJa kXyZab" x>Tern</h1>`, "h1"},
		"a meta":             {`<meta property="og:title" content=Tern x>`, `meta[property="og:title"]`},
		"every group":        {`<ul><li>Home</ul><div class=gear><h4>Deck</h4><ul><li x>Rope<li x>Oar</ul><h4>Cabin</h4><ul><li x>Lamp</ul></div>`, ".gear li"},
		"not the headings":   {`<ul class=gear><li class=head>Deck<li x>Rope<li x>Oar</ul>`, ".gear li:not(.head)"},
		"two kinds":          {`<h4 class=leg-name x>Out</h4><p class=leg x>North</p><p>Advert</p>`, ".leg-name, .leg"},
		"a section": {
			`<h2>Crew</h2><ul><li>Ann</ul><h2>Gear</h2><ul><li x>Rope<li x>Oar</ul>`,
			".//h2[starts-with(normalize-space(), 'Gear')]/following-sibling::*[preceding-sibling::h2[1][starts-with(normalize-space(), 'Gear')]]//li",
		},
		"a position at last": {`<div s><i>1</i><i x>2</i></div>`, "> i:nth-of-type(2)"},
		"the item itself":    {`<p s x>Tern</p>`, ""},
		"XML with a prefix":  {`<?xml version="1.0"?><r xmlns:m="u"><boat s=""><m:Berth x="">B4</m:Berth></boat></r>`, "m|Berth"},
	} {
		doc, scope, targets := marked(t, c.page)
		if found := locate.Field(doc, scope, targets...); assert.NotEmpty(t, found, name) {
			assert.Equal(t, c.want, written(found[0].Field), name)
		}
	}
}

func TestItemsTellWhatElseTheyMatch(t *testing.T) {
	t.Parallel()
	doc, _, items := marked(t, `<ul><li>Home</ul><ul><li class="boat odd" x>Tern<li class="boat even">Gull<li class="boat odd" x>Skua</ul>`)
	best := locate.Items(doc, items)[0]
	assert.Equal(t, ".boat", best.Field.Selector)
	require.Len(t, best.Others, 1)
	assert.Equal(t, "Gull", best.Others[0].FirstChild.Data)
}

func TestLabelsAreOnlyThoseThatLeadToTheNode(t *testing.T) {
	t.Parallel()
	for page, want := range map[string][]string{
		`<p x><b>Berth:</b> B4</p>`: {"Berth"},
		`<p x>Berth: B4</p>`:        {"Berth"},
		`<table><tr><th>Port<th>Boat<th>Fee<tr><td rowspan=2>Hull<td>1<td>2<tr s><td>3<td x>4</table>`: {"Fee"},
		`<p x>B4</p>`: nil,
	} {
		doc, scope, targets := marked(t, page)
		assert.Equal(t, want, locate.Labels(doc, scope, targets[0]), page)
	}
}

func TestGeneratedNames(t *testing.T) {
	t.Parallel()
	for _, name := range strings.Fields("css-1x2y3z css-qwerty sc-bdVaJa kXyZab jsx-2947163892 post-1234 Boat_berth__a8Xk2 _3fKx9 svelte-1k2j3h jss42 elementor-element-7db7d140 :r1:") {
		assert.True(t, locate.Generated(name), name)
	}
	for _, name := range strings.Fields("price card__title product_card__title productTitle h2 col-md-6 address1 itemID myURL sc-title größe 価格") {
		assert.False(t, locate.Generated(name), name)
	}
}

func TestEveryCandidateFindsItsTargetsWhateverTheNames(t *testing.T) {
	t.Parallel()
	word := rapid.Map(rapid.SliceOfN(rapid.SampledFrom([]string{
		"boat", "Fee", "-", "_", "1", "é", "価", " ", "\u00a0", "\n", `"`, "'", `\`, "${a}", "$", ":", ".", "#", ",", "[", "]", "(", ")", ">", "/", "*", "|", "😀",
	}), 1, 4), func(parts []string) string { return html.EscapeString(strings.Join(parts, "")) })
	rapid.Check(t, func(r *rapid.T) {
		var page strings.Builder
		for range rapid.IntRange(1, 3).Draw(r, "groups") {
			fmt.Fprintf(&page, `<h2>%s</h2><div class="%s" id="%s">`, word.Draw(r, "heading"), word.Draw(r, "class"), word.Draw(r, "id"))
			for range rapid.IntRange(1, 3).Draw(r, "lines") {
				fmt.Fprintf(&page, `<p><b>%s:</b> <span x class="%s" itemprop="%s">v%d</span></p>`, word.Draw(r, "label"), word.Draw(r, "class"), word.Draw(r, "prop"), page.Len())
			}
			page.WriteString("</div>")
		}
		doc, scope, targets := marked(t, page.String())
		texts := func(nodes ...*html.Node) (all []any) {
			for _, n := range nodes {
				all = append(all, n.FirstChild.Data)
			}
			return all
		}
		one := targets[rapid.IntRange(0, len(targets)-1).Draw(r, "target")]
		single, several := locate.Field(doc, scope, one), locate.Field(doc, scope, targets...)
		require.NotEmpty(r, single)
		require.NotEmpty(r, several)
		for _, c := range single {
			require.Equal(r, texts(one), doc.Values(c.Field, doc.Whole()), written(c.Field))
		}
		for _, c := range several {
			if c.Field.Type = "array"; len(targets) > 1 {
				require.Equal(r, texts(targets...), doc.Values(c.Field, doc.Whole())[0], written(c.Field))
			}
		}
		// A proposal that was badly escaped would only be dropped, so these are checked before any is.
		for _, c := range locate.Proposals(doc, scope, one) {
			require.NotContains(r, written(c.Field), "${")
			if c.Field.Selector != "" {
				require.Contains(r, doc.Find(c.Field, doc.Whole()), field.Match{Node: one}, c.Field.Selector)
			} else {
				_, err := field.NewLocator(c.Field, config.InHTML)
				require.NoError(r, err)
			}
		}
	})
}
