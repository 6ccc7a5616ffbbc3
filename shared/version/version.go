// Package version tells which Trawl this is.
package version

import (
	"runtime/debug"
	"strings"
)

// unreleased is the version of a build that is neither stamped nor known to the go command.
const unreleased = "0.1.0-dev"

// stamp is set by the linker, in `make release`.
var stamp string

// Number is the version of this build, without a leading "v".
var Number = choose(stamp, moduleVersion())

// choose prefers a release's stamp to the version that the go command recorded.
func choose(stamped, module string) string {
	for _, v := range []string{stamped, module} {
		if v != "" && v != "(devel)" {
			return strings.TrimPrefix(v, "v")
		}
	}
	return unreleased
}

func moduleVersion() string {
	if info, ok := debug.ReadBuildInfo(); ok {
		return info.Main.Version
	}
	return ""
}
