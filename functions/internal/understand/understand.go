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
	// own is Trawl's choice from the whole page, and main is that too unless selectors have corrected it.
	own, main mainContent
}

type mainContent struct {
	tree    *dom.Tree
	content maintext.Content
	// selected is set if all of the tree is content.
	selected bool
}

// Read reads the page that was served from u.
func Read(p *page.Page, u weburl.URL) *Reading {
	r := &Reading{page: p, address: u, facts: meta.Read(p.Tree, p.Base)}
	r.class = classify.Of(p.Tree, &r.facts, p.Title, u)
	r.own = r.extract(p.Tree)
	r.main = r.own
	return r
}

func (r *Reading) extract(tree *dom.Tree) mainContent {
	return mainContent{tree: tree, content: maintext.Extract(tree, maintext.Hints{Title: r.page.Title, Description: r.facts.Description, Class: r.class})}
}

// Text returns the main text.
func (r *Reading) Text() string { return r.main.content.Text }

// OwnText returns the main text as it is with no selectors.
func (r *Reading) OwnText() string { return r.own.content.Text }

// CanonicalURL returns the one that the page names, or "".
func (r *Reading) CanonicalURL() string { return r.facts.CanonicalURL }

// Markdown returns the main content as Markdown.
func (r *Reading) Markdown() string {
	if r.main.selected {
		return markdown.Of(r.main.tree, dom.Root, func(dom.ID) bool { return true }, r.page.Base)
	}
	return r.titledMarkdown()
}

// MarkdownOf returns all of a fragment of the page's HTML as Markdown.
func (r *Reading) MarkdownOf(fragment string) string { return MarkdownOf(fragment, r.page.Base) }

// MarkdownOf returns all of a fragment of HTML, whose links are relative to base, as Markdown.
func MarkdownOf(fragment string, base weburl.URL) string {
	tree := dom.Parse(fragment, dom.Options{})
	defer tree.Release()
	return markdown.Of(tree, dom.Root, func(dom.ID) bool { return true }, base)
}

// LanguageTag returns a page's language, with its region if the page declares one. It needs no main text.
func LanguageTag(p *page.Page, contentLanguage string) string {
	return language.Tag(cmp.Or(meta.Read(p.Tree, p.Base).Lang, contentLanguage), p.Text)
}

// Insight returns all else that is understood of the page. text is what its record holds: the main
// text, or what a selector chose. contentLanguage is the response's header of that name.
func (r *Reading) Insight(text, contentLanguage string) insight.Page {
	f := &r.facts
	about := cmp.Or(text, r.OwnText())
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
