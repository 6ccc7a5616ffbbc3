package workflow

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/trawl/trawl/shared/secretshape"
)

// role is what a value is for, as far as its names tell.
type role int

const (
	unknownRole role = iota
	userRole
	secretRole
)

// roleOf goes by the first name that tells, so a variable's own name outranks where it is put.
func roleOf(names ...string) role {
	for _, name := range names {
		if secretshape.NamesSecret(name) {
			return secretRole
		} else if secretshape.NamesUser(name) {
			return userRole
		}
	}
	return unknownRole
}

// reach is where a value that is found is taken for an echo. The likelier it is to be there by
// chance, the more must speak for it.
type reach int

const (
	nowhere reach = iota
	// afterLabel is as in "password: 12".
	afterLabel
	// outsideProse is alone, unless it reads as a word of a sentence or a path.
	outsideProse
	// alone is not as a part of a longer word or number.
	alone
	anywhere
)

// From these lengths a value is not met by chance, even within another.
const (
	distinctive       = 6
	distinctiveNumber = 8
)

func reachOf(value string, r role) reach {
	length, secret := utf8.RuneCountInString(value), r == secretRole
	switch number := isNumber(value); {
	case value == "", r == userRole && isPhrase(value, " -'"):
		return nowhere
	case number && length >= distinctiveNumber:
		return anywhere
	case number && (length >= distinctive || secret && length >= 4):
		return alone
	case secret && (number || length < 3):
		return afterLabel
	case secret && secretshape.IsWord(value):
		return outsideProse
	case !secret && isPhrase(value, " "):
		if length < distinctive {
			return nowhere
		}
		return afterLabel
	case length >= distinctive:
		return anywhere
	case secret, length >= 4 && !number && !strings.ContainsFunc(value, isPunctuation):
		return alone
	}
	return nowhere
}

func isNumber(value string) bool { return strings.Trim(value, "0123456789") == "" }

func isPunctuation(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }

func isPhrase(value, gaps string) bool {
	words := strings.FieldsFunc(value, func(r rune) bool { return strings.ContainsRune(gaps, r) })
	return !slices.ContainsFunc(words, func(word string) bool { return !secretshape.IsWord(word) })
}

const (
	// lookAround is how many bytes on each side of a value are read.
	lookAround = 60
	labels     = `(?i)(key|token|secret|pass|password|passwd|pwd|\bpin|credentials?|auth|authorization)`
	gap        = `(\s|["'\\]|&quot;|%22|%20|<[^<>]*>)*`
)

var (
	label     = regexp.MustCompile(`(` + labels + gap + `(\bis|[:=]|%3[ad])|bearer\s)` + gap + `$`)
	nearLabel = regexp.MustCompile(`(` + labels + `|bearer)(\s+\pL+)?` + gap + `$`)

	escapeBefore = regexp.MustCompile(`(%[[:xdigit:]]{2}|\\[nrt]|\\u[[:xdigit:]]{4})$`)
	markupBefore = regexp.MustCompile(`(</?|&#?)$`)
	numberBefore = regexp.MustCompile(`\d[.,:/-]$`)
	numberAfter  = regexp.MustCompile(`^[.,:/-]\d`)

	wordBefore    = regexp.MustCompile(`\pL,? $`)
	wordAfter     = regexp.MustCompile(`^,? \pL`)
	articleBefore = regexp.MustCompile(`(?i)\b(the|an?|our|its|this|of) $`)
	jointBefore   = regexp.MustCompile(`\w[/_.-]$|(^|["'(])/$`)
	jointAfter    = regexp.MustCompile(`^(/|[_.'-]\w)`)
)

// covers reports whether a value that was found at text[from:to] is within the reach.
func (r reach) covers(value, text string, from, to int) bool {
	if r == anywhere {
		return true
	}
	before, after := text[max(from-lookAround, 0):from], text[to:min(to+lookAround, len(text))]
	switch {
	case !standsAlone(value, before, after):
		return false
	case r == alone || label.MatchString(before):
		return true
	case r == afterLabel, jointBefore.MatchString(before), jointAfter.MatchString(after):
		return false
	}
	inSentence := articleBefore.MatchString(before) || wordBefore.MatchString(before) && wordAfter.MatchString(after)
	return !inSentence || nearLabel.MatchString(before)
}

func standsAlone(value, before, after string) bool {
	last, _ := utf8.DecodeLastRuneInString(before)
	next, _ := utf8.DecodeRuneInString(after)
	// Scripts that put no space between words are no sign that a value goes on.
	joins := func(r rune) bool { return unicode.IsDigit(r) || unicode.IsLower(r) || unicode.IsUpper(r) }
	if joins(last) && !escapeBefore.MatchString(before) || joins(next) || markupBefore.MatchString(before) {
		return false
	}
	return !isNumber(value) || !numberBefore.MatchString(before) && !numberAfter.MatchString(after)
}
