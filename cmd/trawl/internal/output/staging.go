package output

import (
	"crypto/rand"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

const (
	// stagingPrefix starts the name of a hidden folder. No host's folder starts with a dot.
	stagingPrefix = ".trawl-partial-"
	// stagedSuffix keeps a staged file from whatever looks for *.md.
	stagedSuffix = "~"
)

// staging holds, inside a Markdown folder, the files that are to replace earlier ones. Each command has
// its own, so several can write to one folder.
type staging struct {
	root *os.Root
	// name is empty, and lock nil, until there is a file.
	name string
	lock *os.File
}

func (s *staging) pathOf(file string) string { return filepath.Join(s.name, file+stagedSuffix) }

func (s *staging) has(file string) bool {
	if s.name == "" {
		return false
	}
	_, err := s.root.Lstat(s.pathOf(file))
	return err == nil
}

// add stages the next content of file, with its present mode if it exists.
func (s *staging) add(file string, content []byte) error {
	if s.name == "" {
		if err := s.create(); err != nil {
			return err
		}
	}
	staged := s.pathOf(file)
	if err := s.root.MkdirAll(filepath.Dir(staged), 0o700); err != nil {
		return err
	}
	if err := s.root.WriteFile(staged, content, 0o666); err != nil {
		return err
	}
	if earlier, err := s.root.Stat(file); err == nil {
		_ = s.root.Chmod(staged, earlier.Mode().Perm()) // Some file systems have no modes.
	}
	return nil
}

func (s *staging) create() (err error) {
	name := stagingPrefix + rand.Text()
	if err := s.root.Mkdir(name, 0o700); err != nil {
		return err
	}
	s.name = name
	if s.lock, err = s.root.Open(name); err == nil {
		tryLock(s.lock)
	}
	return err
}

// commit moves each file to its place.
func (s *staging) commit() error {
	if s.name == "" {
		return nil
	}
	return fs.WalkDir(s.root.FS(), s.name, func(staged string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		return s.root.Rename(staged, strings.TrimSuffix(strings.TrimPrefix(staged, s.name+"/"), stagedSuffix))
	})
}

// discard drops what was not committed.
func (s *staging) discard() error {
	if s.name == "" {
		return nil
	}
	defer s.lock.Close()
	return s.root.RemoveAll(s.name)
}

// discardAbandoned drops what killed commands had staged. What it cannot remove does no harm.
func (s *staging) discardAbandoned() {
	names, _ := fs.Glob(s.root.FS(), stagingPrefix+"*")
	for _, name := range names {
		dir, err := s.root.Open(name)
		if err != nil {
			continue
		}
		// An empty one may be about to be locked by its maker.
		if files, _ := dir.Readdirnames(1); len(files) > 0 && tryLock(dir) {
			_ = s.root.RemoveAll(name)
		}
		dir.Close()
	}
}
