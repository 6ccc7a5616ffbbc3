package workflow

import (
	"bytes"
	"slices"

	"github.com/PuerkitoBio/goquery"
	"golang.org/x/net/html"

	"github.com/trawl/trawl/shared/field"
	"github.com/trawl/trawl/shared/outcome"
	"github.com/trawl/trawl/shared/tree"
	"github.com/trawl/trawl/shared/weburl"
)

// isXML reports whether the answer is XML, and the step selects anything in it.
func (e *extraction) isXML() bool {
	x := &e.step.extractor
	selects := x.json || len(x.fields) > 0 || x.elements != nil
	return selects && !e.answer.Rendered && tree.IsXML(e.answer.Text, e.answer.Header.Get("Content-Type"))
}

// extractXML also serves an api step that has only selectors, since those do not say what they are for.
func (e *extraction) extractXML() *Error {
	x, pg := &e.step.extractor, &e.page
	notJSON := &Error{outcome.BadContent, `the answer is XML, and the step reads JSON; ` +
		`give it "extraction", with an item_selector and fields, in place of "response"`}
	if x.json && (e.step.Config.Response != nil || e.step.pager != nil) {
		return notJSON
	} else if err := pg.parseXML(e.answer.Text); err != nil {
		return err
	}
	if e.readRows(x.htmlItems(pg, pg.root()), false); x.json && (!e.hasData() || len(x.fields) == 0) {
		return notJSON
	}
	return nil
}

func (pg *page) parseXML(text []byte) *Error {
	root, err := tree.XML(text)
	if err != nil {
		return &Error{outcome.BadContent, "the answer cannot be read as XML: " + err.Error()}
	}
	// Only HTML writes a link's query in the page's charset.
	pg.tree, pg.charset = goquery.NewDocumentFromNode(root).Selection, nil
	if bytes.Contains(text, []byte(field.XMLBase)) {
		settleBases(root, pg.base, false)
	}
	return nil
}

// settleBases makes each xml:base absolute, and the links in attributes that are under one.
func settleBases(n *html.Node, base weburl.URL, based bool) {
	if i := slices.IndexFunc(n.Attr, func(a html.Attribute) bool { return a.Key == field.XMLBase }); i >= 0 {
		if own, err := base.Resolve(n.Attr[i].Val); err == nil {
			base = own
		}
		n.Attr[i].Val, based = base.String(), true
	}
	if based {
		field.Rebase(n, base.String())
	}
	for child := range n.ChildNodes() {
		settleBases(child, base, based)
	}
}
