package login_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/trawl/trawl/functions/internal/login"
	"github.com/trawl/trawl/shared/weburl"
)

func TestAWallIsALoginPageThatWasNotAskedFor(t *testing.T) {
	t.Parallel()
	const form = `<form><input name=user><input TYPE="Password"></form>`
	site := weburl.MustParse("https://shop.test/")
	for _, c := range []struct {
		asked, final, body string
		wall               bool
	}{
		{"/orders", "/login?next=/orders", "", true},
		{"/orders", "/users/sign_in/", "", true},
		{"/orders", "/wp-login.php", "", true},
		{"/orders", "//sso.shop.test/orders", "", true},
		{"/orders", "/gate", form, true},
		{"/orders", "/gate", "<script>'" + form + "'</script>", false},
		{"/orders", "/orders/", form, false},
		{"/orders", "/author", "", false},
		{"/orders", "/blog/login-tips", "", false},
		{"/", "/home", form + strings.Repeat("news ", 500), false},
		{"/login", "/account/login", form, false},
	} {
		asked, _ := site.Resolve(c.asked)
		final, _ := site.Resolve(c.final)
		assert.Equal(t, c.wall, login.Wall(asked, final, []byte(c.body)), "%s to %s", c.asked, c.final)
	}
}
