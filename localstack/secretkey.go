package localstack

import (
	"crypto/rand"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/trawl/trawl/localstack/servers"
)

const keyFileName = "secret.key"

// folderKey returns the key that encrypts a data folder's ENV values, making it if there is none.
// One that is there is never replaced, since the values could then not be read.
func folderKey(dir string) (string, error) {
	path := filepath.Join(dir, keyFileName)
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		if err = makeKey(path); err == nil {
			text, err = os.ReadFile(path)
		}
	}
	if err != nil {
		return "", fmt.Errorf("the data folder's secret key: %w", err)
	}
	key := strings.TrimSpace(string(text))
	if key == "" {
		return "", badSettings("%s is empty; restore it from a backup, or delete it and set every ENV value again", path)
	}
	return key, nil
}

// makeKey puts a whole key at path, unless another command is first to.
func makeKey(path string) error {
	draft, err := os.CreateTemp(filepath.Dir(path), "."+keyFileName+"-") // Only its owner can read it.
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	var key [32]byte
	_, _ = rand.Read(key[:]) // It never fails.
	_, err = draft.WriteString(hex.EncodeToString(key[:]) + "\n")
	if err := errors.Join(err, draft.Sync(), draft.Close()); err != nil {
		return err
	}
	// A rename would replace a key that is already in use.
	if err := os.Link(draft.Name(), path); err != nil && !errors.Is(err, fs.ErrExist) {
		return err
	}
	return servers.SyncDir(filepath.Dir(path))
}
