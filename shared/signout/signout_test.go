package signout_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/trawl/trawl/shared/signout"
	"github.com/trawl/trawl/shared/weburl"
)

func at(target string) weburl.URL { return weburl.MustParse("https://shop.test" + target) }

func TestSignOutURLsAreToldFromPagesAboutSigningOut(t *testing.T) {
	t.Parallel()
	for _, target := range strings.Fields(`/logout /admin/logout/ /users/sign_out /Account/LogOff /logout.php?sid=1 /logout;jsessionid=1
		/user/logout/confirm /customer/account/logout/ /blog/wp-login.php?action=logout&_wpnonce=1 /ucp.php?mode=logout
		/index.php?route=account/logout /index.php?task=user.logout /?logout /?a=1&logout=1 /wiki/Special:UserLogout
		/w/index.php?title=Special%3AUserLogout /j_spring_security_logout /abmelden /d%C3%A9connexion /cerrar-sesion /session/destroy`) {
		assert.True(t, signout.IsURL(at(target)), target)
	}
	for _, target := range strings.Fields(`/ /login /blog/how-to-log-out /how-to-log-out /logout-tips /docs/api/logout /wiki/Logout /tag/logout
		/search?q=logout /?title=Logout /?logout=0 /catalog/outdoor /blogout /design-outlet /logout-2 /salir-de-fiesta`) {
		assert.False(t, signout.IsURL(at(target)), target)
	}
}

func TestSignOutLabelsAreToldFromHeadlines(t *testing.T) {
	t.Parallel()
	for _, label := range []string{"Log out", "LOGOUT »", "Sign-out", "Logout [ada]", "Log out ada", "Sign out of Acme", "Se déconnecter", "Cerrar sesión", "Выйти", "ログアウト"} {
		assert.True(t, signout.IsLabel(label), label)
	}
	for _, label := range []string{"", "Log in", "How to log out", "Log out of every device at once", "Logout tips", "Outlet"} {
		assert.False(t, signout.IsLabel(label), label)
	}
	assert.True(t, signout.HeedsLabel(at("/bye"), false))
	assert.False(t, signout.HeedsLabel(at("/"), true))
	assert.False(t, signout.HeedsLabel(at("/help/leaving"), true))
	assert.False(t, signout.HeedsLabel(at("/docs/logout"), false))
	assert.True(t, signout.HeedsLabel(at("/docs/logout"), true))
}
