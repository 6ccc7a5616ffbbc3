package nextpage_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/net/html"

	"github.com/trawl/trawl/shared/nextpage"
	"github.com/trawl/trawl/shared/weburl"
)

func pageOf(t testing.TB, target, text string) nextpage.Page {
	root, err := html.Parse(strings.NewReader(text))
	require.NoError(t, err)
	u := weburl.MustParse("https://site.test" + target)
	return nextpage.Page{Root: root, URL: u, Link: func(ref string) (weburl.URL, bool) {
		link, err := u.Resolve(ref)
		return link, err == nil && !strings.HasPrefix(ref, "#")
	}}
}

func TestNextIsKnownInManyLanguages(t *testing.T) {
	for _, label := range []string{
		"Next »", "Next 20 results", "Page suivante", "Siguiente", "Następna strona", "Следующая", "Επόμενη", "Sonraki sayfa", "Trang sau",
		"الصفحة التالية", "הבא", "अगला", "หน้าถัดไป", "次のページへ", "次の20件", "下一頁", "다음 페이지", "Ältere Beiträge", "Seuraava sivu",
	} {
		next, ok := nextpage.Find(pageOf(t, "/list", `<a href="?after=k3">`+label+`</a>`))
		if assert.True(t, ok, label) {
			assert.Equal(t, "/list?after=k3", next.URL.Target())
		}
	}
}

func TestTheNextPageIsToldFromItsNeighbours(t *testing.T) {
	for name, c := range map[string]struct{ at, page, want string }{
		"next from last":       {"/l?page=2", `<p class="pager"><a href="?page=9">»</a><a href="?page=3">›</a>`, "/l?page=3"},
		"an offset from last":  {"/l?start=10", `<p class="pager"><a href="?start=90">»</a><a href="?start=20">›</a>`, "/l?start=20"},
		"counted from zero":    {"/l", `<p class="pager"><b>1</b><a href="?page=1">2</a><a href="?page=2">3</a><a href="?page=1">next</a>`, "/l?page=1"},
		"zero, with no number": {"/l", `<p class="pager"><a href="?page=1">›</a><a href="?page=2">»</a>`, "/l?page=1"},
		"Persian digits":       {"/l", `<b>۱</b> <a href="/l-2">۲</a>`, "/l-2"},
		"ranges":               {"/l", `<p class="pager"><b>1-20</b> <a href="?start=20">21-40</a> <a href="?start=40">41-60</a>`, "/l?start=20"},
		"a wrap to the start":  {"/l?page=9", `<p class="pager"><a href="?page=1">Next</a>`, ""},
		"a link to itself":     {"/l?page=9", `<p class="pager"><a href="?page=9">Next</a>`, ""},
		"an article by id":     {"/?p=41", `<a rel="next" href="?p=42">A fine day</a>`, ""},
	} {
		next, ok := nextpage.Find(pageOf(t, c.at, c.page))
		if assert.Equal(t, c.want != "", ok, name) && ok {
			assert.Equal(t, c.want, next.URL.Target(), name)
		}
	}
}

func BenchmarkFind(b *testing.B) {
	for _, rows := range []int{500, 50_000} {
		var text strings.Builder
		for i := range rows {
			fmt.Fprintf(&text, `<div class="product card"><a class="title" href="/item/%d">The thing numbered %[1]d</a><span>%[1]d</span></div>`, i)
		}
		page := pageOf(b, "/list", text.String()+`<a href="?page=2">Next</a>`)
		b.Run(fmt.Sprint(rows), func(b *testing.B) {
			for b.Loop() {
				nextpage.Find(page)
			}
		})
	}
}
