package product

import (
	"slices"
	"strings"

	"github.com/trawl/trawl/functions/internal/html/dom"
	"github.com/trawl/trawl/shared/number"
)

// seam parts the texts of two elements that have no space between them.
const seam = '\x02'

// excerpt is the text near the product's name, with split prices joined.
type excerpt struct {
	text string
	// starts has where the text of each of ids begins.
	starts []int
	ids    []dom.ID
}

func (e *excerpt) nodeAt(at int) dom.ID {
	i, _ := slices.BinarySearch(e.starts, at+1)
	return e.ids[i-1]
}

func (v *view) excerpt() (e excerpt) {
	out, end := make([]byte, 0, nearBefore+nearAfter), int32(0)
	previous := ""
	for id, to := v.near(); id < to; id++ {
		n := &v.tree.Nodes[id]
		if n.Tag != dom.Text || n.From == n.To {
			continue
		}
		text, gap := v.tree.Text[n.From:min(n.To, n.From+nearAfter)], v.tree.Text[max(end, n.From-1):n.From]
		switch bare := strings.TrimRight(previous, ".,"); {
		case previous == "":
		case digits(text) == 2 && len(text) <= len("99 €") && number.Size(text) == 2 && endsInDigit(bare) && v.isCents(id, gap, text):
			out = append(out[:len(out)-len(previous)+len(bare)], number.CentsMark)
		case (text[0] == '.' || text[0] == ',') && endsInDigit(previous) && (len(text) == 1 || digits(text[1:]) == 2): // "12" and ",99 €"
		case bare == "" && digits(text) == 2 && endsInDigit(string(out[max(0, len(out)-2):len(out)-1])): // "12", "," and "99"
		case gap == "\n" && number.Currencies(text) != "" && hasCents(previous):
			out = append(out, ' ')
		case number.Currencies(previous) != "" && isDigit(text[0]) && gap == "\n" && (len(out) == len(previous) || out[len(out)-len(previous)-1] == '\n'):
			out = append(out, ' ')
		case strings.HasPrefix(text, "€") && endsInDigit(previous) && (gap == "" || digits(text[len("€"):]) == 2) && v.isCents(id, gap, text): // "12€99"
		case gap == "" && text[0] != '.' && text[0] != ',' && bare == previous && previous != "€":
			out = append(out, seam)
		default:
			out = append(out, gap...)
		}
		e.starts, e.ids = append(e.starts, len(out)), append(e.ids, id)
		out, end, previous = append(out, text...), n.To, text
	}
	e.text = string(out)
	return e
}

func endsInDigit(text string) bool { return text != "" && isDigit(text[len(text)-1]) }

// hasCents reports whether text is just a number with two decimals.
func hasCents(text string) bool {
	return number.Size(text) == len(text) && len(text) > 3 && strings.LastIndexAny(text, ".,") == len(text)-3
}

// isCents reports whether two digits that follow a number are set as its cents.
func (v *view) isCents(id dom.ID, gap, text string) bool {
	parent := v.tree.Nodes[id].Parent
	class := v.tree.Attr(parent, "class")
	class = strings.ToLower(class[:min(len(class), maxName)])
	return v.tree.Nodes[parent].Tag == dom.Sup || gap == "" && len(text) == 2 ||
		strings.Contains(class, "cents") || strings.Contains(class, "fraction") || strings.Contains(class, "decimal")
}
