package obstacle

import (
	"regexp"
	"slices"
	"strings"

	"github.com/trawl/trawl/functions/internal/html/dom"
)

// maxSnippet is the size up to which an inline script that names a tracker does nothing else.
const maxSnippet = 1000

var trackers = []string{
	"googletagmanager.com", "google-analytics.com", "googlesyndication.com", "gtag(", "_gaq", "_paq", "fbq(", "connect.facebook.net",
	"plausible.io", "matomo.js", "hotjar.com", "cloudflareinsights.com", "/cdn-cgi/",
}

// setsLocation matches code that sends its page elsewhere, and no variable or field of that name.
var setsLocation = regexp.MustCompile(`(?:^|[;{}()>\n]\s*|\b(?:window|document|top|self|parent)\.)location(?:(?:\.href)?\s*=[^=]|\.(?:replace|assign)\()`)

// script is one that a browser would run: from src, or else its code.
type script struct{ src, code string }

// Scripted reports whether a page runs scripts that could add content. Data blocks and well-known
// trackers do not.
func Scripted(tree *dom.Tree) bool {
	for id := dom.Root; int(id) < len(tree.Nodes); id++ {
		if n := &tree.Nodes[id]; n.Tag == dom.Noscript {
			id = n.End - 1
		} else if s, ok := scriptAt(tree, id); ok && s.mayAddContent() {
			return true
		}
	}
	return false
}

// scriptAt reports whether a node is a script that holds code, and not data.
func scriptAt(tree *dom.Tree, id dom.ID) (script, bool) {
	if tree.Nodes[id].Tag != dom.Script {
		return script{}, false
	}
	kind := strings.ToLower(tree.Attr(id, "type"))
	s := script{src: strings.ToLower(tree.Attr(id, "src")), code: tree.Raw(id)}
	return s, kind == "" || mentions(kind, "javascript", "ecmascript", "module", "babel")
}

func (s script) mayAddContent() bool {
	if s.src != "" {
		return !mentions(s.src, trackers...)
	}
	return strings.TrimSpace(s.code) != "" && (len(s.code) > maxSnippet || !mentions(s.code, trackers...) || s.fills())
}

// fills reports whether the script's own code puts something into an element.
func (s script) fills() bool {
	return mentions(s.code, "innerHTML", "textContent", "innerText", "insertAdjacentHTML", "replaceChildren", ".append(", ".html(") ||
		strings.Contains(s.code, "appendChild(") && !mentions(s.code, `"script"`, `'script'`)
}

// writes reports whether the script writes more than a date or a tracker's tag where it stands.
func (s script) writes() bool {
	return strings.Contains(s.code, "document.write") && !mentions(s.code, "getFullYear", "lastModified", "script")
}

// mines reports whether the script's own code searches for a hash, as a proof of work does.
func (s script) mines() bool {
	const maxSolver = 20_000 // a bundle has all these words by chance
	if len(s.code) > maxSolver || !mentions(s.code, "subtle.digest", "sha256", "SHA256", "SHA-256", "sha1(", "md5(", "new Worker(") {
		return false
	}
	return mentions(s.code, "difficulty", "startsWith('0", `startsWith("0`, "'0'.repeat", `"0".repeat`, "nonce++", "++nonce", "nonce +=", "'000", `"000`)
}

func (s script) moves() bool { return setsLocation.MatchString(strings.TrimSpace(s.code)) }

func (o *outline) runs(test func(script) bool) bool { return slices.ContainsFunc(o.scripts, test) }
