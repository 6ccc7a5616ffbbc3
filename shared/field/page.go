package field

import (
	"net/http"

	"github.com/trawl/trawl/shared/csvtable"
	"github.com/trawl/trawl/shared/jsonvalue"
	"github.com/trawl/trawl/shared/label"
	"github.com/trawl/trawl/shared/selector"
)

// maxExample is about the most bytes of a value that a Failure keeps.
const maxExample = 120

// Page is what fields need of the answer that they are read from. It is for one goroutine.
type Page struct {
	Search *selector.Search
	URL    string
	Header http.Header
	// Table is set if the answer is CSV, whose rows are then the items' values.
	Table *csvtable.Table
	// Carried holds the fields of the steps before.
	Carried Row
	// Absolute resolves a link, Markdown converts a piece of HTML, and Language gives a tag like "en-GB", or "".
	Absolute func(ref string) string
	Markdown func(fragment string) string
	Language func() string
	// Mask takes the job's secrets out of a text, if it HasSecrets.
	Mask       func(text string) string
	HasSecrets bool

	// Filled counts, by field, the items in which the page gave it a value. A nested field is
	// "outer.inner", and a computed one is not counted.
	Filled map[string]int64
	// Failures tells, by field, of the values that are null because they could not be converted.
	Failures map[string]Failure

	labels  *label.Finder
	headers Row
	// columns holds the column that each selector or label names.
	columns map[string]string
}

// Failure counts a field's values that could not be converted. Example is the first of them, and Why
// says what is wrong with it. Neither holds a secret.
type Failure struct {
	Count        int64
	Example, Why string
}

func (pg *Page) fail(path string, value any, why error) {
	if pg.Failures == nil {
		pg.Failures = map[string]Failure{}
	}
	failure := pg.Failures[path]
	if failure.Count++; failure.Count == 1 {
		failure.Example, failure.Why = clip(pg.Mask(textOf(value))), clip(pg.Mask(why.Error()))
	}
	pg.Failures[path] = failure
}

// masked returns a value without the job's secrets, at any depth.
func (pg *Page) masked(value any) any {
	if !pg.HasSecrets {
		return value
	}
	return jsonvalue.MapStrings(value, pg.Mask)
}
