package learn_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/trawl/trawl/controlplane/internal/learn/learntest"
)

func TestABadgeBesideAFewValuesIsNoPartOfThem(t *testing.T) {
	for _, cell := range []string{"<td>", "<td class=subject>"} {
		var page strings.Builder
		for i := 50; i > 0; i-- {
			badge := ""
			if i == 45 || i == 12 {
				badge = `<span class="decoration"><a href="/head">HEAD</a></span>`
			}
			fmt.Fprintf(&page, `<tr><td>r%d%s<a href="/c/%[1]d">Change %[3]d</a>%s<td>Ines`, 700+i, cell, i, badge)
		}
		site := &learntest.Site{Pages: map[string]string{home + "/log": "<table>" + page.String() + "</table>"}}
		result, err := teach(t, site, home+"/log", `{"revision": "r730", "subject": "Change 30"}`)
		require.NoError(t, err)
		rows := fmt.Sprint(crawl(t, site, result.Config, ""))
		assert.Contains(t, rows, "Change 45", result.Config)
		assert.NotContains(t, rows, "HEAD", result.Config)
	}
}
