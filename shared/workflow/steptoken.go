package workflow

import (
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/trawl/trawl/shared/template"
)

// tokenName matches the headers, cookies and parameters that show who is asking.
var tokenName = regexp.MustCompile(`(?i)^(cookie|sid)$|token|authorization|auth$|api.?key|session`)

// tokenRefs returns the fetched values that the step sends as tokens.
func (s *step) tokenRefs() (refs []template.Ref) {
	for _, sent := range s.sentTexts() {
		for i, part := range sent.text {
			if (part.ref.Source == template.Input || part.ref.Source == template.Response) && tokenName.MatchString(sent.nameAt(i)) {
				refs = append(refs, part.ref)
			}
		}
	}
	return refs
}

// isSole reports whether the page is the only one of its step, and leads on by one way, as a
// sign-in does. A token on it is then the job's, and tells no task from another.
func (e *extraction) isSole(own row) bool {
	x := &e.step.extractor
	whole := !e.listed || !x.findsItems() && isObject(e.page.value)
	return (e.step.source == nil || e.in.Sole) && e.step.pager == nil && whole && len(e.rows) == 1 && len(listOf(own[x.linkField(own)])) <= 1
}

// takeTokens adds to what a sole page hands on the tokens in it that steps after it will send.
func (e *extraction) takeTokens(from *handoff, steps []*step) {
	for _, s := range steps {
		for _, ref := range s.tokenRefs() {
			found, _ := dig(from.fields, ref.Key)
			if ref.Source == template.Response {
				found, _ = dig(from.response, ref.Key)
			}
			value, _ := found.(string)
			if value = bareToken(value); reachOf(value, unknownRole) != anywhere || slices.Contains(slices.Collect(maps.Values(from.tokens)), value) {
				continue
			}
			tokens := map[string]string{grantedPrefix + strconv.Itoa(e.step.index) + "." + unfitForName.ReplaceAllString(ref.Key, "_"): value}
			maps.Copy(tokens, from.tokens)
			from.tokens = tokens
		}
		e.takeTokens(from, s.targets)
	}
}

// hideTokens starts to hide those that a task carries, which any process that takes it then knows.
func (s *secrets) hideTokens(in *input) {
	for name, value := range in.Tokens {
		s.grant(name, value, true)
	}
}

// withoutTokens keeps a task the same from run to run, though each run is given other tokens.
func (in *input) withoutTokens(text string) string {
	for _, name := range slices.Sorted(maps.Keys(in.Tokens)) {
		text = strings.ReplaceAll(text, in.Tokens[name], placeholder(name))
	}
	return text
}
