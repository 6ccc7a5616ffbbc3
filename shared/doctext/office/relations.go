package office

import (
	"net/url"
	"path"
	"strings"
)

// relations lead from an Office Open XML part to other parts and to URLs.
type relations struct {
	byID map[string]string
	// byType has the first target of each type, by the type's last word.
	byType map[string]string
}

func (r relations) ofType(name string) string { return r.byType[name] }

func (f *File) relationsOf(part string) relations {
	r := relations{map[string]string{}, map[string]string{}}
	folder, name := path.Split(part)
	for e := range f.openIfThere(folder + "_rels/" + name + ".rels").elements() {
		target := e.attr("Target")
		if e.attr("TargetMode") != "External" {
			if !strings.HasPrefix(target, "/") {
				target = path.Join(folder, target)
			}
			if plain, err := url.PathUnescape(target); err == nil && !f.has(target) {
				target = plain
			}
		}
		r.byID[f.keep(e.attr("Id"))] = f.keep(target)
		if kind := path.Base(e.attr("Type")); r.byType[kind] == "" {
			r.byType[f.keep(strings.Clone(kind))] = target
		}
	}
	return r
}
