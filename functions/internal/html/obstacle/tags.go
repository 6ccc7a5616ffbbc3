package obstacle

import (
	"strings"

	"golang.org/x/net/html/atom"
)

// player is the weight of a video, a canvas or a frame, any of which can be a page's whole content.
const player = 10

// zoneOf says where the text of the element just opened goes, and notes scripts and refreshes.
func (r *reader) zoneOf(tag atom.Atom, outer frame) zone {
	switch tag {
	case atom.Script:
		if !runs(r.scan) {
			return aside
		}
		r.scripts = append(r.scripts, script{src: r.attr("src")})
		return inScript
	case atom.Meta:
		r.refresh = r.refresh || outer.zone == content && r.scan.AttrIs("http-equiv", "refresh")
		return aside
	case atom.Style, atom.Template, atom.Svg, atom.Option, atom.Nav, atom.Link:
		return aside
	default:
	}
	if outer.zone != content {
		return outer.zone
	}
	switch tag {
	case atom.Title:
		return inTitle
	case atom.Noscript:
		r.scan.ParseContent()
		return inNoscript
	case atom.Header, atom.Footer, atom.Aside:
		if !outer.scoped && !(element{names: r.attr("id") + r.attr("class") + r.attr("role")}).floats() {
			return aside
		}
	default:
	}
	if role := r.attr("role"); role == "navigation" || role == "banner" || role == "contentinfo" {
		return aside
	}
	return content
}

// describe reads the start tag of an element of the content.
func (r *reader) describe(tag atom.Atom) element {
	e := element{tag: tag, id: r.attr("id")}
	e.names = e.id + " " + r.attr("class") + " " + r.attr("role")
	switch tag {
	case 0:
		e.names += " " + string(r.scan.Name())
	case atom.Img:
		e.media = 1
	case atom.Video, atom.Audio, atom.Canvas, atom.Iframe, atom.Frame, atom.Embed, atom.Object:
		if !mentions(r.attr("src")+e.names, "captcha", "challenge") && !mentions(r.attr("style"), "none", "hidden") {
			e.media = player
		}
	case atom.Input, atom.Select, atom.Textarea:
		r.describeField(&e)
	default:
	}
	e.control = e.control || tag == atom.A || tag == atom.Button || tag == atom.Label || e.named("button", "btn") || r.attr("onclick") != ""
	return e
}

func (r *reader) describeField(e *element) {
	kind, name := r.attr("type"), e.id+" "+r.attr("name")+" "+r.attr("placeholder")
	switch kind {
	case "hidden":
	case "submit", "button", "image":
		e.control, e.value = true, fold(r.attr("value")+" "+r.attr("alt"))
	case "checkbox", "radio", "search":
		e.fields = 1
	default:
		e.fields = 1
		e.birth = kind == "date" || mentions(name, "birth", "dob", "year", "yyyy", "jahr", "annee", "anno", "jaar", "tahun", "aaaa", "jjjj")
		r.personal = r.personal || !mentions(name, "captcha") && (e.tag == atom.Textarea ||
			mentions(kind+" "+name, "password", "mail", "phone", "name", "user", "message") || kind == "tel")
	}
}

func (r *reader) attr(name string) string {
	value, _ := r.scan.Attr(name)
	return strings.ToLower(string(value))
}

func isInline(tag atom.Atom) bool {
	switch tag {
	case atom.A, atom.Span, atom.B, atom.Strong, atom.I, atom.Em, atom.U, atom.Small, atom.Sup, atom.Font, atom.Code, atom.Br:
		return true
	default:
		return false
	}
}

func isSection(tag atom.Atom) bool {
	return tag == atom.Main || tag == atom.Article || tag == atom.Section || tag == atom.Form
}

func isVoid(tag atom.Atom) bool {
	switch tag {
	case atom.Area, atom.Base, atom.Br, atom.Col, atom.Embed, atom.Frame, atom.Hr, atom.Img, atom.Input,
		atom.Link, atom.Meta, atom.Param, atom.Source, atom.Track, atom.Wbr:
		return true
	default:
		return false
	}
}
