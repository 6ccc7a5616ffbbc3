package workflow

import (
	"encoding/base64"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/trawl/trawl/shared/secretshape"
	"github.com/trawl/trawl/shared/template"
)

// sentText is a text of the config that a site is sent, with the name that it has there.
type sentText struct {
	name string
	text text
}

var trailingParam = regexp.MustCompile(`([\w-]+)=$`)

// nameAt returns the name of the text's part i: that of the parameter which it fills, if it does.
func (s sentText) nameAt(i int) string {
	if i > 0 && s.text[i-1].written {
		if param := trailingParam.FindStringSubmatch(textOf(s.text[i-1].value)); param != nil {
			return param[1]
		}
	}
	return s.name
}

func (p *preflight) sentTexts() []sentText {
	all := appendNamed(nil, p.gateCookies)
	for _, s := range p.steps {
		all = append(all, s.sentTexts()...)
	}
	return all
}

func (s *step) sentTexts() []sentText {
	auth := &s.access.auth
	all := []sentText{{"token", auth.token}, {"refresh_token", auth.refreshToken}, {"password", auth.password}, {"username", auth.username}, {"", auth.signInURL}}
	for _, t := range s.addresses() {
		all = append(all, sentText{"", t})
	}
	for _, texts := range []map[string]text{s.access.headers, s.access.cookies, auth.cookies, s.query} {
		all = appendNamed(all, texts)
	}
	for _, b := range []*body{s.body, auth.signInBody} {
		if b != nil {
			all = appendLeaves(all, "", b.data)
		}
	}
	if b := s.browser; b != nil {
		for i, t := range b.cookies {
			all = append(all, sentText{b.Cookies[i].Name, t})
		}
		for i, t := range b.values {
			all = append(all, sentText{b.selectors[i], t})
		}
	}
	return all
}

func appendNamed(all []sentText, texts map[string]text) []sentText {
	for _, name := range slices.Sorted(maps.Keys(texts)) {
		all = append(all, sentText{name, texts[name]})
	}
	return all
}

func appendLeaves(all []sentText, name string, value any) []sentText {
	switch value := value.(type) {
	case text:
		return append(all, sentText{name, value})
	case []any:
		for _, item := range value {
			all = appendLeaves(all, name, item)
		}
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			all = appendLeaves(all, key, value[key])
		}
	}
	return all
}

// rolesOf returns the role of each ENV value that the texts hold.
func rolesOf(texts []sentText) map[string]role {
	roles := map[string]role{}
	for _, s := range texts {
		for i, part := range s.text {
			if isSecret(part.ref) {
				roles[part.ref.Key] = max(roles[part.ref.Key], roleOf(part.ref.Key, s.nameAt(i)))
			}
		}
	}
	return roles
}

// watchSecrets starts to hide the job's ENV values and credentials. samples are the config's URLs, with
// placeholders, and shown names the values that say where a step goes.
func (p *preflight) watchSecrets(samples []string, shown map[string]bool) {
	texts := p.sentTexts()
	roles := rolesOf(texts)
	for _, name := range slices.Sorted(maps.Keys(p.values)) {
		if shown[name] {
			p.watchParams(name)
			continue
		}
		value := p.values[name]
		core := bareToken(value) // which is what a header is left with
		r := reachOf(core, max(roles[name], roleOf(name)))
		if r == outsideProse && slices.ContainsFunc(samples, func(s string) bool { return strings.Contains(s, placeholder(name)) }) {
			r = alone
		}
		p.signsIn = p.signsIn || roles[name] == secretRole
		p.watchInURLs(name, value, r)
		if core != value {
			p.watchInURLs(name+".trimmed", core, r)
		}
		if r != anywhere {
			p.watchInPlace(name, samples)
		}
	}
}

// watchEchoes is the part of watchSecrets that needs to know the job's origins.
func (p *preflight) watchEchoes(shown map[string]bool) {
	for _, e := range p.secrets.known().inURLs {
		name, _, _ := strings.Cut(e.name, ".")
		switch {
		case shown[name]:
			p.watchInText(e.name, e.value, e.reach)
		case e.value == bareToken(e.value) && p.sent[template.Ref{Source: template.Env, Key: name}] && !p.isInOrigin(e):
			p.watchInText(name, e.value, e.reach)
			p.watchInBase64(name, e.value, e.reach)
		}
	}
	p.watchCredentials()
}

// watchCredentials hides those that are no ENV value by themselves: written in the config, a part of
// a value, or made from several, as Basic is.
func (p *preflight) watchCredentials() {
	seek := func(name, value string) {
		p.signsIn = p.signsIn || value != ""
		p.watchInText("config."+unfitForName.ReplaceAllString(name, "_"), value, reachOf(value, secretRole))
	}
	sc := &scope{secrets: p.secrets, input: &input{}, reveal: true}
	for _, s := range p.sentTexts() {
		isPassword := strings.Contains(strings.ToLower(s.name), "pass") && secretshape.NamesSecret(s.name)
		if (isPassword || s.name == "refresh_token") && !s.text.uses(isLate) {
			seek("password", sc.line(s.text))
		}
	}
	for _, s := range p.steps {
		var r Request
		p.authorize(&r, s.access, sc)
		p.signsIn = p.signsIn || r.Auth != nil
		for _, name := range slices.Sorted(maps.Keys(r.Private)) {
			value := r.Private.Get(name)
			switch {
			case s.access.headers[name].uses(isLate):
			case name == "Authorization":
				credential := strings.TrimRight(value[strings.IndexByte(value, ' ')+1:], "=")
				if seek(name, credential); s.access.auth.kind == "basic" {
					p.watchInURLs("config.basic-"+strconv.Itoa(s.index), credential, reachOf(credential, secretRole))
				}
			case name == "Cookie":
				for pair := range strings.SplitSeq(value, "; ") {
					if name, value, _ := strings.Cut(pair, "="); secretshape.IsSession(name, value) {
						seek(name, value)
					}
				}
			case secretshape.NamesSecret(name) && !secretshape.IsWord(value):
				seek(name, value)
			}
		}
	}
}

// watchParams hides the keys in the query of an ENV value that is a whole URL.
func (s *secrets) watchParams(name string) {
	_, rawQuery, _ := strings.Cut(strings.TrimSpace(s.values[name]), "?")
	params, _ := url.ParseQuery(rawQuery) // it gives those that it can read
	for _, param := range slices.Sorted(maps.Keys(params)) {
		if value := params.Get(param); secretshape.NamesSecret(param) {
			s.watchInURLs(name+"."+unfitForName.ReplaceAllString(param, "_"), value, reachOf(value, secretRole))
		}
	}
}

// watchInBase64 seeks the characters that depend on the value alone, at each of the three offsets that
// it can have in what is encoded.
func (s *secrets) watchInBase64(name, value string, r reach) {
	if r != anywhere || len(value) < distinctiveNumber {
		return
	}
	for _, alphabet := range []*base64.Encoding{base64.RawStdEncoding, base64.RawURLEncoding} {
		for offset := range 3 {
			encoded := alphabet.EncodeToString([]byte("  "[:offset] + value))
			s.watchInText(name+".base64", encoded[(offset*8+5)/6:(offset+len(value))*8/6], anywhere)
		}
	}
}

func (s *secrets) watchInURLs(name, value string, r reach) {
	s.change(func(k *known) {
		if k.linked[name] = value; r != nowhere {
			k.inURLs = k.inURLs.with(newEcho(name, value, r))
		}
	})
}

// watchInText numbers the name if another value has it.
func (s *secrets) watchInText(name, value string, r reach) {
	s.change(func(k *known) {
		if r == nowhere || slices.ContainsFunc(k.inText, func(e *echo) bool { return e.value == value }) {
			return
		}
		unique := name
		for n := 2; slices.ContainsFunc(k.inText, func(e *echo) bool { return e.name == unique }); n++ {
			unique = name + "-" + strconv.Itoa(n)
		}
		k.echoed[unique], k.inText = value, k.inText.with(newEcho(unique, value, r))
	})
}
