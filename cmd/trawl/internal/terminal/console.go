package terminal

import (
	"fmt"
	"io"
	"os"
	"strings"
	"sync"

	"golang.org/x/term"
)

const eraseLine = "\r\x1b[K"

// Console is stderr: messages, and on a terminal one status line that stays below them. It is safe
// for concurrent use.
type Console struct {
	w io.Writer
	// width is nil unless w is a terminal.
	width func() int

	mu     sync.Mutex
	status string
}

// NewConsole returns a console that writes to w.
func NewConsole(w io.Writer) *Console {
	c := &Console{w: w}
	if file, ok := w.(*os.File); ok && Is(file) && os.Getenv("TERM") != "dumb" {
		c.width = func() int {
			if columns, _, err := term.GetSize(int(file.Fd())); err == nil && columns > 0 {
				return columns
			}
			return 80
		}
	}
	return c
}

// Is reports whether file is a terminal.
func Is(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }

// Live reports whether the console can show a status line.
func (c *Console) Live() bool { return c.width != nil }

// Printf shows a message of one line.
func (c *Console) Printf(format string, args ...any) { c.Lines(fmt.Sprintf(format, args...)) }

// Lines shows a message of several lines.
func (c *Console) Lines(lines ...string) {
	c.Above(func() { fmt.Fprint(c.w, Join(lines)) })
}

// Write shows whole lines, as a log gives them.
func (c *Console) Write(p []byte) (int, error) {
	c.Lines(strings.Split(strings.TrimSuffix(string(p), "\n"), "\n")...)
	return len(p), nil
}

// Above runs write, which writes whole lines to the same terminal, with the status line out of its way.
func (c *Console) Above(write func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.status == "" {
		write()
		return
	}
	fmt.Fprint(c.w, eraseLine)
	write()
	fmt.Fprint(c.w, c.status)
}

// SetStatus replaces the status line, or with "" removes it. It does nothing unless the console is live.
func (c *Console) SetStatus(line string) {
	if !c.Live() {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	// A line that wrapped could not be erased.
	if line = clip(Escape(line), c.width()-1); line != c.status {
		c.status = line
		fmt.Fprint(c.w, eraseLine+line)
	}
}

// Join escapes each line and ends it with a newline.
func Join(lines []string) string {
	var b strings.Builder
	for _, line := range lines {
		b.WriteString(Escape(line) + "\n")
	}
	return b.String()
}
