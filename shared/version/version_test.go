package version

import "testing"

func TestAStampOutranksTheModuleVersion(t *testing.T) {
	for _, c := range []struct{ stamped, module, want string }{
		{"1.2.3", "v1.0.0", "1.2.3"},
		{"", "v1.0.0", "1.0.0"},
		{"", "v0.0.0-20260102030405-d533107aaaaa", "0.0.0-20260102030405-d533107aaaaa"},
		{"", "(devel)", unreleased},
		{"", "", unreleased},
	} {
		if got := choose(c.stamped, c.module); got != c.want {
			t.Errorf("choose(%q, %q) = %q, want %q", c.stamped, c.module, got, c.want)
		}
	}
}
