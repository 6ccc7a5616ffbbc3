package understand

import (
	"cmp"
	"slices"
	"strings"

	"github.com/trawl/trawl/functions/internal/html/dom"
	"github.com/trawl/trawl/functions/internal/understand/markdown"
	"github.com/trawl/trawl/functions/internal/understand/meta"
	"github.com/trawl/trawl/shared/insight"
)

// opening is how many bytes of the content, such as a date and a section's name, may come before its title.
const opening = 300

// titledMarkdown returns the Markdown of what Trawl chose, with its title first and nowhere else in its opening.
func (r *Reading) titledMarkdown() string {
	tree, content := r.main.tree, &r.main.content
	nodes := tree.Nodes
	first := content.Root
	for first < nodes[content.Root].End && (nodes[first].From == nodes[first].To || nodes[first].Tag != dom.Text || !content.Keeps(first)) {
		first++
	}
	if first == nodes[content.Root].End {
		return markdown.Of(tree, content.Root, content.Keeps, r.page.Base)
	}
	end := nodes[first].From + opening
	title, source := r.title(end)
	isMarkedUp := slices.ContainsFunc(nodes[source:nodes[source].End], func(n dom.Node) bool { return n.Tag == dom.Code || n.Role == dom.Formula })
	if title == "" || isMarkedUp && nodes[source].Tag == dom.H1 && tree.Holds(source, first) {
		return markdown.Of(tree, content.Root, content.Keeps, r.page.Base)
	}
	var copies []dom.ID
	for id := content.Root; id < nodes[content.Root].End && nodes[id].From <= end; id++ {
		n := &nodes[id]
		isLine := id == first && (int(n.To) == len(tree.Text) || tree.Text[n.To] == '\n') && nodes[n.Parent].Tag != dom.Pre && nodes[n.Parent].Tag != dom.Code
		if (n.Tag.Level() > 0 || isLine) && int(n.To-n.From) == len(title) && tree.Line(id) == title {
			copies = append(copies, id)
		}
	}
	if source != dom.Root {
		copies = append(copies, source)
	}
	return markdown.Titled(title, markdown.Of(tree, content.Root, func(id dom.ID) bool {
		return content.Keeps(id) && !slices.ContainsFunc(copies, func(other dom.ID) bool { return tree.Holds(other, id) })
	}, r.page.Base))
}

// title returns that of the content whose opening ends at the given place, and its heading if it has one.
func (r *Reading) title(end int32) (title string, heading dom.ID) {
	const longest = 300
	tree, facts := r.main.tree, &r.facts
	if tree != r.page.Tree {
		facts = new(meta.Read(tree, r.page.Base))
	}
	isStory := r.class == insight.ClassNews || r.class == insight.ClassBlog
	if heading = facts.TitleHeading(tree, r.page.Title, end); heading == dom.Root && isStory {
		heading = facts.TitleHeading(tree, r.page.Title, int32(len(tree.Text)))
	}
	switch {
	case heading != dom.Root && len(tree.Visible(heading)) <= longest:
		return tree.Line(heading), heading
	case !isStory || tree != r.page.Tree: // the user may have excluded it
		return "", dom.Root
	}
	if namesake := meta.Namesake(tree, r.page.Title); namesake != dom.Root {
		if name := tree.Line(namesake); 2*len(name) > len(r.page.Title) || 3*len(name) > len(r.page.Title) && strings.HasPrefix(r.page.Title, name) {
			return name, dom.Root
		}
	}
	title = cmp.Or(facts.OG["title"], meta.Clip(r.page.Title, longest))
	for _, separator := range [...]string{" | ", " - ", " – ", " — "} {
		title = strings.TrimSuffix(title, separator+facts.OG["site_name"])
	}
	return title, dom.Root
}
