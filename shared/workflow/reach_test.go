package workflow_test

import (
	"encoding/base64"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/weburl"
	"github.com/trawl/trawl/shared/workflow"
)

// sending compiles a spider that sends the ENV value V as the given keys of global_config say.
func sending(t require.TestingT, global, value string) *workflow.Program {
	return compile(t, "base_url: "+origin+"\nglobal_config: {"+global+"}", config.Run{}, env{"V": value})
}

const (
	asUser     = `authentication: {type: basic, username: "${ENV.V}", password: k7-Qx29-mmzp}`
	asPassword = `authentication: {type: basic, username: ann, password: "${ENV.V}"}`
	asKey      = `headers: {X-Api-Key: "${ENV.V}"}`
	asOther    = `headers: {X-Shop: "${ENV.V}"}`
)

func TestAnEchoIsHiddenAndAPagesOwnWordsAreNot(t *testing.T) {
	t.Parallel()
	// Each text has brackets around what is to be hidden.
	for _, c := range []struct{ global, value, text string }{
		{asUser, "library", `The library opens late. Signed in as library. <a href="/library">library</a>`},
		{asUser, "ann@corp.test", "Signed in as [ann@corp.test]."},
		{asOther, "New York", "Made in New York."},
		{asOther, "2024", "Since 2024"},
		{asOther, "en-US", `<html lang="en-US">`},
		{asOther, "k9Z2", "You sent [k9Z2], not ak9Z2"},
		{asPassword, "library", `The library and its librarians thank the library. <a href="/library">Hours</a>`},
		{asPassword, "swordfish", `Your password [swordfish] was taken. <b>[swordfish]</b> {"p":"[swordfish]"}`},
		{asKey, " second-ZQ99 \n", "Your key is [second-ZQ99] today"},
		{asKey, "Bearer t0ken-1", "token=[t0ken-1]"},
		{asKey, "a1b", `[a1b], %20[a1b] and \n[a1b], but not ca1b`},
		{asKey, "4471", "PIN [4471]. It costs 4471.50, 14471 or &#4471;"},
		{asKey, "12", "12 items, key: [12]"},
	} {
		p := sending(t, c.global, c.value)
		var want strings.Builder
		for i, piece := range strings.FieldsFunc(" "+c.text, func(r rune) bool { return r == '[' || r == ']' }) {
			want.WriteString([]string{piece, "~ENV.V~"}[i%2])
		}
		assert.Equal(t, want.String(), p.Mask(" "+strings.NewReplacer("[", "", "]", "").Replace(c.text)), c.value)
	}
}

func TestAnOrdinaryWordRewritesNoURL(t *testing.T) {
	t.Parallel()
	u := weburl.MustParse(origin + "/library/hours?of=library")
	assert.Equal(t, u, sending(t, asUser, "library").Conceal(u))
}

func TestCredentialsAreHiddenInBase64(t *testing.T) {
	t.Parallel()
	basic := base64.StdEncoding.EncodeToString([]byte("ann:pw"))
	p := sending(t, asPassword, "pw")
	assert.Equal(t, "Basic ~ENV.config.Authorization~", p.Mask("Basic "+basic))
	assert.NotContains(t, p.Conceal(weburl.MustParse(origin+"/?as="+basic)).String(), basic)

	p = sending(t, asKey, "s3cret-key-0123")
	for _, lead := range []string{"", "k", "k=", "key"} {
		body := base64.StdEncoding.EncodeToString([]byte(lead + "s3cret-key-0123;"))
		archived, names := p.ConcealBody([]byte(body))
		assert.Regexp(t, `^.{0,4}~ENV\.V\.base64(-\d)?~.{0,5}$`, string(archived))
		assert.Equal(t, body, string(p.RevealBody(archived, names)))
	}
}

func TestAnEchoIsHiddenHoweverMarkupSplitsIt(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		secret := "Z9" + rapid.StringMatching(`[a-z0-9é-]{5,20}`).Draw(t, "secret")
		var split strings.Builder
		for _, r := range secret {
			split.WriteString(rapid.SampledFrom([]string{"", "", "<wbr>", "</b><b class=x>", "<!-- -->", "&shy;", "\u200b", "\n"}).Draw(t, "gap"))
			split.WriteString(rapid.SampledFrom([]string{string(r), fmt.Sprintf("&#%d;", r)}).Draw(t, "spelling"))
		}
		archived, _ := sending(t, asKey, secret).ConcealBody([]byte("<p>Key:" + split.String() + "!</p>"))
		rest := strings.NewReplacer("<wbr>", "", "</b><b class=x>", "", "<!-- -->", "", "&shy;", "", "\u200b", "", "\n", "").Replace(string(archived))
		require.Regexp(t, `^<p>Key:~ENV\.V(\.\w+)?~!</p>$`, rest)
		require.Equal(t, strings.Count(split.String(), "<"), strings.Count(string(archived), "<")-2, "the tags stay")
	})
}

func TestWhatSigningInGaveIsHiddenAndALinkGetsTheLatest(t *testing.T) {
	t.Parallel()
	p := sending(t, asKey, "s3cret-key")
	for i := range 200 {
		p.HideGranted("token", fmt.Sprint("granted-", i, "-x"))
	}
	assert.Equal(t, "~ENV.signin.token~", p.Mask("granted-190-x"))
	link := p.Adopt(weburl.MustParse(origin + "/?t=granted-190-x&lure=~ENV.signin.token~"))
	assert.Equal(t, "/?t=~ENV.signin.token~&lure=%7EENV.signin.token~", link.Target())
	assert.Equal(t, "/?t=granted-199-x&lure=%7EENV.signin.token~", p.Reveal(link).Target())

	archived, names := p.ConcealBody([]byte("granted-199-x"))
	anew := sending(t, asKey, "s3cret-key")
	assert.Equal(t, "~ENV.signin.token~", anew.Mask(string(anew.RevealBody(archived, names))))
}

func TestATokenThatAStepGotIsNeverStoredAndTellsNoTaskFromAnother(t *testing.T) {
	t.Parallel()
	const chain = `steps:
	- {name: form, type: scrape, config: {url: "${variables.seed_url}"}, selectors: {csrf: p}}
	- {name: in, type: scrape, method: api, input_from: form.detail_urls, selectors: {token: token},
			config: {url: "https://shop.test/in", body: {type: form, data: {csrf_token: "${input.csrf}"}}}}
	- {name: me, type: scrape, method: api, input_from: in.detail_urls, selectors: {note: note},
			config: {url: "https://shop.test/me?access_token=${input.token}", headers: {Authorization: "Bearer ${input.token}"}}}`
	run := func(token string) (known []string) {
		p, given := seeded(t, chain, "/"), `{"token":"`+token+`"}`
		got := crawl(t, p, pages(map[string]string{
			"/": "<p>form-" + token, "/in csrf_token=form-" + token: given, "/me?access_token=" + token: `{"note":"for ` + token + `"}`,
		}))
		require.Equal(t, []string{`{"csrf":"~ENV.signin.0.csrf~","note":"for ~ENV.signin.1.token~","token":"~ENV.signin.1.token~"}`}, got.metadata())
		archived, _ := p.ConcealBody([]byte(given))
		assert.NotContains(t, string(archived), token)

		last, other := got.tasks[2], seeded(t, chain, "/")
		_, err := other.Request(last)
		require.NoError(t, err)
		assert.Equal(t, "/me?access_token="+token, other.Reveal(last.URL).Target(), "another process can make the request")
		for _, task := range got.tasks {
			known = append(known, task.URL.String()+task.Identity)
		}
		return known
	}
	assert.Equal(t, run("t0ken-77"), run("t0ken-88"))
}

func TestItemsThatDifferOnlyInTheirTokensAreEachRead(t *testing.T) {
	t.Parallel()
	got := crawl(t, seeded(t, `steps:
	- {name: all, type: crawl, method: api, config: {url: "${variables.seed_url}", response: {data_path: "$[*]", metadata_fields: {token: token}}}}
	- {name: me, type: scrape, method: api, input_from: all.detail_urls, selectors: {n: n},
			config: {url: "https://shop.test/me", headers: {Authorization: "Bearer ${input.token}"}}}`, "/"),
		pages(map[string]string{"/": `[{"token":"t0ken-77"},{"token":"t0ken-88"}]`, "/me": `{"n":1}`}))
	const want = `{"n":1,"token":"~ENV.signin.carried~"}`
	assert.Equal(t, []string{want, want}, got.metadata())
}

func TestTheKeyInAValueThatIsAWholeURLIsHidden(t *testing.T) {
	t.Parallel()
	p := compile(t, `steps: [{name: a, type: scrape, config: {url: "${ENV.FEED}"}}]`, config.Run{}, env{"FEED": origin + "/l?page=1&api_key=s3cret-key"})
	task, _ := first(t, p)
	assert.Equal(t, "/l?page=1&api_key=~ENV.FEED.api_key~", task.URL.Target())
	assert.Equal(t, "/l?page=1&api_key=s3cret-key", p.Reveal(task.URL).Target())
	assert.Equal(t, "~ENV.FEED.api_key~", p.Mask("s3cret-key"))
}
