package fleet

import (
	"context"
	"fmt"
	"io"
	"os"

	"github.com/trawl/trawl/fleet/internal/chromium"
	"github.com/trawl/trawl/fleet/internal/install"
)

// Install sets up whatever the fleet needs and this machine lacks, and tries that a browser starts.
func Install(ctx context.Context, out io.Writer) error {
	settings, err := ReadSettings(os.Getenv)
	if err != nil {
		return err
	}
	driver, err := install.EnsureDriver(ctx, out)
	if err != nil {
		return err
	}
	program := "BROWSER_CDP_URL"
	if settings.CDPURL == "" {
		if program, err = install.EnsureChromium(ctx, settings.Executable, driver, out); err != nil {
			return err
		}
	}
	version, err := Try(ctx, settings)
	if err != nil {
		return err
	}
	fmt.Fprintf(out, "Ready: Chromium %s (%s), driven by Playwright %s\n", version, program, install.Version())
	return nil
}

// Try starts a browser and stops it, and returns its version. It installs nothing.
func Try(ctx context.Context, settings Settings) (version string, err error) {
	browser, err := chromium.Start(ctx, settings.chromium())
	if err != nil {
		return "", err
	}
	defer browser.Stop()
	return browser.Version(), nil
}
