package obstacle

import (
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/trawl/trawl/functions/internal/html/dom"
)

// player is the weight of a video, a canvas or a frame, any of which can be a page's whole content.
const player = 10

// isSiteWide reports whether an element is part of what every page of a site has, such as its menu.
// In a section, a header or a footer is that section's own.
func (r *reader) isSiteWide(id dom.ID, inSection bool) bool {
	tag, role := r.tree.Nodes[id].Tag, r.attr(id, "role")
	if tag == dom.Nav || role == "navigation" || role == "banner" || role == "contentinfo" {
		return true
	}
	return (tag == dom.Header || tag == dom.Footer || tag == dom.Aside) && !inSection &&
		!(element{names: r.attr(id, "id") + r.attr(id, "class") + role}).floats()
}

// describe reads the start tag of an element of the content.
func (r *reader) describe(id dom.ID) element {
	tag := r.tree.Nodes[id].Tag
	e := element{node: id, tag: tag, id: r.attr(id, "id")}
	e.names = e.id + " " + r.attr(id, "class") + " " + r.attr(id, "role")
	if style := r.attr(id, "style"); mentions(style, "position:fixed", "position: fixed") {
		e.names = "overlay " + e.names
	}
	switch tag {
	case dom.Other:
		if name := strings.ToLower(r.tree.Name(id)); atom.Lookup([]byte(name)) == 0 {
			e.custom, e.names = true, e.names+" "+name
		}
	case dom.Img:
		e.media = 1
	case dom.Video, dom.Audio, dom.Canvas, dom.Iframe, dom.Frame, dom.Embed, dom.Object:
		if !mentions(r.attr(id, "src")+e.names, "captcha", "challenge") && !mentions(r.attr(id, "style"), "none", "hidden") {
			e.media = player
		}
	case dom.Input, dom.Select, dom.Textarea:
		r.describeField(id, &e)
	default:
	}
	e.control = e.control || tag == dom.A || tag == dom.Button || tag == dom.Label || e.named("button", "btn") || r.attr(id, "onclick") != ""
	return e
}

func (r *reader) describeField(id dom.ID, e *element) {
	kind, name := r.attr(id, "type"), e.id+" "+r.attr(id, "name")+" "+r.attr(id, "placeholder")
	switch kind {
	case "hidden":
	case "submit", "button", "image":
		e.control, e.value = true, fold(r.attr(id, "value")+" "+r.attr(id, "alt"))
	case "checkbox", "radio", "search":
		e.fields = 1
	default:
		e.fields = 1
		e.birth = kind == "date" || mentions(name, "birth", "dob", "year", "yyyy", "jahr", "annee", "anno", "jaar", "tahun", "aaaa", "jjjj")
		r.personal = r.personal || !mentions(name, "captcha") && (e.tag == dom.Textarea ||
			mentions(kind+" "+name, "password", "mail", "phone", "name", "user", "message") || kind == "tel")
	}
}

func (r *reader) attr(id dom.ID, name string) string { return strings.ToLower(r.tree.Attr(id, name)) }

func isNeverContent(tag dom.Tag) bool {
	return tag == dom.Script || tag == dom.Style || tag == dom.Link || tag == dom.Template || tag == dom.SVG || tag == dom.Option
}

func isInline(tag dom.Tag) bool {
	switch tag {
	case dom.A, dom.Span, dom.B, dom.Strong, dom.I, dom.Em, dom.U, dom.Small, dom.Sup, dom.Font, dom.Code, dom.Br:
		return true
	default:
		return false
	}
}

func isSection(tag dom.Tag) bool {
	return tag == dom.Main || tag == dom.Article || tag == dom.Section || tag == dom.Form
}
