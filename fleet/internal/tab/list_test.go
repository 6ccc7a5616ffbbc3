package tab

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/outcome"
)

// rows gives pages the function rows(from, to), and a list in which each is 100 pixels high.
const rows = `<style>body, ul {margin: 0} li {height: 100px}</style><script>
	const rows = (from, to) => Array.from({length: to - from}, (_, i) => "<li>row " + (from + i) + "</li>").join("");
	const $ = s => document.querySelector(s);
</script>`

func numbered(from, to int) (want []string) {
	for n := from; n < to; n++ {
		want = append(want, fmt.Sprint("row ", n))
	}
	return want
}

const growing = rows + `<ul></ul><script>
	let n = 0;
	const grow = () => n < 40 && $("ul").insertAdjacentHTML("beforeend", rows(n, n += 10));
	grow();
	onscroll = () => scrollY + innerHeight >= document.body.scrollHeight - 1 && grow();
</script>`

func TestScrollKeepsEveryItemOnceAndInOrder(t *testing.T) {
	t.Parallel()
	for name, html := range map[string]string{
		"growing": growing,
		"rebuilt in a pane": rows + `<div style="height: 400px; overflow: auto"><ul style="height: 4000px; box-sizing: border-box"></ul></div><script>
			($("div").onscroll = () => {
				const first = Math.floor($("div").scrollTop / 100);
				$("ul").style.paddingTop = first * 100 + "px";
				$("ul").innerHTML = rows(first, Math.min(first + 6, 40));
			})()</script>`,
		"recycled": rows + `<ul style="height: 4000px"></ul><script>
			$("ul").innerHTML = rows(0, 10);
			(onscroll = () => {
				for (let first = Math.floor(scrollY / 100), n = first; n < Math.min(first + 10, 40); n++) {
					const node = $("ul").children[n % 10];
					node.textContent = "row " + n;
					node.style = "position: absolute; top: " + n * 100 + "px";
				}
			})()</script>`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			tab, _ := open(t)
			show(t, tab, html)
			more, err := tab.Scroll(t.Context(), config.InfiniteScroll{MaxScrolls: 20, ScrollDelay: 50, NoChangeLimit: 3})
			require.NoError(t, err)
			assert.False(t, more)
			assert.Equal(t, numbered(0, 40), texts(t, tab, "ul > li"))
		})
	}
}

func TestScrollOwnsUpToStoppingEarly(t *testing.T) {
	t.Parallel()
	tab, _ := open(t)
	show(t, tab, growing)
	more, err := tab.Scroll(t.Context(), config.InfiniteScroll{MaxScrolls: 2, ScrollDelay: 50})
	require.NoError(t, err)
	assert.True(t, more)
	assert.Equal(t, numbered(0, 30), texts(t, tab, "li"))
}

func TestEachTurnShowsOnlyItsOwnItems(t *testing.T) {
	t.Parallel()
	for name, turn := range map[string]string{
		"replaced":              `$("ul").innerHTML = rows(n, n + 3)`,
		"appended":              `$("ul").insertAdjacentHTML("beforeend", rows(n, n + 3))`,
		"appended and edited":   `$("ul").insertAdjacentHTML("beforeend", rows(n, n + 3)); $("li").append(" seen")`,
		"rebuilt with the old":  `$("ul").innerHTML = rows(0, n + 3)`,
		"written over":          `[...$("ul").children].forEach((li, i) => li.textContent = "row " + (n + i))`,
		"emptied, then fetched": `$("ul").innerHTML = "<li>Loading"; await fetch("/slow"); $("ul").innerHTML = rows(n, n + 3)`,
		"navigated":             `location.search = n`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			tab, _ := open(t)
			s := show(t, tab, rows+`<ul></ul><a id="next" href="javascript:">Next</a><script>
				let n = +location.search.slice(1);
				const end = () => $("#next").hidden = n == 6;
				$("ul").innerHTML = rows(0, n + 3);
				end();
				$("#next").onclick = async () => { n += 3; `+turn+`; end() }</script>`)
			s.HandleFunc("/slow", func(http.ResponseWriter, *http.Request) { time.Sleep(2 * steadyFor) })
			for from := 0; from < 9; from += 3 {
				assert.Equal(t, numbered(from, from+3), texts(t, tab, "li"))
				assert.Equal(t, from == 6, len(texts(t, tab, "#next[disabled]")) == 1)
				if from == 6 {
					tab.nav.visit.SelectorWait = tick
				}
				clicked, err := tab.Turn(t.Context(), 0)
				require.NoError(t, err)
				require.Equal(t, from < 6, clicked)
			}
		})
	}
}

func TestTurnWithNoItemsWaitsForThePageToChange(t *testing.T) {
	t.Parallel()
	s := newSite(t, map[string]string{"/": `<h1>one</h1><button onclick="setTimeout(() => this.previousSibling.innerText = 'two', 600)">Next</button>`})
	tab, _ := open(t)
	visit := s.visit("/")
	visit.Next = "button"
	require.NoError(t, tab.Load(t.Context(), visit))
	clicked, err := tab.Turn(t.Context(), 0)
	require.NoError(t, err)
	assert.True(t, clicked)
	assert.Equal(t, "two", heading(t, tab))
}

func TestAClickThatBringsNothingEndsTheListUnlessTheSiteFailed(t *testing.T) {
	t.Parallel()
	tab, _ := open(t)
	s := show(t, tab, `<li>only</li><button id="next" onclick="fetch('/more')">More</button>`)
	tab.nav.visit.SelectorWait = time.Second
	clicked, err := tab.Turn(t.Context(), 0)
	require.NoError(t, err)
	assert.True(t, clicked)
	assert.Empty(t, texts(t, tab, "li"))

	s.HandleFunc("/more", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusBadGateway) })
	_, err = tab.Turn(t.Context(), 0)
	assert.True(t, requireFailure(t, err, outcome.HTTPStatus(502)).Retry)
}

func TestANextButtonThatIsAwayForAMomentIsWaitedFor(t *testing.T) {
	t.Parallel()
	tab, _ := open(t)
	show(t, tab, rows+`<ul><li>row 0</ul><button id="next" style="display: none">More</button><script>
		let n = 1;
		const back = () => setTimeout(() => { $("#next").style = ""; $("#next").disabled = false }, 1000);
		$("#next").onclick = () => { $("ul").innerHTML = rows(n, ++n); $("#next").disabled = true; n < 3 && back() };
	</script>`)
	require.NoError(t, tab.AwaitNext(t.Context(), tick))
	assert.Len(t, texts(t, tab, "#next[disabled][hidden]"), 1)

	require.NoError(t, tab.Act(t.Context(), config.Action{Type: "execute_script", Script: "back()"}))
	require.NoError(t, tab.AwaitNext(t.Context(), time.Minute))
	assert.Empty(t, texts(t, tab, "#next[disabled]"))

	for range 2 { // as a replay does, with no wait of its own between the turns
		clicked, err := tab.Turn(t.Context(), 0)
		require.NoError(t, err)
		require.True(t, clicked)
	}
	assert.Equal(t, numbered(2, 3), texts(t, tab, "li"))
	assert.Len(t, texts(t, tab, "#next[disabled]:not([hidden])"), 1)
}
