package list_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestRowsThatAreWrittenOtherwiseAreRead(t *testing.T) {
	boats := []string{"Grey Gull", "North Star", "Salt, Wind and Tide", "Little Tern", "Red Kite", "Slow, Steady", "Blue Moon", "Old Faithful", "Sea Pink"}
	const link = `<a href="/boats/ID">`
	// The examples are rows 0 and 4. Rows 2, 5 and 8 are written in the odd way, and row 4 in the second if there is one.
	for name, c := range map[string]struct{ before, usual, second, odd, after string }{
		"another tag":       {usual: `<p>` + link + `REF</a> <i>NAME</i></p>`, odd: `<ul><li>` + link + `REF</a> <i>NAME</i></ul>`},
		"highlights repeat": {usual: `<p>` + link + `REF</a> <i>NAME</i></p>`, after: `<ul><li><a href="/boats/1">SY-101</a> <i>North Star</i><li><a href="/boats/3">SY-103</a> <i>Little Tern</i></ul>`},
		"separator in name": {before: `<ul>`, usual: `<li>NAME, REF, moored ` + link + `here</a>`},
		"split link":        {usual: `<p>REF ` + link + `NAME</a></p>`, odd: `<p>REF ` + link + `FIRST</a> ` + link + `REST</a></p>`},
		"a second link":     {usual: `<p>REF ` + link + `NAME</a></p>`, odd: `<p>REF ` + link + `NAME</a> <a href="/photos/ID">Photos</a></p>`},
		"notes in the cell": {
			before: `<table><tr><th>Sail<th>Boat`, usual: `<tr><td>REF<td>NAME`,
			second: `<tr><td>REF<td>NAME<br>Sold in May`, odd: `<tr><td>REF<td>NAME<br>Laid up`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			var want []row
			page := `<html lang="en"><h1>Harbour register</h1>` + c.before
			for i, boat := range boats {
				item, ref := c.usual, fmt.Sprint("SY-", 100+i)
				if i%3 == 2 && c.odd != "" {
					item = c.odd
				} else if i == 4 && c.second != "" {
					item = c.second
				}
				first, rest, _ := strings.Cut(boat, " ")
				page += strings.NewReplacer("ID", fmt.Sprint(i), "REF", ref, "NAME", boat, "FIRST", first, "REST", rest).Replace(item)
				want = append(want, row{"boat": boat, "sail": ref})
			}
			page += c.after
			names := []string{"boat", "sail"}
			l, missing, ok := learn(t, page, exampleOf(names, want[0]), exampleOf(names, want[4]))
			require.True(t, ok)
			require.Empty(t, missing)
			got, config := crawl(t, l, page)
			assert.Equal(t, want, got, config)
		})
	}
}
