package field

// This file reads an element for a number, a date or a boolean. Its plain text will not do, since that
// runs "19<sup>99</sup>" together, and holds hidden sort keys.

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/trawl/trawl/shared/config"
)

// elementGap stands between numbers that are in different elements. Package number groups no digits across it.
const elementGap = "\u2063"

var raised = strings.NewReplacer("0", "⁰", "1", "¹", "2", "²", "3", "³", "4", "⁴", "5", "⁵", "6", "⁶", "7", "⁷", "8", "⁸", "9", "⁹", "-", "⁻", "−", "⁻")

func (f *Field) isFigure() bool {
	return f.regex == nil && (isNumeric(f.As) || isDate(f.As) || f.As == config.AsBoolean)
}

// impliedAttribute names the attribute in which an element has its value for programs, or is "".
func (f *Field) impliedAttribute(element *html.Node) string {
	has := func(name string) bool { text, _ := Attribute(element, name); return text != "" }
	kind, _ := Attribute(element, "type")
	switch tag := element.DataAtom; {
	case f.As == "" || f.As == config.AsMarkdown:
	case tag == atom.Meta:
		return "content"
	case tag == atom.Input && f.As == config.AsBoolean && (kind == "checkbox" || kind == "radio"):
		return "checked"
	case tag == atom.Input:
		return "value"
	case !f.isFigure() || f.Format != "":
	case f.As == config.AsCurrency:
		if property, _ := Attribute(element, "itemprop"); has("content") && strings.HasSuffix(strings.ToLower(property), "currency") {
			return "content"
		}
	case isNumeric(f.As) && has("value") && (tag == atom.Data || tag == atom.Meter || tag == atom.Progress):
		return "value"
	case f.As == config.AsBoolean && tag == atom.Link && has("itemprop"):
		return "href"
	case isDate(f.As) && f.trustsStamp(element):
		return "datetime"
	case has("itemprop") && has("content"):
		return "content"
	}
	return ""
}

// figureText returns an element's text for the field's type. If all of that is hidden, it is still the value.
func (f *Field) figureText(element *html.Node) string {
	w := figureWriter{numeric: isNumeric(f.As), icons: f.As == config.AsBoolean}
	w.children(element)
	if text := strings.Join(strings.Fields(w.out.String()), " "); text != "" {
		return text
	} else if w.icons {
		return cmp.Or(iconText(element), VisibleText(element, false))
	}
	return VisibleText(element, false)
}

type figureWriter struct {
	out            strings.Builder
	numeric, icons bool
	// last is the text node before.
	last string
}

func (w *figureWriter) children(n *html.Node) {
	for child := range n.ChildNodes() {
		switch {
		case child.Type == html.TextNode:
			w.write(child.Data)
		case child.Type != html.ElementNode, IsUnseen(child.DataAtom), isHidden(child):
		case child.DataAtom == atom.Sup:
			w.raise(child)
		case w.icons && child.FirstChild == nil:
			w.write(" " + iconText(child) + " ")
		case gapAround(child.DataAtom) != 0:
			w.write(" ")
			w.children(child)
			w.write(" ")
		default:
			w.children(child)
		}
	}
}

// write parts the digits of two elements, unless each has just one, as on a counter.
func (w *figureWriter) write(text string) {
	before, _ := utf8.DecodeLastRuneInString(w.last)
	after, _ := utf8.DecodeRuneInString(text)
	switch {
	case !unicode.IsDigit(before) || !unicode.IsDigit(after) || len(w.last) == 1 && len(text) == 1:
	case w.numeric:
		w.out.WriteString(elementGap)
	default:
		w.out.WriteByte(' ')
	}
	w.out.WriteString(text)
	w.last = cmp.Or(text, w.last)
}

// raise leaves out a footnote's mark.
func (w *figureWriter) raise(sup *html.Node) {
	text := VisibleText(sup, false)
	switch _, linked := Href(sup); {
	case linked || strings.HasPrefix(text, "["):
	case w.numeric && strings.Trim(text, "0123456789-−") == "":
		w.write(raised.Replace(text))
	default:
		w.children(sup)
	}
}

func isHidden(element *html.Node) bool {
	return slices.ContainsFunc(element.Attr, func(a html.Attribute) bool {
		return a.Key == "hidden" || a.Key == "class" && strings.Contains(a.Val, "sortkey") ||
			a.Key == "style" && strings.Contains(strings.ReplaceAll(a.Val, " ", ""), "display:none")
	})
}

// iconText returns what a picture or a box says, or the first one within an element.
func iconText(element *html.Node) string {
	for _, n := range append([]*html.Node{element}, slices.Collect(element.Descendants())...) {
		if kind, _ := Attribute(n, "type"); n.DataAtom == atom.Input && kind == "checkbox" {
			_, checked := Attribute(n, "checked")
			return textOf(checked)
		}
		for _, name := range []string{"alt", "aria-label", "title"} {
			if text, _ := Attribute(n, name); text != "" {
				return text
			}
		}
	}
	return ""
}
