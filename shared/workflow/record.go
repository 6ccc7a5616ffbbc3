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

// record yields an Item for each row of a final step, and returns what tells each from the others.
func (r *reading) record(rows []row) (prints []string) {
	keyField := r.step.Output.KeyField
	times := map[string]int{}
	inherited, _ := r.step.carry(r.in)
	var keyless, repeated int
	for _, own := range rows {
		values := r.storable(overlay(inherited, own))
		item := r.item(own, values)
		mark := digest(item.Metadata + item.Content)
		if key := values[keyField]; r.listed && isFilled(key) {
			mark = textOf(key)
			if times[mark]++; times[mark] > 1 {
				repeated++
				continue
			}
			item.Key = mark
		} else if r.listed {
			// Rows that are alike are told apart by their order.
			mark = agelessMark(values, item)
			times[mark]++
			item.Key = mark + "-" + strconv.Itoa(times[mark])
			keyless++
		}
		if r.listed {
			mark = r.step.extractor.print(own, keyField)
		}
		r.yield.Items, prints = append(r.yield.Items, item), append(prints, mark)
	}
	if keyField != "" && keyless > 0 {
		r.warn("%d of %d items at %s have no %q, so a change to one will look like a new item", keyless, len(rows), r.answer.URL, keyField)
	}
	if repeated > 0 {
		r.cut("Dropped %d of %d items at %s: their %q repeats another's; choose a key_field that is unique", repeated, len(rows), r.answer.URL, keyField)
	}
	return prints
}

// agelessMark is what an item with no key is known by. It stays as "1 hour ago" becomes "3 hours ago".
func agelessMark(values row, item Item) string {
	return digest(jsonOf(mapStrings(values, fingerprint.WithoutAges)) + fingerprint.WithoutAges(item.Content))
}

// storable takes out the secrets, and the NULs that Postgres refuses.
func (r *reading) storable(values row) row {
	stored := make(row, len(values))
	for name, value := range values {
		if r.step.extractor.field(name) == nil && r.in.Fields[name] == nil {
			name = r.Mask(name) // the site chose it
		}
		stored[name] = r.storableValue(value)
	}
	return stored
}

func (r *reading) storableValue(value any) any {
	switch value := value.(type) {
	case map[string]any:
		return r.storable(value)
	case []any:
		list := make([]any, len(value))
		for i, item := range value {
			list[i] = r.storableValue(item)
		}
		return list
	case string:
		if value = strings.ReplaceAll(value, "\x00", ""); isAbsolute(value) {
			value = r.secrets.hideInURL(value, true)
		}
		return r.Mask(value)
	case json.Number:
		if masked := r.Mask(value.String()); anyPlaceholder.FindString(masked) == masked {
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
		noContent := x.field(x.contentField) == nil
		if !noContent && r.job.Markdown {
			item.Markup = "<body>" + x.contentMarkup(&r.page, item.Content) // not empty, even if nothing matched
		}
		if item.Title == "" || noContent {
			title, text := r.answer.Plain()
			if item.Title == "" {
				item.Title = r.Mask(title)
			}
			if noContent {
				item.Content = r.Mask(text)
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
		texts = append(texts, textOf(one))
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

// follow returns, concealed, where a value of the page leads.
func (r *reading) follow(value any) (weburl.URL, bool) {
	if _, isList := value.([]any); isList || isObject(value) {
		return weburl.URL{}, false
	}
	u, ok := r.page.link(textOf(value))
	if disarmed := r.secrets.disarm(u.String()); disarmed != u.String() {
		u, ok = r.page.link(disarmed)
	}
	return r.Conceal(u), ok
}
