package servers

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
)

const (
	postgresBinVar = "TRAWL_POSTGRES_BIN"
	oldestPostgres = 14
	anyMajor       = 0
)

// installation is a folder that holds the postgres and initdb programs.
type installation struct {
	binDir string
	major  int
}

// findPostgres returns the Postgres programs of a major version: those in TRAWL_POSTGRES_BIN, else on PATH, else
// where a package manager puts them. If there are none, the error says how to install them.
func findPostgres(major int) (installation, error) {
	if dir := os.Getenv(postgresBinVar); dir != "" {
		return chosenPostgres(dir, major)
	}
	for _, dir := range postgresPlaces() {
		if found, err := inspect(dir); err == nil && found.suits(major) {
			return found, nil
		}
	}
	if major != anyMajor {
		return installation{}, fmt.Errorf("this data folder needs Postgres %d, which is not installed; "+
			"install it (%s), set %s to its bin folder, or choose a new folder with --data",
			major, installCommand(major), postgresBinVar)
	}
	return installation{}, fmt.Errorf("found no Postgres server (%d or later) on this machine; install it with\n  %s\n"+
		"or set %s to its bin folder, or DATABASE_URL to a running server",
		oldestPostgres, installCommand(anyMajor), postgresBinVar)
}

func chosenPostgres(dir string, major int) (installation, error) {
	found, err := inspect(dir)
	switch {
	case err != nil:
		return installation{}, fmt.Errorf("%s=%s: %w; set it to the folder that holds postgres and initdb, "+
			"or unset it and install Postgres with\n  %s", postgresBinVar, dir, err, installCommand(major))
	case found.suits(major):
		return found, nil
	case major != anyMajor:
		return installation{}, fmt.Errorf("%s=%s is Postgres %d, but this data folder needs Postgres %d; "+
			"change the variable, or choose a new folder with --data", postgresBinVar, dir, found.major, major)
	default:
		return installation{}, fmt.Errorf("%s=%s is Postgres %d; set it to %d or later",
			postgresBinVar, dir, found.major, oldestPostgres)
	}
}

func (i installation) suits(major int) bool {
	return i.major == major || major == anyMajor && i.major >= oldestPostgres
}

var postgresVersion = regexp.MustCompile(`\(PostgreSQL\) (\d+)`)

func inspect(dir string) (installation, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return installation{}, err
	}
	// Client-only packages leave some of the programs, and PATH may hold a link to just one.
	postgres, err := filepath.EvalSymlinks(filepath.Join(dir, "postgres"))
	if err != nil {
		return installation{}, err
	}
	dir = filepath.Dir(postgres)
	if _, err := os.Stat(filepath.Join(dir, "initdb")); err != nil {
		return installation{}, err
	}
	out, err := exec.Command(postgres, "--version").Output()
	if err != nil {
		return installation{}, fmt.Errorf("postgres --version: %w", err)
	}
	match := postgresVersion.FindSubmatch(out)
	if match == nil {
		return installation{}, fmt.Errorf("postgres --version printed %q", out)
	}
	major, err := strconv.Atoi(string(match[1]))
	return installation{binDir: dir, major: major}, err
}

// postgresPlaces lists where to look, in order. infra/setup.sh looks in the same places.
func postgresPlaces() []string {
	places := slices.DeleteFunc(filepath.SplitList(os.Getenv("PATH")), func(dir string) bool { return !filepath.IsAbs(dir) })
	for _, pattern := range []string{
		"/usr/lib/postgresql/*/bin",
		"/usr/pgsql-*/bin",
		"/usr/lib/postgresql[0-9]*/bin",
		"/usr/libexec/postgresql[0-9]*",
		"/opt/homebrew/opt/postgresql*/bin",
		"/usr/local/opt/postgresql*/bin",
		"/home/linuxbrew/.linuxbrew/opt/postgresql*/bin",
		"/Applications/Postgres.app/Contents/Versions/*/bin",
		"/usr/local/pgsql/bin",
	} {
		matches, _ := filepath.Glob(pattern) // The patterns are well formed.
		slices.Reverse(matches)              // Newest first.
		places = append(places, matches...)
	}
	if prefix := os.Getenv("CONDA_PREFIX"); prefix != "" {
		places = append(places, filepath.Join(prefix, "bin"))
	}
	return append(places, userInstallDir("postgres"))
}

// userInstallDir is where infra/setup.sh puts a server for a user who cannot become root.
func userInstallDir(server string) string {
	share := cmp.Or(os.Getenv("XDG_DATA_HOME"), os.Getenv("HOME")+"/.local/share")
	return filepath.Join(share, "trawl-servers", server, "bin")
}
