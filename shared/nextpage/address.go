package nextpage

import (
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/trawl/trawl/shared/lazyregexp"
	"github.com/trawl/trawl/shared/weburl"
)

// relation is what a link's URL is to the page's.
type relation int

const (
	unrelated   relation = iota
	elsewhere            // on another site
	earlier              // an earlier page of this list
	following            // the very next page
	pageOne              // page 1 from no page: this one, or the next if they are counted from 0
	further              // a page after that
	laterOffset          // further on by some items
	variant              // this page with another query, or with a number added
	sibling              // the same but for a number, which may be an article's
)

// Counter is the number by which a list's URLs tell its pages apart.
type Counter struct {
	// Param is its name in the query. If there is none, Path is the URL's path with {page} in its place.
	Param, Path string
	// Offset is set if it counts items.
	Offset bool
	// Value is the next page's.
	Value int
}

const pageNames = `page|paged|pg|pagina|seite|strona|sayfa|sida|side|sivu|strana|oldal|halaman|trang`

var (
	pageParam   = lazyregexp.New(`(?i)^(?:p|pn|pno|pag|pagen_\d+|(?:.*[_.\[-]|cur|current)?(?:` + pageNames + `)[_-]?(?:no|nr|num|number|index|idx)?\]?)$`)
	sizeParam   = regexp.MustCompile(`(?i)per[_-]?page`)
	offsetParam = regexp.MustCompile(`(?i)^(?:.*offset|start|limitstart|start[_-]?(?:index|row|at)|skip|from|first)$`)
	pageInPath  = regexp.MustCompile(`(?i)[/_.,-](?:(?:` + pageNames + `)[/_=:-]?|p)(\d{1,6})(?:/|\.[a-z]+)?$`)
	pathEnd     = regexp.MustCompile(`(?i)(?:/(?:index|default))?(?:\.[a-z]{3,5}|/)?$`)
	digits      = regexp.MustCompile(`\d+`)
	addedNumber = lazyregexp.New(`^(?:/(?:index|list)[\d_-]*?)?[/_,-]?(?:\pL{1,8}[/_-]?)?\d{1,4}$`)
)

// address is a URL taken apart: the list that it is of, and its place there.
type address struct {
	list    string
	counter Counter
	counted bool
}

func addressOf(u weburl.URL) (a address) {
	path, query := u.Path(), u.NetURL().Query()
	if at := pageInPath.FindStringSubmatchIndex(path); at != nil {
		a.counter.Value, _ = strconv.Atoi(path[at[2]:at[3]])
		a.counter.Path, a.counted, path = path[:at[2]]+"{page}"+path[at[3]:], true, path[:at[0]]
	}
	a.list = pathEnd.ReplaceAllString(path, "")
	for _, name := range slices.Sorted(maps.Keys(query)) {
		value, err := strconv.Atoi(query.Get(name))
		isPage := pageParam.MatchString(name) && !sizeParam.MatchString(name)
		if err == nil && (isPage || offsetParam.MatchString(name)) && (!a.counted || a.counter.Param == "p") {
			a.counter, a.counted = Counter{Param: name, Offset: !isPage, Value: value}, true
		}
	}
	return a
}

func relate(page, link weburl.URL) (relation, Counter) {
	if strings.TrimPrefix(page.Host(), "www.") != strings.TrimPrefix(link.Host(), "www.") {
		return elsewhere, Counter{}
	}
	from, to := addressOf(page), addressOf(link)
	at, next := from.counter.Value, to.counter.Value
	switch same := from.list == to.list; {
	case same && to.counted && to.counter.Offset && next > at:
		return laterOffset, to.counter
	case same && to.counted && !to.counter.Offset && (from.counted && next == at+1 || !from.counted && next == 2):
		return following, to.counter
	case same && to.counted && !to.counter.Offset && !from.counted && next == 1:
		return pageOne, Counter{}
	case same && from.counted && (next < at && to.counted || len(link.Target()) < len(page.Target()) && !to.counted):
		return earlier, Counter{}
	case same && to.counted && next > max(at, 1):
		return further, Counter{}
	case same, to.counted && !from.counted && next == 2:
		return variant, Counter{}
	}
	if rest, ok := strings.CutPrefix(to.list, from.list); ok && addedNumber.MatchString(rest) && strings.HasSuffix(rest, "2") {
		return variant, Counter{}
	} else if digits.ReplaceAllString(from.list, "0") == digits.ReplaceAllString(to.list, "0") {
		return sibling, Counter{}
	}
	return unrelated, Counter{}
}
