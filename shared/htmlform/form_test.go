package htmlform_test

import (
	"bytes"
	"mime"
	"mime/multipart"
	"net/url"
	"strings"
	"testing"

	"github.com/PuerkitoBio/goquery"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/net/html"
	"pgregory.net/rapid"

	"github.com/trawl/trawl/shared/htmlform"
)

// press returns what pressing #go on a page sends.
func press(t require.TestingT, page string, given url.Values, charset string) htmlform.Submission {
	doc, err := goquery.NewDocumentFromReader(strings.NewReader(page))
	require.NoError(t, err)
	p, ok := htmlform.Pressing(htmlform.Read(doc.Nodes[0]), doc.Find("#go").Nodes[0])
	require.True(t, ok, page)
	return p.Fill(given, charset)
}

func TestAPressSendsWhatABrowserDoes(t *testing.T) {
	t.Parallel()
	const state = `<form method=post action=a><input type=hidden name=__EVENTTARGET><input type=hidden name=__VIEWSTATE value=v><input type=submit name=find>`
	for page, want := range map[string]string{
		`<form><input name=z value=1><input type=submit name=no><button name=a value=2><b id=go>Go</b></button><input name=m>`:                                       "GET  z=1&a=2&m=",
		`<form action=a><button id=go formmethod=post formaction=b></button><fieldset disabled><input name=x></fieldset>`:                                            "POST b ",
		`<form><select name=a><option disabled>0<option> one  two</select><select name=b multiple><option>1</select><button id=go>`:                                  "GET  a=one+two",
		`<form><select name=b multiple><option selected>1<option>2<option selected>3</select><input id=go type=image name=n>`:                                        "GET  b=1&b=3&n.x=1&n.y=1",
		"<form><textarea name=t>\na\n b</textarea><input type=radio name=r value=1><input type=radio name=r checked><button id=go>":                                  "GET  t=a%0D%0A+b&r=on",
		`<form accept-charset=ISO-8859-1><input name=q value="é茶"><button id=go>`:                                                                                    "GET  q=%E9%26%2333590%3B",
		`<table><tr><form><td><input name=a></tr><tr><td><button id=go></button></table><input name=b>`:                                                              "GET  a=",
		state + `<a id=go href="javascript:__doPostBack(&#39;g%24p&#39;,&#39;Page$2&#39;)">`:                                                                         "POST a __EVENTTARGET=g%24p&__VIEWSTATE=v&__EVENTARGUMENT=Page%242",
		state + `<a id=go href='javascript:WebForm_DoPostBackWithOptions(new WebForm_PostBackOptions("n", "", true, "", "b", false, true))'>`:                        "POST b __EVENTTARGET=n&__VIEWSTATE=v&__EVENTARGUMENT=",
		state + `<input id=go type=submit name=n value=N onclick='WebForm_DoPostBackWithOptions(new WebForm_PostBackOptions("n", "", true, "", "", false, false))'>`: "POST a __EVENTTARGET=&__VIEWSTATE=v&n=N",
	} {
		s := press(t, page, nil, "")
		assert.Equal(t, want, s.Method+" "+s.Action+" "+s.Query(), page)
	}
}

func TestAValueReachesTheServerInEitherEncoding(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		value := rapid.StringMatching(`[\pL\pN\pP\pS ]*`).Draw(t, "value")
		page := `<form method=post enctype=multipart/form-data><input type=hidden name=own value="` + html.EscapeString(value) + `"><input name=q><button id=go>`
		s, want := press(t, page, url.Values{"q": {value}}, ""), url.Values{"own": {value}, "q": {value}}
		got, err := url.ParseQuery(s.Query())
		require.NoError(t, err)
		assert.Equal(t, want, got)

		contentType, body := s.Body()
		_, params, err := mime.ParseMediaType(contentType)
		require.NoError(t, err)
		parts, err := multipart.NewReader(bytes.NewReader(body), params["boundary"]).ReadForm(1 << 20)
		require.NoError(t, err)
		assert.Equal(t, want, url.Values(parts.Value))
	})
}
