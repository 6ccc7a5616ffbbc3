package tab

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/outcome"
)

func TestActionsDoWhatTheySay(t *testing.T) {
	t.Parallel()
	tab, _ := open(t)
	show(t, tab, `<style>#menu a {display: none} #menu:hover a {display: block}</style>
		<ol></ol><script>const log = s => document.querySelector("ol").insertAdjacentHTML("beforeend", "<li>" + s)</script>
		<input oninput="log(this.value)"><select onchange="log(this.value)"><option>A<option value="b">Bee</select>
		<div style="position: relative"><button id="under" onclick="log('covered')">Under</button><p style="position: absolute; inset: 0; margin: 0"></div>
		<div style="height: 3000px"></div>
		<button onclick="log(event.isTrusted); setTimeout(() => this.id = 'done', 200)">Far away</button>
		<div id="menu">Menu <a href="/other">Other</a></div>`)
	for _, action := range []config.Action{
		{Type: "fill", Selector: "input", Value: "tea"},
		{Type: "fill", Selector: "select", Value: "Bee"},
		{Type: "click", Selector: "#under"},
		{Type: "scroll", Direction: "down", Count: 2},
		{Type: "execute_script", Script: "log(scrollY / innerHeight);"},
		{Type: "scroll", Direction: "top"},
		{Type: "execute_script", Script: "() => log(scrollY)"},
		{Type: "execute_script", Script: "await new Promise(r => setTimeout(r, 100)); return log('awaited')"},
		{Type: "click", Selector: `button:contains("far")`},
		{Type: "wait", Selector: "#done"},
		{Type: "wait", Duration: 1},
	} {
		require.NoError(t, tab.Act(t.Context(), action), action)
	}
	assert.Equal(t, []string{"tea", "b", "covered", "2", "0", "awaited", "true"}, texts(t, tab, "li"))

	require.NoError(t, tab.Act(t.Context(), config.Action{Type: "hover", Selector: "#menu"}))
	require.NoError(t, tab.Act(t.Context(), config.Action{Type: "click", Selector: "#menu a"}))
	assert.Equal(t, "/other", tab.nav.course.url.Path())
	assert.Equal(t, "other", heading(t, tab))
}

func TestAScriptMayNavigate(t *testing.T) {
	t.Parallel()
	tab, p := open(t)
	show(t, tab, "")
	require.NoError(t, tab.Act(t.Context(), config.Action{Type: "execute_script", Script: "new Promise(() => location = '/other')"}))
	assert.Equal(t, []int{200, 200}, p.statuses)
}

func TestAFailedActionIsNamedButNotItsValue(t *testing.T) {
	t.Parallel()
	tab, _ := open(t)
	show(t, tab, `<h1>still here</h1><p hidden>x</p><button disabled>x</button><input type="number">`)
	for want, action := range map[string]config.Action{
		`wait on "#none" failed: nothing matches`:   {Type: "wait", Selector: "#none"},
		`hover on "p" failed: it is still hidden`:   {Type: "hover", Selector: "p"},
		`click on "button" failed: it is still dis`: {Type: "click", Selector: "button"},
		`fill on "input" failed: it still rejects`:  {Type: "fill", Selector: "input", Value: "hush"},
		`fill on "h1" failed: it is still no field`: {Type: "fill", Selector: "h1", Value: "hush"},
		"threw TypeError":                           {Type: "execute_script", Script: "null.hush", Timeout: 30000},
		"threw SyntaxError":                         {Type: "execute_script", Script: "hush(", Timeout: 30000},
		"did not end":                               {Type: "execute_script", Script: "for (;;);"},
		"end within":                                {Type: "execute_script", Script: "new Promise(() => {})"},
	} {
		action.Timeout = max(action.Timeout, 100)
		failure := requireFailure(t, tab.Act(t.Context(), action), outcome.ActionFailed)
		assert.Contains(t, failure.Detail, want)
		assert.NotContains(t, failure.Detail, "hush")
		action.Optional = true
		require.NoError(t, tab.Act(t.Context(), action))
	}
	assert.Equal(t, "still here", heading(t, tab))
}
