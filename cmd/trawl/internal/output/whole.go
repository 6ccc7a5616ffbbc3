package output

import (
	"io"
	"strings"

	"github.com/trawl/trawl/cmd/trawl/internal/terminal"
	"github.com/trawl/trawl/shared/exportformat"
)

// Whole is an export that is written in one go, by [Whole.Fill], and not record by record.
type Whole struct {
	Records
	Format exportformat.Format
}

// Write drops the records of a job that is under way, since Fill will have them all.
func (*Whole) Write(lines []byte) (int, error) { return len(lines), nil }

// Fill lets write write the export.
func (w *Whole) Fill(write func(io.Writer) error) error {
	if isTerminal(w.Records) && w.Format != exportformat.JSONL {
		return write(escaped{w.Records})
	}
	return write(w.Records)
}

func isTerminal(out Records) bool {
	file, ok := out.(*File)
	return ok && file.console != nil
}

// escaped writes text to a terminal.
type escaped struct{ terminal io.Writer }

func (e escaped) Write(text []byte) (int, error) {
	lines := strings.Split(string(text), "\n")
	for i, line := range lines {
		lines[i] = terminal.Escape(line)
	}
	_, err := e.terminal.Write([]byte(strings.Join(lines, "\n")))
	return len(text), err
}
