package read

import (
	"github.com/trawl/trawl/frontier"
	"github.com/trawl/trawl/functions/internal/html/page"
	"github.com/trawl/trawl/functions/internal/read/filetype"
	"github.com/trawl/trawl/shared/outcome"
	"github.com/trawl/trawl/shared/weburl"
	"github.com/trawl/trawl/shared/workflow"
)

// FileMark is set in the archived headers of a response whose body is stored as a document.
const FileMark = "X-Crawler-Document"

// isFile claims a download that the job wants, by "documents" or by having a browser ask for it.
func isFile(r *Reader, b *Body, media page.Kind) bool {
	if b.Source != outcome.Fetched {
		return b.Header.Get(FileMark) != ""
	} else if media == page.HTML || r.IsPreview() {
		return false
	}
	job := &r.Plan.Config
	wanted := r.Task.Kind != frontier.KindSitemap && !isPackedSitemap(r, b) && (job.Documents || b.Tab.Used)
	if job.Onward(r.Task.Step) { // there is no record to hold it
		return false
	} else if r.ReadByStep() {
		wanted = r.Request.Render != nil && !r.Request.JSON && job.Final(r.Task.Step)
	}
	return wanted && filetype.Offered(b.URL, b.Header)
}

func readFile(_ *Reader, b *Body) (Reading, error) {
	return readingOf(workflow.Item{Documents: []weburl.URL{b.URL}}), nil
}

// WantsDocument reports whether the job stores the file at u. Files are often on another host, or
// outside the folder of their pages, so of a spider's scope only exclude applies.
func (r *Reader) WantsDocument(u weburl.URL) bool {
	return r.Plan.Config.Documents && filetype.Linked(u) && (r.Plan.Scope == nil || !r.Plan.Scope.Excludes(u))
}
