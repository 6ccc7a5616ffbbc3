package chromium

import (
	"syscall"
	"time"
)

// Stop closes the browser, or kills it if it does not answer, and returns within a few seconds with
// its processes and files gone. A remote browser only loses the contexts that were made through b.
func (b *Browser) Stop() {
	closed := make(chan error, 1)
	b.calls.Go(func() { closed <- b.Close() })
	select {
	case <-closed:
	case <-time.After(closeWithin):
	}
	b.kill()
}

func (b *Browser) kill() {
	// Chromium goes first, so that the driver is there to reap it.
	if group := b.folder.group(); group > 1 && syscall.Kill(-group, syscall.SIGKILL) == nil {
		briefly(func() bool { return syscall.Kill(group, 0) == nil })
	}
	// Playwright.Stop would wait for a frozen driver, and races with the end of one that is dying.
	_ = b.driver.Kill()
	briefly(b.driverLives)
	b.ending.Lock()
	b.end()
	b.ending.Unlock()
	b.calls.Wait()
	b.folder.remove()
}

func (b *Browser) watchDriver() {
	defer b.end()
	for b.driverLives() {
		select {
		case <-time.After(watchEvery):
		case <-b.Gone():
			return
		}
	}
}

// driverLives is true until playwright-go has reaped the driver, which it does when its pipe closes.
func (b *Browser) driverLives() bool { return b.driver.Signal(syscall.Signal(0)) == nil }

// briefly waits while a killed process that is not ours to wait for lives on.
func briefly(lives func() bool) {
	for deadline := time.Now().Add(closeWithin); lives() && time.Now().Before(deadline); {
		time.Sleep(10 * time.Millisecond)
	}
}
