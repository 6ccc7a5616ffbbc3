// Package understand says what an HTML page is and holds, with no selectors: its main text, class,
// topics and product. All of it comes from one parse, in time linear in the page's size.
package understand

import (
	"cmp"

	"github.com/trawl/trawl/functions/internal/html/dom"
	"github.com/trawl/trawl/functions/internal/html/page"
	"github.com/trawl/trawl/functions/internal/understand/classify"
	"github.com/trawl/trawl/functions/internal/understand/language"
	"github.com/trawl/trawl/functions/internal/understand/maintext"
	"github.com/trawl/trawl/functions/internal/understand/markdown"
	"github.com/trawl/trawl/functions/internal/understand/meta"
	"github.com/trawl/trawl/functions/internal/understand/product"
	"github.com/trawl/trawl/functions/internal/understand/topics"
	"github.com/trawl/trawl/shared/insight"
	"github.com/trawl/trawl/shared/weburl"
)

// Reading is a page whose main content has been found. It is valid until the page is released.
type Reading struct {
	page    *page.Page
	address weburl.URL
	facts   meta.Facts
	class   insight.Class
	content maintext.Content
}

// Read reads the page that was served from u.
func Read(p *page.Page, u weburl.URL) *Reading {
	r := &Reading{page: p, address: u, facts: meta.Read(p.Tree, p.Base)}
	r.class = classify.Of(p.Tree, &r.facts, p.Title, u)
	r.content = maintext.Extract(p.Tree, maintext.Hints{Title: p.Title, Description: r.facts.Description, Class: r.class})
	return r
}

// Text returns the main text.
func (r *Reading) Text() string { return r.content.Text }

// Markdown returns the main content as Markdown.
func (r *Reading) Markdown() string {
	return markdown.Of(r.page.Tree, r.content.Root, r.content.Keeps, r.page.Base)
}

// MarkdownOf returns all of a fragment of the page's HTML as Markdown.
func (r *Reading) MarkdownOf(fragment string) string {
	tree := dom.Parse(fragment, dom.Options{})
	defer tree.Release()
	return markdown.Of(tree, dom.Root, func(dom.ID) bool { return true }, r.page.Base)
}

// Insight returns all else that is understood of the page. text is what its record holds: the main
// text, or what a selector chose. contentLanguage is the response's header of that name.
func (r *Reading) Insight(text, contentLanguage string) insight.Page {
	f := &r.facts
	about := cmp.Or(text, r.content.Text)
	lang := language.Of(cmp.Or(f.Lang, contentLanguage), about, r.page.Tree.Text)
	understood := insight.Page{
		Description: f.Description, Lang: lang, Author: f.Author, PublishedAt: f.PublishedAt, CanonicalURL: f.CanonicalURL,
		OG: f.OG, Headings: f.Headings, HeadingLevels: f.HeadingLevels, JSONLD: f.JSONLD, Microdata: f.Microdata,
		WordCount: topics.WordCount(text), LinksOut: f.LinksOut,
		Class: r.class, Topics: topics.Of(r.page.Title, f.Headings, topics.Unsigned(about, f.Author), lang),
	}
	if r.class == insight.ClassProduct {
		understood.Product = product.Read(r.page.Tree, f, r.page.Title, r.address, r.page.Base)
	}
	return understood
}
