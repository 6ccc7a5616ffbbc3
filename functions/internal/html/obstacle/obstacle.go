// Package obstacle tells a page from what a site may serve in its place: a shell that scripts have
// yet to fill, an age or consent gate, a challenge to robots, or a notice.
//
// It is pure, and linear in the page's size. A wrong Gate or Challenge loses a page, so each needs
// a sign of its own and the absence of content; in doubt, a page is a page.
package obstacle

import (
	"net/http"
	"strings"

	"github.com/trawl/trawl/functions/internal/html/dom"
)

// Page is a response, or what a browser made of one.
type Page struct {
	Status int
	Header http.Header
	// Tree may be of only the start of an error page.
	Tree *dom.Tree
	// Title and Text are what a visitor sees. They may be empty for an error page.
	Title, Text string
	// Rendered says that the page's scripts have run.
	Rendered bool
}

// Kind is what stands in a page's place.
type Kind int

// The kinds of obstacle.
const (
	None Kind = iota
	Shell
	Gate
	Challenge
	// Trouble says that the site is busy, broken or closed for now.
	Trouble
	// NotFound says that there is no such page.
	NotFound
	// NoItems says that a list is empty.
	NoItems
)

// No obstacle has more bytes of text than these: as a rule, and with the lists of years and
// countries that a gate's form may hold.
const (
	maxText          = 3000
	maxTextWithLists = 9000
)

// A page that has none of these words, and no script, is not worth a closer look.
var (
	challengeSigns = union(challengeWording, verdictWording, wallHeadings)
	wallSigns      = union(challengeSigns, consentWording, birthWording, ageWording, ageQuestions, ageLimits, ageHeadings)
)

// Detect returns what stands in the page's place, and the sign that gave it away. The sign holds
// nothing of the page.
func Detect(page Page) (kind Kind, sign string) {
	served := page.Status < http.StatusBadRequest
	if served && isLong(page.Text) {
		return None, ""
	}
	if sign := challengeHeader(page.Status, page.Header); sign != "" {
		return Challenge, sign
	}
	if !served && !refuses(page.Status) {
		return None, ""
	}

	limit := maxText
	if served {
		switch text := fold(page.Text); {
		case wallSigns.in(text):
		case mentions(page.Tree.Source(), "<script", "<SCRIPT"), size(text) == 0, challengeSigns.in(fold(page.Title)):
			limit = maxChallengeText
		default:
			return None, ""
		}
	}
	o, ok := readOutline(page.Tree, limit)
	if !ok {
		return None, ""
	}
	return judge(page, o)
}

func judge(page Page, o *outline) (Kind, string) {
	if sign := challenge(page, o); sign != "" {
		return Challenge, sign
	}
	prompts := findPrompts(o)
	// A consent banner over an empty application says nothing of what the application will show.
	if page.Status < http.StatusMultipleChoices && !page.Rendered && !prompts.age {
		if sign := shell(o, prompts); sign != "" && (len(prompts.boxes) == 0 || !wallWording.in(o.text)) {
			return Shell, sign
		}
	}
	if page.Status <= http.StatusForbidden {
		if sign := gate(o, prompts); sign != "" {
			return Gate, sign
		}
	}
	return None, ""
}

func isLong(text string) bool {
	if len(text) <= maxText || len(text) > maxTextWithLists {
		return len(text) > maxText
	}
	years := strings.Contains(text, "1971") && strings.Contains(text, "1972")
	countries := strings.Contains(text, "imbab") // Zimbabwe, in any of the gates' languages
	return !years && !countries
}

// refuses reports whether an error status is one that obstacles are served with.
func refuses(status int) bool {
	return status == http.StatusForbidden || status == http.StatusTooManyRequests || status == http.StatusServiceUnavailable
}
