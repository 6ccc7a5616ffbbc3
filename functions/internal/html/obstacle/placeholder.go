package obstacle

import (
	"strings"

	"github.com/trawl/trawl/functions/internal/html/dom"
)

const (
	// maxStandingText is the most that a page says around data that has yet to come. Beside more, what
	// is loading is taken for an extra.
	maxStandingText = 2000
	maxPlaceholder  = 80
)

// pendingWording says that data is on its way, if it is a whole text or ends in dots.
var pendingWording = list(
	"loading|fetching|retrieving|please wait|one moment|loading please wait|loading data|loading content|loading results",
	"wird geladen|werden geladen|lädt|lade|laden|bitte warten", "chargement|chargement en cours|veuillez patienter", "cargando", "caricamento|caricamento in corso",
	"bezig met laden|wordt geladen", "carregando|a carregar", "memuat|sedang memuat", "ładowanie|wczytywanie", "laddar", "загрузка", "読み込み中", "加载中|正在加载|載入中",
)

// Pending reports whether a page that runs scripts shows a placeholder, such as "Loading…", among
// its own text. That is a reason to try a browser, and no proof that anything is missing.
func Pending(tree *dom.Tree) bool {
	o, ok := readOutline(tree, maxStandingText)
	if !ok || !o.runs(script.mayAddContent) {
		return false
	}
	aside := make([]bool, len(o.elements))
	for i, e := range o.elements {
		if aside[i] = i > 0 && (aside[e.parent] || o.isExtra(e)); !aside[i] && o.holdsPlace(e) {
			return true
		}
	}
	return false
}

// HasPendingWording reports whether text holds a placeholder's words.
func HasPendingWording(text string) bool { return pendingWording.in(fold(text)) }

// isExtra reports whether e is out of sight, quoted, a control or a widget beside the content.
func (o *outline) isExtra(e element) bool {
	style := strings.ReplaceAll(strings.ToLower(o.tree.Attr(e.node, "style")), " ", "")
	unseen := o.tree.Nodes[e.node].Hidden || mentions(style, "display:none", "visibility:hidden") ||
		dom.HasWord(e.names, "hidden") || dom.HasWord(e.names, "hide") || dom.HasWord(e.names, "d-none")
	return unseen || e.control || e.tag == dom.Code || e.tag == dom.Pre || e.tag == dom.Aside || e.floats() ||
		e.named("comment", "disqus", "related", "recommend", "share", "social", "newsletter", "subscri", "cart", "chat", "advert", "sidebar", "preload", "more")
}

func (o *outline) holdsPlace(e element) bool {
	if size(o.textOf(e)) == 0 && e.media == 0 && (e.named("skeleton") || o.tree.Attr(e.node, "aria-busy") == "true") {
		return true
	}
	for id := range o.tree.Children(e.node) {
		text := o.tree.Visible(id)
		if o.tree.Nodes[id].Tag != dom.Text || len(text) > maxPlaceholder {
			continue
		}
		// As a heading, a term or an entry, the bare word is a subject.
		subject := e.tag.Level() > 0 || e.tag == dom.Dt || e.tag == dom.Th || e.tag == dom.Li || size(o.textOf(e)) > maxPlaceholder
		if folded := fold(text); mentions(text, "…", "...") && pendingWording.in(folded) || !subject && pendingWording.is(folded) {
			return true
		}
	}
	return false
}
