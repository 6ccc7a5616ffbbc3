package ledger

// Workers know a notice by its wording. One in other words shows by what it does: pages that had
// content all turn into one and the same short page. So a page that has turned into a short one is
// not recorded at once. It is asked for again when the job has seen the others.

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/zeebo/xxh3"

	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/outcome"
)

const (
	// minAlike is how many pages must turn into the same short one for it to be a notice.
	minAlike = 3
	// believeAfter is how long a page must stay so for it to be no notice after all.
	believeAfter = 72 * time.Hour
	// minShrinkage is the least text that a page must lose, besides half of it, to have shrunk.
	minShrinkage = 100
)

// formerPage is what is known of a page that has come as a short one.
type formerPage struct {
	Result int
	Key    key
	Title  string
	// Shrunk is set if it has lost most of its text. Print is then of the text that is left, since a
	// notice may keep the page's title and frame. Otherwise it is the result's ShortPrint.
	Shrunk bool
	Print  int64
	// Since is from when it has come as this short page, if it has before. Alike counts the pages
	// that have in this job.
	Since *time.Time
	Alike int
}

// doubt returns the results to settle: those given, apart from short pages that are not to be believed.
func (c *change) doubt(ctx context.Context, results []*Result) ([]*Result, error) {
	former, err := c.formerPages(ctx, results)
	if err != nil {
		return nil, err
	}
	results = slices.Clone(results)
	for _, was := range former {
		r := results[was.Result]
		if was.resembles(r) || was.Since != nil && c.now().Sub(*was.Since) > believeAfter {
			continue
		}
		c.doubts = append(c.doubts, doubt{was.Key, was.Print})
		t := c.byID[r.Task]
		verdict := Result{Task: r.Task, HTTPStatus: r.HTTPStatus, Requests: r.Requests, State: outcome.Failed}
		switch alike := fmt.Sprintf("%d pages have turned into one and the same short page, titled %.80q", was.Alike, r.Items[0].Title); {
		case t.Reason != outcome.Unconfirmed && t.Attempts <= c.plan.Config.Retry(t.Step).MaxAttempts:
			verdict.State, verdict.Reason, verdict.Detail = outcome.Skipped, outcome.Unconfirmed, "it has turned into a short page, and is to be asked for again last"
		case was.Alike < minAlike && r.Detour:
			verdict.Reason, verdict.Detail = outcome.ErrorPage, "it redirects for now to a short page, "+r.FinalURL.String()
		case was.Alike < minAlike && r.Fill.nothingMatched():
			verdict.Reason, verdict.Detail = outcome.BadContent, "it has turned into a short page on which no selector matches"
			verdict.Response, verdict.CheckedAt, verdict.Fill = r.Response, r.CheckedAt, r.Fill
		case was.Alike < minAlike:
			continue
		case c.job.rechecks(t):
			verdict.Reason, verdict.Detail = outcome.Soft404, "nothing links to it any more, and "+alike
		default:
			verdict.Reason, verdict.Detail = outcome.ErrorPage, alike
		}
		results[was.Result] = &verdict
	}
	for _, r := range results {
		if r.State == outcome.Stored && len(r.Items) == 1 {
			c.job.Steps[c.byID[r.Task].Step].Commonest.vote(r.ShortPrint)
		}
	}
	return results, nil
}

// resembles reports whether a short page may just be the former one, edited.
func (was formerPage) resembles(r *Result) bool {
	emptied := len(r.Fill.Filled) > 0 && 2*r.Fill.values() <= int64(len(r.Fill.Filled))
	return r.Items[0].Title == was.Title && !was.Shrunk && !emptied
}

// values counts the fields that have one, in all the items.
func (f Fill) values() (n int64) {
	for _, filled := range f.Filled {
		n += filled
	}
	return n
}

func (f Fill) nothingMatched() bool { return len(f.Filled) > 0 && f.values() == 0 }

// formerPages looks up the results that are short, and differ from their page's last record or are redirects.
func (c *change) formerPages(ctx context.Context, results []*Result) ([]formerPage, error) {
	if c.job.Mode == config.ModePreview || c.job.Mode == config.ModeReextract || c.job.JobType == config.TypeFetch {
		return nil, nil
	}
	var (
		places, prints, textPrints, sizes []int64
		asked, final                      []key
	)
	for i, r := range results {
		t := c.byID[r.Task]
		if r.ShortPrint == 0 || r.State != outcome.Stored || r.Reason == outcome.Reused || c.plan.Config.Leads(t.Step) {
			continue
		}
		pageKey := c.pageKey(t, r.FinalURL)
		if last := c.harvest.last[pageKey]; last != nil && last.Print != c.harvest.printOf(&r.Items[0], last) || last == nil && pageKey != t.Key {
			places, prints = append(places, int64(i)), append(prints, int64(r.ShortPrint))
			textPrints, sizes = append(textPrints, textPrint(&r.Items[0])), append(sizes, int64(len(r.Items[0].Content)))
			asked, final = append(asked, t.Key), append(final, pageKey)
		}
	}
	if len(places) == 0 {
		return nil, nil
	}
	return collect(ctx, c.tx, pgx.RowToStructByPos[formerPage], `
		SELECT place, l.key, title, shrunk, short, CASE WHEN doubt = short AND doubted_at > seen_at THEN doubted_since END,
			(SELECT count(*) FROM (SELECT FROM last_records WHERE memory = $1 AND doubt = short AND doubted_at >= $2 LIMIT 1000) alike)
		FROM unnest($3::bigint[], $4::bigint[], $5::uuid[], $6::uuid[], $7::bigint[], $8::bigint[]) AS wanted (place, whole, asked, final, rest, size),
			LATERAL (SELECT * FROM last_records WHERE memory = $1 AND key IN (asked, final) AND NOT coalesce(gone_at > seen_at, false)
				ORDER BY key <> final LIMIT 1) l,
			LATERAL (SELECT title, octet_length(content) >= size + greatest(size, $9) AS shrunk FROM versions WHERE id = l.version LIMIT 1) v,
			LATERAL (SELECT CASE WHEN shrunk THEN rest ELSE whole END AS short) chosen`,
		c.job.Memory, c.job.CreatedAt, places, prints, asked, final, textPrints, sizes, minShrinkage)
}

// textPrint hashes an item's text without what a template would fill in: its title's words, and any with a digit or a slash.
func textPrint(item *Item) int64 {
	hash := xxh3.New()
	for word := range strings.FieldsSeq(item.Content) {
		if !strings.Contains(item.Title, word) && !strings.ContainsAny(word, "0123456789/") {
			_, _ = hash.WriteString(word + " ")
		}
	}
	return int64(hash.Sum64())
}

// doubt is a page, and the short one that has come in its place.
type doubt struct {
	key        key
	shortPrint int64
}

// stageDoubts waits for no lock, since it comes after stageHistory has taken its own in order.
func (c *change) stageDoubts() {
	if doubts := c.doubts; len(doubts) > 0 {
		c.statements.Queue(`
			UPDATE last_records l SET doubt = short, doubted_at = $2,
				doubted_since = CASE WHEN doubt = short AND doubted_at > seen_at THEN doubted_since ELSE $2 END
			FROM unnest($3::uuid[], $4::bigint[]) AS d (page, short),
				LATERAL (SELECT FROM last_records WHERE memory = $1 AND key = page FOR UPDATE SKIP LOCKED) free
			WHERE l.memory = $1 AND l.key = page`,
			c.job.Memory, c.now(), column(doubts, func(d doubt) key { return d.key }), column(doubts, func(d doubt) int64 { return d.shortPrint }))
	}
}

// confirm opens again the tasks that wait for their second look.
func (c *change) confirm(ctx context.Context) error {
	first, last := c.job.taskIDs()
	for c.job.Tally.For(outcome.Unconfirmed) > 0 && first <= last {
		tasks, err := c.read(ctx, `tasks WHERE id BETWEEN $1 AND $2 AND state = 'skipped' AND reason = 'unconfirmed' ORDER BY id LIMIT $3`, first, last, chunk)
		if err != nil || len(tasks) == 0 {
			return err
		}
		for _, t := range tasks {
			c.setState(t, outcome.Open, t.Reason, t.Detail)
			c.postpone(t, c.now().Add(c.plan.Config.Retry(t.Step).Delay(1, 0)))
			first = t.ID + 1
		}
		if err := c.flush(ctx); err != nil {
			return err
		}
	}
	return nil
}
