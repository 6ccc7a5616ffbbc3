package topics

import (
	"embed"
	"strings"
	"sync"
)

// stopFiles has a file to a language: its function words, and words too general to be a topic.
// A word that starts with + may link the two words of a phrase.
//
//go:embed stop/*.txt
var stopFiles embed.FS

// The fewest letters in a topic. Where there is no list, length alone keeps function words out.
const (
	minLetters         = 3
	minLettersUnlisted = 6
)

type stopList struct {
	kinds      map[uint64]kind // by hash
	minLetters int
}

// stopLists holds a *stopList for each language with a file that has been met, and "" for the rest.
var stopLists sync.Map

// stopListOf returns a language's list. It includes the English one, as pages in any language quote English.
func stopListOf(lang string) *stopList {
	if known, ok := stopLists.Load(lang); ok {
		list, _ := known.(*stopList)
		return list
	}
	own, err := stopFiles.ReadFile("stop/" + lang + ".txt")
	if err != nil && lang != "" {
		list := *stopListOf("")
		list.minLetters = minLettersUnlisted
		return &list
	}
	english, _ := stopFiles.ReadFile("stop/en.txt") // embedded
	list := &stopList{kinds: map[uint64]kind{}, minLetters: minLetters}
	for entry := range strings.FieldsSeq(string(english) + string(own)) {
		if spelling, links := strings.CutPrefix(entry, "+"); links {
			list.kinds[hashOf(spelling)] = link
		} else {
			list.kinds[hashOf(entry)] = stop
		}
	}
	stopLists.Store(lang, list)
	return list
}

// elides reports whether the list has prefix with an apostrophe, as French has l' and qu'.
func (l *stopList) elides(prefix []byte) bool {
	_, listed := l.kinds[hashByte(hashOf(prefix[:min(len(prefix), maxWord)]), '\'')]
	return listed
}
