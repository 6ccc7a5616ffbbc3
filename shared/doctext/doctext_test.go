package doctext

import (
	"bytes"
	"testing"
)

// reader is shared, so that the engine is compiled once, and each test shows that those before left it fit.
var reader Reader

func read(t *testing.T, file []byte) (Text, error) {
	t.Helper()
	return reader.Read(t.Context(), bytes.NewReader(file), int64(len(file)))
}
