package markdown

import (
	"strings"

	"github.com/trawl/trawl/functions/internal/html/dom"
)

func isPreformatted(tag dom.Tag) bool {
	return tag == dom.Pre || tag == dom.Listing || tag == dom.Xmp || tag == dom.Plaintext || tag == dom.Textarea
}

func (c *converter) codeBlock(id dom.ID) {
	code := c.codeOf(id)
	if code == "" {
		return
	}
	fence := fenceFor(code, 3)
	c.writeLine(fence + c.language(id))
	for line := range strings.SplitSeq(code, "\n") {
		c.writeLine(line)
	}
	c.writeLine(fence)
}

// codeOf returns a block's text as it is laid out, less what is not kept, such as line numbers.
func (c *converter) codeOf(id dom.ID) string {
	text, block := c.tree.Text, &c.tree.Nodes[id]
	if block.From == block.To {
		return ""
	}
	var code strings.Builder
	from := int32(len(strings.TrimRight(text[:block.From], " \t"))) // with the first line's indent
	for inner := id + 1; inner < block.End; inner++ {
		if n := &c.tree.Nodes[inner]; n.Tag == dom.Text && n.From < n.To && !c.kept(inner) {
			code.WriteString(text[from:n.From])
			from = n.To
		}
	}
	code.WriteString(text[from:block.To])
	return strings.TrimLeft(strings.TrimRight(code.String(), " \t\n\f"), "\n")
}

// fenceFor returns more backticks than code has in a row.
func fenceFor(code string, least int) string {
	run := 0
	for i := range len(code) {
		if run++; code[i] != '`' {
			run = 0
		}
		least = max(least, run+1)
	}
	return strings.Repeat("`", least)
}

func appendCode(out []byte, code string) []byte {
	if code[0] == '`' || code[len(code)-1] == '`' {
		code = " " + code + " "
	}
	fence := fenceFor(code, 1)
	return append(append(append(out, fence...), code...), fence...)
}

// language returns what highlighters say of a block: on its code element, itself or its wrappers.
func (c *converter) language(block dom.ID) string {
	const reach = 3 // nodes on either side of the block's start
	for id := min(block+reach, c.tree.Nodes[block].End-1); id > max(block-reach-1, dom.Root); id-- {
		if id > block && c.tree.Nodes[id].Tag == dom.Code || c.tree.Holds(id, block) {
			if name := c.namedLanguage(id); name != "" {
				return name
			}
		}
	}
	return ""
}

var languagePrefixes = []string{"language-", "lang-", "highlight-source-", "highlight-", "brush:"}

func (c *converter) namedLanguage(id dom.ID) string {
	names := []string{c.tree.Attr(id, "data-language"), c.tree.Attr(id, "data-lang")}
	for class := range strings.FieldsSeq(strings.Replace(c.tree.Attr(id, "class"), "brush: ", "brush:", 1)) {
		for _, prefix := range languagePrefixes {
			if name, ok := strings.CutPrefix(class, prefix); ok {
				names = append(names, strings.TrimSuffix(name, ";"))
				break
			}
		}
	}
	for _, name := range names {
		if name = strings.ToLower(name); isLanguage(name) {
			return name
		}
	}
	return ""
}

func isLanguage(name string) bool {
	switch name {
	case "", "default", "none", "wrapper", "container":
		return false
	}
	return len(name) <= 30 && strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789+#._-") == ""
}
