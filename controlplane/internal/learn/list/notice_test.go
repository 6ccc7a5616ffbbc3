package list_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

// handMade has lists as people write them by hand, with no classes. DAY is a group's, and ODD is in every third row.
var handMade = map[string]layout{
	"paragraphs":         {open: `<p><b>DAY</b></p>`, item: `<p><a href="HREF">REF</a> <b>NAME</b></p>`},
	"one long block":     {before: `<div>`, open: `<br><font size=4>DAY</font><br>`, item: `<a href="HREF">REF</a> NAME<br><font size=1>` + strings.Repeat("More words. ", 40) + `</font><br>`, after: `</div>`},
	"bare days":          {before: `<div>`, open: `<hr>DAY<br>`, item: `<a href="HREF">REF</a> - NAME<br>`, after: `</div>`},
	"several in a cell":  {before: `<table>`, open: `<tr><td>DAY<td>`, item: `<a href="HREF">REF</a> NAME<br>`, after: `</table>`},
	"blocks in a cell":   {before: `<table>`, open: `<tr><td>DAY<td>`, item: `<p><a href="HREF">NAME</a>, No. REF</p>`, after: `</table>`},
	"a table for a day":  {open: `<table><tr><td>DAY</table><table><tr><td>Number<td>Title`, item: `<tr><td>REF<td><a href="HREF">NAME</a>`, shut: `</table>`},
	"a table for each":   {open: `<center>DAY</center>`, item: `<table><tr><td>Number:<td>REF<tr><td>Title:<td>NAME<tr><td><td><a href="HREF">PDF</a></table>`},
	"three rows":         {before: `<table>`, item: `<tr><td>REF<tr><td><a href="HREF">NAME</a><tr><td>DAY`, after: `</table>`},
	"days in full rows":  {before: `<table>`, open: `<tr><td><b>DAY</b><td>&nbsp;`, item: `<tr><td><a href="HREF">REF</a><td>NAME`, after: `</table>`},
	"nested lists":       {before: `<ul>`, open: `<li>DAY<ul>`, item: `<li><a href="HREF">REF NAME</a>`, shut: `</ul>`, after: `</ul>`},
	"terms":              {before: `<dl>`, open: `<dt>DAY`, item: `<dd><a href="HREF">NAME</a> (REF)`, after: `</dl>`},
	"only links":         {open: `<h4>DAY</h4>`, item: `<a href="HREF">REF, NAME</a><br>`},
	"marked rows":        {before: `<table>`, item: `<tr><td>DAY<td>REF<td><a href="HREF">ODDNAME</a>`, after: `</table>`},
	"panels":             {open: `<div><div><a href="#">DAY</a></div><div><div>`, item: `<div><div><a href="HREF">NAME</a></div><div>REF</div></div>`, shut: `</div></div></div>`},
	"day under its rows": {open: `<div><ul>`, item: `<li><a href="HREF">NAME</a> REF`, shut: `</ul><p>Posted DAY</p></div>`},
	"lines":              {item: `<p>REF<br><a href="HREF">NAME</a><br>DAY<br>Heard 2 March 2001</p>`},
	"link first":         {before: `<div>`, open: `<h3>DAY</h3>`, item: `<a href="HREF"><img src="/pdf.gif"></a> <b>REF</b> <i>NAME</i><br>`, after: `</div>`},
}

func TestListsMadeByHandAreLearned(t *testing.T) {
	for _, name := range slices.Sorted(maps.Keys(handMade)) {
		l := handMade[name]
		var want []row
		page := `<html lang="en"><h1>Notices</h1><p>Updated daily. <a href="/help">Help</a></p>` + l.before
		for g, size := range []int{3, 1, 4, 2, 3} {
			day := time.Date(2024, time.Month(9-g), 20-g, 0, 0, 0, 0, time.UTC)
			page += strings.ReplaceAll(l.open, "DAY", day.Format("January 2, 2006"))
			for range size {
				n := len(want)
				ref, title, href := fmt.Sprintf("24-%d", 310+7*n), looks[n%len(looks)]+" "+things[n%len(things)], fmt.Sprintf("/files/%d.pdf", 900+n)
				page += strings.NewReplacer("DAY", day.Format("January 2, 2006"), "REF", ref, "NAME", title, "HREF", href, "ODD", []string{"New: ", "", ""}[n%3]).Replace(l.item)
				want = append(want, row{"name": title, "ref": ref, "day": day.Format(time.DateOnly), "file": "https://site.test" + href})
			}
			page += strings.ReplaceAll(l.shut, "DAY", day.Format("January 2, 2006"))
		}
		page += l.after
		for _, pick := range [][2]int{{0, 4}, {0, 5}, {6, 11}} {
			names := []string{"name", "ref", "day", "file"}
			learned, _, ok := learn(t, page, exampleOf(names, want[pick[0]]), exampleOf(names, want[pick[1]]))
			if assert.True(t, ok, "%s %v", name, pick) {
				got, text := crawl(t, learned, page)
				assert.Equal(t, want, got, "%s %v: %s", name, pick, text)
			}
		}
	}
}
