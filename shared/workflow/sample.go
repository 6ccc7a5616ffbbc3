package workflow

import (
	"bytes"
	"encoding/json"
	"net/http"

	"golang.org/x/text/encoding/htmlindex"

	"github.com/trawl/trawl/shared/tree"
	"github.com/trawl/trawl/shared/weburl"
)

// Sampled is an Answer without its secrets, as the metadata of a record in a job with config.Sample.
type Sampled struct {
	// Input is the task's, and tells it from others with the same URL.
	Input  []byte      `json:"input"`
	URL    string      `json:"url"`
	Header http.Header `json:"header"`
	// Text, Title and MainText are bytes, since a record's metadata can hold no NUL.
	Text     []byte `json:"text"`
	Title    []byte `json:"title"`
	MainText []byte `json:"main_text"`
	Charset  string `json:"charset"`
	Language string `json:"language"`
	Rendered bool   `json:"rendered"`
	NoItems  bool   `json:"no_items"`
	Trouble  bool   `json:"trouble"`
}

type laterTask struct {
	Step     int    `json:"step"`
	URL      string `json:"url"`
	Identity string `json:"identity"`
	Input    []byte `json:"input"`
}

// Opening returns the task with which a sample starts in order to get to this one: itself, or its After.
func (t Task) Opening() (Task, error) {
	if t.After == nil {
		return t, nil
	}
	first, in := *t.After, map[string]json.RawMessage{}
	if len(first.Input) > 0 {
		if err := json.Unmarshal(first.Input, &in); err != nil {
			return t, err
		}
	}
	in["then"] = json.RawMessage(jsonOf(laterTask{t.Step, t.URL.String(), t.Identity, t.Input}))
	first.Input = []byte(jsonOf(in))
	return first, nil
}

// sample yields the answer itself. The selectors run only to be counted, which is what turns auto to a browser.
func (r *reading) sample() {
	if then := r.in.Then; then != nil {
		if u, err := weburl.Parse(then.URL); err == nil {
			r.yield.Tasks = []Task{{Step: then.Step, URL: u, Identity: then.Identity, Input: then.Input}}
		}
	}
	if len(r.step.extractor.fields) > 0 && r.extract() == nil {
		r.count()
	}
	a := &r.answer
	s := Sampled{Input: r.task.Input, URL: a.URL.String(), Header: a.Header.Clone(), Language: r.secrets.Mask(a.Language()), Rendered: a.Rendered}
	s.Header.Del("Set-Cookie")
	s.Text, _ = r.secrets.MaskBody(a.Text)
	if a.Charset != nil {
		s.Charset, _ = htmlindex.Name(a.Charset) // one with no name is taken for UTF-8
	}
	if bytes.HasPrefix(bytes.TrimSpace(a.Text), []byte("<")) && !tree.IsXML(a.Text, a.Header.Get("Content-Type")) && a.WhyEmpty != nil {
		title, text := a.Plain()
		s.Title, s.MainText = []byte(r.secrets.Mask(title)), []byte(r.secrets.Mask(text))
		s.NoItems, s.Trouble = a.WhyEmpty()
	}
	r.yield.Items = []Item{{Metadata: jsonOf(s)}}
}

// Answer returns what was sampled. Its Markdown converts nothing: only a function can.
func (s Sampled) Answer() (Answer, error) {
	u, err := weburl.Parse(s.URL)
	charset, _ := htmlindex.Get(s.Charset) // nil is UTF-8
	return Answer{
		URL: u, Header: s.Header, Text: s.Text, Charset: charset, Rendered: s.Rendered,
		Plain:    func() (string, string) { return string(s.Title), string(s.MainText) },
		Language: func() string { return s.Language },
		Markdown: func(fragment string, _ weburl.URL) string { return fragment },
		WhyEmpty: func() (bool, bool) { return s.NoItems, s.Trouble },
	}, err
}
