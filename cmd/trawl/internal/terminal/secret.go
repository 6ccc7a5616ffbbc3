package terminal

import (
	"context"
	"fmt"
	"io"
	"os"
	"strings"

	"golang.org/x/term"
)

// maxSecret is above what the API accepts, so that a value which is too long is refused and not cut.
const maxSecret = 1 << 20

// Secret returns what in holds, less one final newline. If in is a terminal, it shows prompt and
// reads a line that is not echoed.
func (c *Console) Secret(ctx context.Context, in *os.File, prompt string) (string, error) {
	read := func() ([]byte, error) { return io.ReadAll(io.LimitReader(in, maxSecret)) }
	if fd := int(in.Fd()); Is(in) {
		state, err := term.GetState(fd)
		if err != nil {
			return "", err
		}
		fmt.Fprint(c.w, Escape(prompt))
		defer func() {
			_ = term.Restore(fd, state) // After Ctrl-C the echo would stay off.
			fmt.Fprintln(c.w)
		}()
		read = func() ([]byte, error) { return term.ReadPassword(fd) }
	}

	var text []byte
	done := make(chan error, 1)
	// A read of stdin cannot be cancelled, so after Ctrl-C this one ends with the process.
	go func() {
		var err error
		text, err = read()
		done <- err
	}()
	select {
	case err := <-done:
		return strings.TrimSuffix(strings.TrimSuffix(string(text), "\n"), "\r"), err
	case <-ctx.Done():
		return "", context.Cause(ctx)
	}
}
