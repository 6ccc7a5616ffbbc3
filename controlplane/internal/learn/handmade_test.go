package learn_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/trawl/trawl/controlplane/internal/learn/learntest"
)

// handmade is a list as years of editing leave it. Its groups take the ways to open in turn, and its items
// the ways to be written, which are parted by "¦". The rows of a group have one date.
type handmade struct {
	before, open, item, shut, after string
	// byGroup is set if a group's items are all written in one way.
	byGroup bool
}

var handmadeLists = map[string]handmade{
	"wrappers in some rows": {before: `<table>`, after: `</table>`,
		item: `<tr><td>{us}<td>{no}<td>{a}{name}</a>¦<tr><td><font size=2>{us}</font><td><font size=2>{no}</font><td><font size=2>{a}{name}</a></font>¦<tr><td><p><span>{us}</span></p><td><b>{no}</b><td>{a}<i>{name}</i></a>`},
	"th in some rows": {before: `<table>`, after: `</table>`, item: `<tr><td>{a}{no}</a><td>{name}<td>{us}¦<tr><td>{a}{no}</a><td>{name}<td>{us}¦<tr><th>{a}{no}</a><td>{name}<td>{us}`},
	"a column more": {byGroup: true, shut: `</table>`,
		open: `<table><tr><th>Number<th>Title<th>Filed¦<table><tr><th>Panel<th>Number<th>Title<th>Filed`, item: `<tr><td>{no}<td>{a}{name}</a><td>{us}¦<tr><td>North<td>{no}<td>{a}{name}</a><td>{us}`},
	"headers reworded": {shut: `</table>`, open: `<table><tr><th>Number<th>Title<th>Filed¦<table><tr><th>No.<th>Case name<th>Date¦<table><tr><td><b>File #</b><td><b>Matter</b><td><b>Issued</b>`,
		item: `<tr><td>{no}<td>{a}{name}</a><td>{us}`},
	"dates respelled":       {before: `<table><tr><th>Number<th>Title<th>Filed`, after: `</table>`, item: `<tr><td>{no}<td>{a}{name}</a><td>{us}¦<tr><td>{no}<td>{a}{name}</a><td>{us}¦<tr><td>{no}<td>{a}{name}</a><td>{short}¦<tr><td>{no}<td>{a}{name}</a><td>{long}¦<tr><td>{no}<td>{a}{name}</a><td>{dashed}`},
	"heading tags drift":    {open: `<h3>{long}</h3><ul>¦<p><b>{long}</b></p><ul>¦<h4><font color=red>{abbr}</font></h4><ul>`, item: `<li>{a}{no}</a> {name}`, shut: `</ul>`},
	"headings respelled":    {open: `<p><b>Released {long}</b></p>¦<p><strong>Filed on {us}</strong></p>`, item: `<p>{a}{no}</a> - {name}</p>`},
	"subheadings":           {open: `<h3>{long}</h3><h3>Published</h3><ul>¦<h3>{long}</h3><ul>`, item: `<li>{a}{no}</a> {name}`, shut: `</ul>`},
	"spanning rows drift":   {before: `<table>`, open: `<tr><td colspan=2><b>{long}</b>¦<tr><th colspan=2>{abbr}¦<tr><td>{long}<td>&nbsp;`, item: `<tr><td>{no}<td>{a}{name}</a>`, after: `</table>`},
	"spanning subheadings":  {before: `<table>`, open: `<tr><td colspan=2><b>Published: {long}</b><tr><td>No.<td>Title¦<tr><td colspan=2><b>Other rulings: {long}</b><tr><td colspan=2><b>Civil</b>`, item: `<tr><td>{no}<td>{a}{name}</a>`, after: `</table>`},
	"dates in items too":    {open: `<h3>{long}</h3>¦<p><b>{long}</b></p>`, item: `<p>{a}{no}</a> <i>{name}</i></p>¦<p>{a}{no}</a> <i>{name}</i> (argued March 3, 2019)</p>`},
	"ditto dates":           {before: `<table><tr><th>Date<th>Number<th>Title`, open: `<tr><td>{us}<td>`, item: `{no}<td>{a}{name}</a><tr><td>&nbsp;<td>`, after: `</table>`},
	"several in a cell":     {before: `<table><tr><th>Date<th>Rulings`, open: `<tr><td>{long}<td>`, item: `{a}{no}</a> {name}<br>`, after: `</table>`},
	"paragraphs in a cell":  {before: `<table>`, open: `<tr><td>{long}<td>`, item: `<p>{no} {a}{name}</a></p>`, after: `</table>`},
	"separators drift":      {before: `<ul>`, item: `<li>{a}{no} - {name}</a> ({long})¦<li>{a}{no} – {name}</a> ({long})¦<li>{a}{no}, {name}</a> ({abbr})¦<li>{a}{no} {name}</a> {long}`, after: `</ul>`},
	"one text":              {before: `<ul>`, item: `<li>{a}{name}, No. {no} ({long})</a>¦<li>{a}{name}, No. {no} (Panel B {long})</a>¦<li>{a}{name} No. {no} ({long}) (PDF)</a>`, after: `</ul>`},
	"number first":          {item: `<p>{a}{no}: {name}, {us}</a></p>¦<p>{a}{no}: {name}, {us}</a> [corrected]</p>¦<p>{a}{no} : {name} {us}</a></p>`},
	"bare lines":            {before: `<div>`, item: `{us} {a}{no}</a> {name}<br>`, after: `</div>`},
	"bare lines, link last": {before: `<div>`, item: `{no} - {name} - {long} {a}PDF</a><br>`, after: `</div>`},
	"bare lines in groups":  {before: `<div>`, open: `<b>{long}</b><br>`, item: `{no} {a}{name}</a><br>`, shut: `<br>`, after: `</div>`},
	"paragraph per group":   {open: `<p><strong>{long}</strong><br>`, item: `{a}{no}</a>, {name}<br>`, shut: `</p>`},
	"bare lines wrapped":    {before: `<div>`, item: `{a}{name}</a>, {no}, {long}<br>¦<font size=2>{a}{name}</a>, {no}, {long}</font><br>¦<b>{a}{name}</a></b>, {no}, {long}<br>`, after: `</div>`},
	"preformatted":          {before: `<pre>`, item: "{a}{no}</a>  {us}  {name}\n", after: `</pre>`},
	"nested tables": {before: `<table><tr><td><a href="/">Home</a><br><a href="/x">Forms</a><td>`, open: `<table><tr><td><b>{long}</b><tr><td><table>¦<center><table><tr><td><b>{long}</b><tr><td><div><table>`,
		item: `<tr><td>{no}<td>{a}{name}</a>`, shut: `</table></table></center>`, after: `</table>`},
	"table per item":      {item: `<table><tr><td>Number:<td>{no}<tr><td>Title:<td>{a}{name}</a><tr><td>Filed:<td>{us}</table>¦<table><tr><td>Number:<td>{no}<tr><td>Panel:<td>B<tr><td>Title:<td>{a}{name}</a><tr><td>Filed:<td>{us}</table>`},
	"audio link first":    {before: `<table>`, item: `<tr><td>{us}<td>{name}<td>{a}{no}</a>¦<tr><td>{us}<td>{name} <a href="/audio/{no}.mp3"><img src=/a.gif></a><td>{a}{no}</a>¦<tr><td>{us}<td>{name}<td>{a}{no}</a>`, after: `</table>`},
	"audio in the cell":   {before: `<table>`, item: `<tr><td>{no}<td>{us}<td>{name}<td>{a}Ruling</a>¦<tr><td>{no}<td>{us}<td>{name}<td>{a}Ruling</a>¦<tr><td>{no}<td>{us}<td>{name}<td><a href="/audio/{no}.mp3">Listen</a> {a}Ruling</a>`, after: `</table>`},
	"summary link":        {before: `<ul>`, item: `<li>{us} {no} {a}{name}</a>¦<li>{us} {no} {a}{name}</a> <a href="/sum/{no}.htm">Summary</a>¦<li><a href="/sum/{no}.htm">Summary</a> {us} {no} {a}{name}</a>`, after: `</ul>`},
	"empty anchors":       {before: `<table>`, item: `<tr><td>{no}<td>{a}{name}</a><td>{us}¦<tr><td>{no}<td><a name=x></a>{a}{name}</a><td>{us}¦<tr><td>{no}<td><a href="/files/old.pdf"></a>{a}{name}</a><td>{us}`, after: `</table>`},
	"link moves":          {before: `<table>`, byGroup: true, item: `<tr><td>{a}{no}</a><td>{name}<td>{us}¦<tr><td>{no}<td>{a}{name}</a><td>{us}`, after: `</table>`},
	"notes in cells":      {before: `<table><tr><th>Number<th>Title<th>Filed`, item: `<tr><td>{a}{no}</a><td>{name}<td>{us}¦<tr><td>{a}{no}</a><td>{name}<br><i>Rehearing denied</i><td>{us}¦<tr><td>{a}{no}</a><td>{name}<br>Corrected on page 4<td>{us}`, after: `</table>`},
	"notes among rows":    {before: `<table><tr><th>Number<th>Title<th>Filed`, item: `<tr><td>{no}<td>{a}{name}</a><td>{us}`, shut: `<tr><td><td>No rulings were issued this week<td>¦<tr><td colspan=3><a href="/top">Back to 2020</a>¦<tr><td>None<td>None<td>{us}`, after: `</table>`},
	"summary rows":        {before: `<table>`, item: `<tr><td>{no}<td>{a}{name}</a><td>{us}<tr><td><td colspan=2>The order of May 2, 2018 is upheld.¦<tr><td>{no}<td>{a}{name}</a><td>{us}`, after: `</table>`},
	"p and div":           {byGroup: true, item: `<p>{a}{name}</a><br>{no}<br>{long}</p>¦<div>{a}{name}</a><br>{no}<br>{long}</div>`},
	"p and li":            {byGroup: true, open: `<h2>{long}</h2>¦<h2>{long}</h2><ul>`, item: `<p>{a}{no}</a> {name}</p>¦<li>{a}{no}</a> {name}</li>`, shut: `¦</ul>`},
	"b and strong":        {item: `<p><b>{name}</b><br>No. {a}{no}</a><br>Filed {long}</p>¦<p><strong>{name}</strong><br>No. {a}{no}</a><br>Filed {long}</p>¦<p><b>{name}<br></b>No. {a}{no}</a><br>Filed: {long}</p>`},
	"two dates":           {item: `<p>{a}{name}</a> ({no})<br>Argued: January 9, 2019<br>Decided: {long}</p>¦<p>{a}{name}</a> ({no})<br>Decided: {long}</p>`},
	"lines in a cell":     {before: `<table>`, item: `<tr><td>{a}{no}</a><br>{us}<td><b>{name}</b><br>Appeal from the board.¦<tr><td><p>{a}{no}</a><p>{us}<td><p><strong>{name}</strong><p>Appeal from the city.`, after: `</table>`},
	"wrapped by year":     {open: `<div class="now"><h2>{long}</h2><table>¦<div class="old"><blockquote><h2>{long}</h2><table class="t">`, item: `<tr><td>{no}<td>{a}{name}</a>`, shut: `</table></div>`},
	"stray commas":        {item: `<p><b>{name},</b> {a}{no}</a> {long}</p>¦<p><b>{name}</b>, {a}{no}</a> {long}</p>¦<p><b>{name} -</b> {a}{no}</a> {long}</p>`},
	"split names":         {item: `<p>{a}{no}</a> <b>{name}</b> ({long})</p>¦<p>{a}{no}</a> <b>{name}</b> ({long})</p>¦<p>{a}{no}</a> <b>{split}</b> ({long})</p>`},
	"date after group":    {open: `<div class="day"><ul>`, item: `<li>{a}{no}</a> {name}`, shut: `</ul><p>Posted {long}</p></div>`},
	"date in the link":    {before: `<ul>`, item: `<li><a href="/files/{no}.pdf" title="Issued {us}">{name}</a> <span>{no}</span>`, after: `</ul>`},
	"script links":        {before: `<table>`, item: `<tr><td><a href="javascript:show('/files/{no}.pdf')">{no}</a><td>{name}<td>{us}`, after: `</table>`},
	"three paragraphs":    {open: `<h2>{long}</h2>`, item: `<p>{a}{no}</a></p><p>{name}</p><p>The board's order is upheld.</p>¦<p>{a}{no}</a></p><p>{name}</p>`},
	"side by side":        {before: `<table>`, open: `<tr>`, item: `<td>{a}{name}</a><br>{no}<br>{us}`, after: `</table>`},
	"backslashes":         {before: `<table>`, item: `<tr><td><a href=" \files\{no}.pdf ">{no}</a><td>{name}<td>{short}`, after: `</table>`},
	"date in the path":    {before: `<ul>`, item: `<li>{a}{name}</a> <span>{no}</span> <a href="/audio/{path}/{no}.mp3">Listen</a>`, after: `</ul>`},
	"date in a file name": {before: `<ul>`, item: `<li>{a}{name}</a> <span>{no}</span> <a href="/audio/{packed}x.mp3">Listen</a>`, after: `</ul>`},
	"date in pieces":      {open: `<p><b>{pieces}</b></p>`, item: `<p>{a}{no}</a> {name}</p>`},
	"date in cells":       {before: `<table>`, item: `<tr><td>{cells}<td>{a}{no}</a><td>{name}`, after: `</table>`},
	"bare headings":       {before: `<div>`, open: `{long}<ul>¦<br>{long}:<br><blockquote><ul>`, item: `<li>{no} {a}{name}</a>`, shut: `</ul></blockquote>`, after: `</div>`},
	"nested lists":        {before: `<ul>`, open: `<li>{long}<ul>¦<li><b>{long}</b><ul><li>Civil<ul>`, item: `<li>{a}{no}</a>, {name}`, shut: `</ul>¦</ul></ul>`, after: `</ul>`},
	"linked headings":     {open: `<h3><a href="/day">List of {long}</a></h3><h4>Civil</h4><div>`, item: `<div><b>{no}</b></div><div>{a}{name}</a></div>`, shut: `</div>`},
	"panels":              {open: `<div class="panel"><div class="head"><button>{long} (3)</button></div><div class="body"><table><tr><th>No.<th>Title`, item: `<tr><td>{no}<td>{a}{name}</a>`, shut: `</table></div></div>`},
	"open fonts":          {open: `<font size=3><b>{long}</b><p>`, item: `<font size=2>{a}{no}</a> {name}<p>`},
	"rows with buttons":   {before: `<table>`, item: `<tr onclick="window.open('/files/{no}.pdf')"><td>{no}<td>{name}<td>{us} 12:00:00 AM`, after: `</table>`},
	"labelled text":       {item: `<div><b>Case:</b> {name} <b>Number:</b> {no} <b>Date:</b> {us} {a}View</a></div>¦<div><b>Case: </b>{name} <b>Panel:</b> B <b>Numbers:</b> {no} <b>Date</b>: {us} {a}View</a></div>`},
	"labels in a run":     {before: `<div>`, item: `<b>Case:</b> {name}<br><b>Number:</b> {no}<br><b>Date:</b> {us}<br>{a}View</a><hr>`, after: `</div>`},
	"link in next row":    {before: `<table>`, item: `<tr><td>{no}<td>{us}<tr><td colspan=2>{name}<tr><td colspan=2>{a}Download</a><tr><td colspan=2><hr>`, after: `</table>`},
	"link twice":          {before: `<div>`, item: `{a}<img src=/pdf.gif></a> {a}{no}</a> {name} ({long})<br>`, after: `</div>`},
	"table of a group":    {before: `<table>`, open: `<tr><td>{us}<td><table>`, item: `<tr><td>{a}{no}</a><td>{name}`, shut: `</table>`, after: `</table>`},
	"spanning date last":  {before: `<table><tr><th>No.<th>Title<th>Date`, byGroup: true, item: `<tr><td>{no}<td>{a}{name}</a><td>{us}¦<tr><td colspan=2>{no}<td>{a}{name}</a><td><td>{us}`, after: `</table>`},
	"names bold or bare":  {before: `<div>`, open: `<h3>{long}</h3>`, item: `{a}{no}</a> - <b>{name}</b><br>Upheld.<br><br>¦{a}{no}</a> {name}<br><br>`, after: `</div>`},
	"bold links":          {open: `<h3>{long}</h3>`, item: `<p><b>{a}{no}</a></b></p><p>{name}</p>¦<p>{a}<b>{no}</b></a><br>{name}</p>`},
	"runs in a cell":      {before: `<table>`, open: `<tr><td>{long}<td>`, item: `<b>{no}</b><br><span>{name}</span><br>{a}Ruling</a><br>`, after: `</table>`},
	"parts that vary":     {open: `<h2>{long}</h2>`, item: `<h4>{no}</h4><p>{name}</p><p>Upheld.</p><ul><li>{a}Ruling</a></ul>¦<h4>{no}</h4><p>{name}</p><ul><li>{a}Ruling</a></ul>`},
	"corrected dates":     {before: `<table>`, item: `<tr><td>{a}{no}</a><td>{name}<td>{us}¦<tr><td>{a}{no}</a><td>{name}<td>Corrected 01/05/2022 (filed {us})`, after: `</table>`},
	"two kinds of file":   {open: `<p>`, item: `{name}, {no}, {long} {a}(PDF)</a> <a href="/w/{no}.doc">(Word)</a><br>`, shut: `</p>`},
	"classes drift":       {item: `<p class="MsoNormal"><span class="s1">{no}</span> {a}{name}</a> <span class="s2">{us}</span></p>¦<p class="body"><span class="style4">{no}</span> {a}{name}</a> <span class="style4">{us}</span></p>¦<p>{no} {a}{name}</a> {us}</p>`},
}

var firstNames = strings.Split(",Al ,Bea ,Cy ,Di ,Ed ,Flo ,Gus ,Hal ,Ida ,Jo ,Kit ,Lou ,Max ,Ned ,Ola ,Pat ,Rex ", ",")

var parties = []string{"Abbot v. Town of Ely", "In re Marsh", "Quill & Sons, Inc. v. Rowe", "Dunn-Hale v. Water Board", "Estate of O'Mara", "Pike v. District No. 4", "Ng v. Lowe (II)"}

// write returns the page, with some times five groups of one to four items, and its rows.
func (h handmade) write(t *testing.T, times int) (page string, rows []json.RawMessage) {
	turn := func(ways string, n int) string { all := strings.Split(ways, "¦"); return all[n%len(all)] }
	page = `<html lang="en"><title>Rulings</title><div><a href="/">Home</a> | <a href="/forms">Forms</a></div><h1>Rulings</h1><p>Rulings are posted weekly.</p>` + h.before
	for g, size := range slices.Repeat([]int{3, 4, 1, 4, 3}, times) {
		day := time.Date(2021, 11, 23, 0, 0, 0, 0, time.UTC).AddDate(0, 0, -19*g)
		dates := strings.NewReplacer("{long}", day.Format("January 2, 2006"), "{abbr}", day.Format("Jan. 2, 2006"), "{us}", day.Format("01/02/2006"),
			"{path}", day.Format("2006/01/02"), "{packed}", day.Format("010206"), "{cells}", day.Format("January 2<td>2006"),
			"{pieces}", day.Format("January <span>2</span>,&nbsp;</b><b>2006"), "{short}", day.Format("1/2/06"), "{dashed}", day.Format("01-02-2006"))
		page += dates.Replace(turn(h.open, g))
		for range size {
			n, way := len(rows), len(rows)
			if h.byGroup {
				way = g
			}
			name, no := firstNames[n/len(parties)]+parties[n%len(parties)], fmt.Sprintf("%d-%s-%d", 19+n%3, []string{"CV", "AP"}[n%2], 840+37*n)
			page += strings.NewReplacer("{name}", name, "{split}", strings.Replace(name, " ", "</b> <b>", 1), "{no}", no, "{a}", `<a href="/files/`+no+`.pdf">`).Replace(dates.Replace(turn(h.item, way)))
			row, err := json.Marshal(listRow{"name": name, "docket": no, "date": day.Format(time.DateOnly), "link": "/files/" + no + ".pdf"})
			require.NoError(t, err)
			rows = append(rows, row)
		}
		page += dates.Replace(turn(h.shut, g))
	}
	return page + h.after + `<p>Last updated December 1, 2021. <a href="/contact">Contact us</a></p>`, rows
}

func TestListsThatWereEditedByHandAreLearned(t *testing.T) {
	t.Parallel()
	picks, times := [][]float64{{0, 0.5}}, 1
	if learntest.SweepHas("varied") {
		picks, times = [][]float64{{0, 0.5}, {0.07, 0.7}, {0.21, 1}}, 8
	}
	sum := 0.0
	for _, name := range slices.Sorted(maps.Keys(handmadeLists)) {
		page, rows := handmadeLists[name].write(t, times)
		var scores []float64
		worst := ""
		for _, pick := range picks {
			score, report := scoreList(t, page, rows, pick)
			if scores = append(scores, score); score == slices.Min(scores) {
				worst = report
			}
			sum += score
		}
		if slices.Min(scores) < 1 {
			t.Logf("%s: %.2f\n%s", name, scores, worst)
		}
	}
	mean := sum / float64(len(picks)*len(handmadeLists))
	t.Logf("%.3f over %d layouts", mean, len(handmadeLists))
	assert.GreaterOrEqual(t, mean, 0.95)
}
