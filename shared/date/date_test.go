package date_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/trawl/trawl/shared/date"
)

func zone(t testing.TB, name string) *time.Location {
	z, err := time.LoadLocation(name)
	require.NoError(t, err)
	return z
}

// check takes a want that begins with "!" for a part of an error.
func check(t *testing.T, read func(string) (string, error), cases map[string]string) {
	t.Helper()
	for text, want := range cases {
		got, err := read(text)
		if reason, fails := strings.CutPrefix(want, "!"); fails {
			assert.ErrorContains(t, err, reason, "%s gave %s", text, got)
		} else if assert.NoError(t, err, text) {
			assert.Equal(t, want, got, text)
		}
	}
}

func with(s date.Settings) *date.Reader { return date.NewReader(s, nil, nil) }

func TestADayIsReadInItsManySpellings(t *testing.T) {
	for _, text := range []string{
		"2024-07-15", "2024/7/15", "20240715", "15/07/2024", "7/15/2024", "15.7.24", "15/07/24", "15-Jul-24", "15JUL2024", "Jul 15, '24", "15 Jul 24",
		"Monday the 15th of July, 2024", "Lot 3 closes July 15th 2024.", "Mo., 15. Juli 2024", "mar. 15 juil. 2024", "15 de julho de 2024",
		"15 lipca 2024 r.", "15 июля 2024 г.", "15. července 2024", "15 TEMMUZ 2024", "den 15 juli 2024", "2024. július 15.", "15 ΙΟΥΛΙΟΥ 2024",
		"発売日：２０２４年７月１５日（月）", "令和6年7月15日", "民國113年7月15日", "2024년 7월 15일", "2024. 7. 15.", "ngày 15 tháng 7 năm 2024",
		"١٥ يوليو ٢٠٢٤", "١٥\u200f/٧\u200f/٢٠٢٤", "१५ जुलाई २०२४", "15 กรกฎาคม พ.ศ. 2567", "๑๕ ก.ค. ๒๕๖๗", "15\u00a0July\u00a02024",
		"3 days ago (15 July 2024)", "Phone 15 Pro 2024-07-15", "Book Pro 14 2023, sold 15 July 2024", "5 out of 2000 on 15 July 2024",
		"15–17 July 2024", "July 15-17, 2024", "July 15 to 17, 2024", "15 July - 2 August 2024", "Mon 15 July – Fri 2 August 2024", "Mon 15 - Wed 17 July 2024",
		"Jul 15 - Jan 2, 2025", "15.-17.07.2024", "15.07.–02.08.2024", "vom 15. bis 17. Juli 2024", "del 15 al 17 de julio de 2024", "2024年7月15日～17日",
		"15/07/2024 - 17/07/2024", "2024-07-15/2024-07-17", "Lot 12 - 15 July 2024", "15 July 2024-17 July 2024", "2024-07-15T23:30:00-05:00",
	} {
		check(t, with(date.Settings{}).Date, map[string]string{text: "2024-07-15"})
	}
	check(t, with(date.Settings{}).Date, map[string]string{
		"4 July 1776": "1776-07-04", "31/12/99": "1999-12-31", "令和元年5月1日": "2019-05-01", "1er aout 2024": "2024-08-01", "3 ARALIK 2024": "2024-12-03",
		"04/04/2026": "2026-04-04", "03.04.2026": "2026-04-03", "31/12/9999": "9999-12-31",
	})
}

func TestWhatIsNoWholeDateIsAnError(t *testing.T) {
	check(t, with(date.Settings{}).Date, map[string]string{
		"": "!no date", "TBA": "!no date", "1721053800": "!no date", "01.23.45.67.89": "!no date", "v1.2.3": "!no date",
		"30 February 2024": "!no such date", "2023-02-29": "!no such date", "13/13/2024": "!no such date", "0000-00-00": "!no such date",
		"July 2024": "!no day", "2024年7月": "!no day", "15 July": "!no year", "7月15日": "!no year", "15 July 14:30": "!no year", "July 15 at 10": "!no year",
		"15 July, 20 places left": "!no year", "July 15-17": "!no year", "Jul 15, 10 am": "!no year", "3 days ago": "!an age", "vor 2 Tagen": "!an age",
		"03/04/2026": "!set locale or format", "24-07-15": "!set locale or format", "15 listopada 2024": "!set locale", "15/07/2567": "!Buddhist",
	})
}

func TestATimeKeepsItsOwnOffsetAndGetsNoOther(t *testing.T) {
	for want, texts := range map[string][]string{
		"2024-07-15T14:30:00": {
			"2024-07-15T14:30", "2024-07-15 14:30:00.000", "20240715143000", "July 15, 2024, 2:30 p.m.", "15. Juli 2024 um 14.30 Uhr", "15 juillet 2024 à 14h30",
			"15 de julio de 2024 a las 2:30 p. m.", "2:30 PM on Monday, July 15, 2024", "14:30 15/07/2024", "Mon Jul 15 14:30:00 2024", "15/07/2024 14.30",
			"2024年7月15日(月) 午後2時30分", "2024年7月15日 下午2:30", "2024년 7월 15일 오후 2시 30분", "2024年7月15日14時半", "15 July 2024, 14:30-16:00", "15 July 2024 2:30–4pm",
			"15 July 2024, doors open 2.30pm", "15 Jul 24 14:30", "15 July 2024 14:30:00-16:00:00", "15 July 2024 at 2:30 in the afternoon", "15/07/24 14:30",
		},
		"2024-07-15T00:00:00":       {"15 July 2024", "July 15, 2024, midnight", "15 July 2024 12:00 AM", "15 July 2024 $12.50", "15 July 2024, 12 bids", "14 July 2024 24:00", "15 July 2024 - 16 July 2024 10:00"},
		"2024-07-15T12:00:00":       {"July 15, 2024, noon", "15 July 2024 12 noon", "July 15, 2024, 12 p.m."},
		"2024-07-15T11:00:00":       {"15 July 2024 11-1pm", "15. Juli 2024, 11 Uhr", "2024年7月15日11時"},
		"2024-07-15T14:30:00Z":      {"20240715T143000Z", "Mon, 15 Jul 2024 14:30:00 GMT", "Mon Jul 15 14:30:00 +0000 2024", "15 Jul 24 14:30 UT"},
		"2024-07-15T14:30:00.25Z":   {"2024-07-15T14:30:00.250Z"},
		"2024-07-15T14:30:00+10:00": {"Closes Monday, 15th July 2024 at 2.30pm AEST", "15 July 2024 2:30pm (GMT+10)", "Mon Jul 15 2024 14:30:00 GMT+1000 (AEST)", "15 July 2024 2:30 - 4pm AEST"},
		"2024-07-15T14:30:00-04:00": {"2024-07-15T14:30-04:00", "15 Jul 24 14:30 -0400", "July 15, 2024 2:30 PM ET", "2024-07-15 14:30:00−04"},
		"!no such time":             {"15 July 2024 25:30", "2024-07-15T14:61"},
		"!set timezone":             {"15 July 2024 14:30 CST", "15 July 2024 14:30 IST", "15 July 2024 14:30 VLAT"},
	} {
		for _, text := range texts {
			check(t, with(date.Settings{}).DateTime, map[string]string{text: want})
		}
	}
}

func TestWhatSettlesAnAmbiguity(t *testing.T) {
	const slashed, april, march = "03/04/2026", "2026-04-03T00:00:00", "2026-03-04T00:00:00"
	type s = date.Settings
	for _, c := range []struct {
		settings    s
		own, others []string
		text, want  string
	}{
		{s{Format: "%m/%d/%Y", Locale: "de"}, nil, nil, slashed, march},
		{s{Format: "%d.%m.%Y"}, nil, nil, slashed, april},
		{s{Locale: "en_US"}, []string{"13/04/2026"}, nil, slashed, march},
		{s{PageLanguage: "en-US"}, []string{"13/04/2026"}, nil, slashed, april},
		{s{PageLanguage: "fr"}, nil, []string{"04/13/2026"}, slashed, april},
		{s{PageLanguage: "en"}, nil, []string{"04/13/2026"}, slashed, march},
		{s{PageLanguage: "en"}, nil, []string{"13 April 2026", "13.04.2026"}, slashed, "!ambiguous"},
		{s{PageLanguage: "en-CA"}, nil, nil, slashed, "!ambiguous"},
		{s{PageLanguage: "de"}, []string{"13/04/2026", "04/13/2026"}, nil, slashed, "!both orders"},
		{s{PageLanguage: "en-US"}, nil, nil, "03.04.2026", "!ambiguous"},
		{s{PageLanguage: "ja"}, nil, nil, "26/04/03", april},
		{s{PageLanguage: "th"}, nil, nil, "3/4/2569", april},
		{s{PageLanguage: "fa"}, nil, nil, "۱۴۰۳/۰۴/۲۵", "!another calendar"},
		{s{Locale: "hr"}, nil, nil, "5. listopada 2024.", "2024-10-05T00:00:00"},
		{s{}, []string{"1 maja 2024", "2 lipca 2024"}, nil, "5 listopada 2024", "2024-11-05T00:00:00"},
		{s{PageLanguage: "zh"}, nil, nil, "2024-01-15 09:00 CST", "2024-01-15T09:00:00+08:00"},
		{s{PageLanguage: "en"}, nil, nil, "2024-01-15 09:00 CST", "!ambiguous"},
		{s{}, []string{"2024-07-15 09:00 CDT"}, nil, "2024-01-15 09:00 CST", "2024-01-15T09:00:00-06:00"},
		{s{Machine: true}, nil, nil, "Mon, 15 Jan 2024 09:00:00 CST", "2024-01-15T09:00:00-06:00"},
		{s{Locale: "en-IN"}, nil, nil, "2024-07-15 09:00 IST", "2024-07-15T09:00:00+05:30"},
		{s{Zone: zone(t, "Europe/Dublin")}, nil, nil, "2024-07-15 09:00 IST", "2024-07-15T09:00:00+01:00"},
		{s{Zone: zone(t, "Asia/Vladivostok")}, nil, nil, "2024-07-15 09:00 VLAT", "2024-07-15T09:00:00+10:00"},
	} {
		check(t, date.NewReader(c.settings, c.own, c.others).DateTime, map[string]string{c.text: c.want})
	}
}

func TestAZoneAndItsClockChanges(t *testing.T) {
	berlin := with(date.Settings{Zone: zone(t, "Europe/Berlin")})
	check(t, berlin.DateTime, map[string]string{
		"2024-01-15": "2024-01-15T00:00:00+01:00", "2024-07-15 14:30": "2024-07-15T14:30:00+02:00", "2024-07-15T14:30Z": "2024-07-15T14:30:00Z",
		"2024-03-31 02:30": "!skip", "2024-10-27 02:30": "!twice", "2024-10-27 02:30 CET": "2024-10-27T02:30:00+01:00", "2024-10-27 03:00": "2024-10-27T03:00:00+01:00",
	})
	check(t, berlin.Date, map[string]string{"2024-07-15T22:30Z": "2024-07-16", "2024-01-15T22:30Z": "2024-01-15", "2024-03-31 02:30": "2024-03-31"})
	check(t, with(date.Settings{Zone: zone(t, "America/Santiago")}).DateTime, map[string]string{"2024-09-08": "2024-09-08T01:00:00-03:00"})
}

func TestCountsSince1970(t *testing.T) {
	check(t, with(date.Settings{Machine: true}).DateTime, map[string]string{
		"1721053800": "2024-07-15T14:30:00Z", "1721053800500": "2024-07-15T14:30:00.5Z", "1721053800.5": "2024-07-15T14:30:00.5Z",
		"/Date(1721053800000)/": "2024-07-15T14:30:00Z", "/Date(1721053800000+0200)/": "2024-07-15T16:30:00+02:00",
		"20240715": "2024-07-15T00:00:00", "202407151430": "2024-07-15T14:30:00", "0": "!no date", "2024": "!no date",
	})
	check(t, with(date.Settings{Machine: true, Zone: zone(t, "Pacific/Auckland")}).Date, map[string]string{"1721053800": "2024-07-16"})
}

func TestFormats(t *testing.T) {
	for format, text := range map[string]string{
		"%d%m%y %H%M": "ref 030426 1430", "%Y|%d|%m": "2026|03|04 at 2:30pm", "%m/%d/%y %I:%M %p": "4/3/26 2:30 PM", "%B %-d (%Y) %R": "on April 3 (2026) 14:30",
		"%F %T": "2026-04-03 14:30:00", "dd/MM/yyyy HH:mm": "03/04/2026 14:30", "mm/dd/yyyy": "14:30 04/03/2026", "yyyy-dd-MM'T'HH:mm": "2026-03-04T14:30",
		"02/01/2006 15:04": "03/04/2026 14:30", "DD.MM.YY": "03.04.26 14:30", "%a %d %b %y": "Fri 03 Apr 26 14:30",
	} {
		require.NoError(t, date.CheckFormat(format), format)
		check(t, with(date.Settings{Format: format}).DateTime, map[string]string{text: "2026-04-03T14:30:00"})
	}
	check(t, with(date.Settings{Format: "%d/%m/%Y %H:%M %z"}).DateTime, map[string]string{"03/04/2026 14:30 -0500": "2026-04-03T14:30:00-05:00", "04/13/2026 14:30 Z": "!no such date"})
	check(t, with(date.Settings{Format: "%s"}).Date, map[string]string{"86400": "1970-01-02", "-86400": "1969-12-31"})
	for format, reason := range map[string]string{"%d.%m": "needs a year", "%Y-%Q": "%Q is not known", "%F %": "lone %", "iso": "needs a year", strings.Repeat("%F", 200): "longer"} {
		assert.ErrorContains(t, date.CheckFormat(format), reason, format)
	}
}

func TestFindTakesOnlyWhatIsSure(t *testing.T) {
	for text, want := range map[string]string{
		"le 4 mars 2026 à 10:15 CET": "2026-03-04T10:15:00+01:00", "4 March 2026 10:15 CST": "2026-03-04", "4 marca 2026": "2026-03-04",
		"03/04/2026": "", "4 Mar 26": "", "Phone 15 Pro 2024": "", "1970-01-01": "", "M17.1761 4H19": "",
	} {
		got, _ := date.Find(text)
		assert.Equal(t, want, got, text)
	}
}

func TestAYearThatComesFirst(t *testing.T) {
	column := []string{"24/07/15", "24/08/20"}
	for language, want := range map[string]string{"ja": "2024-07-15", "ko": "2024-07-15", "zh-CN": "2024-07-15", "fr": "2015-07-24"} {
		check(t, date.NewReader(date.Settings{PageLanguage: language}, column, column).Date, map[string]string{column[0]: want})
	}
	check(t, with(date.Settings{}).Date, map[string]string{
		"R6.7.15": "2024-07-15", "Ｒ０６／０７／１５": "2024-07-15", "令和6.7.15": "2024-07-15", "R6年7月15日": "2024-07-15", "H31.4.30": "2019-04-30", "S64.1.7": "1989-01-07",
	})
}

func TestATimeAndItsZoneAreReadOrRefused(t *testing.T) {
	for text, want := range map[string]string{
		"2:30 PM Eastern Time": "-04:00", "2:30 PM Pacific": "-07:00", "2:30 PM Central Standard Time": "-06:00", "14:30 Central European Time": "+02:00",
		"14:30 (Europe/Berlin)": "+02:00", "14:30 America/New_York": "-04:00", "2.30pm Sydney time": "+10:00", "14h30 heure de Paris": "+02:00",
		"14:30 local time": "Z", "2:30 PM Central Park": "Z", "14:30 Finish time: 16:00": "Z", "1430 hrs": "Z", "1430 hours EDT": "-04:00", "230pm": "Z",
		"14:30 Ruritania time": "!not known", "14:30 Europe/Nowhere": "!not known", "1430": "!cannot be read", "at two o'clock": "!cannot be read", "14:3": "!cannot be read",
	} {
		if want[0] != '!' {
			want = "2024-07-15T14:30:00" + want
		}
		check(t, with(date.Settings{Zone: time.UTC}).DateTime, map[string]string{"July 15, 2024 " + text: want})
	}
	check(t, with(date.Settings{PageLanguage: "en-AU"}).DateTime, map[string]string{"15 July 2024 2pm Eastern Time": "2024-07-15T14:00:00+10:00"})
}
