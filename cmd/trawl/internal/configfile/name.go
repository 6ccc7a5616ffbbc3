package configfile

import (
	"path/filepath"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"
)

var (
	nameLine = regexp.MustCompile(`(?m)^name: .*\n`)
	nameWord = regexp.MustCompile(`[\pL\pN_][\pL\pM\pN_.]*`)
)

// NamedAfter gives a learned config the name of its file: shop for shop.yaml. A path with no
// extension, such as that of a device, names nothing.
func NamedAfter(path, text string) string {
	name := strings.Join(nameWord.FindAllString(strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)), -1), "-")
	at := nameLine.FindStringIndex(text)
	if name == "" || filepath.Ext(path) == "" || at == nil {
		return text
	}
	line, _ := yaml.Marshal(map[string]string{"name": name}) // any string can be written
	return text[:at[0]] + string(line) + text[at[1]:]
}
