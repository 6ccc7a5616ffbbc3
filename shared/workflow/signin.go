package workflow

import (
	"net/url"
	"regexp"
	"slices"

	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/selector"
)

// These match the name or the selector of a form's control.
var (
	passwordName = regexp.MustCompile(`(?i)pass(?:w|phrase|code|\b|_)|pwd|\bpw\b|kennwort|contrase|senha`)
	tickBox      = regexp.MustCompile(`(?i)remember|checkbox|keep|stay|agree|terms`)
)

// SignInRole is the part that a task has in a workflow that signs in by its own steps.
type SignInRole struct {
	// ReadsForm is set if a login page is what the task is for: it leads to a step that sends the form.
	ReadsForm bool
	// Leads is set if it only asks for a URL that its step names, to pass something on.
	Leads bool
	// SendsPassword is set if its body or its actions hold one.
	SendsPassword bool
	// Actions counts those at the start of the step's that sign in.
	Actions int
	// LaterPage is set for a list's pages after the first, and OwnURL if such a page is not
	// reached by clicking on from the step's own URL.
	LaterPage, OwnURL bool
}

// SignInRole returns a task's.
func (p *Program) SignInRole(t Task) SignInRole {
	s, in, err := p.open(t)
	if err != nil {
		return SignInRole{}
	}
	role := SignInRole{Actions: s.browser.signInActions(), LaterPage: in.Page.Before > 0, OwnURL: in.Page.Before > in.Page.Clicks}
	role.SendsPassword = role.Actions > 0 || s.body != nil && holdsPassword(s.body.data)
	if role.LaterPage || len(s.targets) == 0 {
		return role
	}
	lists := s.extractor.findsItems() || s.extractor.urlField != "" || s.pager != nil
	role.Leads = s.body == nil && !s.browser.fills() && (s.source == nil || !s.needsURL())
	role.ReadsForm = slices.ContainsFunc(s.targets, func(target *step) bool {
		return target.body != nil && (!lists || holdsPassword(target.body.data))
	})
	return role
}

func (b *browser) fills() bool {
	return b != nil && slices.ContainsFunc(b.Actions, func(action config.Action) bool { return action.Type == "fill" })
}

func holdsPassword(data any) bool {
	object, _ := data.(map[string]any)
	for name, value := range object {
		if passwordName.MatchString(name) || holdsPassword(value) {
			return true
		}
	}
	return false
}

// signInActions counts the actions up to the one that sends a password, or 0 if none types one.
func (b *browser) signInActions() (count int) {
	if b == nil {
		return 0
	}
	for i, action := range b.Actions {
		if action.Type == "fill" && (passwordName.MatchString(b.selectors[i]) || b.values[i].uses(isSecret)) {
			count = i + 1
		}
	}
	if count == 0 {
		return 0
	}
	// A box such as "remember me" may be ticked on the way to the button.
	rest := b.Actions[count:]
	for i, action := range rest {
		if sends(action) && (i+1 == len(rest) || !tickBox.MatchString(b.selectors[count+i])) {
			return count + i + 1
		}
	}
	return count
}

func sends(action config.Action) bool {
	return action.Type == "click" || action.Type == "execute_script"
}

// Fields returns the fields of a body that is a form, or nil.
func (in SignIn) Fields() url.Values {
	if in.ContentType != (&body{form: true}).contentType() {
		return nil
	}
	fields, _ := url.ParseQuery(string(in.Body)) // what it cannot read is still sent as written
	return fields
}

// SignedIn is a session's signed_in selector.
type SignedIn struct {
	Source string
	css    selector.CSS
}

func (c *compiler) signedIn(path, source string) *SignedIn {
	if source == "" {
		return nil
	}
	return &SignedIn{Source: source, css: c.locator(path, source, false).css}
}

// Matches reports whether an HTML page in UTF-8 shows that one is signed in.
func (s *SignedIn) Matches(text []byte) bool {
	var p page
	return p.parseHTML(text) == nil && s.css.Find(p.tree).Length() > 0
}
