package understand

// This file applies a user's selectors. They are written against a browser's tree, so they prune the
// standard's, and what is left is read as a page of its own.

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/PuerkitoBio/goquery"
	"golang.org/x/net/html"

	"github.com/trawl/trawl/functions/internal/html/dom"
	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/selector"
	"github.com/trawl/trawl/shared/tree"
)

// ErrNoMain says that a page has no text where main_selector points.
var ErrNoMain = errors.New("main_selector found no text")

// ErrAllExcluded says that a page has no text but what exclude_selectors match.
var ErrAllExcluded = errors.New("exclude_selectors left no text")

// Choose corrects the main text and Markdown. With ErrAllExcluded there is no text. After another error
// they are Trawl's own choice: with ErrNoMain from what is not excluded, and otherwise from the whole page.
func (r *Reading) Choose(choice config.ContentChoice, options dom.Options) error {
	root, err := tree.StandardHTML([]byte(r.page.Tree.Source()), options.Scripted)
	if err != nil {
		return fmt.Errorf("main_selector and exclude_selectors were not applied: %w", err)
	}
	excluded, err := find(root, choice.ExcludeSelectors...)
	if err != nil {
		return fmt.Errorf("exclude_selectors were not applied: %w", err)
	}
	main, err := find(root, choice.MainSelector)
	if err != nil {
		return fmt.Errorf("main_selector was not applied: %w", err)
	}
	for _, n := range excluded {
		empty(n)
	}
	rest := r.page.Tree
	if len(excluded) > 0 {
		rest = reparse(root, options)
	}
	if len(main) > 0 {
		keepOnly(root, main)
		if tree := reparse(root, options); tree.Text != "" {
			var text strings.Builder
			tree.Typeset(&text, 0, int32(len(tree.Text)))
			r.main = mainContent{tree: tree, selected: true}
			r.main.content.Text = text.String()
			return nil
		}
	}
	if rest != r.page.Tree {
		r.main = r.extract(rest)
	}
	if r.Text() == "" && r.OwnText() != "" {
		return ErrAllExcluded
	}
	if choice.MainSelector != "" {
		return ErrNoMain
	}
	return nil
}

func find(root *html.Node, selectors ...string) (found []*html.Node, _ error) {
	search, document := selector.NewSearch(nil), goquery.NewDocumentFromNode(root).Selection
	for _, text := range selectors {
		if text == "" {
			continue
		}
		css, err := selector.CompileCSS(text)
		if err != nil {
			return nil, err
		}
		found = append(found, search.Find(css, document).Nodes...)
	}
	return found, search.Err()
}

// empty takes all content out of an element. It stays, to part its neighbours and to hold its place in a table.
func empty(n *html.Node) {
	for n.FirstChild != nil {
		n.RemoveChild(n.FirstChild)
	}
	n.Attr = slices.DeleteFunc(n.Attr, func(a html.Attribute) bool { return a.Key != "rowspan" && a.Key != "colspan" })
	if n.Data == "hr" || n.Data == "img" {
		n.Attr = []html.Attribute{{Key: "hidden"}}
	}
}

// keepOnly leaves the chosen elements, within those around them that make them code, rows or items.
// What a user has pointed at is wanted even if the page hides it.
func keepOnly(root *html.Node, chosen []*html.Node) {
	isChosen := map[*html.Node]bool{} // false for what only holds one
	for _, n := range chosen {
		isChosen[n] = true
	}
	for _, n := range chosen {
		for above := range n.Ancestors() {
			if _, known := isChosen[above]; known {
				break
			}
			isChosen[above] = false
		}
	}
	var prune func(*html.Node)
	prune = func(n *html.Node) {
		n.Attr = slices.DeleteFunc(n.Attr, func(a html.Attribute) bool { return a.Key == "hidden" || a.Key == "data-trawl-hidden" })
		if isChosen[n] {
			return
		}
		for _, child := range slices.Collect(n.ChildNodes()) {
			if _, kept := isChosen[child]; kept {
				prune(child)
				continue
			}
			if child.Type == html.ElementNode && child.Data == "head" { // its scripts say whether the text has TeX
				continue
			}
			if before := child.PrevSibling; before != nil && before.Type != html.TextNode {
				n.InsertBefore(&html.Node{Type: html.TextNode, Data: "\n"}, child)
			}
			n.RemoveChild(child)
		}
	}
	prune(root)
}

func reparse(root *html.Node, options dom.Options) *dom.Tree {
	var doc strings.Builder
	_ = html.Render(&doc, root) // what was parsed can be written
	return dom.Parse(doc.String(), options)
}
