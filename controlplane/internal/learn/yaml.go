package learn

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/tidwall/gjson"
	"go.yaml.in/yaml/v3"

	"github.com/trawl/trawl/controlplane/internal/learn/draft"
	"github.com/trawl/trawl/controlplane/internal/learn/naming"
	"github.com/trawl/trawl/shared/config"
)

const (
	nameLength   = 60
	sampleLength = 50
	doubtLength  = 400
)

// text returns the plan as commented YAML.
func (p *plan) text() (string, error) {
	root, steps := mapping(), &yaml.Node{Kind: yaml.SequenceNode}
	head := []string{"Written by `trawl learn`. After an edit, `trawl preview --config FILE` shows what it finds."}
	for _, doubt := range p.doubts {
		head = append(head, "Check: "+doubt)
	}
	set(root, "name", scalar(p.name())).HeadComment = comment(head...)
	set(root, "base_url", remarked(scalar(draft.Literal(p.seed.String())), "where a run starts, unless it is given another URL"))
	if p.gates != "" {
		set(root, "gates", fromJSON(gjson.Parse(p.gates), 0))
	}
	if p.global != "" {
		set(root, "global_config", fromJSON(gjson.Parse(p.global), 0))
	}
	for i := range p.steps {
		steps.Content = append(steps.Content, p.stepNode(i))
	}
	set(root, "steps", steps)

	var text strings.Builder
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	if err := encoder.Encode(root); err != nil {
		return "", err
	}
	err := encoder.Close()
	return unseen.ReplaceAllStringFunc(text.String(), func(char string) string { return strings.Trim(strconv.QuoteToASCII(char), `"`) }), err
}

// name returns one that needs no quoting in a command or a URL, such as shop-example-teapots.
func (p *plan) name() string {
	words := naming.Words(strings.ToLower(strings.TrimPrefix(p.seed.Hostname(), "www.") + " " + p.seed.NetURL().Path))
	name := []rune(strings.Join(words, "-"))
	return strings.TrimSuffix(string(name[:min(len(name), nameLength)]), "-")
}

// unseen matches what the encoder leaves as it is, and a reader would not see. scalar has put it in double quotes.
var unseen = regexp.MustCompile(`\p{Cf}`)

func (p *plan) stepNode(i int) *yaml.Node {
	s, node, request, output := &p.steps[i], mapping(), mapping(), mapping()
	set(node, "name", scalar(s.name))
	set(node, "type", scalar(s.kind))
	if s.method == config.MethodBrowser || s.method == config.MethodAuto {
		set(node, "method", remarked(scalar(s.method), "http is quicker, where it gives the same page"))
	}
	if i == 0 {
		set(request, "url", scalar("${variables.seed_url}"))
	} else {
		set(node, "input_from", scalar(p.steps[0].name))
		set(node, "optional", remarked(flow(true), "an item whose page fails keeps what the list says of it"))
		if name, _ := p.steps[0].linkName(); !slices.Contains(config.URLFields, name) {
			set(request, "url", scalar("${input."+name+"}"))
		}
	}
	if s.pagination != nil {
		set(request, "pagination", flow(s.pagination))
	}
	own, shared := s.split()
	final := i == len(p.steps)-1
	if name, extra := s.linkName(); !final && extra {
		own = append(own, column(name, *s.link))
		set(output, "metadata_fields", remarked(flow(append([]string{}, namesOf(s.columns)...)), "what goes on to the records"))
	}
	p.setItems(request, s, own)
	setUnlessEmpty(node, "config", request)
	setUnlessEmpty(node, "selectors", p.fieldsNode(shared))
	if final && p.order != nil && !slices.Equal(p.order, p.columnNames()) {
		set(output, "metadata_fields", remarked(flow(p.order), "the columns, in this order"))
	}
	if final && s.key != "" {
		set(output, "key_field", remarked(scalar(s.key), "how an item is known from run to run"))
	}
	setUnlessEmpty(node, "output", output)
	return node
}

func (p *plan) setItems(request *yaml.Node, s *step, columns []draft.Column) {
	extraction := mapping()
	if s.items.Selector != "" {
		set(extraction, "item_selector", scalar(s.items.Selector))
	} else if s.items.XPath != "" {
		set(extraction, "item_xpath", scalar(s.items.XPath))
	}
	holder, key := extraction, "fields"
	if s.response != nil {
		response := flow(s.response)
		response.Style = 0
		if set(request, "response", response); len(extraction.Content) == 0 {
			holder, key = response, "metadata_fields"
		}
	}
	setUnlessEmpty(holder, key, p.fieldsNode(columns))
	setUnlessEmpty(request, "extraction", extraction)
}

func (p *plan) fieldsNode(columns []draft.Column) *yaml.Node {
	fields := mapping()
	for _, c := range columns {
		value := flow(c.Field)
		if len(value.Content) == 2 && c.Field.Selector != "" {
			value = scalar(c.Field.Selector)
		}
		if sample, ok := p.samples[c.Name]; ok {
			value = remarked(value, shown(sample))
		}
		if key := set(fields, c.Name, value); c.Doubt != "" {
			key.HeadComment = comment("Check: " + c.Doubt)
		}
	}
	return fields
}

func mapping() *yaml.Node { return &yaml.Node{Kind: yaml.MappingNode} }

// scalar quotes what a terminal would obey, which YAML then spells out.
func scalar(text string) *yaml.Node {
	node := &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: text}
	if strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsGraphic(r) }) {
		node.Style = yaml.DoubleQuotedStyle
	}
	return node
}

// set adds to a mapping, and returns the key.
func set(to *yaml.Node, key string, value *yaml.Node) *yaml.Node {
	to.Content = append(to.Content, scalar(key), value)
	return to.Content[len(to.Content)-2]
}

func setUnlessEmpty(to *yaml.Node, key string, value *yaml.Node) {
	if len(value.Content) > 0 {
		set(to, key, value)
	}
}

// flow returns a part of a config on one line, with its keys in the order of its JSON.
func flow(value any) *yaml.Node { return fromJSON(gjson.Parse(draft.JSON(value)), yaml.FlowStyle) }

func fromJSON(value gjson.Result, style yaml.Style) *yaml.Node {
	switch {
	case value.Type == gjson.String:
		return scalar(value.Str)
	case value.Type != gjson.JSON:
		return &yaml.Node{Kind: yaml.ScalarNode, Value: value.Raw}
	}
	node := &yaml.Node{Kind: yaml.SequenceNode, Style: style}
	for key, member := range value.ForEach {
		if value.IsObject() {
			node.Content = append(node.Content, scalar(key.Str))
		}
		node.Content = append(node.Content, fromJSON(member, style))
	}
	if value.IsObject() {
		node.Kind = yaml.MappingNode
	}
	return node
}

func remarked(node *yaml.Node, remark string) *yaml.Node {
	node.LineComment = comment(remark)
	return node
}

func comment(lines ...string) string {
	var all []string
	for _, line := range lines {
		all = append(all, "# "+excerpt(line, doubtLength))
	}
	return strings.Join(all, "\n")
}

// excerpt returns the start of a text as one line, with nothing that could end a comment or steer a terminal.
func excerpt(text string, limit int) string {
	words := strings.FieldsFunc(strings.ToValidUTF8(text[:min(len(text), 8*limit)], ""), func(r rune) bool { return unicode.IsSpace(r) || !unicode.IsGraphic(r) })
	line := []rune(strings.Join(words, " "))
	if len(line) > limit {
		line = append(line[:limit-1], '…')
	}
	return string(line)
}

// shown returns the start of a value, for a comment or a message.
func shown(value any) string {
	if text, ok := value.(string); ok {
		return `"` + excerpt(text, sampleLength) + `"`
	}
	return excerpt(draft.JSON(value), sampleLength)
}
