package obstacle

import (
	"strings"
	"testing"
)

func TestVendorMarksAreFoundAtAnyOffset(t *testing.T) {
	for _, v := range vendors {
		for _, mark := range v.marks {
			for size := range 2 * pieceSize {
				filler := strings.Repeat("x", size)
				for _, source := range []string{filler + mark, mark + filler, filler + mark + filler} {
					if !vendorMarks.in(source) {
						t.Errorf("no mark was found in %q", source)
					}
				}
				for _, source := range []string{filler + mark[:len(mark)-1], mark[1:] + filler} {
					if vendorMarks.in(source) {
						t.Errorf("a mark was found in %q", source)
					}
				}
			}
		}
	}
}
