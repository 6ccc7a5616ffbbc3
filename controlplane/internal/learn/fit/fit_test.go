package fit_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/trawl/trawl/controlplane/internal/learn/draft"
	"github.com/trawl/trawl/controlplane/internal/learn/fit"
	"github.com/trawl/trawl/controlplane/internal/learn/learntest"
	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/workflow"
)

func open(t *testing.T, page string) *workflow.Document {
	return learntest.Open(t, "http://site.test/", page)
}

func TestOnePageTeachesTheNext(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		column, page, next string
		value, want        any
	}{
		"the heading, not the trail or a meta": {
			"title", `<meta itemprop=name content=Tern><nav><b class=name>Tern</b></nav><h1>Tern</h1><p>a<p>b<p>c`,
			`<meta itemprop=name content="Buy Gull"><nav><b class=name>Boats</b></nav><h1>Gull</h1>`, "Tern", "Gull",
		},
		"a label, though rows move": {
			"fee", `<table><tr><th>Berth<td>B4<tr><th>Fee<td>$1,200</table>`, `<table><tr><th>Fee<td>$90<tr><th>Berth<td>C1</table>`,
			json.Number("1200"), json.Number("90"),
		},
		"a label within the line":     {"hull", `<p>Mast: Pine<p>Hull: Oak`, `<p>Hull: Red cedar<p>Mast: Ash`, "Oak", "Red cedar"},
		"words that name the column":  {"hull", `<p><i>Hull</i><i class=value>Oak</i><i>Mast</i><i class=value>Ash</i>`, `<p><i>Mast</i><i class=value>Fir</i><i>Hull</i><i class=value>Elm</i>`, "Oak", "Elm"},
		"a whole text, not a cut one": {"title", `<h1>Meet Tern</h1><div class=css-1x2y3z>Tern</div>`, `<h1>Gull for sale</h1><div class=css-1x2y3z>Gull</div>`, "Tern", "Gull"},
		"two names with one tag": {
			"legs", `<p class=day>Monday<p class=leg>North<p class=ad>Buy`, `<p class=ad>Buy<p class=day>Friday<p class=leg>West<p class=leg>Home`,
			[]any{"Monday", "North"}, []any{"Friday", "West", "Home"},
		},
		"more groups": {
			"gear", `<ul><li>Home</ul><div class=kit><ul><li>Rope<li>Oar</ul></div>`,
			`<ul><li>Home</ul><div class=kit><h4>Deck</h4><ul><li>Net</ul><h4>Cabin</h4><ul><li>Lamp</ul></div>`, []any{"Rope", "Oar"}, []any{"Net", "Lamp"},
		},
		"more groups under a heading": {
			"gear", `<h2>Gear</h2><ul><li>Rope<li>Oar</ul><h2>Crew</h2><ul><li>Ann</ul>`,
			`<h2>Crew</h2><ul><li>Bo</ul><h2>Gear</h2><ul><li>Net</ul><h3>Cabin</h3><ul><li>Lamp</ul><h2>Log</h2><ul><li>Rain</ul>`, []any{"Rope", "Oar"}, []any{"Net", "Lamp"},
		},
		"a heading typed otherwise": {
			"gear", `<h3>Gear:</h3><ul><li>Rope<li>Oar</ul><h3>Crew</h3><ul><li>Ann</ul>`,
			`<h2>Gear&nbsp;</h2><ol><li>Net</ol><h2>Crew</h2><ul><li>Bo</ul>`, []any{"Rope", "Oar"}, []any{"Net"},
		},
		"a slash makes no link": {"rig", `<p class=rig>Gaff/Lug`, `<p class=rig>Junk/Crab claw`, "Gaff/Lug", "Junk/Crab claw"},
		"a list of one":         {"gear", `<div class=kit><ol><li>Rope</ol></div>`, `<div class=kit><ol><li>Net<li>Lamp</ol></div>`, []any{"Rope"}, []any{"Net", "Lamp"}},
		"paragraphs, then entries": {
			"legs", `<p>Hello<div class=route><p>North<p>East</div>`, `<p>Hello<div class=route><ol><li><p>South<li>West</ol></div>`, []any{"North", "East"}, []any{"South", "West"},
		},
		"entries, then paragraphs": {
			"legs", `<ul><li>Home</ul><div class=legs><ol><li>North<li>East</ol></div>`, `<p>Hello<div class=legs><p>South<p>West</div>`, []any{"North", "East"}, []any{"South", "West"},
		},
		"a note beside entries": {
			"legs", `<ul><li>Home</ul><div class=legs><ol><li>North<li>East</ol></div>`, `<div class=legs><ol><li>South</ol><p>Tides vary</div>`, []any{"North", "East"}, []any{"South"},
		},
		"sentences keep the heading of their group": {
			"drill", `<div class=drill-group><ul><li class=order>Cast off.<li class=order>Row.</ul></div>`,
			`<div class=drill-group><h5>At night</h5><ul><li class=order>Light up.</ul></div>`, []any{"Cast off.", "Row."}, []any{"At night", "Light up."},
		},
		"unless the example leaves it out": {
			"drill", `<div class=drill-group><h5>By day</h5><ul><li class=order>Cast off.<li class=order>Row.</ul></div>`,
			`<div class=drill-group><h5>At night</h5><ul><li class=order>Light up.</ul></div>`, []any{"Cast off.", "Row."}, []any{"Light up."},
		},
		"things do not": {
			"gear", `<div class=gear-group><ul><li class=piece>Rope<li class=piece>Oar</ul></div>`,
			`<div class=gear-group><h5>Deck</h5><ul><li class=piece>Net</ul></div>`, []any{"Rope", "Oar"}, []any{"Net"},
		},
		"between two bold lines": {
			"gear", `<p>Hello<p><b>Gear</b><p>Rope<p>Oar<p><b>Crew</b><p>Ann`, `<p><b>Gear</b><p>Net<p>A <b>red</b> lamp<p>Map<p><b>Crew</b><p>Bo`,
			[]any{"Rope", "Oar"}, []any{"Net", "A red lamp", "Map"},
		},
		"between two lines with colons": {
			"gear", `<p>Hello<p>Gear:<p>Rope<p>Oar<p>Crew:<p>Ann`, `<p><u>Gear:</u><p>Net<p>Crew:<p>Bo`, []any{"Rope", "Oar"}, []any{"Net"},
		},
		"one styled paragraph, then several": {
			"legs", `<p>Hello<p>Legs:<p><span>North</span>`, `<p>Hello<p><b>Legs</b><p>South<p>West`, []any{"North"}, []any{"South", "West"},
		},
		"a heading of two lines": {
			"gear", `<h2>Gear<br>aboard</h2><ul><li>Rope<li>Oar</ul><h2>Crew</h2><ul><li>Ann</ul>`,
			`<h2>Crew</h2><ul><li>Bo</ul><h2>Gear<br>aboard</h2><ul><li>Net</ul>`, []any{"Rope", "Oar"}, []any{"Net"},
		},
		"a label of two lines": {
			"due", `<table><tr><th>Berth<td>B4<tr><th>Home<br>port<td>Hull</table>`, `<table><tr><th>Home<br>port<td>Wick<tr><th>Berth<td>C1</table>`, "Hull", "Wick",
		},
		"an anchor's words make no margin": {
			"title", `<h1>Tern</h1><p>a<p>b<h2 id=toc-tern itemprop=name>Tern</h2>`, `<h1>Meet Gull</h1><h2 id=toc-gull itemprop=name>Gull</h2>`, "Tern", "Gull",
		},
		"not by an entry that heads a group": {
			"gear", `<div class=gear><p>Deck:</div><div class=gear><i>Rope</i></div><div class=gear><i>Oar</i></div>`,
			`<div class=gear><i>Net</i></div>`, []any{"Rope", "Oar"}, []any{"Net"},
		},
		"the main heading, by any name": {"title", `<h1 class=boat-title>Tern</h1>`, `<h1 class=hero>Gull</h1>`, "Tern", "Gull"},
		"a list in one text":            {"flags", `<p class=flags>red, blue`, `<p class=flags>green, gold, grey`, []any{"red", "blue"}, []any{"green", "gold", "grey"}},
		"a page without the box": {
			"author", `<p class=byline>Ann Lee</p><div><p itemprop=author>Ann Lee</p></div>`, `<p class=byline>Bo Yin</p>`, "Ann Lee", "Bo Yin",
		},
		"the box, where there is one": {
			"author", `<p class=byline>Ann Lee</p><div><p itemprop=author>Ann Lee</p></div>`, `<p class=byline>Staff</p><p itemprop=author>Bo Yin</p>`, "Ann Lee", "Bo Yin",
		},
		"no stand-in for a figure": {"price", `<p class=old-price>12</p><p itemprop=price>12</p>`, `<p class=old-price>15</p>`, "12", nil},
	} {
		column, ok := fit.Column([]fit.Case{{Doc: open(t, c.page), Want: draft.Cell{Name: c.column, Value: c.value, Typed: true}}}, nil)
		if next := open(t, c.next); assert.True(t, ok, name) {
			assert.Equal(t, c.want, next.Values(column.Field, next.Whole())[0], "%s: %+v", name, column.Field)
			assert.Empty(t, column.Doubt, name)
		}
	}
}

func TestThePlaceAmongTheRowsOtherValuesIsTaken(t *testing.T) {
	t.Parallel()
	doc := open(t, `<div><p class=site-owner>Ann</p></div>`+strings.Repeat("<p>News", 40)+`<div><p class=skipper>Ann<p class=log>Fair winds all day</div>`)
	row := draft.Example{{Name: "who", Value: "Ann"}, {Name: "log", Value: "Fair winds all day"}}
	column, _ := fit.Column([]fit.Case{{Doc: doc, Want: row[0], Row: row}}, nil)
	assert.Equal(t, ".skipper", column.Field.Selector)
}

// items makes a case of each of the first list entries, and returns the rest as others.
func items(t *testing.T, page string, wants ...any) (cases []fit.Case, others []fit.Scope) {
	doc := open(t, page)
	for i, item := range doc.Find(config.Field{Selector: "li"}, doc.Whole()) {
		if i < len(wants) {
			cases = append(cases, fit.Case{Doc: doc, Scope: item.Node, Want: draft.Cell{Name: "value", Value: wants[i]}})
		} else {
			others = append(others, fit.Scope{Doc: doc, Node: item.Node})
		}
	}
	return cases, others
}

func TestOtherItemsAreEvidence(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		page    string
		wants   []any
		want    string
		doubted bool
	}{
		"not a constant":    {`<li><p class=home>Hull<p class=port>Hull<li><p class=home>Hull<p class=port>Leith`, []any{"Hull"}, ".port", false},
		"not one's own":     {`<li><p class="sloop kind">Small<li><p class="yawl kind">Large`, []any{"Small"}, ".kind", false},
		"a like value":      {`<li><p class=note>12<p class=fee>12<li><p class=note>Ask us<p class=fee>30`, []any{"12"}, ".fee", false},
		"nothing where nil": {`<li><p class="fee sale">9<li><p class=fee>12`, []any{"9", nil}, ".sale", false},
		"two that disagree": {`<li><p class=from>Hull<p class=dest>Hull<li><p class=from>Wick<p class=dest>Leith`, []any{"Hull"}, ".from", true},
		"only a position":   {`<li><i>1</i><i>2</i><li><i>3</i><i>4</i>`, []any{"2"}, "> i:nth-of-type(2)", true},
	} {
		column, ok := fit.Column(items(t, c.page, c.wants...))
		assert.True(t, ok, name)
		assert.Equal(t, c.want, column.Field.Selector, name)
		assert.Equal(t, c.doubted, column.Doubt != "", name)
	}
}

func TestAListThatCannotBeMatchedExactlyIsDoubted(t *testing.T) {
	t.Parallel()
	doc := open(t, `<ul class=kit><li>Rope<li>Oar<li>Net</ul>`)
	for _, value := range [][]any{{"Rope", "Oar"}, {"Net", "Rope", "Oar"}} {
		column, ok := fit.Column([]fit.Case{{Doc: doc, Want: draft.Cell{Name: "gear", Value: value}}}, nil)
		require.True(t, ok)
		assert.Equal(t, ".kit li", column.Field.Selector)
		assert.NotEmpty(t, column.Doubt)
	}
	_, ok := fit.Column([]fit.Case{{Doc: doc, Want: draft.Cell{Name: "gear", Value: []any{"Rope", "Anchor"}}}}, nil)
	assert.False(t, ok)
}

func TestMissesAreAllowedOnlyUpToTheirShare(t *testing.T) {
	t.Parallel()
	var page strings.Builder
	var wants []any
	for i := range 100 {
		fmt.Fprintf(&page, "<li><p class=boat>Tern %d<p class=fee>$%d", i, 500+i)
		wants = append(wants, json.Number(fmt.Sprint(500+i)))
	}
	for i := range 5 {
		wants[i] = json.Number("7777")
	}
	cases, _ := items(t, page.String(), wants...)
	_, ok := fit.Most(cases, nil, 0.04)
	assert.False(t, ok)
	column, ok := fit.Most(cases, nil, 0.05)
	assert.True(t, ok)
	assert.Equal(t, ".fee", column.Field.Selector)
}

func TestAStoppedPageTeachesNothing(t *testing.T) {
	t.Parallel()
	cases, _ := items(t, `<li><p class=boat>Tern`, "Tern")
	stop := make(chan struct{})
	close(stop)
	cases[0].Doc.Stop = stop
	_, ok := fit.Column(cases, nil)
	assert.False(t, ok)
}
