package workflow_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/trawl/trawl/shared/weburl"
	"github.com/trawl/trawl/shared/workflow"
)

const nextButton = `<button class="next">More</button>`

func clickedList(t *testing.T, paging, keys string) *workflow.Program {
	t.Helper()
	return seeded(t, `steps: [{name: list, type: crawl, method: auto, config: {extraction: {item_selector: li},
		pagination: {type: next_button, selector: .next, `+paging+`}, `+keys+`}}]`, "/list")
}

// clickThrough reads a list to its end, given what the page shows after each number of clicks.
func clickThrough(t *testing.T, p *workflow.Program, show func(clicks int) string) (r result) {
	t.Helper()
	queue, err := p.Start()
	require.NoError(t, err)
	for len(queue) > 0 {
		task := queue[0]
		request, err := p.Request(task)
		require.NoError(t, err)
		require.Less(t, len(r.tasks), 1000, "the list does not end")
		y, err := p.Read(task, rendered(task.URL, show(request.Render.Clicks)))
		require.NoError(t, err)
		r.tasks, r.requests = append(r.tasks, task), append(r.requests, describe(task.URL, request))
		queue, r.items = y.Tasks, append(r.items, y.Items...)
		r.notes, r.warnings, r.cut = r.notes+y.Note, r.warnings+y.Warning, r.cut || y.Cut || y.Limited
	}
	return r
}

func TestANextButtonIsClickedOnlyIfItIsLiveAndHasNoLink(t *testing.T) {
	t.Parallel()
	const clicked, ended = "click 1", ""
	for button, want := range map[string]string{
		nextButton:                  clicked,
		`<a class="next" href="#">`: clicked,
		`<a class="next" href="javascript:void(0)">`:     clicked,
		`<a class="next" href="/list#more">`:             clicked,
		`<button class="next disabled:opacity-50">`:      clicked,
		`<a class="next" href="?page=2">`:                origin + "/list?page=2",
		`<a class="next" href="#/page/2">`:               origin + "/list#/page/2",
		`<button class="next" disabled>`:                 ended,
		`<a class="next" href="#" aria-disabled="true">`: ended,
		`<a class="next disabled" href="#">`:             ended,
		`<button class="next pager--disabled">`:          ended,
	} {
		p := clickedList(t, "", "")
		task, _ := first(t, p)
		y, err := p.Read(task, rendered(task.URL, "<li>Tea</li>"+button))
		require.NoError(t, err)
		assert.False(t, y.NeedsClick || y.Cut, button)
		switch {
		case want == ended:
			assert.Empty(t, y.Tasks, button)
		case !assert.Len(t, y.Tasks, 1, button):
		case want == clicked:
			assert.Equal(t, workflow.Task{URL: task.URL, Identity: clicked, Input: y.Tasks[0].Input, Next: true, Click: true}, y.Tasks[0], button)
		default:
			assert.Equal(t, workflow.Task{URL: weburl.MustParse(want), Input: y.Tasks[0].Input, Next: true}, y.Tasks[0], button)
		}

		y, err = p.Read(task, answer(task.URL, "<li>Tea</li>"+button))
		require.NoError(t, err)
		needed := want != ended && want != origin+"/list?page=2"
		assert.Equal(t, needed, y.NeedsClick, button)
		assert.Equal(t, needed, y.Warning != "", button)
	}
}

func TestALongClickThroughKeepsEveryItemAndLittleState(t *testing.T) {
	t.Parallel()
	p := clickedList(t, "max_pages: 400, wait_after_click: 250", `body: {data: {page: "${pagination.page}"}}`)
	r := clickThrough(t, p, func(clicks int) string { return fmt.Sprintf("<li>a%d</li><li>b%[1]d</li>", clicks) + nextButton })
	identities, keys := map[string]bool{}, map[string]bool{}
	for i, task := range r.tasks {
		identities[task.Identity] = true
		assert.Less(t, len(task.Input), 4000)
		assert.Equal(t, r.requests[0], r.requests[i], "a replay starts from the first request")
	}
	for _, item := range r.items {
		keys[item.Key] = true
	}
	assert.Len(t, identities, 400)
	assert.Len(t, keys, 800)
	assert.True(t, r.cut)
	assert.Contains(t, r.warnings, "max_pages (400)")

	request, err := p.Request(r.tasks[399])
	require.NoError(t, err)
	assert.Equal(t, []any{399, "li", ".next", 250 * time.Millisecond},
		[]any{request.Render.Clicks, request.Render.Items, request.Render.Next, request.Render.WaitAfterClick})
}

func TestClickingEndsWhenItBringsNothingNewAfterAShortPage(t *testing.T) {
	t.Parallel()
	for last, note := range map[string]string{"": "the page is empty", "<li>Rice</li>": "the page has nothing new"} {
		r := clickThrough(t, clickedList(t, "", ""), func(clicks int) string {
			return []string{"<li>Tea<li>Milk</li>", "<li>Rice</li>", last}[clicks] + nextButton
		})
		assert.Len(t, r.items, 3)
		assert.Contains(t, r.notes, note)
		assert.False(t, r.cut)
	}
}

func TestAnItemThatStaysOnThePageKeepsItsKey(t *testing.T) {
	t.Parallel()
	r := clickThrough(t, clickedList(t, "", ""), func(clicks int) string {
		return []string{"<li>Tea</li>" + nextButton, "<li>Tea</li><li>Rice</li>"}[clicks]
	})
	require.Len(t, r.items, 3)
	assert.Equal(t, r.items[0].Key, r.items[1].Key)
}

func TestALinkAfterClicksIsLoadedWithNone(t *testing.T) {
	t.Parallel()
	shown := []string{"<li>Tea</li>" + nextButton, `<li>Rice</li><a class="next" href="/more">`, "<li>Salt</li>"}
	var clicked []int
	r := clickThrough(t, clickedList(t, "", ""), func(clicks int) string {
		clicked = append(clicked, clicks)
		return shown[len(clicked)-1]
	})
	assert.Equal(t, []int{0, 1, 0}, clicked)
	assert.Equal(t, []string{"/list", "/list", "/more"}, r.requests)
}

func TestNoBrowserIsAskedForAClickThatMaxPagesForbids(t *testing.T) {
	t.Parallel()
	y, err := readFirst(t, clickedList(t, "max_pages: 1", ""), "<li>Tea</li>"+nextButton)
	require.NoError(t, err)
	assert.False(t, y.NeedsClick)
	assert.True(t, y.Cut)
}

func TestInHTMLHasNextIndicatorIsASelector(t *testing.T) {
	t.Parallel()
	r := clickThrough(t, clickedList(t, "has_next_indicator: .more", ""), func(clicks int) string {
		return []string{`<li>Tea</li><i class="more"></i>`, "<li>Rice</li>"}[clicks] + nextButton
	})
	assert.Len(t, r.tasks, 2)
}

func TestTheEndOfAListSaysWhatBecameOfItsButtonAndHowLongToWaitForIt(t *testing.T) {
	t.Parallel()
	const full, short = "<li>Rice</li><li>Salt</li>", "<li>Rice</li>"
	const hidden, disabled = `<button class="next" disabled hidden></button>`, `<button class="next" disabled></button>`
	p := clickedList(t, "", "")
	task, _ := first(t, p)
	y, err := p.Read(task, rendered(task.URL, "<li>Tea</li><li>Milk</li>"+nextButton))
	require.NoError(t, err)
	assert.Zero(t, y.NextWait)
	second := y.Tasks[0]

	for _, c := range []struct {
		task        workflow.Task
		html, state string
		wait        time.Duration
	}{
		{task, full + hidden, "hidden", 4 * time.Second},
		{task, full, "absent", 0},
		{second, full + hidden + disabled, "disabled", 4 * time.Second},
		{second, short + disabled, "disabled", 2 * time.Second},
		{second, full, "absent", 2 * time.Second},
		{second, short, "absent", 0},
	} {
		y, err := p.Read(c.task, rendered(task.URL, c.html))
		require.NoError(t, err)
		assert.Contains(t, y.Note, `".next", which is `+c.state, c.html)
		assert.Equal(t, c.wait, y.NextWait, c.html)
	}
}

func TestOnlyARenderedListWithNoItemsIsAdvisedToWait(t *testing.T) {
	t.Parallel()
	p := clickedList(t, "", "")
	task, _ := first(t, p)
	y, err := p.Read(task, rendered(task.URL, "<p>Loading"))
	require.NoError(t, err)
	assert.Contains(t, y.Warning, "add a wait action")
	y, err = p.Read(task, answer(task.URL, "<p>Loading"))
	require.NoError(t, err)
	assert.Contains(t, y.Warning, "found no items")
	assert.NotContains(t, y.Warning, "wait action")
}

func TestAListThatActionsLedToDoesNotMissTheSeedsFilters(t *testing.T) {
	t.Parallel()
	p := seeded(t, strings.Replace(htmlList("type: next_button, selector: a"), "crawl,", "crawl, method: browser,", 1), "/login?next=/orders")
	task, _ := first(t, p)
	for shown, warned := range map[string]bool{"/orders": false, "/orders?paid=1": true} {
		y, err := p.Read(task, rendered(weburl.MustParse(origin+shown), `<p>1</p><a href="/orders?p=2">2</a>`))
		require.NoError(t, err)
		assert.Equal(t, warned, strings.Contains(y.Warning, "filters"), y.Warning)
	}
}
