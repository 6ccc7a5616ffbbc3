// Package secretshape tells secrets and ids from ordinary values, by what they are called and by
// how they look.
package secretshape

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

var (
	camelHump   = regexp.MustCompile(`([a-z])([A-Z])`)
	nonLetters  = regexp.MustCompile(`[^a-z]+`)
	secretName  = regexp.MustCompile(`(key|token|secret|password|passwd|passphrase|passcode|pwd)\b|\b(pass|pw|pin|otp|jwt|bearer)\b|\b(auth|authorization|access|cookie|credentials?|sig|signature|sid|sess|session( ?id)?)$`)
	userName    = regexp.MustCompile(`(user|user ?name|login|account|email)$`)
	sessionName = regexp.MustCompile(`sess|sid\b|token|csrf|xsrf|jwt|\bauth\b|logged in|remember`)
)

// words spells API_KEY, X-Api-Key and apiKey alike.
func words(name string) string {
	return strings.TrimSpace(nonLetters.ReplaceAllString(strings.ToLower(camelHump.ReplaceAllString(name, "$1 $2")), " "))
}

// NamesSecret reports whether a variable, header or parameter is called as secrets are.
func NamesSecret(name string) bool { return secretName.MatchString(words(name)) }

// NamesUser reports whether it is called as user names are.
func NamesUser(name string) bool { return userName.MatchString(words(name)) }

// NamesSession reports whether a cookie is called as those are that hold a session.
func NamesSession(name string) bool { return sessionName.MatchString(words(name)) }

// IsSession reports whether a cookie is called as a session's is, and its value is no flag or setting.
func IsSession(name, value string) bool {
	mixed := strings.ContainsAny(value, "0123456789") && strings.ContainsFunc(value, unicode.IsLetter)
	return (len(value) >= 4 && mixed || len(value) >= 8 && !IsWord(value)) && NamesSession(name)
}

var (
	runs = regexp.MustCompile(`[A-Za-z0-9]{8,}`)
	uuid = regexp.MustCompile(`(?i)[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}`)
	// setting is a short value after a name, as in "cur=EUR" and {"lang":"de"}, escaped or not.
	setting = regexp.MustCompile(`(?i)[a-z]{3}("|%22)?([=:]|%3[ad])("|%22)?[a-z]{2,3}($|[^a-z0-9+/=_]|_[a-z]{2}\b)`)
)

// IsRandom reports whether a value is an id or a timestamp, and holds no readable setting beside it.
func IsRandom(value string) bool {
	if len(value) < 10 || setting.MatchString(value) {
		return false
	}
	for _, run := range runs.FindAllString(value, -1) {
		if len(run) >= 10 && !IsWord(run) || len(value) >= 20 && strings.ContainsAny(run, "0123456789") {
			return true
		}
	}
	return uuid.MatchString(value)
}

const (
	longestWord   = 15
	maxConsonants = 4
)

// IsWord reports whether a value could be a word of some language: it is all letters, in one case
// after the first, and can be pronounced.
func IsWord(value string) bool {
	_, first := utf8.DecodeRuneInString(value)
	rest := value[first:]
	if value == "" || utf8.RuneCountInString(value) > longestWord || rest != strings.ToLower(rest) && value != strings.ToUpper(value) {
		return false
	}
	consonants, voiced := 0, false
	for _, r := range strings.ToLower(value) {
		switch {
		case !unicode.IsLetter(r) && !unicode.IsMark(r):
			return false
		case r >= utf8.RuneSelf || strings.ContainsRune("aeiouy", r):
			consonants, voiced = 0, true
		case r != 'h': // which only shapes the letter before it
			if consonants++; consonants > maxConsonants {
				return false
			}
		}
	}
	return voiced
}
