package crawl

import (
	"strings"
	"unicode"

	"github.com/zeebo/xxh3"

	"github.com/trawl/trawl/functions/internal/html/obstacle"
	"github.com/trawl/trawl/functions/internal/obtain/polite"
	"github.com/trawl/trawl/shared/outcome"
	"github.com/trawl/trawl/shared/weburl"
	"github.com/trawl/trawl/shared/workflow"
)

const (
	// maxShortPage is the most main text that a page may have, and still be a notice in unknown words.
	maxShortPage = 600
	// A word of minReference bytes with a digit in it is taken for a request's id.
	minReference = 12
	// minFields is more than a notice would match, with its heading and its paragraph.
	minFields = 3
)

// checkNotice fails a page that only says that the site is in trouble, or that there is no such page.
// One on which a step found several items, or all of several fields, is a page whatever else it says.
func checkNotice(page obstacle.Page, yield workflow.Yield) error {
	if all, _ := (answer{yield: yield}).matched(); all && len(yield.Filled) >= minFields || yield.ItemCount > 1 && len(yield.Items)+len(yield.Tasks) > 1 {
		return nil
	}
	switch obstacle.Notice(page) {
	case obstacle.Trouble:
		return failure(outcome.ErrorPage, "the site answered with a notice that it is busy, broken or closed for maintenance")
	case obstacle.NotFound:
		return failure(outcome.Soft404, "the site answered with a page that says that there is no such page")
	default:
		return nil
	}
}

// sentAway reports whether a redirect has led to a page above the one asked for, such as the home page.
func sentAway(asked, final weburl.URL) bool {
	above := strings.TrimSuffix(final.Path(), "/") + "/"
	return asked.Site() == final.Site() && len(asked.Path()) > len(above) && strings.HasPrefix(asked.Path(), above)
}

// failure fails a task, for good unless the site has only said that it is in trouble.
func failure(reason outcome.Reason, detail string) *polite.StopError {
	stop := polite.Fail(reason, detail)
	stop.Retry = reason == outcome.ErrorPage
	return stop
}

// whyEmpty is workflow.Answer.WhyEmpty for a page.
func whyEmpty(html []byte) func() (noItems, trouble bool) {
	return func() (bool, bool) {
		kind := obstacle.WhyEmpty(html)
		return kind == obstacle.NoItems, kind == obstacle.Trouble
	}
}

// shortPrint returns frontier.Result.ShortPrint for a page that is stored whole.
func (t *pageTask) shortPrint(reply *polite.Reply, items []workflow.Item) uint64 {
	if t.html == nil || len(items) != 1 || items[0].Key != "" || len(t.understood(reply).Text()) > maxShortPage {
		return 0
	}
	hash := xxh3.New()
	_, _ = hash.WriteString(reply.URL.Host() + "\n" + t.html.Title + "\n")
	for word := range strings.FieldsSeq(t.html.Text) {
		if perRequest := len(word) >= minReference || strings.Contains(word, ":"); !perRequest || !strings.ContainsFunc(word, unicode.IsDigit) {
			_, _ = hash.WriteString(word + " ")
		}
	}
	if all, _ := t.answer.matched(); all { // its values may be in attributes
		_, _ = hash.WriteString(items[0].Fields)
	}
	return hash.Sum64() | 1
}
