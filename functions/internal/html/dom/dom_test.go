package dom

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/net/html"
	"pgregory.net/rapid"
)

// shape writes a node as name(children), and a text in quotes.
func shape(t *Tree, id ID) string {
	if t.Nodes[id].Tag == Text {
		return fmt.Sprintf("%q", t.Line(id))
	}
	var children []string
	for child := range t.Children(id) {
		children = append(children, shape(t, child))
	}
	if id == Root {
		return strings.Join(children, " ")
	}
	return strings.ToLower(t.Name(id)) + "(" + strings.Join(children, " ") + ")"
}

func TestUntidyMarkupIsRepaired(t *testing.T) {
	t.Parallel()
	for doc, want := range map[string]string{
		`<P>a<p>b<div>c</div>`:                                   `p("a") p("b") div("c")`,
		`<ul><li>a<ul><li>b</ul><li><div>c<li>d</ul>`:            `ul(li("a" ul(li("b"))) li(div("c")) li("d"))`,
		`<dl><dt>a<dd>b<dt>c</dl>`:                               `dl(dt("a") dd("b") dt("c"))`,
		`<table><tr><td>a<td><b>b<tr><th>c</table>d`:             `table(tr(td("a") td(b("b"))) tr(th("c"))) "d"`,
		`<div><table><tr><td>a</div>b</table>c</div>d`:           `div(table(tr(td("a" "b"))) "c") "d"`,
		`<a>a<a>b</a>c`:                                          `a("a") a("b") "c"`,
		`<a><div>a</a></div>b`:                                   `a(div("a")) "b"`,
		`<h1>a</h2>b<h2>c<h3>d`:                                  `h1("a") "b" h2("c") h3("d")`,
		`<head><title>a</title><meta><p>b`:                       `head(title("a") meta()) p("b")`,
		`<body><p>a</body></html><body>b`:                        `body(p("a" "b"))`,
		`<x-a><x-b>a</X-A>b`:                                     `x-a(x-b("a")) "b"`,
		`<svg><path/><g>a<p>b`:                                   `svg(path() g("a")) p("b")`,
		`<svg><desc><p>a</p></desc><text>b</text></svg>`:         `svg(desc(p("a")) text("b"))`,
		`<script><!--<script></script>--></script>a`:             `script("") "a"`,
		`<select><option>a<option>b<optgroup><option>c</select>`: `select(option("a") option("b") optgroup(option("c")))`,
	} {
		assert.Equal(t, want, shape(Parse(doc, Options{}), Root), doc)
	}
}

func TestEachElementHasItsPartOfTheText(t *testing.T) {
	t.Parallel()
	tree := Parse("<div> <p>One  <b>two</b>\n</p><p hidden>no <i>one</i></p><hr><pre>\n a\r\n  b\n</pre></div> &lt;3", Options{})
	assert.Equal(t, "One two\n a\n  b\n<3", tree.Text)
	texts := map[Tag][]string{}
	for id, n := range tree.Nodes {
		texts[n.Tag] = append(texts[n.Tag], tree.Visible(ID(id)))
		if n.Tag == P && n.Hidden {
			assert.Equal(t, "no one", tree.Line(ID(id)))
		}
	}
	assert.Equal(t, []string{"One two\n a\n  b"}, texts[Div])
	assert.Equal(t, []string{"One two", ""}, texts[P])
	assert.Equal(t, []string{"two"}, texts[B])
	assert.Equal(t, []string{""}, texts[Hr])
}

func TestTextIsTypesetForAReader(t *testing.T) {
	t.Parallel()
	for doc, want := range map[string]string{
		`<table><tr><th>a b<th>c<th>d<tr><td>e<td><td hidden>x<td>5</table>f`:             "a b\tc\td\ne\t\t5\nf",
		`2<sup>32</sup>, 10<sup>−6</sup>, 1<sup>st</sup>, note<sup>3</sup>`:               "2³², 10⁻⁶, 1st, note³",
		`<del>$20</del><ins>$15</ins>`:                                                    "$20 $15",
		"<pre><span class=ln> 1</span>a\n<span class=ln> 2</span><span class=mi>7</span>": "a\n7",
		"<table><td class=linenos><div><pre><span>1</span></pre></div><td><pre>a":         "a",
	} {
		tree, got := Parse(doc, Options{}), new(strings.Builder)
		tree.Typeset(got, 0, int32(len(tree.Text)))
		assert.Equal(t, want, got.String(), doc)
	}
}

func TestATreeStopsGrowingAtItsLimit(t *testing.T) {
	t.Parallel()
	assert.False(t, Parse("<p>a", Options{}).Cut)
	tree := Parse(strings.Repeat("<p>a", MaxNodes), Options{})
	assert.True(t, tree.Cut)
	assert.InDelta(t, MaxNodes, len(tree.Nodes), 2)
}

func TestDeepNestingLosesNoText(t *testing.T) {
	t.Parallel()
	const depth = 10_000
	tree := Parse("<main>"+strings.Repeat("<div>a", depth)+"<script>x</script>"+strings.Repeat("</div>", depth)+"b</main>c", Options{})
	checkInvariants(t, tree)
	assert.Equal(t, strings.Repeat("a\n", depth)+"b\nc", tree.Text)
}

func checkInvariants(t require.TestingT, tree *Tree) {
	require.EqualValues(t, len(tree.Nodes), tree.Nodes[Root].End)
	depths := make([]int, len(tree.Nodes))
	for i, n := range tree.Nodes[1:] {
		id, parent := ID(i+1), tree.Nodes[n.Parent]
		depths[id] = depths[n.Parent] + 1
		nested := n.Parent < id && id < n.End && n.End <= parent.End && depths[id] <= maxDepth+2
		placed := n.From <= n.To && int(n.To) <= len(tree.Text) && (n.From == n.To || parent.From <= n.From && n.To <= parent.To && !n.Hidden)
		if !nested || !placed {
			require.Fail(t, "a node is out of place", "node %d is %+v, in %+v", id, n, parent)
		}
	}
}

// compareStartTags compares elements' names and attributes with those that x/net/html's tokenizer reads.
func compareStartTags(t require.TestingT, doc string) {
	tree := Parse(doc, Options{})
	checkInvariants(t, tree)
	var want, got []string
	tokens := html.NewTokenizer(strings.NewReader(doc))
	for kind := tokens.Next(); kind != html.ErrorToken; kind = tokens.Next() {
		if token := tokens.Token(); kind == html.StartTagToken || kind == html.SelfClosingTagToken {
			value := ""
			for i := len(token.Attr) - 1; i >= 0; i-- {
				if token.Attr[i].Key == "x" {
					value = token.Attr[i].Val
				}
			}
			want = append(want, token.Data+" "+value)
		}
	}
	for id, n := range tree.Nodes[1:] {
		if n.Tag != Text {
			got = append(got, strings.ToLower(tree.Name(ID(id+1)))+" "+tree.Attr(ID(id+1), "x"))
		}
	}
	require.Equal(t, want, got)
}

var pieces = []string{
	"<a", "<P", "<div>", "</div>", "</a>", "<script>", "</script>", "<script ", "</SCRIPT ", "<style>", "</style>", "<title>", "</title>", "<td>", "<table>", "</table>",
	"<li>", "<pre>", "<template>", "</template>", "<span hidden>", "</span>", "<!--", "-->", "--!>", "<!", "<?", "</", "<", ">", "/", " x=", " X", "=", `"`, "'", " ", "\n", "-",
	"word", "&amp;", "&copy", "&copyx;", "&#65", "&", ";",
}

func TestStartTagsAreThoseOfTheStandard(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		compareStartTags(t, strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 40).Draw(t, "pieces"), ""))
	})
}

func TestWhiteSpaceIsCollapsedAtAnyOffset(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOf(rapid.SampledFrom([]string{"a", "word", "é!", "longer words here", " ", "\n", "\t"})).Draw(t, "text"), "")
		require.Equal(t, strings.Join(strings.Fields(text), " "), OneLine(text))
	})
}

func FuzzParse(f *testing.F) {
	f.Add(strings.Join(pieces, ""), false)
	f.Add("<svg><title/><foreignObject><p>a<![CDATA[b]]></svg><pre> \n", true)
	f.Fuzz(func(t *testing.T, doc string, xml bool) {
		tree := Parse(doc, Options{XML: xml, Scripted: xml})
		checkInvariants(t, tree)
		tree.Release()
	})
}
