package dom

// Tag names a kind of element.
type Tag uint8

// The tags. Other is any that is not listed, and Text a run of text.
const (
	Other Tag = iota
	Text
	A
	Abbr
	Address
	Area
	Article
	Aside
	Audio
	B
	Base
	Blockquote
	Body
	Br
	Button
	Canvas
	Caption
	Center
	Cite
	Code
	Col
	Colgroup
	Dd
	Del
	Desc
	Details
	Dfn
	Dialog
	Dir
	Div
	Dl
	Dt
	Em
	Embed
	Fieldset
	Figcaption
	Figure
	Font
	Footer
	ForeignObject
	Form
	Frame
	H1
	H2
	H3
	H4
	H5
	H6
	Head
	Header
	Hgroup
	Hr
	HTML
	I
	Iframe
	Img
	Input
	Ins
	Kbd
	Label
	Legend
	Li
	Link
	Listing
	Main
	Mark
	Math
	Menu
	Meta
	Nav
	Noembed
	Noframes
	Noscript
	Object
	Ol
	Optgroup
	Option
	P
	Param
	Path
	Picture
	Plaintext
	Pre
	Q
	S
	Samp
	Script
	Search
	Section
	Select
	Small
	Source
	Span
	Strike
	Strong
	Style
	Sub
	Summary
	Sup
	SVG
	Table
	Tbody
	Td
	Template
	Textarea
	Tfoot
	Th
	Thead
	Time
	Title
	Tr
	Track
	Tt
	U
	Ul
	Var
	Video
	Wbr
	Xmp
)

// trait is what the parser knows of a tag.
type trait uint16

const (
	line      trait = 1 << iota // its text is on lines of its own
	word                        // its text is apart from its neighbours'
	endsP                       // it ends an open paragraph
	special                     // the end of an inline element around it does not end it
	void                        // it has no content
	raw                         // its content is not markup
	unseen                      // its content is not shown
	verbatim                    // its white space is kept
	tabular                     // it is a table or a part of one
	inHead                      // it does not end the head
	holdsHTML                   // in an svg, its content is HTML

	block = line | endsP | special
)

var tags = [256]struct {
	name   string
	traits trait
}{
	A:             {"a", 0},
	Abbr:          {"abbr", 0},
	Address:       {"address", block},
	Area:          {"area", void},
	Article:       {"article", block},
	Aside:         {"aside", block},
	Audio:         {"audio", 0},
	B:             {"b", 0},
	Base:          {"base", void | inHead},
	Blockquote:    {"blockquote", block},
	Body:          {"body", special},
	Br:            {"br", void | line},
	Button:        {"button", word | special},
	Canvas:        {"canvas", 0},
	Caption:       {"caption", line | special | tabular},
	Center:        {"center", block},
	Cite:          {"cite", 0},
	Code:          {"code", 0},
	Col:           {"col", void | tabular},
	Colgroup:      {"colgroup", special | tabular},
	Dd:            {"dd", block},
	Del:           {"del", 0},
	Desc:          {"desc", holdsHTML},
	Details:       {"details", block},
	Dfn:           {"dfn", 0},
	Dialog:        {"dialog", block},
	Dir:           {"dir", block},
	Div:           {"div", block},
	Dl:            {"dl", block},
	Dt:            {"dt", block},
	Em:            {"em", 0},
	Embed:         {"embed", void},
	Fieldset:      {"fieldset", block},
	Figcaption:    {"figcaption", block},
	Figure:        {"figure", block},
	Font:          {"font", 0},
	Footer:        {"footer", block},
	ForeignObject: {"foreignobject", holdsHTML},
	Form:          {"form", block},
	Frame:         {"frame", void},
	H1:            {"h1", block},
	H2:            {"h2", block},
	H3:            {"h3", block},
	H4:            {"h4", block},
	H5:            {"h5", block},
	H6:            {"h6", block},
	Head:          {"head", special},
	Header:        {"header", block},
	Hgroup:        {"hgroup", block},
	Hr:            {"hr", void | block},
	HTML:          {"html", special},
	I:             {"i", 0},
	Iframe:        {"iframe", word | raw | unseen},
	Img:           {"img", void | word},
	Input:         {"input", void | word},
	Ins:           {"ins", 0},
	Kbd:           {"kbd", 0},
	Label:         {"label", 0},
	Legend:        {"legend", line},
	Li:            {"li", block},
	Link:          {"link", void | inHead},
	Listing:       {"listing", block | verbatim},
	Main:          {"main", block},
	Mark:          {"mark", 0},
	Math:          {"math", 0},
	Menu:          {"menu", block},
	Meta:          {"meta", void | inHead},
	Nav:           {"nav", block},
	Noembed:       {"noembed", raw | unseen},
	Noframes:      {"noframes", inHead},
	Noscript:      {"noscript", inHead},
	Object:        {"object", special},
	Ol:            {"ol", block},
	Optgroup:      {"optgroup", line},
	Option:        {"option", line},
	P:             {"p", block},
	Param:         {"param", void},
	Path:          {"path", 0},
	Picture:       {"picture", 0},
	Plaintext:     {"plaintext", block | verbatim | raw},
	Pre:           {"pre", block | verbatim},
	Q:             {"q", 0},
	S:             {"s", 0},
	Samp:          {"samp", 0},
	Script:        {"script", raw | unseen | inHead},
	Search:        {"search", block},
	Section:       {"section", block},
	Select:        {"select", word | special},
	Small:         {"small", 0},
	Source:        {"source", void},
	Span:          {"span", 0},
	Strike:        {"strike", 0},
	Strong:        {"strong", 0},
	Style:         {"style", raw | unseen | inHead},
	Sub:           {"sub", 0},
	Summary:       {"summary", block},
	Sup:           {"sup", 0},
	SVG:           {"svg", word},
	Table:         {"table", block | tabular},
	Tbody:         {"tbody", special | tabular},
	Td:            {"td", word | special | tabular},
	Template:      {"template", unseen | inHead | special},
	Textarea:      {"textarea", line | verbatim | raw},
	Tfoot:         {"tfoot", special | tabular},
	Th:            {"th", word | special | tabular},
	Thead:         {"thead", special | tabular},
	Time:          {"time", 0},
	Title:         {"title", raw | unseen | inHead | holdsHTML},
	Tr:            {"tr", line | special | tabular},
	Track:         {"track", void},
	Tt:            {"tt", 0},
	U:             {"u", 0},
	Ul:            {"ul", block},
	Var:           {"var", 0},
	Video:         {"video", 0},
	Wbr:           {"wbr", void},
	Xmp:           {"xmp", block | verbatim | raw},
}

func (t Tag) is(traits trait) bool { return tags[t].traits&traits != 0 }

// String returns the tag's name, which is empty for Other and Text.
func (t Tag) String() string { return tags[t].name }

// IsBlock reports whether the tag breaks the line, going by the default style sheet of browsers.
func (t Tag) IsBlock() bool { return t.is(line) }

// Level returns 1 for H1 to 6 for H6, and otherwise 0.
func (t Tag) Level() int {
	if t < H1 || t > H6 {
		return 0
	}
	return int(t-H1) + 1
}

// byHash finds a tag from its name's hash, by linear probing.
var byHash = func() (table [1024]Tag) {
	for tag, known := range tags {
		if known.name != "" {
			slot := slotOf(known.name)
			for table[slot] != Other {
				slot = (slot + 1) % len(table)
			}
			table[slot] = Tag(tag)
		}
	}
	return table
}()

func slotOf(name string) int {
	return (int(name[0]|0x20)*131 + int(name[len(name)/2]|0x20)*29 + int(name[len(name)-1]|0x20)*7 + len(name)*257) % 1024
}

func tagOf(name string) Tag {
	for slot := slotOf(name); ; slot = (slot + 1) % len(byHash) {
		if tag := byHash[slot]; tag == Other || len(tags[tag].name) == len(name) && equalLower(name, tags[tag].name) {
			return tag
		}
	}
}
