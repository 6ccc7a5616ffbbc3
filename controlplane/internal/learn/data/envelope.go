package data

// This file gathers what an answer says around its items.

import (
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/trawl/trawl/shared/lazyregexp"
	"github.com/trawl/trawl/shared/weburl"
)

// fact is a scalar or a null that an answer has outside its items.
type fact struct {
	path  path
	value any
}

func (f *fact) number() (n int, ok bool) {
	if f == nil {
		return 0, false
	}
	n, err := strconv.Atoi(textOf(f.value))
	return n, err == nil
}

func (f *fact) isSet() bool {
	return f != nil && !slices.Contains([]string{"", "false", "0", "-1"}, textOf(f.value))
}

func (f *fact) String() string {
	if f == nil {
		return ""
	}
	return f.path.String()
}

// envelope is what an answer says around a list.
type envelope struct {
	*source
	list *collection
	// facts has those nearest the list first.
	facts []fact
	query url.Values
	more  *fact
}

// gatherAbove adds the facts of the value that the first hops of the list's path lead to.
func (e *envelope) gatherAbove(hops int) {
	var at path
	value := e.value
	for _, h := range e.list.path[:hops] {
		o, _ := value.(object)
		switch list, _ := value.([]any); {
		case h.kind == member:
			at, value = at.then(h), o[h.key]
		case h.kind == nth && h.index < len(list), h.kind == every && len(list) == 1:
			at, value = at.at(h.index), list[h.index]
		default:
			return
		}
	}
	switch onward := e.list.path[hops]; onward.kind {
	case member:
		o, _ := value.(object)
		e.gather(at, o, onward.key, 3)
	case nth:
		if list, _ := value.([]any); len(list) > 0 && onward.index > 0 {
			o, _ := list[0].(object)
			e.gather(at.at(0), o, "", 3)
		}
	}
}

func (e *envelope) gather(at path, o object, except string, depth int) {
	keys := slices.DeleteFunc(slices.Sorted(maps.Keys(o)), func(key string) bool { return key == except })
	for _, key := range keys {
		if o[key] == nil || textOf(o[key]) != "" || o[key] == "" {
			e.facts = append(e.facts, fact{at.key(key), o[key]})
		}
	}
	for _, key := range keys {
		switch value := o[key].(type) {
		case object:
			if depth > 0 && !holdsItems(value) && !isThing(value) { // or else it tells of something else
				e.gather(at.key(key), value, "", depth-1)
			}
		case []any:
			for _, entry := range value {
				if link, _ := entry.(object); link["rel"] == "next" {
					e.facts = append(e.facts, fact{at.key(key).where("rel", "next").key("href"), link["href"]})
				}
			}
		}
	}
}

func holdsItems(o object) bool {
	for key, value := range o {
		if _, isList := value.([]any); isList && mainList.MatchString(plain(key)) {
			return true
		}
	}
	return false
}

func (e *envelope) findBy(fits func(f *fact) bool) *fact {
	for i := range e.facts {
		if fits(&e.facts[i]) {
			return &e.facts[i]
		}
	}
	return nil
}

func (e *envelope) find(key *lazyregexp.Regexp) *fact {
	return e.findBy(func(f *fact) bool { return key.MatchString(f.path.word(0)) })
}

// count returns the number under such a key, also as in {"total": {"value": 9}}, or in such a header.
func (e *envelope) count(key *lazyregexp.Regexp) (n int, ok bool) {
	for _, f := range e.facts {
		if value, is := f.number(); is && (key.MatchString(f.path.word(0)) || f.path.word(0) == "value" && key.MatchString(f.path.word(1))) {
			n, ok = max(n, value), true // "count" may be only that of the page
		}
	}
	for name := range e.doc.Header {
		word := plain(name)
		if value, err := strconv.Atoi(e.doc.Header.Get(name)); err == nil && (key.MatchString(word) || strings.HasSuffix(word, "totalpages") && key == pagesKey) {
			n, ok = max(n, value), true
		}
	}
	return n, ok
}

// param returns the name of such a parameter in the URL, or "".
func (e *envelope) param(key *lazyregexp.Regexp, numeric bool) string {
	for _, name := range slices.Sorted(maps.Keys(e.query)) {
		if _, err := strconv.Atoi(e.query.Get(name)); key.MatchString(plain(name)) && (err == nil || !numeric) {
			return name
		}
	}
	return ""
}

// with returns the answer's URL with a parameter set, and the others as they are.
func (e *envelope) with(name, value string) weburl.URL {
	u, pair := *e.doc.URL.NetURL(), url.QueryEscape(name)+"="+url.QueryEscape(value)
	pairs := strings.FieldsFunc(u.RawQuery, func(r rune) bool { return r == '&' })
	if i := slices.IndexFunc(pairs, func(p string) bool { q, _ := url.ParseQuery(p); return q.Has(name) }); i >= 0 {
		written, _, _ := strings.Cut(pairs[i], "=")
		pairs[i] = written + "=" + url.QueryEscape(value)
	} else {
		pairs = append(pairs, pair)
	}
	u.RawQuery = strings.Join(pairs, "&")
	next, _ := weburl.Parse(u.String()) // only one that is too long fails, and leads nowhere
	return next
}
