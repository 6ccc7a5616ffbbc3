package spot

// This file writes the regexes that cut a value out of a text: by what is before it and after it, or by its form.

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// pattern is a regex or a part of one. It costs less the likelier it is to hold for other values.
type pattern struct {
	regex string
	cost  float64
}

func isWordy(r rune) bool {
	return r != utf8.RuneError && (unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r))
}

// wordsOf returns the bounds of a text's runs of letters, and of digits.
func wordsOf(text string) (words [][2]int) {
	last := ' '
	for i, r := range text {
		switch end := i + utf8.RuneLen(r); {
		case !isWordy(r):
		case isWordy(last) && unicode.IsDigit(last) == unicode.IsDigit(r):
			words[len(words)-1][1] = end
		default:
			words = append(words, [2]int{i, end})
		}
		last = r
	}
	return words
}

func patternsFor(text string, c cut) (all []pattern) {
	value := text[c.from:c.to]
	before, after := text[:c.from], text[c.to:]
	lefts, rights, forms := leftOf(before), rightOf(after), formsOf(value, c.kind)
	if words := wordsOf(after); c.kind == ofNumber && len(words) > 0 && words[0][0] <= 1 && !hasDigit(after[:words[0][1]]) {
		unit := strings.TrimSuffix(after[:words[0][1]], "s") // "1 bath" as well as "2 baths"
		rights = append([]pattern{{regexp.QuoteMeta(unit), 0.1}}, rights...)
	}
	add := func(left, body, right pattern) {
		regex := left.regex + "(" + body.regex + ")" + right.regex
		if strings.Trim(left.regex, "^")+strings.Trim(right.regex, "$") == "" {
			regex = left.regex + body.regex + right.regex
		}
		all = append(all, pattern{regex, left.cost + body.cost + right.cost + float64(len(regex))/200})
	}
	anything := 0.0
	if c.kind == ofNumber {
		anything = 0.6
	}
	for _, left := range lefts {
		for _, right := range rights {
			if after == "" {
				add(left, pattern{".+", anything}, pattern{})
				continue
			}
			add(left, pattern{".+?", anything}, right)
			if !isOptional(right) { // as far as the last such mark, for a value that has it too
				add(left, pattern{".+", anything + 0.25}, right)
			}
		}
	}
	if c.kind == ofDate && before != "" && after != "" { // the type finds its own end
		for _, left := range lefts {
			add(left, pattern{".+", 0.2}, pattern{})
		}
	}
	for _, form := range forms {
		add(pattern{}, form, pattern{cost: 0.45})
		if c.kind == ofDate && hasDigit(before) { // the last of however many
			add(pattern{`.*\b`, 0.5}, form, pattern{})
		}
		for _, left := range lefts[:min(len(lefts), 3)] {
			add(left, form, pattern{})
		}
		for _, right := range rights[:min(len(rights), 4)] {
			if !isOptional(right) {
				add(pattern{cost: 0.05}, form, right)
			}
		}
	}
	slices.SortStableFunc(all, func(a, b pattern) int { return cmp.Compare(a.cost, b.cost) })
	return all
}

func isOptional(right pattern) bool {
	return strings.HasSuffix(right.regex, "|$)") || strings.HasSuffix(right.regex, "*$")
}

// literal matches a text with any numbers in place of its own.
func literal(text string) string {
	return digitRun.ReplaceAllLiteralString(regexp.QuoteMeta(text), `\d+`)
}

// mark matches what parts two values. Spaces count only around a dash or a slash, which words have too.
func mark(text string) string {
	if bare := strings.TrimSpace(text); bare != "" && strings.Trim(bare, "-/.") != "" {
		return regexp.QuoteMeta(bare)
	}
	return regexp.QuoteMeta(text)
}

// separator matches any of the marks that an editor may put between two values.
const separator = `[ ,;:\p{Pd}]`

func isSeparator(r rune) bool { return strings.ContainsRune(" ,;:", r) || unicode.Is(unicode.Pd, r) }

// areSeparators reports whether a text has separators and nothing else.
func areSeparators(text string) bool { return text != "" && strings.TrimFunc(text, isSeparator) == "" }

// nextDate matches a date at the start of a text.
var nextDate = regexp.MustCompile(`^(?:\d+[/.-]\d+[/.-]\d+|\pL+\.? \d+, \d{4})`)

// anyOf matches one of some marks, and any dash if they have one.
func anyOf(marks string) string {
	var parts []string
	for _, r := range marks {
		part := regexp.QuoteMeta(string(r))
		if unicode.Is(unicode.Pd, r) {
			part = `\p{Pd}`
		}
		if !slices.Contains(parts, part) {
			parts = append(parts, part)
		}
	}
	if len(parts) == 1 {
		return parts[0]
	}
	return "[" + strings.Join(parts, "") + "]"
}

// leftOf returns what may match up to a value, given the text before it.
func leftOf(before string) (all []pattern) {
	if before == "" {
		return []pattern{{"^", 0}}
	}
	words := wordsOf(before)
	if areSeparators(before) {
		all = append(all, pattern{"^" + separator + "*", -0.1})
	}
	if len(words) == 0 {
		return append(all, pattern{"^" + anyOf(before) + "*", 0}, pattern{mark(before) + ` ?`, 0.05})
	}
	last := words[len(words)-1]
	gap := before[last[1]:]
	spaced := mark(gap)
	if strings.HasSuffix(gap, " ") && !strings.HasSuffix(spaced, " ") {
		spaced += ` ?`
	}
	word := before[last[0]:last[1]]
	isLabel := !hasDigit(word) && !strings.ContainsAny(gap, ",;|·•") && (strings.ContainsAny(gap, ":#=") || len(words) <= 2 || strings.Trim(gap, " .") == "")
	all = append(all, pattern{literal(word) + spaced, map[bool]float64{true: 0.1, false: 0.6}[isLabel]})
	if strings.TrimSpace(gap) != "" {
		all = append(all, pattern{spaced, 0.2}, pattern{".*" + spaced, 0.3})
		if n := strings.Count(before, gap); n > 1 && n < 8 {
			all = append(all, pattern{`^(?:.*?` + spaced + `){` + strconv.Itoa(n) + `}`, 0.7})
		}
		if runes := []rune(strings.TrimSpace(gap)); len(runes) > 1 {
			all = append(all, pattern{mark(string(runes[len(runes)-1])) + ` ?`, 0.35})
		}
	}
	if len(words) > 1 {
		all = append(all, pattern{literal(before[words[len(words)-2][0]:last[1]]) + spaced, 0.65})
	}
	if code := before[:last[1]]; areSeparators(gap) && hasDigit(code) && !strings.Contains(code, " ") && strings.Contains(gap, " ") {
		all = append(all, pattern{`^\S+` + separator + "+", 0.22})
	}
	if n := len(strings.Fields(before)); n == 1 && strings.HasSuffix(gap, " ") {
		all = append(all, pattern{`^\S+ `, 0.5})
	} else if len(words) <= 6 {
		all = append(all, pattern{"^" + formOf(before, false), 0.8})
	}
	return all
}

// rightOf returns what may match from a value's end, given the text after it.
func rightOf(after string) (all []pattern) {
	if after == "" {
		return []pattern{{"$", 0.1}}
	}
	words := wordsOf(after)
	if areSeparators(after) {
		all = append(all, pattern{separator + "*$", -0.1})
	}
	if len(words) == 0 {
		return append(all, pattern{mark(after) + "$", 0.05}, pattern{mark(after), 0.1}, pattern{anyOf(after) + "*$", 0.02})
	}
	gap, word := after[:words[0][0]], after[words[0][0]:words[0][1]]
	if day := nextDate.FindString(after[len(gap):]); day != "" && areSeparators(strings.TrimSuffix(gap, "(")) {
		form := `\pL+\.? \d+, \d{4}`
		if hasDigit(word) {
			form = literal(day)
		}
		if strings.HasSuffix(gap, "(") {
			form = `\(?` + form
		}
		all = append(all, pattern{separator + "+" + form, 0})
	}
	either := func(regex string, cost float64) {
		all = append(all, pattern{regex, cost}, pattern{"(?:" + regex + "|$)", cost + 0.1})
	}
	if bare := strings.TrimSpace(gap); bare != "" {
		either(mark(gap), 0.2)
		if first := string(firstRune(bare)); first != bare {
			either(mark(first), 0.25)
		}
	}
	if hasDigit(word) {
		either(regexp.QuoteMeta(gap)+`\d`, 0.22)
		all = append(all, pattern{regexp.QuoteMeta(gap) + `\d{` + strconv.Itoa(utf8.RuneCountInString(word)) + `}`, 0.3})
	} else {
		start, end := regexp.QuoteMeta(gap), ""
		if gap == " " || gap == ", " { // words that follow a value may or may not have a comma before them
			start = ",? "
		}
		if lastRune(word) < utf8.RuneSelf {
			end = `\b`
		}
		all = append(all, pattern{start + word + end, 0.35}, pattern{"(?i:" + start + word + end + "|$)", 0.45})
	}
	if len(words) > 1 {
		all = append(all, pattern{literal(after[:words[1][1]]), 0.6})
	}
	if next := after[:words[min(len(words), 3)-1][1]]; len(words) > 1 && hasDigit(next) { // any words at all would be no mark
		all = append(all, pattern{formOf(next, false), 0.7})
		if areSeparators(gap) { // for a value that has the separator in it
			all = append(all, pattern{separator + "+" + formOf(next[len(gap):], false), 0.4})
		}
	}
	if len(strings.Fields(after)) == 1 && strings.HasPrefix(gap, " ") {
		all = append(all, pattern{` \S+$`, 0.5})
	}
	return all
}

// formsOf returns what matches values of the same form as one.
func formsOf(value string, k kind) (forms []pattern) {
	words := wordsOf(value)
	switch {
	case k == ofLink || len(words) == 0:
		return nil
	case k == ofNumber:
		digits := `\d+`
		if len(runsOf(value)) > 1 && strings.Contains(strings.TrimSpace(value[strings.IndexAny(value, "0123456789"):]), " ") {
			digits = `\d[\d., ]*`
		} else {
			forms = append(forms, pattern{digits, 0.7})
			digits = `\d[\d.,]*`
		}
		runs := runsOf(value)
		if len(runs) == 0 {
			return nil
		}
		sign := regexp.QuoteMeta(strings.TrimPrefix(value[:runs[0][0]], "-"))
		if strings.HasPrefix(value, "-") {
			sign = "-?" + sign
		}
		return append(forms, pattern{sign + digits + regexp.QuoteMeta(value[runs[len(runs)-1][1]:]), 0})
	case k == ofDate:
		return []pattern{{formOf(value, false), 0}}
	}
	if hasDigit(value) && len(words) <= 8 {
		forms = append(forms, pattern{formOf(value, false), 0.3}, pattern{formOf(value, true), 0.6})
	}
	if !strings.Contains(value, " ") {
		forms = append(forms, pattern{`\S+`, 0.45}, pattern{`[\w-]+`, 0.55})
	}
	return forms
}

// formOf matches a text with any other letters and digits in place of its own, or with just as many digits.
func formOf(text string, counted bool) string {
	var regex strings.Builder
	at := 0
	for _, bounds := range wordsOf(text) {
		regex.WriteString(regexp.QuoteMeta(text[at:bounds[0]]))
		switch word := text[bounds[0]:bounds[1]]; {
		case hasDigit(word) && counted:
			regex.WriteString(`\d{` + strconv.Itoa(len(word)) + `}`)
		case hasDigit(word):
			regex.WriteString(`\d+`)
		case strings.Trim(word, "ABCDEFGHIJKLMNOPQRSTUVWXYZ") == "":
			regex.WriteString(`[A-Z]+`)
		default:
			regex.WriteString(`\pL+`)
		}
		at = bounds[1]
	}
	return regex.String() + regexp.QuoteMeta(text[at:])
}
