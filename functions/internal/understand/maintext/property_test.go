package maintext_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/trawl/trawl/functions/internal/html/dom"
	"github.com/trawl/trawl/shared/insight"
)

// checkInvariants requires that visible text gives content, and that Keeps and Root agree with Text.
func checkInvariants(t require.TestingT, doc string, class insight.Class) {
	tree, content := extract(doc, class)
	require.Equal(t, tree.Text == "", content.Text == "")
	require.LessOrEqual(t, len(content.Text), len(tree.Text))
	var kept strings.Builder
	for id, n := range tree.Nodes {
		if content.Keeps(dom.ID(id)) && n.Tag == dom.Text {
			kept.WriteString(tree.Visible(dom.ID(id)))
		}
	}
	unspaced := strings.NewReplacer(" ", "", "\n", "", "\t", "", "\f", "")
	require.Equal(t, unspaced.Replace(content.Text), unspaced.Replace(kept.String()))
}

// anyMarkup draws pages of tag soup.
func anyMarkup() *rapid.Generator[string] {
	pieces := append(strings.Split(`<p>|</p>|<div class="post">|<div class="menu">|<div id="comments">|</div>|<nav>|</nav>|<main>|</main>|`+
		`<footer>|<a href="/">|<a href="#">¶</a>|</a>|<pre>|</pre>|<br>|<table>|<tr>|<td>|</table>|<ul>|<li>|</ul>|<dl>|<dd>|<h1>|</h1>|`+
		`<span style="display:none">|</span>|<select>|</select>|<textarea>|</textarea>|<code>|<img>|<figure>|&nbsp;|word|12|語| |`+"\n", "|"), prose)
	return rapid.Map(rapid.SliceOfN(rapid.SampledFrom(pieces), 5, 80), func(parts []string) string { return strings.Join(parts, "") })
}

var anyClass = rapid.SampledFrom([]insight.Class{insight.ClassOther, insight.ClassNews, insight.ClassProduct})

func TestKeepsAgreesWithTextOnAnyMarkup(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) { checkInvariants(t, anyMarkup().Draw(t, "page"), anyClass.Draw(t, "class")) })
}

func TestANewFigureChangesNothingElse(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		before, after, class := anyMarkup().Draw(t, "before"), anyMarkup().Draw(t, "after"), anyClass.Draw(t, "class")
		textWith := func(figure string) string {
			_, content := extract(site(prose+before+" Fee: "+figure+" euros "+after), class)
			return strings.Replace(content.Text, "Fee: "+figure, "Fee:", 1)
		}
		require.Equal(t, textWith("9"), textWith(rapid.SampledFrom([]string{"7", "10", "9.50", "1,250"}).Draw(t, "figure")))
	})
}

func FuzzExtract(f *testing.F) {
	f.Add(site(prose))
	f.Add("<pre> a\n</pre><select><option>b</select>c<a href=#>#</a>")
	f.Fuzz(func(t *testing.T, doc string) { checkInvariants(t, doc, insight.ClassOther) })
}
