package obstacle

// This file knows the pages that answer 200 and say that the site is in trouble, that there is no
// such page, or that a list is empty.

import (
	"regexp"
	"slices"
	"strings"

	"github.com/trawl/trawl/functions/internal/html/dom"
)

const (
	// maxNoticeText is the most that a notice says, and maxBareNotice the most if it makes no plea.
	maxNoticeText = 600
	maxBareNotice = 160
	// maxEmptyListText allows for the filters that stand beside a list.
	maxEmptyListText = 20_000
)

// The lines of these lists are in the languages of wording.go.
var (
	// troubleWording is about the site. "Maintenance" or "unavailable" alone may be about a tender or a product.
	troubleWording = list(
		"down for maintenance|undergoing scheduled maintenance|for scheduled maintenance|"+
			"maintenance mode|maintenance in progress|performing maintenance|performing scheduled maintenance|performing some maintenance|"+
			"doing some maintenance|we'll be back|we will be back|we'll be right back|be back soon|be back shortly|"+
			"service unavailable|service temporarily unavailable|service is unavailable|service is temporarily|service is currently unavailable|"+
			"site unavailable|site temporarily unavailable|site is temporarily|site is currently unavailable|site is currently down|site is down|site is offline|"+
			"website is temporarily|website is currently unavailable|page is temporarily unavailable|system is temporarily|system is busy|"+
			"server busy|server is busy|servers are busy|server too busy|server is too busy|too busy|server is overloaded|servers are overloaded|over capacity|"+
			"experiencing high|experiencing heavy|technical difficulties|technical problems|too many requests|too many connections|rate limit exceeded|"+
			"server error|bad gateway|gateway timeout|gateway time-out|application error|database error|database connection|connect to the database|"+
			"site is under maintenance|website is under maintenance|are undergoing maintenance|could not be loaded|could not load|failed to load|unable to load|"+
			"cannot be reached|critical error|fatal error|unexpected error|error occurred|error has occurred|something went wrong|something has gone wrong",
		"wartungsmodus|wird gerade gewartet|vorübergehend nicht erreichbar|derzeit nicht erreichbar|dienst nicht verfügbar|"+
			"ist überlastet|sind überlastet|zu viele anfragen|fehler aufgetreten|fehler ist aufgetreten|serverfehler|technische störung",
		"service indisponible|site indisponible|service temporairement indisponible|site temporairement indisponible|"+
			"site est temporairement|serveur surchargé|serveur est surchargé|trop de requêtes|erreur est survenue|erreur s'est produite|erreur interne",
		"servicio no disponible|servidor ocupado|servidor está ocupado|demasiadas solicitudes|"+
			"producido un error|ocurrido un error|error interno|algo salió mal",
		"servizio non disponibile|troppe richieste|verificato un errore|errore interno", //nolint:misspell // Italian
		"tijdelijk niet bereikbaar|fout opgetreden|er is iets misgegaan|er ging iets mis",
		"serviço indisponível|ocorreu um erro|erro interno|algo deu errado",
		"layanan tidak tersedia|server sedang sibuk|terjadi kesalahan",
	)
	// upkeepWording may as well be about a lift or a road, so it needs a plea, or to be a whole heading.
	upkeepWording = list(
		"under maintenance|site under maintenance|website under maintenance|undergoing maintenance", "wartungsarbeiten",
		"en maintenance|site en maintenance|maintenance en cours", "en mantenimiento|sitio en mantenimiento|tareas de mantenimiento",
		"in manutenzione|sito in manutenzione", "in onderhoud|wegens onderhoud|onderhoudswerkzaamheden", "em manutenção|site em manutenção",
		"dalam pemeliharaan|dalam perbaikan",
	)
	// pleaWording is what a site asks of its visitors meanwhile.
	pleaWording = list(
		"try again|retry|come back|check back|back soon|back shortly|back online|reload|refresh|sorry|apolog*|patience|inconvenience|bear with us",
		"später|erneut|noch einmal|geduld|verständnis|entschuldig*|in kürze", "réessay*|plus tard|désolé*|excus*|bientôt",
		"inténtalo|inténtelo|más tarde|disculp*|lo sentimos|volveremos", "riprov*|più tardi|scusiamo|spiacenti",
		"probeer het|excuses", "tente novamente|mais tarde|desculp*", "coba lagi|mohon maaf",
	)
	// troubleHeadings tell of trouble only when they are all that a title or a heading says.
	troubleHeadings = list(
		"error|oops|sorry|busy|maintenance|site maintenance|scheduled maintenance|unavailable|temporarily unavailable|offline",
		"fehler|wartung", "erreur", "mantenimiento", "errore|manutenzione", "fout|onderhoud|storing", "erro|manutenção", "kesalahan",
	)
	notFoundWording = list(
		"page not found|404 not found|error 404|404 error|product not found|item not found|article not found|file not found|"+
			"page could not be found|page cannot be found|page can't be found|page was not found|page does not exist|page doesn't exist|page no longer exists|"+
			"page is no longer available|page has been removed|couldn't find that page|couldn't find the page|can't find that page|can't find the page|"+
			"looking for does not exist|looking for doesn't exist|looking for could not be found|requested could not be found|requested was not found",
		"seite nicht gefunden|seite wurde nicht gefunden|seite konnte nicht gefunden|seite existiert nicht|fehler 404",
		"page introuvable|page non trouvée|page n'existe pas|page n'existe plus|erreur 404", "página no encontrada|página no existe",
		"pagina non trovata|pagina non esiste|errore 404", "pagina niet gevonden|pagina bestaat niet", "página não encontrada|página não existe|erro 404",
		"halaman tidak ditemukan",
	)
	notFoundHeadings = list("404|not found", "nicht gefunden", "introuvable", "no encontrado", "non trovato", "niet gevonden", "não encontrado", "tidak ditemukan")

	noticeWording = union(troubleWording, troubleHeadings, upkeepWording, notFoundWording, notFoundHeadings)

	noItemsWording = list(
		"no result*|no more|no item*|no product*|no match*|no entries|no records|no posts|no articles|no listings|"+
			"nothing found|nothing was found|nothing to show|nothing to display|nothing here|nothing matched|none found|there are no|currently no|contains no|has no|"+
			"did not match any|didn't match any|end of results|end of the list|reached the end|list is empty",
		"keine ergebnisse|keine treffer|keine einträge|keine produkte|keine artikel|keine weiteren|nichts gefunden",
		"aucun résultat|aucun produit|aucun article|aucune annonce|pas de résultat*", "sin resultados|no hay|no se encontr*|no se han encontrado|ningún resultado",
		"nessun risultato|nessun prodotto|nessun articolo|non ci sono", "geen resultaten|geen producten|geen artikelen|niets gevonden",
		"nenhum resultado|nenhum produto|sem resultados|não há", "tidak ada",
	)
	// lapsedWording says that the site has forgotten the search or the form's state. A warning that it will is none.
	lapsedWording = list(
		"session expired|session has expired|session is expired|session timed out|session has timed out|session has ended|session was lost|"+
			"session is invalid|session is no longer|invalid session|expired session|search expired|search has expired|search timed out|search has timed out|"+
			"results have expired|page expired|page has expired|form has expired|view has expired|token expired|token has expired|token mismatch|"+
			"viewexpiredexception|could not be restored|invalid viewstate|validation of viewstate|state information is invalid|invalid postback",
		"sitzung abgelaufen|sitzung ist abgelaufen|session ist abgelaufen|sitzung wurde beendet|ungültige sitzung",
		"session expirée|session a expiré|session est expirée", "sesión expirada|sesión caducada|sesión ha expirado|sesión ha caducado|sesión expiró",
		"sessione scaduta|sessione è scaduta", "sessie verlopen|sessie is verlopen", "sessão expirada|sessão expirou",
		"sesi berakhir|sesi telah berakhir|sesi anda telah berakhir|sesi anda telah habis",
	)
	againWording = list("try again", "erneut versuchen|versuchen sie es", "réessay*", "inténtalo de nuevo|inténtelo de nuevo", "riprov*", "probeer het", "tente novamente", "coba lagi")
	// noneCounted is a sentence such as "0 orders" or "Showing 0 results", in any language.
	noneCounted = regexp.MustCompile(`^ (\pL+ )?0 \pL{4,} `)
	// basketWording marks a sentence that is about the visitor's things, and not the list's.
	basketWording = list("cart|basket|bag|wishlist|compare", "warenkorb", "panier", "carrito|cesta", "carrello", "winkelwagen", "carrinho", "keranjang")
)

// Notice returns Trouble or NotFound for a page that says so and little else, and otherwise None.
// It is for a page in which Detect found nothing.
func Notice(page Page) Kind {
	// Behind long menus a notice is looked for only if its title gives it away.
	hint := page.Title
	if len(page.Text) <= maxText {
		hint += " " + page.Text
	}
	if !noticeWording.in(fold(hint)) {
		return None
	}
	o, ok := readOutline(page.Tree, maxNoticeText)
	if !ok || o.personal || o.elements[0].media >= player || strings.Contains(o.text, " $ ") {
		return None
	}
	said, headings := o.statements(), o.headings(page.Title)
	heads := func(words *phrases) bool { return slices.ContainsFunc(headings, words.is) }
	// An article may be about an outage or a missing page. It is one only if its heading is no more than that.
	article := o.has(func(e element) bool { return e.tag == dom.Article || e.tag == dom.Time || e.tag == dom.Code })
	bare := size(said) <= maxBareNotice
	trouble, plea := troubleWording.in(said) || troubleWording.in(o.title), pleaWording.in(said)
	switch {
	case heads(notFoundWording), heads(notFoundHeadings) && (bare || notFoundWording.in(said)), !article && bare && notFoundWording.in(said):
		return NotFound
	case plea && (heads(troubleWording) || heads(troubleHeadings) || heads(upkeepWording)):
		return Trouble
	case !article && (trouble && (bare || plea) || bare && heads(upkeepWording) || plea && upkeepWording.in(said)):
		return Trouble
	}
	return None
}

// NoticeInText is Notice for a body that was served as plain text.
func NoticeInText(text string) Kind {
	if len(text) > maxText {
		return None
	}
	return Notice(Page{Tree: dom.Parse(text, dom.Options{}), Text: text})
}

// WhyEmpty reads a page of a list that has no items. It returns NoItems if the page says that there
// are none, Trouble if it says that something is wrong or that its session has lapsed, and otherwise None.
func WhyEmpty(tree *dom.Tree) Kind {
	o, ok := readOutline(tree, maxEmptyListText)
	if !ok {
		return None
	} else if troubleWording.in(o.statements()) || o.saysLapsed() {
		return Trouble
	}
	for _, s := range o.sentences {
		if (noItemsWording.in(s.text) || noneCounted.MatchString(s.text)) && !basketWording.in(s.text) {
			return NoItems
		}
	}
	if againWording.in(o.statements()) {
		return Trouble
	}
	return None
}

// saysLapsed leaves out dialogs, since a site may keep one on every page for when the time comes.
func (o *outline) saysLapsed() bool {
	return lapsedWording.in(o.title) || slices.ContainsFunc(o.sentences, func(s sentence) bool {
		if !lapsedWording.in(s.text) {
			return false
		}
		for i := s.element; i > 0; i = o.elements[i].parent {
			if e := o.elements[i]; e.tag == dom.Dialog || e.named("dialog", "modal", "popup") {
				return false
			}
		}
		return true
	})
}

// statements returns the text that is no link or button, since a link may only lead to a notice.
func (o *outline) statements() string {
	said := []byte{' '}
	for _, s := range o.sentences {
		if !o.elements[s.element].control {
			said = append(said, s.text[1:]...)
		}
	}
	return string(said)
}

// headings returns the page's main headings, and the parts of its title, folded.
func (o *outline) headings(title string) (all []string) {
	for part := range strings.FieldsFuncSeq(strings.ReplaceAll(title, " - ", "|"), func(r rune) bool { return strings.ContainsRune("|–—·›»", r) }) {
		all = append(all, fold(part))
	}
	for _, e := range o.elements {
		if e.tag == dom.H1 {
			all = append(all, o.textOf(e))
		}
	}
	return all
}
