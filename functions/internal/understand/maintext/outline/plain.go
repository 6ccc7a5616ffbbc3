package outline

import (
	"slices"
	"strings"

	"github.com/trawl/trawl/shared/insight"
)

// choosePlain keeps all of a plain page but its furniture, and what it labels as no part of its content.
func (p *Page) choosePlain(class insight.Class) {
	p.keepAllButFurniture(&p.Boxes[0])
	p.dropWidgets()
	p.dropLinkLists()
	if isStory(class) {
		p.dropComments()
	}
	if !p.keepsAny() {
		p.keepAllButFurniture(&p.Boxes[0])
	}
}

// dropWidgets drops the short lines of named boxes outside the declared main part, such as a basket's.
// What lies between the page's heading and that part goes with it.
func (p *Page) dropWidgets() {
	region, declared := p.region()
	if !declared {
		return
	}
	isOpening := false
	for i := range p.Lines {
		l := &p.Lines[i]
		marks := p.Boxes[l.Box].within &^ region.within
		isOpening = l.From < region.From && (isOpening || marks&isH1 != 0)
		if !region.holds(l) && !isOpening && p.Boxes[l.Box].marks&named != 0 && marks&(isHeading|isCode|isTable) == 0 && l.prose() == 0 {
			l.Kept = false
		}
	}
}

// relatedLabels head a list of other pages. A manual's "See also" is content.
var relatedLabels = []string{
	"related", "related posts", "related articles", "related stories", "related news", "you may also like", "more stories", "recent posts",
	"ähnliche artikel", "ähnliche beiträge", "mehr zum thema", "à lire aussi", "lire aussi", "articles similaires", "artículos relacionados", "noticias relacionadas",
	"baca juga", "artikel terkait", "berita terkait", "相关阅读", "相关文章", "相关新闻", "関連記事",
}

// dropLinkLists drops the links to other pages that a name or a heading sets apart, with that heading.
func (p *Page) dropLinkLists() {
	for i := 0; i < len(p.Lines); i++ {
		end := i
		for end < len(p.Lines) && p.Lines[end].linked-p.Lines[end].anchored > p.Lines[end].size/3*2 {
			end++
		}
		if end == i {
			continue
		}
		isLabelled := i > 0 && p.labelsRelated(&p.Lines[i-1])
		if i > 0 && (isLabelled || p.isExtra(i) && p.isExtra(i-1) && p.Boxes[p.Lines[i-1].Box].within&isHeading != 0) {
			p.Lines[i-1].Kept = false
		}
		for ; i < end; i++ {
			p.Lines[i].Kept = p.Lines[i].Kept && !isLabelled && !p.isExtra(i)
		}
	}
}

func (p *Page) isExtra(line int) bool {
	return p.Boxes[p.Lines[line].Box].within&(namedExtra|isH1) == namedExtra
}

func (p *Page) labelsRelated(l *Line) bool {
	if l.size > label || p.Boxes[l.Box].within&isH1 != 0 {
		return false
	}
	text := strings.TrimRight(p.text(l), " :：")
	return slices.ContainsFunc(relatedLabels, func(known string) bool { return len(known) == len(text) && strings.EqualFold(known, text) })
}

// dropComments drops the discussion that follows a story.
func (p *Page) dropComments() {
	hasStory := false
	for i := range p.Lines {
		if l := &p.Lines[i]; p.Boxes[l.Box].within&isDiscussion == 0 {
			hasStory = hasStory || l.Kept && l.prose() > 0
		} else if hasStory {
			l.Kept = false
		}
	}
}
