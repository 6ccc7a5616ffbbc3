package fingerprint

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"pgregory.net/rapid"
)

var fetched = time.Date(2026, 3, 3, 14, 30, 20, 0, time.UTC)

// sameAfter compares the two sides of "before => after", fetched so far apart.
func sameAfter(apart time.Duration, pair string) bool {
	before, after, _ := strings.Cut(pair, " => ")
	return Same(Reading{before, fetched}, Reading{after, fetched.Add(apart)})
}

func TestAnAgeIsNoChange(t *testing.T) {
	t.Parallel()
	for _, pair := range []string{
		"Posted 1 hour ago: closed => Posted 3 hours ago: closed", "just now => a few seconds ago", "59 minutes ago => about an hour ago",
		"by Ann 5m ago, by Bo 2 hrs ago => by Ann 2h ago, by Bo yesterday", "23 hours, 5 minutes ago => 1\u00a0day, 2\u00a0hours ago",
		`{"age":"9 days ago","n":1} => {"age":"2 weeks ago","n":1}`, "Today at 9:15 => Yesterday at 9:15", "vor einer Stunde => vor 3 Stunden",
		"Neu vor 5 Min. hier => Neu vor 2 Tagen hier", "il y a une heure => il y a 2 mois", "hace un instante => hace 3 días", "há 1 hora => há 3 horas",
		"un'ora fa => 3 giorni fa", "1 uur geleden => 3 dagen geleden", "för 1 timme sedan => för 3 timmar sedan", "sejam yang lalu => 3 hari yang lalu",
		"час назад => 5 часов назад", "1 godzinę temu => 3 dni temu", "1 saat önce => 3 gün önce", "投稿1時間前です => 投稿3日前です", "刚刚 => 3小时前",
		"1시간 전 => 3일 전", "منذ ساعة => منذ 3 ساعات", "1 giờ trước => 3 ngày trước", "1 घंटा पहले => 3 घंटे पहले",
	} {
		assert.True(t, sameAfter(time.Second, pair), pair)
	}
	assert.Equal(t, "Posted  by Ann, today", WithoutAges("Posted 3 hours ago by Ann, today"))
}

func TestATimeThatWasMovedIsAChange(t *testing.T) {
	t.Parallel()
	for _, apart := range []time.Duration{time.Second, time.Hour, 24 * time.Hour} {
		for _, pair := range []string{
			"Bids close at 14:30 => Bids close at 09:00", "14:30 => 15:30", "Bids close at 14:31 => Bids close at 14:32", "9:00 to 17:30 => 11:00 to 14:00",
			`{"end_time":"2026-03-03T14:30:00Z"} => {"end_time":"2026-03-04T14:30:00Z"}`, "3 March 2026 => 4 March 2026", "2026-03-03 => 2026-03-04",
			"14:29-16:00 => 14:29-17:00", "Updated 1 March 2026 => Updated 2 March 2026", "Lap 1:07 => Lap 1:09", "At 14:30 => At ", "14:30 CET => 14:30 EST",
			"Ships in 3 days => Ships in 5 days", "3 hours ago, 19.00 => 4 hours ago, 21.50", "Lot 5 3 hours ago => Lot 6 3 hours ago", "1 hour ago => sold",
			"1 hour ago => 2 hours ago!", "3 days agony => 4 days agony", "予約は3日前まで => 予約は5日前まで", "3月15日前 => 3月20日前", "id 1234567890 => id 1234567891",
		} {
			assert.False(t, sameAfter(apart, pair), "%s, after %s", pair, apart)
		}
	}
}

func TestAStampNearItsFetchIsNoChange(t *testing.T) {
	t.Parallel()
	for _, pair := range []string{
		"Stand: Dienstag, 3. März 2026 um 15:30 Uhr => Stand: Mittwoch, 4. März 2026 um 15:30 Uhr", "Today is 3 March. => Today is 4 March.",
		`{"ts":1772548220123} => {"ts":1772634620456}`, "15:30:19 CET => 16:30:20 CEST", "2026年3月3日 23時30分 => 2026年3月4日 23時30分",
		"Bids close at 14:30, cached 14:15:02 => Bids close at 14:30, cached 14:29:40",
	} {
		assert.True(t, sameAfter(24*time.Hour, pair), pair)
	}
	layouts := []string{
		time.RFC3339, time.RFC3339Nano, time.RFC1123, time.RFC1123Z, time.RFC850, time.DateTime, time.TimeOnly, time.Kitchen, time.Stamp, time.UnixDate,
		"15:04", "02.01.2006 15:04", "1/2/06, 3:04:05 PM", "Monday, January 2, 2006 at 3:04 pm", "15:04 on 2 January 2006",
	}
	rapid.Check(t, func(t *rapid.T) {
		zone := time.FixedZone("LOCT", int(rapid.SampledFrom(zones).Draw(t, "zone").Seconds()))
		layout := rapid.SampledFrom(layouts).Draw(t, "layout")
		reading := func(price string) Reading {
			at := fetched.Add(time.Duration(rapid.IntRange(0, 200*86400).Draw(t, "seconds")) * time.Second)
			return Reading{"Open until 17:30.\nGenerated " + at.In(zone).Format(layout) + " for " + price, at.Add(2 * time.Second)}
		}
		before, after := reading("19.00"), reading("19.00")
		assert.True(t, Same(before, after), "%s => %s", before.Text, after.Text)
		assert.False(t, Same(before, reading("19.50")))
	})
}

func FuzzAddedTextIsAChange(f *testing.F) {
	f.Add("3 hours ago, 3 March 14:30:20 é")
	f.Fuzz(func(t *testing.T, text string) {
		assert.True(t, Same(Reading{text, fetched}, Reading{text, fetched}))
		assert.False(t, Same(Reading{text, fetched}, Reading{"#" + text, fetched}))
		assert.False(t, Same(Reading{text + "#", fetched}, Reading{text, fetched}))
	})
}
