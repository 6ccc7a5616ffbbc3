// Package backup writes a data folder to one file, and makes a new folder from such a file.
//
// A backup is a ZIP file, so that any tool can open it. It holds, in this order:
//
//	database.dump      pg_dump's custom format, which a later Postgres can also read
//	secret.key         if the folder has one
//	archive/…, gcs/…   the raw responses and documents
//	trawl-backup.json  the [Manifest]
package backup

import (
	"archive/zip"
	"context"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

const (
	// format rises when an earlier release could no longer restore a backup whole.
	format = 1

	manifestName = "trawl-backup.json"
	dumpName     = "database.dump"
	keyName      = "secret.key"
	// emulatorTree's files have their metadata in emulatorAttribute, which an entry keeps as its comment.
	emulatorTree      = "gcs"
	emulatorAttribute = "user.metadata"
)

var trees = []string{"archive", emulatorTree}

// Manifest describes a backup.
type Manifest struct {
	Format        int       `json:"format"`
	TrawlVersion  string    `json:"trawl_version"`
	PostgresMajor int       `json:"postgres_major"`
	CreatedAt     time.Time `json:"created_at"`
	Records       int64     `json:"records"`
	Objects       int64     `json:"objects"`
	// OutsideKey says that the folder's secrets are under TRAWL_SECRET_KEY, which is not in the backup.
	OutsideKey bool `json:"outside_key"`
	// SHA256 covers the name, comment and content of every other entry. ZIP's own checks leave out the first two.
	SHA256 string `json:"sha256"`
}

// RefusedError says that nothing was done, because of the file or folder that was named.
type RefusedError struct{ message string }

func (r *RefusedError) Error() string { return r.message }

func refuse(format string, args ...any) error { return &RefusedError{fmt.Sprintf(format, args...)} }

// copyEntry copies an entry's content, and adds the entry to sum.
func copyEntry(ctx context.Context, sum io.Writer, header *zip.FileHeader, to io.Writer, from io.Reader) error {
	n, err := io.Copy(io.MultiWriter(sum, to), stoppable{ctx, from})
	fmt.Fprintf(sum, "\n%d %q %q\n", n, header.Name, header.Comment)
	return err
}

type stoppable struct {
	ctx context.Context
	io.Reader
}

func (s stoppable) Read(p []byte) (int, error) {
	if err := s.ctx.Err(); err != nil {
		return 0, err
	}
	return s.Reader.Read(p)
}

// belongs reports whether a backup may put a file of this name into a data folder.
func belongs(name string) bool {
	tree, _, nested := strings.Cut(name, "/")
	return name == keyName || nested && slices.Contains(trees, tree) && fs.ValidPath(name)
}

// runClient runs one of Postgres's client programs, with none of the PG* variables meant for other servers.
func runClient(ctx context.Context, program string, in io.Reader, out io.Writer, args ...string) error {
	var complaints strings.Builder
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Env = slices.DeleteFunc(os.Environ(), func(variable string) bool { return strings.HasPrefix(variable, "PG") })
	cmd.Stdin, cmd.Stdout, cmd.Stderr = in, out, &complaints
	switch err := cmd.Run(); {
	case ctx.Err() != nil:
		return ctx.Err()
	case err != nil && cmd.Process == nil:
		return fmt.Errorf("%w; install the client programs of this version of Postgres", err)
	case err != nil:
		return fmt.Errorf("%s: %w: %.2000s", filepath.Base(program), err, strings.TrimSpace(complaints.String()))
	}
	return nil
}
