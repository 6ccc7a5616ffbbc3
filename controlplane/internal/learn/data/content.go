package data

// A page's JSON also has its settings, menus and texts. This file tells its content from those.

import (
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/trawl/trawl/controlplane/internal/learn/few"
	"github.com/trawl/trawl/controlplane/internal/learn/naming"
	"github.com/trawl/trawl/shared/field"
	"github.com/trawl/trawl/shared/lazyregexp"
)

// maxShellText is more than a page has that is only drawn by its scripts.
const maxShellText = 500

var (
	settingsWord = oneOf(`config\w* settings? cookies? consent gdpr ads? analytics tracking experiments? flags i18n locales? translations? countries currenc\w+
		\w*nav(i|igation|bar)? menus? header footer tabs scripts? popups? widgets? lookup theme`)
	titleWord = oneOf(`name title headline heading subject`)
	// contentWord matches what things have, and settings seldom do.
	contentWord = oneOf(`prices? salary dates? published posted created image images thumbnail photo rating author excerpt summary sku`)
)

func hasWord(texts []string, word *lazyregexp.Regexp) bool {
	return slices.ContainsFunc(naming.Words(strings.Join(texts, " ")), word.MatchString)
}

// isContent reports whether a list in a page's JSON is one of things that the page is there to show.
func (src *source) isContent(list *collection) bool {
	if list.part || list.isAside() || len(list.items) < 2 || hasWord(append(list.path.words(), src.name), settingsWord) {
		return false
	} else if list.path.word(0) == "itemlistelement" {
		return true
	}
	items := few.Spread(list.items, 20)
	var titled, telling bool
	for _, l := range leavesOf(items, false) {
		words := unwrapped(l.path.words())
		if common := 2*len(l.values) > len(items); common && len(words) <= 2 {
			titled = titled || !l.many && len(words) == 1 && hasWord(words, titleWord) && distinctShare(l.values) >= 0.8
			telling = telling || hasWord(words, contentWord) && distinctShare(l.values)*float64(len(l.values)) > 1
		}
	}
	return titled && richness(list.items) >= 3 && (telling || isShell(src.doc.Root))
}

func isShell(root *html.Node) bool { return len(field.VisibleText(root, false)) < maxShellText }
