package date_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/trawl/trawl/shared/date"
)

// usualLayouts are Go's, with MONTH for the month's name in the language.
var usualLayouts = map[string][]string{
	"en-US": {"1/2/2006, 3:04 PM", "01/02/06 3:04pm", "Monday, January 2, 2006 at 3:04 PM", "Jan. 2, 2006, 3:04 pm", "Mon Jan _2 15:04:05 2006"},
	"en-GB": {"02/01/2006, 15:04", "2/1/06 15:04", "Mon 2 Jan 2006 3.04pm", "02-Jan-06 15:04", "15:04, 2 January 2006"},
	"de":    {"02.01.2006, 15:04", "2.1.06 15:04", "2. MONTH 2006 um 15.04 Uhr"},
	"fr":    {"02/01/2006 15:04", "le 2 MONTH 2006 à 15h04"},
	"es":    {"2/1/06, 15:04", "2 de MONTH de 2006 a las 15:04"},
	"pt-BR": {"02/01/2006 15:04", "2 de MONTH de 2006 às 15h04"},
	"it":    {"02/01/06, 15:04", "2 MONTH 2006 alle ore 15.04"},
	"nl":    {"02-01-2006 15:04", "02-01-06 15:04", "2 MONTH 2006 om 15.04 uur"},
	"id":    {"02/01/2006 15.04", "2 MONTH 2006 pukul 15.04"},
	"pl":    {"2.01.2006, 15:04", "2 MONTH 2006 r., godz. 15:04"},
	"ru":    {"02.01.2006, 15:04", "2 MONTH 2006 г. в 15:04"},
	"uk":    {"02.01.06, 15:04", "2 MONTH 2006 р. о 15:04"},
	"tr":    {"2.01.2006 15:04", "2 MONTH 2006 Salı 15:04"},
	"sv":    {"2006-01-02 15:04", "06-01-02 15:04", "2 MONTH 2006 kl. 15.04"},
	"cs":    {"2. 1. 2006 15:04", "2. MONTH 2006 v 15:04"},
	"hr":    {"02. 01. 2006. 15:04", "2. MONTH 2006. u 15:04"},
	"fi":    {"2.1.2006 klo 15.04", "2. MONTH 2006 klo 15.04"},
	"hu":    {"2006. 01. 02. 15:04", "2006. MONTH 2. 15:04"},
	"ja":    {"2006/01/02 15:04", "06/01/02 15:04", "2006年1月2日 15時04分"},
	"zh":    {"2006/1/2 15:04", "2006年1月2日15点04分"},
	"ko":    {"2006. 1. 2. 15:04", "06. 1. 2. 15:04", "2006년 1월 2일 15시 4분"},
}

func minuteBetween(t *rapid.T, from, to int) time.Time {
	start := func(year int) int64 { return time.Date(year, 1, 1, 0, 0, 0, 0, time.UTC).Unix() / 60 }
	return time.Unix(60*rapid.Int64Range(start(from), start(to)-1).Draw(t, "minute"), 0).UTC()
}

func TestWhatALocaleWritesReadsBack(t *testing.T) {
	for locale, layouts := range usualLayouts {
		for _, layout := range layouts {
			t.Run(locale+" "+layout, rapid.MakeCheck(func(t *rapid.T) {
				from, to := 1969, 2069
				if strings.Contains(layout, "2006") {
					from, to = 1500, 2400
				}
				when := minuteBetween(t, from, to)
				text := when.Format(layout)
				if strings.Contains(layout, "MONTH") {
					text = strings.Replace(text, "MONTH", date.MonthNames(locale[:2])[when.Month()-1], 1)
				}
				got, err := with(date.Settings{Locale: locale}).DateTime(text)
				require.NoError(t, err, text)
				require.Equal(t, when.Format("2006-01-02T15:04:05"), got, text)
			}))
		}
	}
}

func TestWithNothingToSettleItADateIsRightOrRefused(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		when := minuteBetween(t, 1969, 2069)
		text := when.Format(rapid.SampledFrom([]string{"1/2/2006", "2/1/2006", "01/02/06", "02/01/06", "02-01-06", "06-01-02"}).Draw(t, "layout"))
		if got, err := with(date.Settings{PageLanguage: "en"}).Date(text); err == nil {
			require.Equal(t, when.Format(time.DateOnly), got, text)
		} else {
			require.ErrorContains(t, err, "set locale or format")
		}
	})
}

func TestAnInstantReadsBackInAnyZone(t *testing.T) {
	zones := []*time.Location{time.UTC, zone(t, "America/St_Johns"), zone(t, "Australia/Lord_Howe"), zone(t, "Asia/Kathmandu"), zone(t, "Pacific/Apia")}
	rapid.Check(t, func(t *rapid.T) {
		when := minuteBetween(t, 1980, 2060).In(rapid.SampledFrom(zones).Draw(t, "the text's zone"))
		r := with(date.Settings{Zone: rapid.SampledFrom(zones).Draw(t, "the field's zone")})
		for _, layout := range []string{time.RFC3339, time.RFC1123Z, time.RFC822Z, time.RubyDate} {
			got, err := r.DateTime(when.Format(layout))
			require.NoError(t, err)
			require.Equal(t, when.Format(time.RFC3339), got)
		}
		got, err := with(date.Settings{Zone: when.Location(), Machine: true}).Date(fmt.Sprint(when.Unix()))
		require.NoError(t, err)
		require.Equal(t, when.Format(time.DateOnly), got)
	})
}

func FuzzReader(f *testing.F) {
	for _, text := range []string{"Mon, 15 Jul 2024 14:30:00 CST", "令和6年7月15日 午後2時半", "15.-17.07.24 11-1pm", "/Date(-1+0100)/", "Jul 15 14:30 2024", "๑๕ ก.ค. ๒๕๖๗"} {
		f.Add(text, "", "en-GB", true)
		f.Add(text, "%d %b %Y %H:%M", "th", false)
	}
	berlin := zone(f, "Europe/Berlin")
	f.Fuzz(func(t *testing.T, text, format, locale string, zoned bool) {
		s := date.Settings{Format: format, Locale: locale, Machine: true}
		if zoned {
			s.Zone = berlin
		}
		r := date.NewReader(s, []string{text}, []string{format})
		if got, err := r.Date(text); err == nil {
			_, err = time.Parse(time.DateOnly, got)
			require.NoError(t, err)
		}
		if got, err := r.DateTime(text); err == nil {
			again, err := with(date.Settings{Locale: "en"}).DateTime(got)
			if got[:2] < "24" {
				require.NoError(t, err, got)
				require.Equal(t, got, again)
			}
		}
		date.Find(text)
	})
}
