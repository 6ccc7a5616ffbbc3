package obstacle

import (
	"slices"
	"strings"

	"github.com/trawl/trawl/functions/internal/html/dom"
)

const (
	// A shell has at most this much text of its own: a heading and a line, or twice that beside
	// the root of an application.
	maxShellText = 100
	maxRootText  = 200
	// maxDecoration is a logo and a spinner.
	maxDecoration = 2
)

var (
	loadingWording = list("loading|please wait", "wird geladen|lädt|laden", "chargement", "cargando", "caricamento", "carregando", "memuat")
	rootIDs        = []string{"root", "app", "__next", "__nuxt", "___gatsby", "react-root", "app-root", "q-app", "svelte", "application"}
)

// shell returns the sign of a page that its scripts have yet to fill, or "".
func shell(o *outline, prompts prompts) string {
	page := o.elements[0]
	if !o.runs(script.mayAddContent) || o.personal || page.media > maxDecoration {
		return ""
	}
	text, loading, asks := ownText(o, prompts)
	switch {
	case text > maxRootText:
		return ""
	case leaves(o, prompts):
		return "only a script that sends it elsewhere"
	case o.has(o.vacantRoot):
		return "an empty element for its scripts to fill"
	case text > maxShellText:
		return ""
	case asks:
		return "only a request to enable JavaScript"
	case loading:
		return "only a notice that it is loading"
	case o.runs(script.writes), o.runs(script.fills) && o.has(o.vacant):
		return "a script that writes its content"
	case o.has(func(e element) bool { return o.vacant(e) && e.named("content", "result", "list", "product", "item") }):
		return "an empty element for its scripts to fill"
	case text+page.media+page.fields+len(prompts.boxes) == 0:
		return "scripts and no text"
	}
	return ""
}

// ownText measures a page's text less its prompts and notices, and says which notices it has.
func ownText(o *outline, prompts prompts) (text int, loading, asks bool) {
	asks = asksForScripts(o.noscript)
	for _, s := range o.sentences {
		switch {
		case prompts.inside[s.element]:
		case isLoading(s.text):
			loading = true
		case asksForScripts(s.text):
			asks = true
		default:
			text += size(s.text)
		}
	}
	return text, loading, asks
}

func (o *outline) vacant(e element) bool {
	own := o.textOf(e)
	return (e.custom || isContainer(e.tag)) && e.fields == 0 && (size(own) == 0 && e.media == 0 || isLoading(own))
}

func (o *outline) vacantRoot(e element) bool { return o.vacant(e) && isRoot(e) }

// asksForScripts is false of a mere remark that they are off, which many static pages make.
func asksForScripts(text string) bool {
	return strings.Contains(text, " javascript") && mentions(text, " enable", " requir", " need", " activ", " aktiv", " abilit", " habilit")
}

func isLoading(text string) bool {
	const maxNotice = 40
	return size(text) <= maxNotice && loadingWording.starts(text)
}

func isRoot(e element) bool {
	return slices.Contains(rootIDs, e.id) || e.tag == dom.Main || strings.HasSuffix(e.names, " main") || strings.HasSuffix(e.names, "-root")
}

func isContainer(tag dom.Tag) bool {
	switch tag {
	case dom.Div, dom.Main, dom.Section, dom.Article, dom.Ul, dom.Ol, dom.Table, dom.Tbody, dom.H1, dom.P:
		return true
	default:
		return false
	}
}
