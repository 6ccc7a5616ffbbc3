package fleet

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"runtime"
	"slices"
	"strconv"
	"time"

	"github.com/trawl/trawl/fleet/internal/chromium"
)

// tabsPerCore keeps a core busy while some pages wait for the network. More would only make all of
// them slower, until they time out.
const tabsPerCore = 4

// Settings are the operator's choices. A zero value is the default.
type Settings struct {
	// MaxBrowsers (5) holds for all fleet processes together, so each must be given the same.
	MaxBrowsers int
	// ContextsPerBrowser (15) is the most tabs in a browser. More share its memory, and its crash.
	ContextsPerBrowser int
	// Executable is the Chromium to launch, and CDPURL the endpoint of a remote one to use instead.
	Executable, CDPURL string
	NoSandbox          bool
	// Drain (5 minutes) is how long pages may go on once the process is told to stop.
	Drain time.Duration
}

// ReadSettings returns the settings that the environment gives.
func ReadSettings(getenv func(string) string) (Settings, error) {
	var faults []error
	count := func(name string) int {
		n, err := strconv.ParseInt(cmp.Or(getenv(name), "0"), 10, 32)
		if getenv(name) != "" && (err != nil || n < 1) {
			faults = append(faults, fmt.Errorf("%s is %q; it must be a whole number, 1 or more", name, getenv(name)))
		}
		return int(n)
	}
	s := Settings{
		MaxBrowsers:        count("MAX_BROWSERS"),
		ContextsPerBrowser: count("CONTEXTS_PER_BROWSER"),
		Drain:              time.Duration(count("BROWSER_DRAIN_SECONDS")) * time.Second,
		Executable:         getenv("BROWSER_PATH"),
		CDPURL:             getenv("BROWSER_CDP_URL"),
	}
	var err error
	if s.NoSandbox, err = strconv.ParseBool(cmp.Or(getenv("BROWSER_NO_SANDBOX"), "false")); err != nil {
		faults = append(faults, fmt.Errorf("BROWSER_NO_SANDBOX is %q; it must be true or false", getenv("BROWSER_NO_SANDBOX")))
	}
	if s.CDPURL != "" && !isEndpoint(s.CDPURL) {
		// The value is not quoted, since it may hold a token.
		faults = append(faults, errors.New("BROWSER_CDP_URL is not a URL like ws://host:9222/path or http://host:9222"))
	}
	return s, errors.Join(faults...)
}

func isEndpoint(text string) bool {
	u, err := url.Parse(text)
	return err == nil && u.Host != "" && slices.Contains([]string{"ws", "wss", "http", "https"}, u.Scheme)
}

func (s Settings) withDefaults() Settings {
	s.MaxBrowsers = cmp.Or(s.MaxBrowsers, 5)
	s.ContextsPerBrowser = cmp.Or(s.ContextsPerBrowser, 15)
	s.Drain = cmp.Or(s.Drain, 5*time.Minute)
	return s
}

// tabs returns how many pages one process should have in hand.
func (s Settings) tabs() int {
	return min(s.MaxBrowsers*s.ContextsPerBrowser, tabsPerCore*runtime.GOMAXPROCS(0))
}

func (s Settings) chromium() chromium.Options {
	return chromium.Options{Executable: s.Executable, CDPURL: s.CDPURL, NoSandbox: s.NoSandbox}
}
