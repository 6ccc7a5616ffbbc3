package workflow_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/workflow"
)

func TestANextPageThatIsNotFollowedIsReported(t *testing.T) {
	const (
		dead    = `pagination: {type: next_button, selector: a.onward}`
		goesOn  = `<nav class="pager"><b>1</b> <a href="?page=2">2</a> <a rel="next" href="?page=2">Next</a></nav>`
		last    = `<nav class="pager"><a href="?page=1">Previous</a> <a href="?page=1">1</a> <b>2</b></nav>`
		article = `<a rel="next" href="/another-story">Next</a>`
	)
	for name, c := range map[string]struct {
		pagination, seed, pager  string
		warns, previewWarns, cut bool
	}{
		"a dead selector":    {dead, "/list", goesOn, true, true, true},
		"a header that went": {`pagination: {type: link_header}`, "/list", goesOn, true, true, true},
		"no pagination":      {"", "/list", goesOn, true, true, false},
		"an unsure link":     {dead, "/list", article, false, true, false},
		"one page":           {dead, "/list", "", false, false, false},
		"the last page":      {dead, "/list?page=2", last, false, false, false},
		"a disabled button":  {dead, "/list", `<a class="onward disabled">Next</a>` + goesOn, false, false, false},
		"switched off":       {`pagination: {enabled: false}`, "/list", goesOn, false, false, false},
		"one page wanted":    {`pagination: {type: next_button, selector: a.onward, max_pages: 1}`, "/list", goesOn, false, false, false},
		"a live selector":    {`pagination: {type: next_button, selector: "a[rel]"}`, "/list", goesOn, false, false, false},
	} {
		text := `
steps:
- name: list
  type: crawl
  config:
    url: ${variables.seed_url}
    extraction: {item_selector: li, fields: {title: h2}}
    ` + c.pagination
		for _, preview := range []bool{false, true} {
			job, warns := jobOf(t, text, config.Run{SeedURL: origin + c.seed}), c.warns
			if preview {
				job.Mode, warns = config.ModePreview, c.previewWarns
			}
			p, err := workflow.Compile(job, nil)
			require.NoError(t, err)
			y, err := readFirst(t, p, `<ul><li><h2>A</h2><li><h2>B</h2></ul>`+c.pager)
			require.NoError(t, err, name)
			assert.Equal(t, c.cut && !preview, y.Cut, name)
			assert.Equal(t, warns, strings.Contains(y.Warning, " on at "+origin), "%s: %s", name, y.Warning)
		}
	}
}
