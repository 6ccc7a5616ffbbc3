package fingerprint

import (
	"maps"
	"slices"
	"strings"
	"sync"
	"time"
)

var monthNames = []string{
	"january february march april may june july august september october november december",
	"januar februar märz april mai juni juli august september oktober november dezember",
	"januari februari maart april mei juni juli augustus september oktober november december",
	"janvier février mars avril mai juin juillet août septembre octobre novembre décembre",
	"enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre",
	"janeiro fevereiro março abril maio junho julho agosto setembro outubro novembro dezembro",
	"gennaio febbraio marzo aprile maggio giugno luglio agosto settembre ottobre novembre dicembre",
	"januari februari maret april mei juni juli agustus september oktober november desember",
	"stycznia lutego marca kwietnia maja czerwca lipca sierpnia września października listopada grudnia",
	"ocak şubat mart nisan mayıs haziran temmuz ağustos eylül ekim kasım aralık",
	"января февраля марта апреля мая июня июля августа сентября октября ноября декабря",
}

// monthsByName gives the months that a name, or its first three or four letters, may mean.
var monthsByName = sync.OnceValue(func() map[string][]time.Month {
	months := map[string][]time.Month{}
	for _, language := range monthNames {
		for i, name := range strings.Fields(language) {
			letters := []rune(name)
			for _, form := range []string{name, string(letters[:3]), string(letters[:min(4, len(letters))])} {
				months[form] = append(months[form], time.Month(i+1))
			}
		}
	}
	return months
})

func monthPattern() string { return strings.Join(slices.Sorted(maps.Keys(monthsByName())), "|") }
