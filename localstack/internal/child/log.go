package child

import (
	"fmt"
	"os"
	"strings"
)

const (
	tailBytes = 4096
	tailLines = 12
)

// openLog gives a file and not a pipe, because a child whose parent has died still logs as it stops.
func openLog(path string) (*os.File, error) {
	if path != "" {
		return os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_TRUNC|os.O_APPEND, 0o600)
	}
	log, err := os.CreateTemp("", "trawl-log-")
	if err != nil {
		return nil, fmt.Errorf("make a log file: %w; set TMPDIR to a writable folder", err)
	}
	os.Remove(log.Name())
	return log, nil
}

// tail returns the last lines of log, indented to sit under an error message.
func tail(log *os.File) string {
	info, err := log.Stat()
	if err != nil {
		return "  (no longer available)"
	}
	buf := make([]byte, tailBytes)
	n, _ := log.ReadAt(buf, max(0, info.Size()-tailBytes)) // A short log ends in io.EOF.
	lines := strings.Split(strings.TrimSpace(string(buf[:n])), "\n")
	return "  " + strings.Join(lines[max(0, len(lines)-tailLines):], "\n  ")
}
