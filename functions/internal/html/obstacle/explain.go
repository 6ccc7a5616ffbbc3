package obstacle

import (
	"slices"

	"github.com/trawl/trawl/functions/internal/html/dom"
)

var (
	// explainingOpenings and explainingWording are in the headings of pages that tell of something.
	explainingOpenings = list(
		"how|why|what|who|when|about|understanding|fix*", "wie|warum|was|über", "comment|pourquoi|qu'est|à propos", "cómo|por qué|qué es|acerca",
		"come|perché|cos'è", "hoe|waarom|wat", "o que", "mengapa|cara", "jak|dlaczego", "hur|varför", "как|почему|что",
	)
	explainingWording = list(
		"faq*|questions|help|guide|manual|tutorial|documentation|troubleshoot*|explained|glossary|policy|terms|laws",
		"hilfe|fragen|anleitung|agb", "aide|conditions", "ayuda|preguntas|guía", "aiuto|domande|guida", "hulp|vragen", "ajuda|perguntas", "bantuan", "pomoc", "hjälp", "помощь|справка",
	)
)

// explains reports whether a page is set out as an article or as help, which may use any wall's words.
func (o *outline) explains() bool {
	tells := func(heading string) bool { return explainingOpenings.starts(heading) || explainingWording.in(heading) }
	return tells(o.title) || o.has(func(e element) bool {
		return e.tag == dom.Article || e.tag == dom.Blockquote || e.tag == dom.H1 && tells(o.textOf(e))
	})
}

// headed reports whether the page's title or a main heading passes a test.
func (o *outline) headed(test func(heading string) bool) bool {
	return slices.ContainsFunc(o.headings(o.rawTitle), test)
}

// links counts those of the whole page, its menus included.
func (o *outline) links() (n int) {
	for i := range o.tree.Nodes {
		if o.tree.Nodes[i].Tag == dom.A {
			n++
		}
	}
	return n
}
