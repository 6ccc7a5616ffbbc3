package barren

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// maxCalendarText is more than the grid of a month has, with nothing in it.
const maxCalendarText = 2000

var (
	token = regexp.MustCompile(`\pL+|\d+`)
	// dateWord matches a year, and the name of a month or a day in the commonest languages of the Latin script.
	dateWord = regexp.MustCompile(`^(?:(?:1[6-9]|2[0-4])\d\d|jan(?:uary?|vier|eiro|uari)?|feb(?:ruary?|rero|braio|ruari)?|mar(?:ch|s|zo|ço)?|apr(?:ile?)?|ma[yi]o?|` +
		`jun[eio]*|jul[yio]*|aug(?:ust)?|sep(?:t|tember|tembre|tiembre)?|o[ck]t(?:ober|obre|ubre)?|nov(?:ember|i?embre)?|d[eé][cz](?:ember|embre)?|` +
		`märz|février|avril|juin|juillet|août|enero|abril|agosto|dici?embre|` +
		`(?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri|sat(?:ur)?|sun)(?:day)?|(?:mon|diens|donners|frei|sams|sonn)tag|mittwoch|` +
		`(?:lun|mar|mercre|jeu|vendre|same)di|dimanche|lunes|martes|miércoles|jueves|viernes|sábado|domingo)$`)
)

// withoutDates returns the words of a text, less its dates and a grid's days. Other numbers stay,
// since a day's figures may be all that its page is for.
func withoutDates(text string) string {
	words := token.FindAllString(strings.ToLower(text), -1)
	isDate := make([]bool, len(words))
	for i, word := range words {
		isDate[i] = dateWord.MatchString(word)
	}
	is := func(i, n int) bool {
		return i >= 0 && i < len(words) && strings.TrimPrefix(words[i], "0") == strconv.Itoa(n)
	}
	var kept strings.Builder
	for i, word := range words {
		n, err := strconv.Atoi(word)
		inDate := slices.Contains(isDate[max(i-2, 0):min(i+3, len(words))], true)
		inGrid := is(i-1, n-1) || is(i+1, n+1) || n >= 28 && is(i+1, 1) || n == 1 && (is(i-1, 28) || is(i-1, 29) || is(i-1, 30) || is(i-1, 31))
		if day := err == nil && len(word) <= 2 && (inDate || inGrid); !day && !isDate[i] {
			kept.WriteString(word + " ")
		}
	}
	return kept.String()
}
