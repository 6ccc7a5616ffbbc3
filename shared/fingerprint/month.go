package fingerprint

import (
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/trawl/trawl/shared/date"
)

var stampLanguages = []string{"en", "de", "nl", "fr", "es", "pt", "it", "id", "pl", "tr", "ru"}

// monthsByName gives the months that a name, or its first three or four letters, may mean.
var monthsByName = sync.OnceValue(func() map[string][]time.Month {
	months := map[string][]time.Month{}
	for _, language := range stampLanguages {
		for i, name := range date.MonthNames(language) {
			letters := []rune(name)
			for _, form := range []string{name, string(letters[:3]), string(letters[:min(4, len(letters))])} {
				months[form] = append(months[form], time.Month(i+1))
			}
		}
	}
	return months
})

func monthPattern() string { return strings.Join(slices.Sorted(maps.Keys(monthsByName())), "|") }
