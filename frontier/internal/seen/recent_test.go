package seen

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

func TestRecentKeepsTheLastUsedAndNothingElseForLong(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		size := rapid.IntRange(1, 6).Draw(t, "size")
		r := newRecent(size)
		var used []entry // the latest first
		for range 200 {
			e := entry{key: Key{rapid.ByteMax(9).Draw(t, "key")}}
			e.job[0] = rapid.ByteMax(1).Draw(t, "job")
			age := slices.Index(used, e)
			switch {
			case rapid.Bool().Draw(t, "add"):
				r.add(e)
			case r.has(e):
				require.NotEqual(t, -1, age, "has an entry that was never added")
			default:
				require.False(t, 0 <= age && age < size, "forgot an entry with only %d used since", age)
				continue
			}
			used = slices.Insert(slices.DeleteFunc(used, func(u entry) bool { return u == e }), 0, e)
			require.Less(t, len(r.young)+len(r.old), 2*size)
		}
	})
}
