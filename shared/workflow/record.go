package workflow

import (
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/trawl/trawl/shared/fingerprint"
	"github.com/trawl/trawl/shared/weburl"
)

// overlay returns the carried fields under an item's own, which win unless they are empty.
func overlay(carried, own row) row {
	all := make(row, len(carried)+len(own))
	maps.Copy(all, carried)
	for name, value := range own {
		if isFilled(value) || !isFilled(all[name]) {
			all[name] = value
		}
	}
	return all
}

// yieldItems yields an Item for each row of a final step, and returns their IDs if the step has pages.
func (r *reading) yieldItems(rows []row) (itemIDs []string) {
	keyField := r.step.Output.KeyField
	times := map[string]int{}
	inherited, _ := r.step.carry(r.in)
	var keyless, repeated int
	r.yield.Items = slices.Grow(r.yield.Items, len(rows))
	for i, own := range rows {
		values := r.secrets.storable(overlay(inherited, own), r.isField)
		item := r.item(own, values)
		r.shed(rows, i)
		if key := values[keyField]; r.listed && isFilled(key) {
			mark := textOf(key)
			if times[mark]++; times[mark] > 1 {
				repeated++
				continue
			}
			item.Key = mark
		} else if r.listed {
			// Rows that are alike are told apart by their order.
			mark := agelessMark(values, item)
			times[mark]++
			item.Key = mark + "-" + strconv.Itoa(times[mark])
			keyless++
		}
		if !r.scale.addItem(&item) {
			return nil
		}
		if r.yield.Items = append(r.yield.Items, item); r.step.pager == nil {
			continue
		}
		var id string
		if r.listed {
			id = r.step.extractor.itemID(own, keyField)
		} else {
			id = digest(item.Metadata + item.Content)
		}
		itemIDs = append(itemIDs, id)
		r.scale.add(int64(len(id)), 0)
	}
	if keyField != "" && keyless > 0 {
		r.warn("%d of %d items at %s have no %q, so a change to one will look like a new item", keyless, len(rows), r.answer.URL, keyField)
	}
	if repeated > 0 {
		r.warnIncomplete("Dropped %d of %d items at %s: their %q repeats another's; choose a key_field that is unique", repeated, len(rows), r.answer.URL, keyField)
	}
	return itemIDs
}

// agelessMark is what an item with no key is known by. It stays as "1 hour ago" becomes "3 hours ago".
func agelessMark(values row, item Item) string {
	return digest(jsonOf(mapStrings(values, fingerprint.WithoutAges)) + fingerprint.WithoutAges(item.Content))
}

// storable takes out the secrets, and the NULs that Postgres refuses.
func (s *secrets) storable(values row, configured func(name string) bool) row {
	stored := make(row, len(values))
	for name, value := range values {
		if !configured(name) {
			name = s.Mask(name) // the site chose it
		}
		stored[name] = s.storableValue(value, configured)
	}
	return stored
}

func (s *secrets) storableValue(value any, configured func(name string) bool) any {
	switch value := value.(type) {
	case map[string]any:
		return s.storable(value, configured)
	case []any:
		list := make([]any, len(value))
		for i, item := range value {
			list[i] = s.storableValue(item, configured)
		}
		return list
	case string:
		if value = strings.ReplaceAll(value, "\x00", ""); isAbsolute(value) {
			value = s.hideInURL(value, true)
		}
		return s.Mask(value)
	case json.Number:
		if masked := s.Mask(value.String()); anyPlaceholder.FindString(masked) == masked {
			return masked
		}
	}
	return value
}

func (r *reading) item(own, values row) Item {
	x := &r.step.extractor
	item := Item{
		Title: joined(values[titleField], " "), Content: joined(values[x.contentField], "\n"),
		Metadata: jsonOf(values), Documents: r.documents(overlay(r.in.Fields, own)[documentsField]),
	}
	if r.page.tree != nil && !r.listed && r.answer.Plain != nil {
		// Content that was selected and is missing stays empty: the page's text would hide the fault.
		noContent := x.fields.Get(x.contentField) == nil
		if !noContent && r.program.job.Markdown {
			item.Markup = "<body>" + x.contentMarkup(&r.page, item.Content) // not empty, even if nothing matched
		}
		if item.Title == "" || noContent {
			title, text := r.answer.Plain()
			if item.Title == "" {
				item.Title = r.secrets.Mask(title)
			}
			if noContent {
				item.Content = r.secrets.Mask(text)
			}
		}
	}
	fields, links := row{}, row{}
	for name, value := range values {
		switch {
		case name == x.contentField:
		case r.step.isLink(name) || slices.Contains(urlFields, name):
			links[name] = value
		default:
			fields[name] = value
		}
	}
	if len(fields) > 0 {
		item.Fields = jsonOf(fields)
	}
	if len(links) > 0 {
		item.Extra = jsonOf(links)
	}
	return item
}

func joined(value any, gap string) string {
	var texts []string
	for _, one := range listOf(value) {
		if isFilled(one) {
			texts = append(texts, textOf(one))
		}
	}
	return strings.Join(texts, gap)
}

func (r *reading) documents(value any) (urls []weburl.URL) {
	seen := map[weburl.URL]bool{}
	for _, one := range listOf(value) {
		if object, ok := one.(map[string]any); ok {
			one = object["url"]
		}
		u, ok := r.follow(one)
		if u = u.WithoutRoute(); ok && !seen[u] {
			urls, seen[u] = append(urls, u), true
		}
	}
	return urls
}
