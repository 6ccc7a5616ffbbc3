package markdown_test

import (
	"html"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/require"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	renderer "github.com/yuin/goldmark/renderer/html"
	"pgregory.net/rapid"

	"github.com/trawl/trawl/functions/internal/html/dom"
)

// parser passes raw HTML on, so that any which is let through shows as an element.
var parser = goldmark.New(goldmark.WithExtensions(extension.Table, extension.Strikethrough, extension.TaskList),
	goldmark.WithRendererOptions(renderer.WithUnsafe()))

// sources names, for each element that Markdown can give, those of the test's pages that may cause it.
var sources = map[string]string{
	"em": "i", "strong": "b dt", "del": "del", "code": "code pre", "pre": "pre", "a": "a", "img": "img", "br": "br", "hr": "hr", "h2": "h2",
	"ul": "ul", "ol": "ol", "li": "li", "blockquote": "blockquote",
	"table": "table", "thead": "table", "tbody": "table", "tr": "table", "th": "table", "td": "table",
}

var texts = rapid.Map(rapid.SliceOfN(rapid.SampledFrom([]string{
	"a", "b", "語", " ", " ", "\n", "\u00a0", "    ", "*", "**", "_", "~", "~~~", "`", "```", "\\", "#", "-", "---", "+", "=", "1.", "2)", ">", "<", "<x>", "<!--",
	"[", "]", "[ ]", "[a]: b", "]:", "(", ")", "!", "|", ":", "&", "amp;", "#35;", "€", `"`, "<http://a.test>",
}), 1, 4), func(parts []string) string { return html.EscapeString(strings.Join(parts, "")) })

func markup(t *rapid.T, depth int) string {
	var page strings.Builder
	for range rapid.IntRange(1, 3).Draw(t, "children") {
		shape := "T"
		if depth > 0 {
			shape = rapid.SampledFrom([]string{
				"T", "T", "T", "<b>@</b>", "<b>@</b>", "<i>@</i>", "<i>@</i>", "<del>@</del>", "<code>@</code>", `<a href="/T">@</a>`, `<img src=/i alt="T">`,
				"<br>", "<hr>", "<div>@</div>", "<h2>@</h2>", "<pre>@</pre>", "<blockquote>@</blockquote>", "<ul><li>@</li><li>@</li></ul>",
				"<ol><li>@</li>@<li>@</li></ol>", "<dl><dt>@</dt><dd>@</dd></dl>", "<table><tr><th>@<th>T<tr><td>T<td>@</table>",
			}).Draw(t, "shape")
		}
		for _, c := range shape {
			switch c {
			case 'T':
				page.WriteString(texts.Draw(t, "text"))
			case '@':
				page.WriteString(markup(t, depth-1))
			default:
				page.WriteRune(c)
			}
		}
	}
	return page.String()
}

func TestAParserReadsBackTheSameWordsAndNoOtherMarkup(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		page := markup(t, rapid.IntRange(0, 3).Draw(t, "depth"))
		written := convert(page)
		var rendered strings.Builder
		require.NoError(t, parser.Convert([]byte(written), &rendered))
		t.Logf("%q\n%q\n%q", page, written, rendered.String())

		before, after := dom.Parse(page, dom.Options{}), dom.Parse(rendered.String(), dom.Options{})
		require.Equal(t, strings.Fields(before.Text), strings.Fields(after.Text))
		allowed := map[string]bool{"p": true}
		for tag, causes := range sources {
			for cause := range strings.FieldsSeq(causes) {
				allowed[tag] = allowed[tag] || strings.Contains(page, "<"+cause+">") || strings.Contains(page, "<"+cause+" ")
			}
		}
		for id := dom.ID(1); int(id) < len(after.Nodes); id++ {
			require.True(t, after.Nodes[id].Tag == dom.Text || allowed[after.Name(id)], "<%s> was injected", after.Name(id))
		}
	})
}

func TestCodeInAHeadingKeepsItsWordsApart(t *testing.T) {
	t.Parallel()
	require.Equal(t, "## `a b c`\n", convert("<h2><pre>a<span> b </span>c</pre></h2>"))
}

func FuzzAnyPageGivesValidText(f *testing.F) {
	f.Add("<table><tr><td rowspan=2><a href=#><b>a</b><pre>`\x00</pre><td><ol start=-1><li><img src=a alt=é>")
	f.Fuzz(func(t *testing.T, page string) {
		written := convert(strings.ToValidUTF8(page, "?"))
		require.True(t, utf8.ValidString(written))
		require.NotContains(t, written, "\x00")
	})
}
