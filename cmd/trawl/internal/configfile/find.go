package configfile

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/trawl/trawl/cmd/trawl/internal/exit"
)

// Find returns the files among paths, and the configs in and under the folders among them, each once.
// A folder that holds none is an error, since it is more likely a slip than a wish to have no website.
func Find(paths []string) (files []string, err error) {
	seen := map[string]bool{}
	for _, path := range paths {
		found, failure := find(path, true, nil)
		if failure == nil && len(found) == 0 {
			failure = fmt.Errorf("%s: holds no .yaml, .yml or .json file", path)
		}
		err = errors.Join(err, failure)
		for _, file := range found {
			if abs, _ := filepath.Abs(file); !seen[abs] {
				files, seen[abs] = append(files, file), true
			}
		}
	}
	if err != nil {
		return files, exit.Usage(err)
	}
	return files, nil
}

// find follows links, since a website whose file it passed over could be pruned.
func find(path string, given bool, parents []os.FileInfo) (files []string, err error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, fmt.Errorf("%s: %w", path, errors.Unwrap(err))
	case !info.IsDir() && (given || slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(filepath.Ext(path)))):
		return []string{path}, nil
	case !info.IsDir(), slices.ContainsFunc(parents, func(parent os.FileInfo) bool { return os.SameFile(parent, info) }):
		return nil, nil
	}
	entries, err := os.ReadDir(path)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, errors.Unwrap(err))
	}
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), ".") {
			found, failure := find(filepath.Join(path, entry.Name()), false, append(parents, info))
			files, err = append(files, found...), errors.Join(err, failure)
		}
	}
	return files, err
}
