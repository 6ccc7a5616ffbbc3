// Package browsertest gives tests a real Chromium, launched as the fleet launches it. A package
// that uses it needs
//
//	func TestMain(m *testing.M) { browsertest.Main(m) }
//
// That Chromium resolves no names: without a proxy, a context reaches only 127.0.0.1.
package browsertest

import (
	"context"
	"os"
	"sync"
	"testing"

	"github.com/mxschmitt/playwright-go"
	"github.com/stretchr/testify/require"

	"github.com/trawl/trawl/fleet/internal/chromium"
)

// shared is global because the testing package passes nothing from TestMain to a test.
var shared struct {
	once    sync.Once
	browser *chromium.Browser
	err     error
}

// Main runs the tests, stops their browser, and exits.
func Main(m *testing.M) {
	code := m.Run()
	if shared.browser != nil {
		shared.browser.Stop()
	}
	os.Exit(code)
}

// Browser returns the browser that the package's tests share, which they must not close.
func Browser(t testing.TB) playwright.Browser {
	t.Helper()
	shared.once.Do(func() { shared.browser, shared.err = chromium.Start(context.Background(), Options()) })
	require.NoError(t, shared.err)
	return shared.browser.Browser
}

// Options returns those of a test's browser. It shows only the test's own pages, so it does without
// the sandbox, which many build machines cannot start.
func Options() chromium.Options {
	return chromium.Options{Executable: os.Getenv("BROWSER_PATH"), NoSandbox: true}
}

// Start starts a Chromium of the caller's own, for tests that have another TestMain.
func Start() (_ playwright.Browser, stop func(), err error) {
	browser, err := chromium.Start(context.Background(), Options())
	if err != nil {
		return nil, nil, err
	}
	return browser.Browser, browser.Stop, nil
}
