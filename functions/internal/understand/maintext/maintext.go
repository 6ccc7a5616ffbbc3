// Package maintext finds a page's main content, in time linear in the size of its tree.
//
// Package outline cuts the text into lines. A small fitted model scores them, and rules of structure
// have the last word. The program in fit writes the model, and credits the data that it is fitted to.
package maintext

import (
	"sync"

	"github.com/trawl/trawl/functions/internal/html/dom"
	"github.com/trawl/trawl/functions/internal/understand/maintext/outline"
	"github.com/trawl/trawl/shared/insight"
)

// Hints is what is already known of the page. Any of it may be empty.
type Hints struct {
	Title, Description string
	Class              insight.Class
}

var (
	lexicon = sync.OnceValue(func() *outline.Lexicon { return outline.NewLexicon(wordWeights) })
	spare   = sync.Pool{New: func() any { return new(outline.Page) }}
)

// maxSpare is the most lines and boxes of an outline whose memory is used again.
const maxSpare = 1 << 14

// Extract returns a page's main content, which is empty only if the page has no visible text.
func Extract(tree *dom.Tree, hints Hints) Content {
	page, _ := spare.Get().(*outline.Page)
	page.Read(tree, lexicon())
	if !page.Settle(hints.Class) {
		page.Describe(hints.Title, hints.Description)
		forest.Add(page.Scores, page.Rows)
		page.Choose(hints.Class)
	}
	content := Content{tree: tree}
	content.Text, content.spans = page.Write(tree)
	content.Root = content.root()
	if page.Text = ""; len(page.Lines)+len(page.Boxes) <= maxSpare {
		spare.Put(page)
	}
	return content
}
