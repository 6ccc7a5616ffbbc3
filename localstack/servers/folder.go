package servers

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"
)

const (
	folderFormat = 1
	// MarkerName is the file that makes a folder Trawl's.
	MarkerName = "trawl.json"
	// markerDraftPrefix names a marker that is still being written.
	markerDraftPrefix = ".trawl-"
	rootDataDir       = "/var/lib/trawl"
)

// DefaultDataDir returns the data folder to use when none is named: the user's own, or a system
// folder for root, whose home is closed to Postgres's user. It is empty for a user with no home.
func DefaultDataDir() string {
	if os.Geteuid() == 0 {
		return rootDataDir
	}
	if share := os.Getenv("XDG_DATA_HOME"); filepath.IsAbs(share) {
		return filepath.Join(share, "trawl")
	}
	home, err := os.UserHomeDir()
	switch {
	case err != nil:
		return ""
	case runtime.GOOS == "darwin":
		return filepath.Join(home, "Library", "Application Support", "trawl")
	default:
		return filepath.Join(home, ".local", "share", "trawl")
	}
}

// folder is the absolute path of a data folder.
type folder string

func (f folder) path(name string) string { return filepath.Join(string(f), name) }
func (f folder) archiveDir() string      { return f.path("archive") }
func (f folder) postgresDir() string     { return f.path("postgres") }
func (f folder) lockPath() string        { return f.path("keeper.lock") }
func (f folder) logPath() string         { return f.path("keeper.log") }

// marker is the content of the file that makes a folder Trawl's.
type marker struct {
	Format int `json:"format"`
}

// FolderError says that a folder cannot be the data folder, so that trying again will not help.
type FolderError struct{ cause error }

func (e *FolderError) Error() string { return e.cause.Error() }
func (e *FolderError) Unwrap() error { return e.cause }

var errNoHome = errors.New("there is no default data folder, because HOME is not set; name one with --data")

// findFolder checks that the options name a usable folder, and changes nothing. It reports whether the folder is already Trawl's.
func findFolder(options Options) (_ folder, marked bool, err error) {
	if options.DataDir == "" {
		return "", false, &FolderError{errNoHome}
	}
	dir, err := filepath.Abs(options.DataDir)
	if err == nil {
		marked, err = folder(dir).check(options)
	}
	if err != nil {
		return "", false, folder(dir).refusal(err)
	}
	return folder(dir), marked, nil
}

func (f folder) refusal(cause error) error {
	return &FolderError{fmt.Errorf("data folder %s: %w", f, cause)}
}

func (f folder) check(options Options) (marked bool, err error) {
	// The listing comes first: if it has anything that a racing command made, the marker is there too.
	entries, err := os.ReadDir(string(f))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return false, unusable(err)
	}
	if err != nil && options.MustExist {
		return false, errors.New("it does not exist; name the folder of an earlier crawl with --data, or start one with `trawl crawl URL`")
	}
	if marked = exists(f.path(MarkerName)); marked {
		err = f.checkMarker()
	} else {
		err = checkVacant(entries)
	}
	if err == nil && options.Postgres {
		err = f.checkReach()
	}
	return marked, err
}

func unusable(err error) error {
	switch {
	case errors.Is(err, syscall.ENOTDIR):
		return errors.New("a file is in its place; name a folder with --data")
	case errors.Is(err, fs.ErrPermission), errors.Is(err, syscall.EROFS):
		return fmt.Errorf("it is not writable (%w); choose another with --data", err)
	default:
		return fmt.Errorf("%w; choose another with --data", err)
	}
}

func (f folder) checkMarker() error {
	info, err := os.Stat(f.path(MarkerName))
	if err != nil {
		return unusable(err)
	}
	if uid := owner(info); uid != os.Geteuid() {
		return fmt.Errorf("it belongs to user id %d; run trawl as that user, or choose another with --data", uid)
	}
	text, err := os.ReadFile(f.path(MarkerName))
	if err != nil {
		return unusable(err)
	}
	var m marker
	if err := json.Unmarshal(text, &m); err != nil || m.Format < 1 {
		return fmt.Errorf("its %s was not written by Trawl; move that file, or choose another folder with --data", MarkerName)
	}
	if m.Format > folderFormat {
		return fmt.Errorf("it has format %d, and this release reads up to format %d; upgrade trawl, or choose another with --data",
			m.Format, folderFormat)
	}
	return nil
}

// checkVacant keeps a slip such as --data ~ from scattering a database among someone's files. A
// crawl's own input and output, and what file systems and tools leave in empty folders, may be there.
func checkVacant(entries []fs.DirEntry) error {
	litter := []string{"lost+found", ".DS_Store", ".gitignore", ".gitkeep", ".keep"}
	crawlFiles := []string{".txt", ".csv", ".tsv", ".json", ".jsonl", ".ndjson", ".parquet", ".yaml", ".yml", ".log", ".out", ".err"}
	for _, entry := range entries {
		name := entry.Name()
		extension := strings.ToLower(filepath.Ext(strings.TrimSuffix(name, ".gz")))
		harmless := slices.Contains(litter, name) || strings.HasPrefix(name, markerDraftPrefix) ||
			!entry.IsDir() && slices.Contains(crawlFiles, extension)
		if !harmless {
			return fmt.Errorf("it is not Trawl's and not empty (it holds %q); name a new or empty folder with --data", name)
		}
	}
	return nil
}

func (f folder) checkReach() error {
	account, err := postgresAccount()
	if err != nil {
		return err
	}
	if err := account.checkReach(string(f)); err != nil {
		return fmt.Errorf("%w; choose a folder such as %s with --data, or open that one with chmod o+x", err, rootDataDir)
	}
	return nil
}

func (f folder) create(marked bool) error {
	if err := makePassable(string(f)); err != nil {
		return err
	}
	if err := unix.Access(string(f), unix.W_OK); err != nil {
		return err
	}
	if !marked {
		if err := f.writeMarker(); err != nil {
			return err
		}
	}
	if exists(f.archiveDir()) {
		return nil
	}
	if err := os.MkdirAll(f.archiveDir(), 0o700); err != nil {
		return err
	}
	return SyncDir(string(f))
}

func (f folder) writeMarker() error {
	draft, err := os.CreateTemp(string(f), markerDraftPrefix)
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	if err := errors.Join(json.NewEncoder(draft).Encode(marker{Format: folderFormat}), draft.Sync(), draft.Close()); err != nil {
		return err
	}
	return os.Rename(draft.Name(), f.path(MarkerName))
}
