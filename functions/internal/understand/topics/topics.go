// Package topics names what a text is about, from the text alone: its recurring words and phrases,
// with more weight for those of its title and headings.
//
// Languages with a list in stop/ are read best. Others that put spaces between words give only their
// longer words. Korean, Thai and their like need a dictionary, and give only the Latin words among them.
package topics

import (
	"strings"
	"unicode/utf8"

	"github.com/trawl/trawl/functions/internal/understand/language"
)

// Max is how many topics a text has at most.
const Max = 10

// How much is read, in bytes. A text says what it is about early, and its headings speak for the rest.
const (
	maxTitle    = 256
	maxHeadings = 384
	maxText     = 3072
)

// Of returns up to Max topics in lower case, best first, each of under 100 bytes. lang is a primary
// language subtag, or "".
func Of(title string, headings []string, text, lang string) []string {
	text = start(text, maxText)
	t, _ := tallies.Get().(*tally)
	defer tallies.Put(t)
	if strings.Count(text, "の") > 2 { // Japanese, whatever the page declares
		lang = "ja"
	}
	t.readPage(title, headings, text, lang)
	// Function words at the top show that the page is, at least in part, not in the language given.
	if found := language.Among(t.shortWords()); found != "" && found != lang {
		t.readPage(title, headings, text, found)
	}
	return t.best()
}

func (t *tally) readPage(title string, headings []string, text, lang string) {
	t.reset(lang)
	t.read(text, inText)
	t.read(start(title, maxTitle), inTitle)
	room := maxHeadings
	for _, heading := range headings {
		if room <= 0 {
			break
		}
		t.read(start(heading, room), inHeading)
		room -= len(heading) + 1
	}
	t.foldPlurals()
	t.rank(len(text) < shortText)
}

// start returns at most size bytes of text, without half a word.
func start(text string, size int) string {
	if len(text) <= size {
		return text
	}
	if end := strings.LastIndexAny(text[:size+1], " \n"); end >= max(0, size-maxWord) {
		return text[:end]
	}
	for size > 0 && !utf8.RuneStart(text[size]) {
		size--
	}
	return text[:size]
}
