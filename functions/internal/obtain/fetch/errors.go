package fetch

import (
	"fmt"

	"github.com/trawl/trawl/shared/netfault"
)

// Error is a failed exchange.
type Error = netfault.Error

var (
	transient = netfault.Transient
	final     = netfault.Final
)

// size writes a limit in the unit that it was most likely given in.
func size(n int64) string {
	for _, unit := range []struct {
		bytes int64
		name  string
	}{{1e6, "MB"}, {1 << 20, "MiB"}, {1 << 10, "KiB"}} {
		if n > 0 && n%unit.bytes == 0 {
			return fmt.Sprintf("%d %s", n/unit.bytes, unit.name)
		}
	}
	return fmt.Sprintf("%d bytes", n)
}
