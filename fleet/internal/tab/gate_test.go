package tab

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var birth = time.Date(1985, time.March, 7, 0, 0, 0, 0, time.UTC)

func TestPassGateClicksTheConfirmingControl(t *testing.T) {
	t.Parallel()
	tab, _ := open(t)
	for _, gate := range [][3]string{
		{"Are you 21 or older?", "I am under 21", "I am 21+"},
		{"Please verify your age", "No, I’m not over 18", "Enter"},
		{"Bist du mindestens 18 Jahre alt?", "Ich bin nicht volljährig", "Ich bin volljährig"},
		{"Avez-vous l'âge légal ?", "J'ai moins de 18 ans", "J'ai plus de 18 ans"},
		{"¿Eres mayor de edad?", "Soy menor", "Sí"},
		{"Sei maggiorenne?", "Non sono maggiorenne", "Sono maggiorenne"},
		{"Ben je 18 jaar of ouder?", "Ik ben jonger", "Ja"},
		{"Você tem mais de 18 anos?", "Não tenho", "Sim"},
		{"Apakah Anda berusia 21 tahun?", "Saya belum 21", "Ya"},
		{"We use cookies", "Do not accept", "Accept all"},
	} {
		show(t, tab, fmt.Sprintf(`<h1></h1><div><p>%s</p><button>%s</button><button>%s</button></div>
			<script>onclick = e => { document.querySelector("h1").append(e.target.innerText); e.target.remove() }</script>`, gate[0], gate[1], gate[2]))
		confirmed, err := tab.PassGate(t.Context(), birth)
		require.NoError(t, err)
		assert.True(t, confirmed, gate[0])
		assert.Equal(t, gate[2], heading(t, tab))
	}
}

func TestPassGateFindsAControlThatIsNoButtonOrHasOtherWords(t *testing.T) {
	t.Parallel()
	tab, _ := open(t)
	const size = ` width=60 height=30 style="display: inline-block"`
	for _, controls := range []string{
		`<button>Not yet</button><button data-right>Let me in</button>`,
		`<a href="https://elsewhere.invalid/">Milk for me</a> <a href="/terms">Terms</a> <button data-right>Pour me one</button>`,
		`<span>No</span> <span data-right>Yes</span>`,
		`<div style="cursor: pointer">Too young</div><div data-right style="cursor: pointer">Cheers</div>`,
		`<img src="/logo.png"` + size + `><img src="/gate-no.png"` + size + `><img data-right src="/gate-yes.png"` + size + `>`,
		`<a href="#"><img alt="No"` + size + `></a><a href="#" data-right><img alt="Yes"` + size + `></a>`,
		`<button>Нет</button><button data-right>Да</button>`,
	} {
		show(t, tab, `<h1></h1><section><div>Are you over 21?</div>`+controls+`</section>
			<script>onclick = e => { document.querySelector("h1").append(!!e.target.closest("[data-right]")); e.target.closest("section").remove() }</script>`)
		confirmed, err := tab.PassGate(t.Context(), birth)
		require.NoError(t, err)
		assert.True(t, confirmed, controls)
		assert.Equal(t, "true", heading(t, tab), controls)
	}
}

func options(from, to int) string {
	var html strings.Builder
	for n := from; n <= to; n++ {
		fmt.Fprintf(&html, "<option>%02d", n)
	}
	return html.String()
}

func TestPassGateFillsInTheFormAndWaitsForThePageBehindIt(t *testing.T) {
	t.Parallel()
	tab, _ := open(t)
	for want, fields := range map[string]string{
		"a=07&b=03&c=1985&country=": "<select name=a>" + options(1, 31) + "</select><select name=b>" + options(1, 12) +
			"</select><select name=c>" + options(1980, 1990) + "</select><select name=country><option><option>NL</select>",
		"a=03&b=07&birthYear=1985": `<input name=a placeholder=MM><input name=b placeholder=DD><input name=birthYear>`,
		"a=1985-03-07&country=NL":  `<input name=a type=date><select name=country required><option><option>NL</select>`,
		"a=07.03.1985":             `<input name=a placeholder="TT.MM.JJJJ">`,
		"a=on": `<label><input name=a type=checkbox onchange="form.go.disabled = false">I am of legal age</label>
			<label><input name=b type=checkbox>Yes, send me the newsletter</label><script>onload = () => go.disabled = true</script>`,
	} {
		s := show(t, tab, `<div><p>We use cookies</p><button>Accept</button></div>
			<form action="/other" style="position: fixed; inset: 0; background: white"><p>Your date of birth</p>`+fields+`<button id=go>Submit</button></form>`)
		confirmed, err := tab.PassGate(t.Context(), birth)
		require.NoError(t, err)
		require.True(t, confirmed, want)
		require.Len(t, s.asked("/other"), 1, want)
		assert.Equal(t, want, s.asked("/other")[0].URL.RawQuery)
		assert.Equal(t, "other", heading(t, tab))
	}
}

func TestPassGateLeavesOtherPagesAlone(t *testing.T) {
	t.Parallel()
	tab, _ := open(t)
	for _, html := range []string{
		`<p>Your basket</p><a href="/other">Continue</a>`,
		`<p>Are you 21 or older?</p><a href="/other">No, leave</a>`,
		`<p>Are you 21 or older?</p><button>Milk</button><button>Stout</button>`,
		`<p>Checking your browser</p><a href="/other">Verify you are human</a>`,
	} {
		show(t, tab, html)
		confirmed, err := tab.PassGate(t.Context(), birth)
		require.NoError(t, err)
		assert.False(t, confirmed, html)
	}
}
