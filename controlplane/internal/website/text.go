package website

import (
	"encoding/json"

	"github.com/trawl/trawl/controlplane/internal/website/rewrite"
	"github.com/trawl/trawl/shared/config"
)

// Text returns the config as it was written.
func (w Website) Text() string { return textOf(w.ConfigText, w.Config) }

// Text returns the config as it was written.
func (v Version) Text() string { return textOf(v.ConfigText, v.Config) }

func textOf(text, value string) string {
	if text == "" {
		return rewrite.Indented(value, "  ")
	}
	return text
}

// TextAfter returns the text that a readable config is stored with when it follows previous. JSON is
// how programs give a config, and has no room for comments, so it is written into the previous text.
func TextAfter(previous, given string) string {
	text, _ := config.Text([]byte(given)) // it is readable
	if previous == "" || !json.Valid(text) {
		return string(text)
	}
	return rewrite.Into(previous, config.ToJSON(text))
}

// withConfig returns the website with the edit's config, which is readable.
func (e Edit) withConfig(site Website) Website {
	previous := site.Text()
	if e.Verbatim || site.Version == 0 {
		previous = ""
	}
	text := TextAfter(previous, e.Config)
	value := config.ToJSON([]byte(text))
	if text == value && !e.Verbatim && text != site.Text() { // a program's JSON, which has no layout to keep
		text = textOf("", value)
	}
	if text != site.Text() {
		site.ConfigText, site.Config = text, value
	}
	return site
}

// runsAs reports whether the two differ in nothing but their comments and layout.
func (w Website) runsAs(other Website) bool {
	return w.Name == other.Name && w.BaseURL == other.BaseURL && w.Config == other.Config
}
