package workflow_test

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/weburl"
	"github.com/trawl/trawl/shared/workflow"
)

func TestADocumentGivesWhatAStepWould(t *testing.T) {
	t.Parallel()
	for text, c := range map[string]struct {
		items string
		field config.Field
		want  []any
	}{
		`<base href="/b/"><li><a href="1">a</a><li>b`:         {"li", config.Field{Selector: "a", As: config.AsURL}, []any{"http://site.test/b/1", nil}},
		`<rss><item><link>http://a.test/</link></item></rss>`: {"item", config.Field{Selector: "link"}, []any{"http://a.test/"}},
		` {"rows": [{"n": "1,091 ha"}]}`:                      {"$.rows[*]", config.Field{Selector: "n", As: config.AsInteger}, []any{json.Number("1091")}},
		`[draft] <li>03/04/2026<li>05/04/2026`:                {"li", config.Field{As: config.AsDate}, []any{"2026-04-03", "2026-04-05"}},
		"n;m\n1,5;a\n2,25;b\n":                                {"$[*]", config.Field{Label: "n", As: config.AsNumber}, []any{json.Number("1.5"), json.Number("2.25")}},
		`<li>a`:                                               {"li", config.Field{Regex: "("}, []any{nil}},
	} {
		doc, err := workflow.Open(workflow.Answer{
			URL: weburl.MustParse("http://site.test/list"), Text: []byte(text), Language: func() string { return "en-GB" },
		})
		require.NoError(t, err)
		assert.Equal(t, c.want, doc.Values(c.field, doc.Find(config.Field{Selector: c.items}, doc.Whole())...), text)
	}
}
