package workflow

import (
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/PuerkitoBio/goquery"

	"github.com/trawl/trawl/shared/htmlform"
	"github.com/trawl/trawl/shared/outcome"
	"github.com/trawl/trawl/shared/weburl"
)

// maxFormState is the most bytes of fields that a page hands to the task for the next one.
const maxFormState = 4 << 20

// formIdentity starts the Identity of a task that submits a NextForm.
const formIdentity = "form "

// keptForm is the form that leads to a task's page. It is stored with the task until that is done.
type keptForm struct {
	htmlform.Submission
	// Target is where it is sent, concealed.
	Target string `json:"target"`
	// Concealed names the secrets that were taken out of its values.
	Concealed []string `json:"concealed,omitempty"`
}

// press returns what the first of the next buttons does that submits a form. A browser that shows the
// page clicks it instead, and so does one that can be had if the button may be only a script's.
func (n *nextLink) press(buttons *goquery.Selection) (htmlform.Press, bool) {
	if n.answer.Rendered || !n.step.pager.is(nextButton) || buttons.Length() == 0 {
		return htmlform.Press{}, false
	}
	forms := htmlform.Read(n.page.tree.Nodes[0])
	browserWould := n.step.browser != nil && n.step.submits(&n.in.Page) == NoForm
	for _, element := range live(buttons).Nodes {
		if press, ok := htmlform.Pressing(forms, element); ok && (press.IsPlain() || !browserWould) {
			return press, true
		}
	}
	return htmlform.Press{}, false
}

// formTask returns the task for the page that a press leads to. It keeps this page's URL.
func (p *paging) formTask(at position, press htmlform.Press) (Task, error) {
	kept := &keptForm{Submission: press.Fill(nil, p.page.charsetName())}
	if size := kept.Size(); size > maxFormState {
		return Task{}, fmt.Errorf(`its form holds %d kB, and at most %d MB is sent back; use the method "browser"`, size>>10, maxFormState>>20)
	}
	target, err := p.secrets.actionOf(&p.page, p.answer.URL, kept.Action)
	if err != nil {
		return Task{}, err
	}
	kept.Target, kept.Action = target.String(), ""
	for i := range kept.Fields {
		for _, text := range []*string{&kept.Fields[i].Name, &kept.Fields[i].Value} {
			concealed, names := p.secrets.ConcealBody([]byte(*text))
			*text, kept.Concealed = string(concealed), append(kept.Concealed, names...)
		}
	}
	kept.Concealed = slices.Compact(slices.Sorted(slices.Values(kept.Concealed)))
	at.Before, at.Size, at.Promise, at.Form = at.Before+1, max(at.Size, p.size()), byClick, kept
	return p.program.newTask(p.step, p.task.URL, p.in.withPosition(at))
}

// NextForm returns the request that submits a NextForm. The program must know what signing in gave. Its error is an *Error.
func (p *Program) NextForm(t Task) (FormRequest, error) {
	_, in, err := p.open(t)
	if err != nil {
		return FormRequest{}, err
	}
	request, err := p.resend(in.Page.Form)
	if err != nil {
		return FormRequest{}, &Error{outcome.BadContent, p.Scrub("the next button's form cannot be submitted: " + err.Error())}
	}
	return request, nil
}

func (p *Program) resend(kept *keptForm) (FormRequest, error) {
	target, err := weburl.Parse(kept.Target)
	if err != nil {
		return FormRequest{}, err
	} else if len(kept.Concealed) > 0 && !p.Configured(target) {
		return FormRequest{}, fmt.Errorf("it holds a secret, and is sent to %s, which is not an origin that the config names", target.Origin())
	}
	for i := range kept.Fields {
		for _, text := range []*string{&kept.Fields[i].Name, &kept.Fields[i].Value} {
			if *text = string(p.RevealBody([]byte(*text), kept.Concealed)); kept.Method == http.MethodGet {
				*text = p.disarm(*text)
			}
		}
	}
	return p.formRequest(target, &kept.Submission)
}

// presses reports whether the next page's task is reached by a button, and so has no URL of its own.
func (p *paging) presses(next Task) bool {
	return next.Click || p.step.pager.is(nextButton) && next.URL == p.task.URL && strings.HasPrefix(next.Identity, formIdentity)
}
