package meta

// This file finds the JSON-LD that Next.js leaves for its scripts to put in the page.

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
)

const jsonLDType = "application/ld+json"

// noteLoader keeps what a script hands to the loader: one script's properties, or a piece of the stream of components.
func (r *reader) noteLoader(script string) {
	if pushed, ok := strings.CutPrefix(script, "self.__next_f.push("); ok {
		r.stream = append(r.stream, pushed)
	} else if rest, ok := strings.CutPrefix(script, "(self.__next_s"); ok && len(r.queued) < maxItems {
		_, pushed, _ := strings.Cut(rest, ".push(")
		r.queued = append(r.queued, pushed)
	}
}

// loaded returns the text of each such script.
func (r *reader) loaded() (texts []string) {
	for _, pushed := range r.queued {
		texts = append(texts, scriptText(gjson.Get(pushed, "1")))
	}
	// The stream also repeats each script that the page has. It is long, so it is decoded only if it has more.
	mentions := 0
	for _, pushed := range r.stream {
		mentions += strings.Count(pushed, "+json")
	}
	if mentions <= len(r.scripts) {
		return texts
	}
	var whole strings.Builder
	for _, pushed := range r.stream {
		whole.WriteString(gjson.Get(pushed, "1").Str)
	}
	stream := whole.String()
	for at, tries := 0, 0; tries < maxCandidates; tries++ {
		next := strings.Index(stream[at:], `"type":"`+jsonLDType)
		if next < 0 {
			break
		}
		// An element is ["$", kind, key, properties].
		if start := strings.LastIndex(stream[:at+next], `["$",`); start >= 0 {
			texts = append(texts, referred(stream, scriptText(gjson.Get(stream[start:], "3"))))
		}
		at += next + 1
	}
	return texts
}

func scriptText(properties gjson.Result) string {
	if properties.Get("type").Str != jsonLDType {
		return ""
	}
	return cmp.Or(properties.Get("children").Str, properties.Get("dangerouslySetInnerHTML.__html").Str)
}

// referred returns the long text that "$1a" stands for, which is in a row "1a:T<size in hex>,<text>".
func referred(stream, text string) string {
	row, isReference := strings.CutPrefix(text, "$")
	if !isReference {
		return text
	}
	for rest, found := stream, true; found; {
		var before string
		if before, rest, found = strings.Cut(rest, row+":T"); before != "" && strings.ContainsAny(before[len(before)-1:], "0123456789abcdef") {
			continue // another row, whose number ends alike
		}
		digits, _, _ := strings.Cut(rest[:min(len(rest), 9)], ",")
		if size, err := strconv.ParseUint(digits, 16, 31); err == nil && len(digits)+int(size) < len(rest) {
			return rest[len(digits)+1:][:size]
		}
	}
	return ""
}
