package ledger_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/trawl/trawl/frontier/internal/ledger"
)

func annexed(text, insight, markdown string) ledger.Result {
	r := reads("A", text)
	r.Items[0].Insight, r.Items[0].Markdown = insight, markdown
	return r
}

func (j *job) annex(name string) map[string]string {
	return j.column(`SELECT body FROM annexes WHERE id = r.` + name)
}

func TestAnUnchangedPageStoresItsInsightAndMarkdownOnce(t *testing.T) {
	w := newWorld(t)
	var jobs []*job
	for _, run := range []struct {
		insight, markdown string
		stored            []string
	}{
		{`{"lang":"en"}`, "", []string{`{"lang":"en"}`}},
		{`{"lang":"en"}`, "*a*", []string{`{"lang":"en"}`, "*a*"}},
		{`{"lang":"en"}`, "", []string{`{"lang":"en"}`, "*a*"}},
		{`{"lang":"de"}`, "*a*", []string{`{"lang":"en"}`, "*a*", `{"lang":"de"}`}},
	} {
		j := w.crawl(list("/"), pages{"/": annexed("a", run.insight, run.markdown)})
		assert.Equal(t, run.insight, j.annex("insight")["/"])
		assert.Equal(t, run.markdown, j.annex("markdown")["/"])
		assert.ElementsMatch(t, run.stored, query[string](w, `SELECT body FROM annexes`))
		if jobs = append(jobs, j); len(jobs) > 1 {
			assert.Equal(t, "unchanged", j.column("change")["/"])
		}
	}
	for _, j := range jobs {
		require.NoError(t, j.server.Purge(t.Context(), j.row()))
	}
	assert.Empty(t, query[string](w, `SELECT body FROM annexes`))
}

func TestADuplicateKeepsItsOwnInsightAndOnlyTheMarkdownOfTextThatIsStored(t *testing.T) {
	w, spec, text := newWorld(t), list("/exact", "/near"), article("kettle")
	first := w.crawl(list("/"), pages{"/": annexed(text, `{"canonical_url":"/"}`, "whole")})
	spec.Config.Dedup.StoreNearDuplicates = false
	j := w.crawl(spec, pages{
		"/exact": annexed(text, `{"canonical_url":"/exact"}`, "whole"),
		"/near":  annexed(text+"more", `{"canonical_url":"/near"}`, "whole more"),
	})
	assert.Equal(t, map[string]string{"/exact": `{"canonical_url":"/exact"}`, "/near": `{"canonical_url":"/near"}`}, j.annex("insight"))
	assert.Equal(t, map[string]string{"/exact": "whole", "/near": ""}, j.annex("markdown"))
	assert.Equal(t, first.column("markdown")["/"], j.column("markdown")["/exact"])
}
