package meta

import (
	"cmp"
	"slices"
	"strings"

	"github.com/trawl/trawl/functions/internal/html/dom"
)

// maxAuthors bounds the names that are joined in Facts.Author.
const maxAuthors = 10

// readCredits fills in the description, author and date, each from its surest source.
func (r *reader) readCredits() {
	r.Description = cmp.Or(r.tags[tagDescription], r.OG["description"], r.tags[tagOtherDescription])
	for _, item := range r.works() {
		if r.Author == "" {
			r.Author = r.authors(cmp.Or(item.Get("author"), item.Get("creator")))
		}
		if r.PublishedAt == "" {
			r.PublishedAt = dateIn(cmp.Or(item.Get("datePublished"), item.Get("dateCreated"), item.Get("uploadDate")).Text())
		}
		if r.Description == "" {
			r.Description = item.Get("description").Text()
		}
		if r.Lang == "" {
			r.Lang = Clip(item.Get("inLanguage").Text(), maxName)
		}
	}
	if r.Author == "" {
		r.Author = cmp.Or(authorName(r.tags[tagAuthor]), authorName(r.tags[tagOtherAuthor]), r.linkedAuthor())
	}
	if r.PublishedAt == "" {
		r.PublishedAt = cmp.Or(dateIn(r.tags[tagPublished]), dateIn(r.tags[tagDate]), r.markedTime())
	}
	if r.Author == "" || r.PublishedAt == "" {
		r.readByline()
	}
}

// works returns the items that may stand for the page, the likeliest first. Those of a comment, of
// the site or of its owner do not.
func (r *reader) works() []Item {
	var ranked [3][]Item
	for _, item := range r.Items {
		rank := len(ranked)
		for t := range item.Types() {
			switch {
			case strings.HasSuffix(t, "Article") || strings.HasSuffix(t, "Posting") || t == "Recipe" || t == "Report":
				rank = 0
			case strings.HasSuffix(t, "Page") || t == "Product" || t == "ProductGroup":
				rank = min(rank, 1)
			case t == "Review" && !slices.Contains(r.Types, "Product"),
				slices.Contains([]string{"Question", "HowTo", "Blog", "CreativeWork", "VideoObject", "Book", "Dataset", "Course", "Event", "PodcastEpisode"}, t):
				rank = min(rank, 2)
			}
		}
		if rank < len(ranked) && !r.isListedItem(item) {
			ranked[rank] = append(ranked[rank], item)
		}
	}
	return slices.Concat(ranked[:]...)
}

func (r *reader) authors(list Value) string {
	var names []string
	tries := 0
	for v := range list.All() {
		name := r.NameOf(v)
		if name == "" {
			person := r.Resolve(v)
			name = person.Get("givenName").Text() + " " + person.Get("familyName").Text()
		}
		if name = authorName(name); name != "" && !slices.Contains(names, name) {
			names = append(names, name)
		}
		if tries++; tries == maxAuthors {
			break
		}
	}
	return Clip(strings.Join(names, ", "), maxName)
}

// authorName returns text without its "By", or "" if it is an address, a number or a whole biography.
func authorName(text string) string {
	const longest = 150
	text, _ = cutBy(Clip(text, maxName))
	if len(text) > longest || strings.Contains(text, "://") || strings.HasPrefix(text, "www.") || strings.IndexAny(text, "/#{<") == 0 ||
		!strings.Contains(text, " ") && strings.ContainsAny(text, "/@") || strings.Trim(text, "0123456789-_.,: ") == "" {
		return ""
	}
	return strings.TrimRight(text, " ,|")
}

func (r *reader) linkedAuthor() string {
	for _, id := range r.authorLinks {
		if name := authorName(cmp.Or(r.tree.Attr(id, "content"), r.tree.Visible(id))); name != "" && !r.isAside(id) {
			return name
		}
	}
	return ""
}

// markedTime returns the date of a <time> that says it is that of publication, or else of the first
// that is by the headline or in its article.
func (r *reader) markedTime() (date string) {
	from, to := r.opening()
	for _, id := range r.times {
		n := &r.tree.Nodes[id]
		class := r.tree.Attr(id, "class") + " " + r.tree.Attr(id, "itemprop")
		_, marked := r.tree.Lookup(id, "pubdate")
		marked = marked || containsAny(class, "publish", "Publish")
		before := r.tree.Text[max(0, n.From-24):n.From]
		if r.isAside(id) || !marked && (saysUpdated(class) || saysUpdated(before[strings.LastIndexByte(before, '\n')+1:])) {
			continue
		}
		if r.isListed(n.From) || !marked && (r.isFact(id) || isProse(r.lineAround(n))) {
			continue
		}
		own := cmp.Or(dateIn(r.tree.Attr(id, "datetime")), dateIn(r.tree.Visible(id)))
		if marked && own != "" {
			return own
		}
		if date == "" && (from <= n.From && n.From <= to || r.tree.Nodes[r.article(id)].Tag == dom.Article) {
			date = own
		}
	}
	return date
}

// article returns the nearest article around a node, or Root.
func (r *reader) article(id dom.ID) dom.ID {
	for id != dom.Root && r.tree.Nodes[id].Tag != dom.Article {
		id = r.tree.Nodes[id].Parent
	}
	return id
}

// isAside reports whether a node is in a sidebar, a comment or the teaser of another page.
func (r *reader) isAside(id dom.ID) bool {
	for ; id != dom.Root && (r.Headline == dom.Root || !r.tree.Holds(id, r.Headline)); id = r.tree.Nodes[id].Parent {
		switch tag := r.tree.Nodes[id].Tag; {
		case tag == dom.Body:
			return false
		case tag == dom.Aside || tag == dom.Nav:
			return true
		case tag == dom.Article && r.Headline != dom.Root && r.isTeaser(id):
			return true
		}
		if class := r.tree.Attr(id, "class"); containsAny(class[:min(len(class), maxName)], "comment", "related", "sidebar", "review") {
			return true
		}
	}
	return false
}

// isTeaser reports whether an article that lacks the headline is too little of the page to be its body.
func (r *reader) isTeaser(id dom.ID) bool { return 3*len(r.tree.Visible(id)) < len(r.tree.Text) }

func saysUpdated(text string) bool {
	return containsAny(strings.ToLower(text), "updat", "modifi", "edited", "revis", "aktualisiert", "geändert", "à jour", "actualiza", "diperbarui")
}

func containsAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}
