package e2e

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"connectrpc.com/connect"
	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/trawl/trawl/localstack/demo"
	trawlv1 "github.com/trawl/trawl/shared/gen/trawl/v1"
	"github.com/trawl/trawl/shared/gen/trawl/v1/trawlv1connect"
)

const tendersListed = 5

// tenderSite lists tenders that each have a PDF. Edition n lists those from n on, and revises tender n+1.
// So from one edition to the next a tender goes, one changes and one is new.
type tenderSite struct {
	*origin
	edition atomic.Int32
}

func (c *chaos) serveTenders(t testing.TB) *tenderSite {
	s := &tenderSite{}
	s.origin = serve(t, site{"/robots.txt": text("User-agent: *", "Allow: /"), "*": func(w http.ResponseWriter, r *http.Request) {
		contentType, content := "text/html; charset=utf-8", "<title>Tenders</title><ul>"
		switch kind, ref, _ := strings.Cut(r.URL.Path[1:], "/"); kind {
		case "tender":
			content = fmt.Sprintf(`<title>Tender %s</title><b>%s</b> <a href="/terms/%[1]s">Terms</a>`, ref, s.code(ref))
		case "terms":
			contentType, content = "application/pdf", string(demo.PDF("Terms", s.terms(ref)))
		default:
			content += forEach(`<li><a href="/tender/{n}">{n}</a>`, s.listed()...)
		}
		c.answer(w, r, contentType, content)
	}})
	return s
}

func (s *tenderSite) listed() (refs []string) {
	for i := range tendersListed {
		refs = append(refs, strconv.Itoa(int(s.edition.Load())+i))
	}
	return refs
}

// code is a word that only one revision of one tender has.
func (s *tenderSite) code(ref string) string {
	if n, _ := strconv.Atoi(ref); n <= int(s.edition.Load())+1 {
		return "revised" + ref
	}
	return "draft" + ref
}

func (s *tenderSite) terms(ref string) string { return "The deposit is " + s.code(ref) }

// tenderWebsite is the site as one stack's website, with a sink.
type tenderWebsite struct {
	id    string
	site  *tenderSite
	table *usersDatabase
	// api is asked before each call, since a control plane that is killed comes back at another address.
	api func() api
}

func (s *tenderSite) register(t *testing.T, stack func() api, table *usersDatabase, rps int) *tenderWebsite {
	variable := "DB_" + rand.Text()
	stack().send(t, "PUT", "/api/v1/env/"+variable, fmt.Sprintf(`{"value": %q}`, table.url)).is(t, 200, nil)
	id := stack().addWebsite(t, s.origin, fmt.Sprintf(`{"heal": "off", "sink": {"url": "${ENV.%s}", "table": "tenders"}, "global_config": %s, "steps": [
		{"name": "list", "type": "crawl", "config": {"url": "%s/",
			"extraction": {"item_selector": "li", "fields": {"url": {"selector": "a", "attribute": "href"}, "ref": "a"}}}},
		{"name": "tender", "type": "scrape", "input_from": "list.detail_urls",
			"selectors": {"code": "b", "documents": {"selector": "a", "attribute": "href", "type": "array"}}}]}`, variable, chaosConfig(rps), s.url))
	return &tenderWebsite{id: id, site: s, table: table, api: stack}
}

// websiteRun is what a user finds once a run has ended, less its ids and times.
type websiteRun struct {
	ending                         string
	records, documents, hits, rows []string
}

// runWhileFaultsCome runs one edition after another. A sink is fed only when a run ends, so no single run would do.
func (w *tenderWebsite) runWhileFaultsCome(c *chaos) (runs []websiteRun, err error) {
	for len(runs) < 2 || c.stormy() {
		run, err := w.run(c.ctx, len(runs)+1)
		if err != nil {
			return runs, fmt.Errorf("run %d: %w", len(runs)+1, err)
		}
		runs = append(runs, run)
	}
	return runs, nil
}

// run repeats a call that fails, as a user's program would. It takes any answer that is no error as final.
func (w *tenderWebsite) run(ctx context.Context, edition int) (run websiteRun, err error) {
	w.site.edition.Store(int32(edition))
	var job string
	for _, step := range []func(context.Context, api) error{
		func(ctx context.Context, a api) (err error) { job, err = w.trigger(ctx, a, edition); return err },
		func(ctx context.Context, a api) (err error) { run.ending, err = readEnding(ctx, a, job); return err },
		func(ctx context.Context, a api) (err error) { run.hits, err = w.search(ctx, a); return err },
		func(ctx context.Context, a api) (err error) { run.rows, err = w.readSink(ctx, a); return err },
		func(ctx context.Context, a api) error { return run.readRecords(ctx, a, job) },
	} {
		if err := persist(ctx, func(ctx context.Context) error { return step(ctx, w.api()) }); err != nil {
			return run, err
		}
	}
	return run, nil
}

// persist tries until it succeeds, and otherwise returns the last error.
func persist(ctx context.Context, try func(context.Context) error) (last error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	for ; ctx.Err() == nil; time.Sleep(100 * time.Millisecond) {
		err := try(ctx)
		if err == nil {
			return nil
		} else if ctx.Err() == nil {
			last = err
		}
	}
	return cmp.Or(last, ctx.Err())
}

func (w *tenderWebsite) trigger(ctx context.Context, a api, edition int) (job string, err error) {
	ctx, call := connect.NewClientContext(ctx)
	call.RequestHeader().Set("Idempotency-Key", fmt.Sprint(w.id, "-", edition))
	res, err := a.jobs.TriggerWebsite(ctx, &trawlv1.TriggerWebsiteRequest{WebsiteId: w.id})
	return res.GetJob().GetId(), err
}

func readEnding(ctx context.Context, a api, id string) (string, error) {
	res, err := a.jobs.GetJob(ctx, &trawlv1.GetJobRequest{Id: id})
	if err != nil {
		return "", err
	} else if !ended(res.Job) {
		return "", fmt.Errorf("the job has not ended: %v", res.Job)
	}
	return fmt.Sprintf("%s, incomplete %t, %d records", result{Job: res.Job}.status(), res.Job.Incomplete, res.Job.Counts.Records), nil
}

// search looks for a word that only the PDFs have, and for the words that revised tenders have lost.
func (w *tenderWebsite) search(ctx context.Context, a api) (hits []string, err error) {
	lost := numbered("draft", int(w.site.edition.Load())+2)
	lost = slices.DeleteFunc(lost, func(word string) bool { return w.site.code(strings.TrimPrefix(word, "draft")) == word })
	for _, q := range []string{"deposit", strings.Join(lost, " or ")} {
		res, err := trawlv1connect.NewSearchServiceClient(a.client, a.url).Search(ctx, &trawlv1.SearchRequest{Q: q, Website: w.id, Limit: 100})
		if err != nil {
			return nil, err
		} else if res.Behind > 0 {
			return nil, errors.New("the search index is behind")
		}
		hits = append(hits, each(res.Items, func(hit *trawlv1.SearchHit) string { return hit.Url + " " + hit.Snippet })...)
	}
	return hits, nil
}

// readSink reads the table, past its faulty cable, as soon as Trawl says that it is up to date.
func (w *tenderWebsite) readSink(ctx context.Context, a api) ([]string, error) {
	res, err := trawlv1connect.NewWebsiteServiceClient(a.client, a.url).GetWebsite(ctx, &trawlv1.GetWebsiteRequest{Id: w.id})
	if err != nil {
		return nil, err
	} else if sink := res.Website.Sink; sink.Behind {
		return nil, fmt.Errorf("the sink is behind: %v", sink)
	}
	rows, _ := w.table.pool.Query(ctx, `
		SELECT concat_ws(' ', ref, code, CASE WHEN gone_at IS NULL THEN 'live' ELSE 'gone' END, last_changed > first_seen) FROM tenders`)
	return pgx.CollectRows(rows, pgx.RowTo[string])
}

func (run *websiteRun) readRecords(ctx context.Context, a api, job string) error {
	res, err := a.pages.ListPages(ctx, &trawlv1.ListPagesRequest{JobId: job})
	if err != nil {
		return err
	}
	run.records, run.documents = nil, nil
	for _, p := range res.Items {
		run.records = append(run.records, strings.Join([]string{p.Url, p.Title, p.Change, p.Metadata}, " "))
		for _, d := range p.Documents {
			file, err := download(ctx, a, d)
			if err != nil {
				return err
			}
			run.documents = append(run.documents, strings.Join([]string{p.Url, d.Url, d.Sha256, d.GetReason(), d.GetTextReason(), d.GetText(), file}, "\n"))
		}
	}
	return nil
}

// download returns nothing for a file that was not stored.
func download(ctx context.Context, a api, d *trawlv1.Document) (string, error) {
	if d.Id == nil {
		return "", nil
	}
	stream, err := a.pages.GetDocument(ctx, &trawlv1.GetDocumentRequest{Id: d.GetId()})
	if err != nil {
		return "", err
	}
	defer stream.Close()
	var file []byte
	for stream.Receive() {
		file = append(file, stream.Msg().Chunk...)
	}
	return string(file), stream.Err()
}

// check runs the same editions on a stack that meets no fault, and compares run with run.
func (w *tenderWebsite) check(t *testing.T, runs []websiteRun) {
	undisturbed := sharedEmbedded(t)
	twin := w.site.register(t, func() api { return undisturbed.api }, newUsersDatabase(t), 0)
	for i, got := range runs {
		want, err := twin.run(t.Context(), i+1)
		require.NoError(t, err, "the undisturbed run %d", i+1)
		w.site.requireEditionIn(t, want)
		assert.Equal(t, want.ending, got.ending, "the end of run %d", i+1)
		assert.ElementsMatch(t, want.records, got.records, "the records of run %d", i+1)
		assert.ElementsMatch(t, want.documents, got.documents, "the documents of run %d", i+1)
		assert.ElementsMatch(t, want.hits, got.hits, "what search finds after run %d", i+1)
		assert.ElementsMatch(t, want.rows, got.rows, "the sink's table after run %d", i+1)
	}
}

// requireEditionIn keeps two runs from agreeing on nothing.
func (s *tenderSite) requireEditionIn(t *testing.T, run websiteRun) {
	require.Equal(t, fmt.Sprintf("completed, incomplete false, %d records", tendersListed), run.ending)
	require.Len(t, run.hits, tendersListed)
	require.Len(t, run.rows, tendersListed+int(s.edition.Load())-1)
	for _, ref := range s.listed() {
		require.Contains(t, strings.Join(run.documents, ""), s.terms(ref)+"\n"+string(demo.PDF("Terms", s.terms(ref))))
		require.Contains(t, strings.Join(run.hits, "\n"), s.terms(ref))
		require.Contains(t, strings.Join(run.rows, "\n"), ref+" "+s.code(ref)+" live")
	}
}
