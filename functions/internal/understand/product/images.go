package product

import (
	"cmp"
	"slices"
	"strings"

	"github.com/trawl/trawl/functions/internal/html/dom"
	"github.com/trawl/trawl/functions/internal/understand/meta"
	"github.com/trawl/trawl/shared/weburl"
)

func (d *draft) addImage(base weburl.URL, ref string) {
	if ref == "" || len(d.Images) == maxImages {
		return
	}
	if u, err := base.Resolve(ref); err == nil && !slices.Contains(d.Images, u.String()) {
		d.Images = append(d.Images, u.String())
	}
}

// readShownImage takes the pictures near the name that are captioned with it.
func (d *draft) readShownImages(v *view) {
	if len(d.Images) > 0 || d.Name == "" {
		return
	}
	for id, end := v.near(); id < end; id++ {
		if n := &v.tree.Nodes[id]; n.Tag == dom.Img && !n.Hidden && v.placeOf(id)&elsewhere == 0 {
			if alt := meta.Clip(v.tree.Attr(id, "alt"), maxName); strings.EqualFold(alt, d.Name) || strings.HasPrefix(alt, d.Name) {
				d.addImage(v.base, cmp.Or(v.tree.Attr(id, "data-src"), v.tree.Attr(id, "src")))
			}
		}
	}
}
