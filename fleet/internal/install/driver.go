package install

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/mxschmitt/playwright-go"
)

// oldestNode is the first major version of Node.js that runs the driver.
const oldestNode = 20

// EnsureDriver installs the driver unless there is one that runs. Any number of processes may call
// it at once: each builds a folder of its own, and the first to finish moves its into place.
func EnsureDriver(ctx context.Context, out io.Writer) (Driver, error) {
	driver, err := FindDriver()
	switch {
	case err == nil && runsDriver(ctx, driver.Node):
		return driver, nil
	case os.Getenv("PLAYWRIGHT_CLI_PATH") != "":
		return Driver{}, err
	}
	if node := os.Getenv("PLAYWRIGHT_NODEJS_PATH"); node != "" && !runsDriver(ctx, node) {
		return Driver{}, fmt.Errorf("PLAYWRIGHT_NODEJS_PATH (%s) is not Node.js %d or later; correct it or unset it", node, oldestNode)
	}
	dir, draft, err := newDraft()
	if err != nil {
		return Driver{}, fmt.Errorf("make a folder for the Playwright driver: %w; name another in PLAYWRIGHT_DRIVER_PATH", err)
	}
	defer os.RemoveAll(draft)

	fmt.Fprintf(out, "Installing Playwright %s in %s\n", Version(), dir)
	if err := assemble(ctx, draft, out); err != nil {
		return Driver{}, fmt.Errorf("install the Playwright driver: %w", err)
	}
	if err := publish(draft, dir); err != nil {
		return Driver{}, err
	}
	return FindDriver()
}

func runsDriver(ctx context.Context, node string) bool {
	var major int
	version, _ := exec.CommandContext(ctx, node, "--version").Output() // One that fails prints no version.
	_, err := fmt.Sscanf(string(version), "v%d.", &major)
	return err == nil && major >= oldestNode
}

// newDraft makes an empty folder beside the first of the driver's places that can be written.
func newDraft() (dir, draft string, err error) {
	for _, dir := range driverDirs() {
		dir = filepath.Clean(dir)
		failure := os.MkdirAll(filepath.Dir(dir), 0o755)
		if failure == nil {
			draft, failure = os.MkdirTemp(filepath.Dir(dir), ".playwright-")
		}
		if failure == nil {
			return dir, draft, os.Chmod(draft, 0o755)
		}
		err = errors.Join(err, failure)
	}
	return "", "", err
}

// assemble prefers the system's npm, which knows the operator's registry and proxy.
func assemble(ctx context.Context, dir string, out io.Writer) error {
	if node, err := findNode(dir); err == nil && runsDriver(ctx, node) && firstProgram("npm") != "" {
		if err := unpackFromNPM(ctx, dir, out); err != nil {
			return err
		}
		if err := os.Symlink(node, filepath.Join(dir, "node")); err != nil {
			return err
		}
	}
	driver, err := playwright.NewDriver(&playwright.RunOptions{DriverDirectory: dir})
	if err != nil {
		return err
	}
	// Where the driver is already unpacked, this only applies playwright-go's fixes to it.
	return driver.DownloadDriver()
}

func unpackFromNPM(ctx context.Context, dir string, out io.Writer) error {
	if err := run(ctx, out, dir, "npm", "pack", "--loglevel=error", "playwright-core@"+Version()); err != nil {
		return err
	}
	archive := "playwright-core-" + Version() + ".tgz"
	if err := run(ctx, out, dir, "tar", "-xzof", archive); err != nil {
		return err
	}
	if !holdsDriver(dir) {
		return fmt.Errorf("npm's %s does not hold that version", archive)
	}
	return os.Remove(filepath.Join(dir, archive))
}

// publish moves the package last, since that is what shows a driver to be there.
func publish(draft, dir string) error {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	if err := os.Rename(filepath.Join(draft, "node"), filepath.Join(dir, "node")); err != nil && !errors.Is(err, os.ErrNotExist) {
		return err
	}
	if err := os.Rename(filepath.Join(draft, "package"), filepath.Join(dir, "package")); err != nil && !holdsDriver(dir) {
		return fmt.Errorf("put Playwright %s in %s: %w; empty that folder and try again", Version(), dir, err)
	}
	return nil
}

func run(ctx context.Context, out io.Writer, dir string, command ...string) error {
	cmd := exec.CommandContext(ctx, command[0], command[1:]...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = dir, out, out
	cmd.Env = append(cmd.Environ(), "DEBIAN_FRONTEND=noninteractive")
	if err := cmd.Run(); err != nil {
		return fmt.Errorf("%s %s: %w", filepath.Base(command[0]), command[1], err)
	}
	return nil
}
