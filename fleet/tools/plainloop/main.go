// Command plainloop is what `make bench-browser` measures the fleet against: a playwright-go loop
// that opens a new context for each URL on its standard input, and writes a line of JSON for each.
// It lives here so that its Chromium is started exactly as the fleet's is.
package main

import (
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"
	"sync"

	"github.com/mxschmitt/playwright-go"
	"golang.org/x/sync/errgroup"

	"github.com/trawl/trawl/fleet"
	"github.com/trawl/trawl/fleet/internal/chromium"
)

type record struct {
	URL  string `json:"url"`
	HTML string `json:"html"`
}

func main() {
	concurrency := flag.Int("concurrency", 4, "pages at once")
	until := flag.String("wait-until", "load", "when a page counts as loaded")
	flag.Parse()

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := loop(ctx, *concurrency, playwright.WaitUntilState(*until))
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "plainloop:", err)
		os.Exit(1)
	}
}

func loop(ctx context.Context, concurrency int, until playwright.WaitUntilState) error {
	urls, err := io.ReadAll(os.Stdin)
	if err != nil {
		return err
	}
	settings, err := fleet.ReadSettings(os.Getenv)
	if err != nil {
		return err
	}
	browser, err := chromium.Start(ctx, chromium.Options{Executable: settings.Executable, NoSandbox: settings.NoSandbox})
	if err != nil {
		return err
	}
	defer browser.Stop()

	var writing sync.Mutex
	out := json.NewEncoder(os.Stdout)
	pages, ctx := errgroup.WithContext(ctx)
	pages.SetLimit(concurrency)
	for url := range strings.FieldsSeq(string(urls)) {
		pages.Go(func() error {
			if err := ctx.Err(); err != nil {
				return err
			}
			html, err := render(browser, url, until)
			if err != nil {
				return fmt.Errorf("%s: %w", url, err)
			}
			writing.Lock()
			defer writing.Unlock()
			return out.Encode(record{url, html})
		})
	}
	return pages.Wait()
}

func render(browser playwright.Browser, url string, until playwright.WaitUntilState) (string, error) {
	fresh, err := browser.NewContext()
	if err != nil {
		return "", err
	}
	defer fresh.Close()
	page, err := fresh.NewPage()
	if err != nil {
		return "", err
	}
	if _, err := page.Goto(url, playwright.PageGotoOptions{WaitUntil: &until}); err != nil {
		return "", err
	}
	return page.Content()
}
