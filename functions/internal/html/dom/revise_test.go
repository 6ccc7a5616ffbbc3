package dom

import (
	"encoding/hex"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

func typeset(doc string) string {
	tree, text := Parse(doc, Options{}), new(strings.Builder)
	tree.Typeset(text, 0, int32(len(tree.Text)))
	return text.String()
}

func assertTexts(t *testing.T, cases [][2]string) {
	t.Helper()
	for _, c := range cases {
		assert.Equal(t, c[1], typeset(c[0]), c[0])
		checkInvariants(t, Parse(c[0], Options{}))
	}
}

func TestAFormulaIsReadOnce(t *testing.T) {
	t.Parallel()
	const squared = `<math><msup><mi>r</mi><mn>2</mn></msup></math>`
	assertTexts(t, [][2]string{
		{`so ` + squared + `.`, `so r^2.`},
		{`<math><mfrac><mn>1</mn><msqrt><mi>n</mi><mspace/><mo>+</mo><mn>10</mn></msqrt></mfrac><msub><mi>a</mi><mn>12</mn></msub></math>`, `\frac{1}{\sqrt{n +10}}a_{12}`},
		{`<mml:math><mml:msup><mml:mn>10</mml:mn><mml:mn>3</mml:mn></mml:msup></mml:math>`, `10^3`},
		{`a<span class=katex-display><span class=katex><math><mi>π</mi><annotation encoding=application/x-tex>\pi &lt; 4</annotation></math><span>π&lt;4</span></span></span>b`, "a\n\\pi < 4\nb"},
		{`a <span class=MathJax_Preview>r2</span><span class=MathJax><nobr>r2</nobr>` + squared + `</span><script type=math/tex>r^{2}</script> b`, `a r^{2} b`},
		{`<script type=math/tex>x</script> <script type=math/tex>y</script>`, `x y`},
		{`a <mjx-container><svg><text>r2</text></svg><mjx-assistive-mml>` + squared + `</mjx-assistive-mml></mjx-container>`, `a r^2`},
		{`a <span class=mwe-math-element><span hidden>` + squared + `</span><img alt="{\displaystyle r^{2}}"></span>, b`, `a r^{2}, b`},
		{`a ` + squared + `<img class=math alt="r^2"> b`, `a r^2 b`},
		{`a (<img class=latex alt="\sum_i i" src=/l.png>) <img src=/maths-class.jpg alt="Our class">`, `a (\sum_i i)`},
		{`<span class=katex><span>x</span></span> <math>is a tag<p>and more`, "x is a tag\nand more"},
	})
}

func TestLineNumbersAreNoPartOfCode(t *testing.T) {
	t.Parallel()
	assertTexts(t, [][2]string{
		{"<pre><code><span style='user-select:none'>1</span>a\n<span style='user-select:none'>2</span>  b</code></pre>", "a\n  b"},
		{"<pre><span class='comment linenumber react-syntax-highlighter-line-number'>9</span>a\n<span aria-hidden=true>10</span>7</pre>", "a\n7"},
		{"<table><tr><td><pre>4\n5\n</pre><td><pre>a\nb</pre></table>", "a\nb"},
		{"<div class=language-js><pre>a\nb</pre><div class=line-numbers-wrapper><span>1</span><br><span>2</span></div></div>", "a\nb"},
		{"<div class='syntaxhighlighter c'><table><tr><td class=gutter><div>1</div>\n <div>2</div><td class=code><div><code>a</code> <code>{</code></div>\n <div>&nbsp;&nbsp;b</div></table></div>c", "a {\n  b\nc"},
		{`<div class="fragment"><div class="line"><span class=lineno>  1</span>a</div>` + "\n" + `<div class="line"><span class=lineno>  2</span> b</div></div>`, "a\n b"},
		// These numbers are content.
		{"<div class=line-numbers-mode><pre class=line-numbers><code>42</code></pre></div>", "42"},
		{"<pre><span class='code-line line-number'><span>1</span> + 2</span></pre><pre>1\n2\n3</pre>", "1 + 2\n1\n2\n3"},
		{"<table><tr><td class=line-number>12<td>Harbour</table><div class=gutter>7</div>", "12\tHarbour\n7"},
	})
}

func TestCodeKeepsItsLinesByAStyle(t *testing.T) {
	t.Parallel()
	for doc, isCode := range map[string]bool{
		"<div style='font-family:monospace;white-space:pre-wrap'>a\n  b</div>": true,
		"<p><code class='block whitespace-pre'>a\n  b</code>":                  true,
		"<figure><code>a\n  b</code></figure>":                                 true,
		"<p><code>a\n  b</code>":                                               false,
		"<div style='white-space:pre-line'>a\n  b</div>":                       false,
	} {
		tree := Parse(doc, Options{})
		assert.Equal(t, isCode, tree.Text == "a\n  b", doc)
		assert.Equal(t, isCode, tree.Nodes[1].Tag == Pre || tree.Nodes[2].Tag == Pre, doc)
	}
}

func TestAHeadingLosesItsControls(t *testing.T) {
	t.Parallel()
	assertTexts(t, [][2]string{
		{`<h2><a href=#use>#</a> Use <a href=#use>Permalink</a></h2>`, "Use"},
		{`<div><h2>Life</h2><span class=mw-editsection>[<a href=/e>muokkaa</a>]</span></div>`, "Life"},
		{`<h3>Life <span>[<a href="?action=edit">edit</a>]</span></h3><h3>Work <a href=/e>[Edit]</a></h3>`, "Life\nWork"},
		{`<h3>operator<span>[]</span> in C#</h3><h2><a href=#edit>Edit</a></h2><p><a href=#n>§</a> 4`, "operator[] in C#\nEdit\n§ 4"},
	})
}

func TestEachRowOfATableIsWhole(t *testing.T) {
	t.Parallel()
	assertTexts(t, [][2]string{
		{`<table><tr><td>a<td rowspan=3>b<td>c<td rowspan=2>d<tr><td>e<td>f<tr><td>g<td>h<td>i<tr><td colspan=2>j<td>k</table>`, "a\tb\tc\td\ne\tb\tf\td\ng\tb\th\ti\nj\t\tk"},
		{`<table><thead><tr><th rowspan=9>a<th>b<tbody><tr><td>c<td>d</table>`, "a\tb\nc\td"},
		{`<table><tr><td>Wifi<td><i class=ok title=Yes></i><td><svg><title>No</title></svg><td><img src=/tick.png alt=Some><td><button aria-label=Delete></button>` +
			`<td><img src=/room.jpg alt=Room></table>`, "Wifi\tYes\tNo\tSome"},
	})
}

func TestAnExponentIsApartFromItsBase(t *testing.T) {
	t.Parallel()
	assertTexts(t, [][2]string{
		{`4 m<sup>2</sup>, 10<sup><i>9</i></sup>, 2<sup>n</sup>, e<sup>−<i>kt</i></sup>, 10<sup>1.5</sup>, 2<sup>2<sup>n</sup></sup>`, `4 m², 10⁹, 2^n, e^(−kt), 10^(1.5), 2^2^n`},
		{`2<sup>nd</sup>, 3<sup>e</sup>, M<sup>me</sup>, fact<sup>[4]</sup>, Brand<sup>TM</sup>, $5<sup>.99</sup>`, `2nd, 3e, Mme, fact[4], BrandTM, $5.99`},
	})
}

func TestAMaskedAddressIsRead(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		address, key := rapid.StringMatching(`[a-zé.]{1,9}@[a-z0-9.]{1,9}`).Draw(t, "address"), rapid.Byte().Draw(t, "key")
		code := []byte{key}
		for _, c := range []byte(address) {
			code = append(code, c^key)
		}
		require.Equal(t, "to "+address+".", typeset(`to <span data-cfemail=`+hex.EncodeToString(code)+`>[hidden]</span>.`))
	})
	assert.Equal(t, "[hidden]", typeset(`<span data-cfemail=zz>[hidden]</span>`))
}

func TestRevisingLeavesAnyTreeSound(t *testing.T) {
	t.Parallel()
	soup := strings.Split("<math>|</math>|<math/>|<msup>|<span class=katex>|<span class=MathJax_Preview>|<div class=MathJax_Display>|<script type=math/tex>x</script>|"+
		"<img class=latex alt=x>|</span>|</div>|<pre>|</pre>|<span class=ln>|<td class=gutter>|1|2\n3|\n| |x|<table>|<tr>|<td rowspan=3>|<td colspan=2>|<td>|</table>|"+
		"<i title=y></i>|<h2>|</h2>|<a href=#>|#|</a>|<b data-cfemail=0061>|</b>|<sup>|</sup>|<div class=cm-content>|<code style=white-space:pre>|</code>|<p>|<b hidden>|<head>|<svg>", "|")
	rapid.Check(t, func(t *rapid.T) {
		for range 30 {
			doc := strings.Join(rapid.SliceOfN(rapid.SampledFrom(soup), 5, 40).Draw(t, "pieces"), "")
			checkInvariants(t, Parse(doc, Options{}))
			typeset(doc)
		}
	})
}
