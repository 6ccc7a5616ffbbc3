package outline

import (
	"strings"

	"github.com/trawl/trawl/functions/internal/html/dom"
)

// Mark is a set of things that an element's tag or attributes say it is.
type Mark uint64

const (
	isMain Mark = 1 << iota
	isArticle
	isBody // named as the body of an article
	isNav
	isFooter
	isHeader
	isAside
	isControl
	isForm
	isFigure
	isCaption
	isQuote
	isList
	isItem
	isTable
	isRow
	isCell
	isDefinitions
	isCode
	isHeading
	isH1
	isParagraph
	isUnseen // hidden by its own style, or from screen readers
	namedComment
	namedMenu // named as something that stands around content
	namedExtra
	namedCookie
	namedBanner
	namedNote
	isDiscussion // named for comments, and for nothing else that namedComment stands for
	namedWith    // the next word of the name is what it has or lacks, and not what it is
	named        // it has a class, id, role or itemprop
	namedRespond // named as what holds a form for comments
	isFold       // the panel of an accordion or a tab
	isFoldTitle

	// furniture is what is rarely content, wherever it is.
	furniture = isNav | isFooter | isAside | isControl | isUnseen | namedMenu
)

var markWords = map[Mark]string{
	isMain:        "<main",
	isArticle:     "<article",
	isNav:         "<nav",
	isFooter:      "<footer .printfooter .printonly",
	isHeader:      "<header",
	isAside:       "<aside <dialog",
	isControl:     "<button <select <textarea <label",
	isForm:        "<form",
	isFigure:      "<figure",
	isCaption:     "<figcaption .caption .credit",
	isQuote:       "<blockquote",
	isList:        "<ul <ol",
	isItem:        "<li",
	isTable:       "<table",
	isRow:         "<tr",
	isCell:        "<td <th",
	isDefinitions: "<dl",
	isCode:        "<pre <listing <xmp <plaintext",
	isParagraph:   "<p",
	namedComment:  ".comment .comments .reply .replies .review .reviews",
	namedMenu: ".nav .navbar .navigation .navheader .navfooter .docnav .menu .footer .sidebar .breadcrumb .breadcrumbs " +
		".masthead .skip .pagination .pager .minicart .catlinks",
	namedExtra:   ".share .sharing .social .related .newsletter .subscribe .promo .ad .ads .advert .advertisemen .byline .author .tags",
	isDiscussion: ".comment .comments .commentlist",
	namedRespond: ".respond .commentform",
	namedWith:    ".with .without .has .no",
	namedNote:    ".footnote .footnotes .note .admonition .callout",
	namedCookie:  ".cookie .cookies .consent .gdpr .cookiebanner .cookieconsen .cookienotice .cookiebar",
	namedBanner:  ".banner .notice .bar .popup .modal .dialog .overlay .cookiebanner .cookieconsen .cookienotice .cookiebar",
}

var tagWords = func() (words [256]Word) {
	for tag := range words {
		w, _ := nextWord(dom.Tag(tag).String(), 0)
		words[tag] = w | asTag
	}
	return words
}()

// maxName is how much of an attribute is read. What is longer is a list of styles, and names nothing.
const maxName = 96

// describe returns what an element is, and how far its names speak for content.
func (r *reader) describe(id dom.ID, tag dom.Tag) (marks Mark, weight int32) {
	e := r.lookUp(tagWords[tag])
	marks, weight = e.marks, e.weight
	if tag == dom.H1 {
		marks |= isH1
	}
	if tag.Level() > 0 {
		marks |= isHeading
	}
	if tag == dom.HTML || tag == dom.Body {
		return marks, weight // their classes tell of the page, and of no part of it
	}
	for name, value := range r.tree.Attrs(id) {
		switch name {
		case "style":
			if hides(value) {
				marks |= isUnseen
			}
		case "hidden":
			marks |= isFold // or the tree would have no text for it
		case "aria-hidden":
			if value == "true" {
				marks |= isUnseen
			}
		case "data-testid", "data-test", "data-component", "data-qa", "data-module", "aria-label", "aria-labelledby", "itemtype":
			// These name a part where its classes are generated. They are too loose to give it a mark.
			value = value[:min(len(value), maxName)]
			for w, i := nextWord(value, 0); w != 0; w, i = nextWord(value, i) {
				weight += r.lookUp(w | inName).weight
			}
		case "role", "itemprop":
			marks |= roleMark(value)
			fallthrough
		case "class", "id":
			marks |= named
			value = value[:min(len(value), maxName)]
			var last Mark
			for w, i := nextWord(value, 0); w != 0; w, i = nextWord(value, i) {
				if last&namedWith != 0 {
					last = 0
					continue
				}
				e := r.lookUp(w | inName)
				last, marks, weight = e.marks, marks|e.marks, weight+e.weight
			}
		}
	}
	return marks, weight
}

func roleMark(role string) Mark {
	switch role {
	case "main":
		return isMain
	case "articleBody":
		return isBody
	case "navigation", "menu", "menubar":
		return isNav
	case "contentinfo":
		return isFooter
	case "banner":
		return isHeader | namedMenu
	case "complementary", "dialog", "alertdialog", "search":
		return isAside
	}
	return 0
}

func hides(style string) bool {
	_, rest, found := strings.Cut(style, "display:")
	return found && strings.HasPrefix(strings.TrimLeft(rest, " "), "none")
}

// maxBanner is the most text that an element is taken to be a cookie banner with on its name alone.
const maxBanner = 600

// neverContent reports whether an element is left out with no need to weigh it.
func (r *reader) neverContent(n *dom.Node, marks, around Mark) bool {
	size := int(n.To - n.From)
	switch {
	case marks&(isNav|isFooter|namedCookie) == 0 && n.Tag != dom.Select, r.keepAll, marks&(isMain|isArticle) != 0:
		return false
	case r.isMostOfPage(n):
		return false // a table of contents, or an element that was never closed
	case marks&isNav != 0, n.Tag == dom.Select:
		return true
	case marks&isFooter != 0:
		return around&(isQuote|isFigure) == 0
	}
	// A policy, a manual and a recipe have parts named for cookies too.
	return marks&namedBanner != 0 || size < maxBanner && around&(isMain|isArticle|isDefinitions|isTable) == 0 &&
		marks&isHeading == 0 && n.Tag != dom.Section
}
