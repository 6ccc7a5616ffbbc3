package rest

import (
	"mime"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/trawl/trawl/controlplane/internal/api"
)

func TestAnyTitleGivesADownloadASafeName(t *testing.T) {
	at := time.Date(2026, 3, 9, 7, 30, 0, 0, time.FixedZone("", 3600))
	assert.Equal(t, "Tea-shop-2026-03-09-0630", api.FileStem("../Tea \"shop\"\r\n", at))
	assert.Equal(t, `attachment; filename=Caf_.csv; filename*=utf-8''Caf%C3%A9.csv`, disposition("Café.csv"))
	rapid.Check(t, func(t *rapid.T) {
		name := api.FileStem(rapid.StringN(0, 300, -1).Draw(t, "title"), at) + ".csv"
		assert.Regexp(t, `^[\pL\pM\pN][\pL\pM\pN-]*-2026-03-09-0630\.csv$`, name)
		assert.Less(t, len(name), 200)
		assert.Regexp(t, `^[ -~]+$`, disposition(name))
		_, read, err := mime.ParseMediaType(disposition(name))
		require.NoError(t, err)
		assert.Equal(t, name, read["filename"])
	})
}
