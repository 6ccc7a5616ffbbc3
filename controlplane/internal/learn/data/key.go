package data

// This file finds what tells an item from the others: its link and its key.

import (
	"fmt"
	"slices"
	"strings"

	"github.com/trawl/trawl/controlplane/internal/learn/few"
	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/field"
	"github.com/trawl/trawl/shared/lazyregexp"
	"github.com/trawl/trawl/shared/workflow"
)

// A link is likelier to be its item's own, the earlier the pattern that its words match.
var linkNames = []*lazyregexp.Regexp{
	oneOf(`(html|web|canonical|detail|details|page|public|absolute)(url|link|uri) permalink`),
	oneOf(`url link href uri`),
	oneOf(`(links)?self(href|link|url)? (links)?(html|alternate)(href)? id loc path`),
	oneOf(`(product|item|post|article|job|listing|event|api|resource|view)(url|link|uri|href)`),
}

// linkAndKey finds each item's own page, and the column that tells it from the others.
func (s *Step) linkAndKey(src *source, list *collection) {
	items, rank := few.Spread(list.items, sampleSize), len(linkNames)
	for _, l := range leavesOf(items, false) {
		name := plain(strings.Join(unwrapped(l.path.words()), ""))
		if len(l.path) == 0 {
			name = "url"
		}
		i := slices.IndexFunc(linkNames, func(re *lazyregexp.Regexp) bool { return re.MatchString(name) })
		if i < 0 || i >= rank || l.many || !allAre(l.values, isLink) {
			continue
		}
		f := l.field(src.doc)
		if f.As = config.AsURL; distinctShare(read(src.doc, f, items)) >= 0.8 {
			s.Link, rank = &f, i
		}
	}
	for _, c := range s.Columns {
		isBuilt := strings.HasPrefix(c.Field.Expr, `"http`)
		if s.Link == nil && !c.Shared && !c.Field.IsArray() && (isBuilt || c.Field.As == config.AsURL && linkNames[1].MatchString(c.Name)) {
			s.Link = &c.Field
		}
	}
	s.chooseKey(src.doc, matches(list.items))
}

var (
	linkColumn = oneOf(`url link href uri permalink loc`)
	// A column is a better key, the earlier the pattern that its name matches.
	sureKeys = []*lazyregexp.Regexp{oneOf(`id uuid guid uid pk objectid`), oneOf(`sku isbn\d* slug handle`), linkColumn}
	weakKeys = []*lazyregexp.Regexp{oneOf(`code key ref(erence)? number`), lazyregexp.New(`_(?:id|code|number)$`), oneOf(`name title username login`)}
)

// chooseKey takes a column that no two items share. Two that did would be one record, so a name that
// does not promise that will do only where the items are all that there are, or many.
func (s *Step) chooseKey(doc *workflow.Document, items []field.Match) {
	find := func(patterns []*lazyregexp.Regexp) string {
		for _, names := range patterns {
			for _, c := range s.Columns {
				isOwnLink := s.Link != nil && sameLocator(c.Field, *s.Link) && names == linkColumn
				if (isOwnLink || names.MatchString(plain(c.Name)) || names.MatchString(c.Name)) && !c.Shared && !c.Field.IsArray() &&
					distinctShare(doc.Values(c.Field, few.Spread(items, sampleSize)...)) == 1 && distinctShare(doc.Values(c.Field, items...)) == 1 {
					return c.Name
				}
			}
		}
		return ""
	}
	if s.Key = find(sureKeys); s.Key != "" || s.Pagination != nil && len(items) < 20 {
		return
	}
	if s.Key = find(weakKeys); s.Key != "" && s.Pagination != nil {
		s.Doubts = append(s.Doubts, fmt.Sprintf("The key_field %q is unique on this page. Items of other pages that share it would be one record.", s.Key))
	}
}

// distinctShare returns the share of values that are filled, and unlike all before them.
func distinctShare(values []any) float64 {
	seen := map[string]bool{"": true}
	for _, value := range values {
		seen[textOf(value)] = true
	}
	return float64(len(seen)-1) / float64(len(values))
}
