package label_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/PuerkitoBio/goquery"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/net/html"
	"pgregory.net/rapid"

	"github.com/trawl/trawl/shared/label"
)

// find returns a label's values in each scope: those of one scope parted by |, and scopes by /.
func find(t require.TestingT, markup, scope, name string) string {
	return findWith(t, (*label.Finder).Find, markup, scope, name)
}

func findWith(t require.TestingT, how func(*label.Finder, string, *html.Node) []*html.Node, markup, scope, name string) string {
	doc, err := goquery.NewDocumentFromReader(strings.NewReader(markup))
	require.NoError(t, err)
	finder := label.NewFinder()
	var scopes []string
	for _, n := range doc.Find(scope).Nodes {
		var values []string
		for _, value := range how(finder, name, n) {
			values = append(values, "="+strings.Join(strings.Fields(goquery.NewDocumentFromNode(value).Text()), " "))
		}
		scopes = append(scopes, strings.Join(values, "|"))
	}
	return strings.Join(scopes, "/")
}

func TestTheValueBesideALabelIsFound(t *testing.T) {
	for markup, want := range map[string]string{
		`<table><tr><th colspan=2>Ferry<tr><th>Home port<td>Oban<tr><th>Crew<td>9</table>`:      "=Oban",
		`<table><tr><td>Home port<td>Oban<tr><td>Crew<td>9</table>`:                             "=Oban",
		`<table><tr><td>Crew<td>9<td>Home port<td>Oban<tr><td>Beam<td>4<td>Flag<td>UK</table>`:  "=Oban",
		`<table><tr><td>Home port<td>:<td>Oban</table>`:                                         "=Oban",
		`<table><tr><th>Home port<td><tr><th>Crew<td>9</table>`:                                 "=",
		`<table><tr><th rowspan=2>Home port<td>Oban<tr><td>Mull<tr><th>Crew<td>9</table>`:       "=Oban|=Mull",
		`<table><tr><th colspan=2>Home port<tr><td colspan=2>Oban<tr><th>Crew<td>9</table>`:     "=Oban",
		`<table><tr><th>HOME&nbsp;<br>port<sup><a>[1]</a></sup> *<td>Oban</table>`:              "=Oban",
		`<table><tr><th><b>Home port</b> code<td>OBA</table>`:                                   "",
		`<table><tr><td><b>Home port:</b> Oban<td>Crew</table>`:                                 "=Oban",
		`<dl><dt>Base<dt>Home port<dd>Oban<dd>Mull<dt>Crew<dd>9</dl>`:                           "=Oban|=Mull",
		`<label for=p>Home port:</label><p>Help</p><input id=p value=Oban>`:                     "=Oban",
		`<label>Home port <select><option>Mull<option selected>Oban</select></label>`:           "=Oban",
		`<input type=checkbox id=p checked><label for=p>Home port</label>`:                      "=true",
		`<div><label>Home port:</label> <div class=readonly>Oban</div></div>`:                   "=Oban",
		`<p><b>Home port:</b> Oban, <i>Argyll</i><br>Scotland`:                                  "=Oban, Argyll",
		`<p><b>Home port</b>: Oban | <b>Crew</b>: 9`:                                            "=Oban",
		`<p><b>Home port:</b> Oban Bay: north pier`:                                             "=Oban Bay: north pier",
		`<p><b>Home port:</b><br>Oban<br><b>Crew:</b><br>9`:                                     "=Oban",
		`<p><b>Home port:</b></p><p><b>Crew:</b> 9</p>`:                                         "=",
		`<p>Home port:<br>Crew: 9</p>`:                                                          "=",
		`<span>Home port</span><span>Oban</span><span>Crew</span><span>9</span>`:                "=Oban",
		`<div><div><span>Home port</span></div><div>Oban</div></div>`:                           "=Oban",
		`<p>Home port: <a>Oban</a> pier<br>Crew: 9`:                                             "=Oban pier",
		`<p>Crew: 9, home port: Oban; Sails at: 10:30`:                                          "=Oban",
		`<p>Crew: 9 Home port: Oban Beam: 4 m`:                                                  "=Oban",
		`<p>Home port: Isle of Mull: The North`:                                                 "=Isle of Mull: The North",
		`<p>Home port: see http://a.test/ at 10:30`:                                             "=see http://a.test/ at 10:30",
		"<p>Home port: Oban\n  pier":                                                            "=Oban pier",
		"<pre>Crew: 9\nHome port: Oban\nnothing more</pre>":                                     "=Oban",
		`<label>Home port:</label><div class=readonly><a>Pier: north</a></div>`:                 "=Pier: north",
		`<h3>Home port</h3><p>Oban: the north pier</p>`:                                         "=Oban: the north pier",
		`<p>Former home port: Mull`:                                                             "",
		`<p>Its <b>home port</b> is far away`:                                                   "",
		`<ul><li><a href=#p>Home port</a><li><a href=#c>Crew</a></ul>`:                          "",
		`<h2>Home port</h2><p>A long story</p><dl><dt>Home port<dd>Oban</dl>`:                   "=Oban",
		`<script>"Home port: Mull"</script><p>Home port：Oban</p><p title="Home port: Uig"></p>`: "=Oban",
	} {
		assert.Equal(t, want, find(t, markup, "html", "Home port"), markup)
	}
}

func TestACellIsFoundByItsColumnsHeader(t *testing.T) {
	const (
		spans = `<table><tr><th rowspan=2>Route<th colspan=2>Fare<tr><th>Adult ▲<th>Child
			<tr><td rowspan=2>Mull<td>8<td>4<tr><td colspan=2>free<tr><td colspan=3>Winter<tr><td><i>Uig</i><td>9<td></table>`
		plain  = `<table><tr><td>Route<td>Fare<tr><td>Mull<td>8<tr><td>Uig<td>9</table>`
		sorted = `<table><thead><tr><th><input type=checkbox><th><div class=sortoptions>1</div><a>Route</a><tbody><tr><td><th>Mull<tr><td><th>Uig</table>`
		again  = `<table><tr><th>Route<th>Fare<tr><td>Mull<td>8<tr><th>Fare<th>Route<tr><td>9<td>Uig<tr><th>17<th>Total</table>`
	)
	for _, c := range [][4]string{
		{spans, "tr", "Route", "//=Mull/=Mull//=Uig"},
		{spans, "tr", "adult", "//=8/=free//=9"},
		{spans, "tr", "Fare child", "//=4/=free//="},
		{spans, "tr", "Fare", "//=8|=4/=free//=9|="},
		{spans, "i", "Adult", "=9"},
		{spans, "table", "Adult", "=8|=free|=9"},
		{plain, "tr", "Route", "/=Mull/=Uig"},
		{plain, "table", "Fare", "=8|=9"},
		{sorted, "tr", "Route", "/=Mull/=Uig"},
		{again, "tr", "Fare", "/=8//=9/=17"},
		{`<table><tr><th>Route<th>Fare<tr><td>Mull<td>8<tr><th>Total<th>17</table>`, "html", "Total", "=17"},
		{`<table><tr><td>Route<td>Days<td>Pier<tr><td>Mull<td>all<td>north</table>`, "html", "Route", "=Mull"},
		{`<table><tr><th>Route<th>Note<tr><td>Route<td>x<tr><td>Mull<td>Route: Uig</table>`, "tr", "Route", "/=Route/=Uig"},
		{`<table><tr><th>A<th>B<tr><td rowspan=0 colspan=-4>1<td colspan=99999999>2<tr><td>3</table>`, "tr", "B", "/=2/=3"},
	} {
		assert.Equal(t, c[3], find(t, c[0], c[1], c[2]), c)
	}
}

func TestEveryRowOfALongTableHasItsCell(t *testing.T) {
	const rows = 50_000
	got := find(t, "<table><tr><th>Route<th>Fare<tr><td rowspan=0>Mull<td>8"+strings.Repeat("<tr><td>8", rows-1), "tr", "Route")
	assert.Equal(t, rows, strings.Count(got, "/=Mull"))
}

func TestCellsStayInTheirColumnsWhateverTheySpan(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		const width, height = 4, 5
		var grid [height][width]string
		markup := "<table><tr><th>c0<th>c1<th>c2<th>c3"
		for y := range height {
			markup += "<tr>"
			for x := range width {
				if grid[y][x] != "" {
					continue
				}
				across, down := 1, rapid.IntRange(1, height-y).Draw(t, "down")
				if x+1 < width && grid[y][x+1] == "" {
					across = rapid.IntRange(1, 2).Draw(t, "across")
				}
				markup += fmt.Sprintf("<td colspan=%d rowspan=%d>%d-%d", across, down, x, y)
				for i := range across * down {
					grid[y+i/across][x+i%across] = fmt.Sprintf("/=%d-%d", x, y)
				}
			}
		}
		x, want := rapid.IntRange(0, width-1).Draw(t, "column"), ""
		for y := range height {
			want += grid[y][x]
		}
		assert.Equal(t, want, find(t, markup, "tr", fmt.Sprint("c", x)), markup)
	})
}

func TestALabelTakesNoValueThatIsAnothers(t *testing.T) {
	for markup, want := range map[string]string{
		`<p><b>Berths:</b></p><p>Sails daily.</p>`:                                      "=",
		`<div><p><b>Berths:</b></p><p>Sails daily.</p></div>`:                           "=",
		`<p><b>Crew:</b> 9<p><b>Berths:</b><p class=note>Sails daily.`:                  "=",
		`<p><b>Crew</b> 9<p><b>Berths</b><p>Sails daily.`:                               "=",
		`<p><b>Berths</b><p><b>Crew</b><p>9`:                                            "=",
		`<p><b>Crew:</b> 9<br><b>Berths:</b><br>Sails daily.`:                           "=",
		`<dl><dt>Berths</dt><dt>Crew<dd>9</dl>`:                                         "=",
		`<p><b>Berths:</b><p>40<p><b>Crew:</b><p>9`:                                     "=40",
		`<p><b>Crew:</b><br>9<br><b>Berths:</b><br>40`:                                  "=40",
		`<p>Crew: 9<p>Berths:<ul><li>40</ul>`:                                           "=40",
		`<p>Crew: 9<h4>Berths:</h4><p>40`:                                               "=40",
		`<p class=key>Berths:<p class=value>40`:                                         "=40",
		`<div><div>Berths:</div><div>40</div></div>`:                                    "=40",
		`<div><p>Berths:<p>40</div><div><p>Crew:<p>9</div>`:                             "=40",
		`<div>Crew</div><div>9</div><div>Berths</div><div>40</div>`:                     "=40",
		`<p><b>Sleeps:</b> <span>30</span> to <span>40</span> berths <span>more</span>`: "",
		`<p><span>30 to 40</span> <span>berths</span> <span>more</span>`:                "",
		`<p>40 <span>berths</span> <span>more</span>`:                                   "",
		`<p><i>Forty</i> berths <span>more</span>`:                                      "",
		`<p><span>Crew</span><span>9</span><span>Berths</span><span>40</span>`:          "=40",
		`<p><b>Crew</b> 9 <b>Berths</b> 40`:                                             "=40",
		`<p><i><noscript><img src=1.png></noscript></i> <b>Berths</b> 40`:               "=40",
		`<p><i class=icon></i> Berths <b>40</b>`:                                        "=40",
	} {
		assert.Equal(t, want, find(t, markup, "html", "Berths"), markup)
	}
}

func TestASingleValueIsTheFirstLabelsThoughItIsBlank(t *testing.T) {
	const later = `<div><p>Berths: 12</p></div>`
	for markup, want := range map[string]string{
		`<table><tr><th>Berths<td><tr><th>Crew<td>9</table>` + later:              "=",
		`<dl><dt>Crew<dd>9<dt>Berths</dl>` + later:                                "=",
		`<p>Crew: 9<br><b>Berths:</b></p>` + later:                                "=",
		`<dl><dt>Berths<dd><dd>40</dl>` + later:                                   "=|=40",
		`<table><tr><th>Ship<th>Berths<tr><td>Iona<td><tr><td>Jura<td>12</table>`: "=",
		`<p>Crew: 9`: "",
	} {
		assert.Equal(t, want, findWith(t, (*label.Finder).FindFirst, markup, "html", "Berths"), markup)
	}
}

func TestARepeatedHeaderNamesItsFirstColumn(t *testing.T) {
	const markup = `<table><tr><th colspan=2>Out<th colspan=2>Back<tr><th>Day<th>Fare<th>Day<th>Fare<tr><td><td>8<td>Fri<td>9</table>`
	for name, want := range map[string]string{"Day": "//=", "Back day": "//=Fri", "Back": "//=Fri|=9"} {
		assert.Equal(t, want, find(t, markup, "tr", name), name)
	}
}

func TestATableWithNoHeaderHasThatOfTheOneItContinues(t *testing.T) {
	const (
		head  = `<table><tr><th>Route<th>Fare<th>Pier`
		first = head + `<tr><td>Mull<td>8<td>north</table>`
		more  = `<table><tr><td>Uig<td>9<td>south<tr><td>Rum<td>7<td>east</table>`
	)
	for markup, want := range map[string]string{
		first + more + `<hr>` + more:                                                 "/=8/=9/=7/=9/=7",
		`<div>` + head + `</table></div> <div>` + more + `</div>`:                    "/=9/=7",
		head + `<th></table>` + more:                                                 "/=9/=7",
		first + `<h2>Buses</h2>` + more:                                              "/=8//",
		first + `<table><tr><td>Uig<td>9<tr><td>Rum<td>7</table>`:                    "/=8//",
		first + `<table><tr><td>Ship<td>Crew<td>Flag<tr><td>Iona<td>7<td>UK</table>`: "/=8//",
		first + `<table><tr><th>Ship<th>Crew<th>Flag<tr><td>Iona<td>7<td>UK</table>`: "/=8//",
	} {
		assert.Equal(t, want, find(t, markup, "tr", "Fare"), markup)
	}
}
