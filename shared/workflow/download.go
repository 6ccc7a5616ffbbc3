package workflow

import (
	"slices"

	"github.com/trawl/trawl/shared/weburl"
)

// Downloaded is Read for a task of a final step whose URL turned out to be the file at u. Its one
// record has the fields that were carried to it, and the file as its first document.
func (p *Program) Downloaded(t Task, u weburl.URL) (Yield, error) {
	r, err := p.newReading(t, Answer{URL: u})
	if err != nil {
		return Yield{}, err
	}
	r.yieldItems([]row{r.step.extractor.fields.Blank()})
	item := &r.yield.Items[0]
	item.Documents = append([]weburl.URL{u}, slices.DeleteFunc(item.Documents, func(other weburl.URL) bool { return other == u })...)
	return r.yield, nil
}
