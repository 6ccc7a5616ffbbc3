package configfile_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/trawl/trawl/cmd/trawl/internal/configfile"
)

func TestALearnedConfigIsNamedAfterItsFile(t *testing.T) {
	t.Parallel()
	const head, rest = "# name: none\nname: ", "\nsteps:\n  - name: list\n"
	for path, want := range map[string]string{
		"sites/shop.yaml": "shop", "-my shop (2).yml": "my-shop-2", "shop.example.yaml": "shop.example", "2024.yaml": `"2024"`,
		"": "host", "/dev/stdout": "host", ".yaml": "host",
	} {
		assert.Equal(t, head+want+rest, configfile.NamedAfter(path, head+"host"+rest), path)
	}
}
