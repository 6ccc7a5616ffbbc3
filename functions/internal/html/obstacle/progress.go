package obstacle

import (
	"net/http"

	"github.com/trawl/trawl/functions/internal/html/dom"
)

// State is how far a rendered page has come.
type State int

// A page is Shown unless it is Empty, a shell that its scripts have not filled, or Leaving, one
// that has only a script to send it elsewhere.
const (
	Shown State = iota
	Empty
	Leaving
)

// Progress judges a rendered page in which Detect has found nothing.
func Progress(page Page) State {
	if page.Status >= http.StatusMultipleChoices || isLong(page.Text) {
		return Shown
	}
	o, ok := readOutline(page.Tree, maxChallengeText)
	if !ok {
		return Shown
	}
	prompts := findPrompts(o)
	switch text, _, _ := ownText(o, prompts); {
	case shell(o, prompts) == "":
	case leaves(o, prompts):
		return Leaving
	case text == 0, o.has(o.vacantRoot): // any other short text may be what the scripts wrote
		return Empty
	}
	return Shown
}

// leaves reports whether a short page is there only to move on. One with something to press may
// wait for that, and one that draws itself may move only now and then.
func leaves(o *outline, prompts prompts) bool {
	waits := o.elements[0].fields+len(prompts.boxes) > 0 || o.has(func(e element) bool { return e.tag == dom.Button })
	if waits || !o.runs(script.moves) {
		return false
	}
	saysSo := mentions(o.title+o.text, "redirect", "redirig", "weiterleit", "weitergeleitet", "reindirizz", "redirecion", "dialihkan")
	return saysSo || size(o.text) <= maxShellText && !o.runs(script.fills)
}
