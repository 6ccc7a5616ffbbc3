package dom_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/trawl/trawl/functions/internal/html/dom"
)

func TestABrowsersMarksAreHeededUnlessTheyAreIgnored(t *testing.T) {
	t.Parallel()
	for html, want := range map[string][2]string{
		`<p>one <span data-trawl-hidden="">two <b>three</b></span> four`:                                {"one four", "one two three four"},
		`<p>one<iframe data-trawl-frame=""><h2>two</h2><b>three</iframe>four<iframe><p>five</iframe>`:   {"one\ntwo\nthree\nfour", "one four"},
		`<iframe data-trawl-frame><p>one</iframe><iframe data-trawl-frame><table><td>two</iframe>three`: {"one\ntwo\nthree", "three"},
		`<div data-trawl-hidden><iframe data-trawl-frame><p>one</iframe>two</div>three`:                 {"three", "two\nthree"},
	} {
		assert.Equal(t, want[0], dom.Parse(html, dom.Options{}).Text, html)
		assert.Equal(t, want[1], dom.Parse(html, dom.Options{IgnoreMarks: true}).Text, html)
	}
}
