package search

import (
	"context"
	"fmt"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/trawl/trawl/controlplane/internal/search/words"
	"github.com/trawl/trawl/frontier/records"
	"github.com/trawl/trawl/shared/database"
)

func TestWordsAreFoundInEveryScriptAndMarked(t *testing.T) {
	t.Parallel()
	s := newStore(t)
	s.crawl(uuid.New(),
		page{name: "en", lang: "en", text: "The  <b>kettles</b>\nwere boiling in the Café.", fields: `{"sku": "KT-100", "sizes": [{"l": 1.75}], "note": "nul\u0000here"}`},
		page{name: "de", lang: "de", text: "Die Häuser an der Straße"},
		page{name: "fr", lang: "fr", text: "Elle a mangé les œufs"},
		page{name: "ru", lang: "ru", text: "Красный ЧАЙНИК"},
		page{name: "none", lang: "cy", text: "Kettles, model KT 1000 and ZX9"},
		page{name: "ja", lang: "ja", text: "東京都の大学で猫とコー\nヒーを研究する"},
		page{name: "zh", lang: "zh", text: "北京，都市。茶"},
		page{name: "ko", lang: "ko", text: "서울에서 차를 마신다"},
		page{name: "th", lang: "th", text: "ฉันชอบดื่มน้ำชาทุกวัน"})
	for text, want := range map[string][]string{
		"kettle":            {"The <b>[kettles]</b> were boiling in the Café."},
		"boils CAFE":        {"The <b>kettles</b> were [boiling] in the [Café]."},
		`"in the café"`:     {"The <b>kettles</b> were boiling [in the Café]."},
		`"the in"`:          nil,
		"kettles -boil":     {"[Kettles], model KT 1000 and ZX9"},
		`model -"kt 1000"`:  nil,
		"kt-100":            {"[KT-100]"},
		"KT100":             {"[KT-100]"},
		"zx-9":              {"Kettles, model KT 1000 and [ZX9]"},
		"1.75":              {"[1.75]"},
		`"100 1"`:           nil,
		"sku":               nil,
		"here":              {"nul [here]"},
		"haus strasse":      {"Die [Häuser] an der [Straße]"},
		"manger oeuf":       {"Elle a [mangé] les [œufs]"},
		"красная чайники":   {"[Красный] [ЧАЙНИК]"},
		"猫 or 茶":            {"東京都の大学で[猫]とコー ヒーを研究する", "北京，都市。[茶]"},
		"京都":                {"東[京都]の大学で猫とコー ヒーを研究する"},
		"東京都の大学 ｺｰﾋｰ":       {"[東京都の大学]で猫と[コー ヒー]を研究する"},
		"東京大学":              nil,
		"서울":                {"[서울]에서 차를 마신다"},
		`"서울에서 차"`:          {"[서울에서 차]를 마신다"},
		"น้ำชา":             {"ฉันชอบดื่ม[น้ำชา]ทุกวัน"},
		`'; DROP a:* \ <->`: nil,
	} {
		var got []string
		for _, hit := range s.find(text, Request{}).Hits {
			got = append(got, marked(hit.Snippet))
		}
		assert.ElementsMatch(t, want, got, text)
	}
	assert.Equal(t, []string{"en"}, s.names("kettles", Scope{Lang: "en"}))
	assert.Empty(t, s.names("kettles", Scope{Hostname: "b.test"}))
	assert.Empty(t, s.names("kettles", Scope{Tenant: uuid.New()}))
	for _, name := range stemmers {
		assert.Equal(t, 1, s.count(`pg_ts_dict WHERE dictname = '`+name+`_stem'`), name)
	}
}

func TestATitleOutranksFieldsAndFieldsOutrankText(t *testing.T) {
	t.Parallel()
	s, many := newStore(t), strings.Repeat("oolong ", 200)
	s.crawl(uuid.New(), page{name: "text", text: many}, page{name: "once", text: "oolong"}, page{name: "field", fields: `{"kind": "oolong"}`},
		page{name: "fields", fields: `{"kind": "` + many + `"}`, text: many}, page{name: "title", title: "All about oolong and other teas"})
	assert.Equal(t, []string{"title", "fields", "field", "text", "once"}, s.names("oolong", Scope{}))
}

func TestAPhraseIsFoundAnywhereInALongDocument(t *testing.T) {
	t.Parallel()
	s := newStore(t)
	var text strings.Builder
	for i := range 70_000 { // more distinct words than one tsvector holds
		fmt.Fprintf(&text, "the w%dx ", i)
	}
	s.exec(`INSERT INTO document_texts SELECT 'ab', id, now(), 0, '', '', $1, '', '', '', false FROM tenants`, text.String()+"the last clause")
	s.crawl(uuid.New(), page{name: "act", title: "Tea act", documents: `[{"sha256": "cd"}, {"id": "7", "name": "act.pdf", "sha256": "ab"}]`},
		page{name: "long", text: text.String()[:200_000] + " closing words"})
	for text, want := range map[string][]string{
		"w69999x": {"act"}, `tea "the last clause"`: {"act"}, `"clause last"`: nil, "tea -clause": nil, `tea -"the last"`: nil, `tea -"last the"`: {"act"},
		"absent": nil, `w1x "closing words"`: {"long"}, "w1x -closing": {"act"}, `"w248x the w249x the w250x"`: {"act", "long"},
	} {
		assert.ElementsMatch(t, want, s.names(text, Scope{}), text)
	}
	snippet := s.find(`tea "last clause"`, Request{}).Hits[0].Snippet
	assert.Equal(t, &Document{ID: "7", Name: "act.pdf"}, snippet.Document)
	assert.Regexp(t, `^….{30,60} the \[last clause\]$`, marked(snippet))
}

func TestASearchAgreesWithAPlainReadingOfTheText(t *testing.T) {
	t.Parallel()
	s := newStore(t)
	letters := rapid.SampledFrom([]string{"a", "a", "a", "a", "b", "c", "d"})
	var pages []page
	for i := range 12 {
		text := rapid.SliceOfN(letters, i*i*8+1, i*i*8+1).Example(i)
		pages = append(pages, page{name: strconv.Itoa(i), text: " " + strings.Join(text, " ") + " "})
	}
	s.crawl(uuid.New(), pages...)
	s.names("a", Scope{})
	require.Positive(t, s.count(`search_parts`))
	rapid.Check(t, func(t *rapid.T) {
		phrase := func() string {
			all := strings.Fields(rapid.SampledFrom(pages).Draw(t, "page").text)
			from := rapid.IntRange(0, len(all)-1).Draw(t, "from")
			return " " + strings.Join(all[from:min(from+rapid.IntRange(1, 20).Draw(t, "length"), len(all))], " ") + " "
		}
		one, other, excluded := phrase(), phrase(), phrase()
		var want []string
		for _, p := range pages {
			if (strings.Contains(p.text, one) || strings.Contains(p.text, other)) && !strings.Contains(p.text, excluded) {
				want = append(want, p.name)
			}
		}
		require.ElementsMatch(t, want, s.names(fmt.Sprintf("%q or %q -%q", one, other, excluded), Scope{}))
	})
}

func TestAnyTextIsIndexedAndFindsItself(t *testing.T) {
	t.Parallel()
	s, memory := newStore(t), uuid.New()
	rapid.Check(t, func(t *rapid.T) {
		text := strings.NewReplacer("\x00", "", `"`, "", "“", "", "”", "", "„", "", "«", "", "»", "", "＂", "", "「", "", "」", "").Replace(rapid.StringN(1, 60, -1).Draw(t, "text"))
		s.crawl(memory, page{name: "any", lang: rapid.SampledFrom([]string{"", "en", "el", "ar"}).Draw(t, "lang"), text: text})
		if _, err := words.Parse(`"` + text); err == nil {
			hits := s.find(`"`+text, Request{}).Hits
			require.Len(t, hits, 1)
			require.Contains(t, marked(hits[0].Snippet), "[")
		}
	})
}

func TestOnlyWhatIsCurrentIsFound(t *testing.T) {
	t.Parallel()
	s, shop, other := newStore(t), uuid.New(), uuid.New()
	same := page{name: "same", text: "tea sencha"}
	first := s.crawl(shop, same, page{name: "edited", text: "tea assam"})
	assert.ElementsMatch(t, []string{"same", "edited"}, s.names("tea", Scope{}))

	second := s.crawl(shop, same, page{name: "edited", text: "tea ceylon"})
	assert.Empty(t, s.names("assam", Scope{}))
	assert.Equal(t, []string{"edited"}, s.names("ceylon", Scope{}))
	assert.Equal(t, []string{"same"}, s.names("tea", Scope{Job: first}))
	assert.Equal(t, 1, s.count(`search_entries WHERE id > 2`), "an unchanged page is not indexed again")

	s.batch(func(b *pgx.Batch) { records.Disown(b, second.Num, shop) })
	assert.Empty(t, s.names("ceylon", Scope{}))
	assert.Equal(t, []string{"edited"}, s.names("assam", Scope{}))

	s.crawl(other, same, page{name: "edited", text: "tea nilgiri"})
	assert.ElementsMatch(t, []string{"same", "edited"}, s.names("tea", Scope{}))
	assert.Empty(t, s.names("assam", Scope{}))
	assert.Equal(t, []string{"edited"}, s.names("assam", Scope{Website: &shop}))

	s.exec(`UPDATE last_records SET gone_at = now() WHERE memory = $1`, other)
	assert.Empty(t, s.names("tea", Scope{}))
	require.NoError(t, records.Forget(t.Context(), s.DB, other))
	assert.Equal(t, []string{"edited"}, s.names("assam", Scope{}))
	assert.Equal(t, 2, s.count(`search_entries`))
	assert.Zero(t, s.count(`search_cursors`))
}

func TestABatchThatIsCutOffIsIndexedByTheNext(t *testing.T) {
	t.Parallel()
	s, memory := newStore(t), uuid.New()
	s.crawl(memory, page{name: "one", text: "tea"}, page{name: "two", text: "tea"})
	// This lock stops the batch after it has moved its cursor, and before it has written its entries.
	holder, err := s.DB.Begin(t.Context())
	require.NoError(t, err)
	_, err = holder.Exec(t.Context(), `SELECT pg_advisory_xact_lock($1, hashtext($2))`, memoryLock, memory.String())
	require.NoError(t, err)
	failed := make(chan error)
	go func() {
		_, err := s.catchUp(t.Context(), database.DefaultTenant, nil)
		failed <- err
	}()
	const waiting = `pg_stat_activity WHERE datname = current_database() AND wait_event = 'advisory'`
	for s.count(waiting) == 0 {
		time.Sleep(10 * time.Millisecond)
	}
	s.exec(`SELECT pg_terminate_backend(pid) FROM ` + waiting)
	require.Error(t, <-failed)
	require.NoError(t, holder.Rollback(t.Context()))

	assert.Zero(t, s.count(`search_entries`))
	assert.ElementsMatch(t, []string{"one", "two"}, s.names("tea", Scope{}))
}

func TestAnExpiredMatchGivesWayToTheNext(t *testing.T) {
	t.Parallel()
	s := newStore(t)
	old := s.crawl(uuid.New(), page{name: "old", title: "Tea"})
	s.crawl(uuid.New(), page{name: "new", text: "tea"})
	require.Equal(t, []string{"old", "new"}, s.names("tea", Scope{}))

	// A job is marked at once, and its records are deleted in slices afterwards.
	s.exec(`UPDATE jobs SET tasks_expired = true, records_expired = true WHERE num = $1`, old.Num)
	res := s.find("tea", Request{Limit: 1})
	require.Len(t, res.Hits, 1)
	assert.Equal(t, "http://a.test/new", res.Hits[0].URL)
	assert.Nil(t, res.Next)
}

func TestACommonWordIsCappedButItsTitlesAndPeriodsAreFound(t *testing.T) {
	t.Parallel()
	s, memory := newStore(t), uuid.New()
	var pages []page
	for i := range fewRows + 100 {
		pages = append(pages, page{name: strconv.Itoa(i), text: "tea n" + strconv.Itoa(i%100)})
	}
	s.crawl(memory, pages...)
	var servers sync.WaitGroup
	ctx, stop := context.WithCancel(t.Context())
	for range 2 {
		servers.Go(func() { s.Run(ctx) })
	}
	for s.count(`search_cursors`) > 0 {
		time.Sleep(20 * time.Millisecond)
	}
	stop()
	servers.Wait()
	require.Equal(t, len(pages), s.count(`search_entries WHERE id <= `+strconv.Itoa(len(pages))), "two servers index each page once")

	var since time.Time
	require.NoError(t, s.DB.QueryRow(t.Context(), `SELECT now()`).Scan(&since))
	s.crawl(memory, page{name: "titled", title: "Tea"}, page{name: "late", text: "tea"})
	res := s.find("tea", Request{Limit: 1})
	assert.True(t, res.Capped)
	assert.Equal(t, "Tea", res.Hits[0].Title)
	assert.Equal(t, []string{"titled", "late"}, s.names("tea", Scope{Since: &since}))

	seen := map[string]int{}
	for req := (Request{Limit: 7}); ; {
		res := s.find("n42", req)
		assert.False(t, res.Capped)
		for _, hit := range res.Hits {
			seen[hit.URL]++
			assert.Equal(t, 1, seen[hit.URL])
		}
		if req.After = res.Next; res.Next == nil {
			break
		}
	}
	assert.Len(t, seen, len(pages)/100)
}
