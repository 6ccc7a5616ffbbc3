package scope

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/weburl"
)

func acts(spider config.Spider, target string) bool {
	return New(&spider, nil).CheckAction(weburl.MustParse("https://a.test"+target)) != nil
}

func TestLinksThatActAreRefused(t *testing.T) {
	t.Parallel()
	for target := range strings.FieldsSeq(`
		/shop/?add-to-cart=81 /basket/?remove_item=ab12&_wpnonce=9f /cart/add?id=4 /checkout/cart/add/uenc/xyz/product/4/ /add_to_basket/9
		/index.php?route=checkout/cart/add&product_id=3 /wishlist/remove/7 /list.php?delete=12 /cart/clear /product/7/add-to-cart /add-to-cart?sku=x
		/w/index.php?title=Oak&action=edit /w/index.php?title=Oak&action=history /w/index.php?title=Oak&action=info /w/index.php?title=Oak&oldid=7
		/w/index.php?title=Special%3AUserLogin /wiki/Special:CreateAccount /wiki/Oak?action=diff&version=2 /doku.php?id=oak&do=revisions
		/wp-login.php /oak/?replytocom=5 /node/12/edit /comment/3/delete /user/login /posts/5/edit /todo/delete/5
		/admin/shop/order/5/delete/ /admin/shop/order/5/history/ /accounts/login/ /login /de/login?back_url=/x
		/forum/posting.php?mode=quote&p=4 /ucp.php?mode=register /git/?p=oak.git;a=history;f=README`) {
		assert.True(t, acts(config.Spider{}, target), target)
		assert.False(t, acts(config.Spider{FollowTraps: true}, target), target)
	}
}

func TestPagesAboutAnActionAreFollowed(t *testing.T) {
	t.Parallel()
	for target := range strings.FieldsSeq(`
		/wiki/Edit /docs/delete /history /about/history /history/1914 /club/42/history /edit /edit/2024 /3/delete /2021/05/edit /blog/2021/05/03/delete
		/docs/3/delete /docs/cart/add /api/cart/add /commands/login /login.html /register /blog/add-to-cart /sql/15/delete.html /cart /tag/edit/2
		/index.php?action=history /index.php?action=history&lang=de /index.php?title=Edit /index.php?action=view&id=3 /search?q=delete /words?a=edit
		/2023/12/add-to-cart/ /2023/12/05/add-to-cart/2/ /add-to-cart/ /add-to-cart/?utm_source=x /add-to-cart/?lang=de /blog/add-to-cart/feed/
		/topics/add-to-cart/page/2 /blog/2023/delete /2021/05/edit/2 /features/cart/update /compare/change /bag/remove/stains
		/shop.php?action=info&id=4 /admin/shop/order/5/change/ /list?edit=0 /git/?p=oak.git;a=blob;f=edit`) {
		assert.False(t, acts(config.Spider{}, target), target)
	}
}

func TestOnlyAnIncludeThatNamesAnActionLetsItIn(t *testing.T) {
	t.Parallel()
	spider := config.Spider{Include: []string{"/orders/*", "/orders/*/edit"}}
	assert.False(t, acts(spider, "/orders/5/edit"))
	assert.True(t, acts(spider, "/orders/5/delete"))
}

func TestAnIncludeNamesOnlyWhatItReachesInto(t *testing.T) {
	t.Parallel()
	names := func(pattern, target string, folders ...string) bool {
		return New(&config.Spider{Include: []string{pattern}}, nil).Names(weburl.MustParse("https://a.test"+target), folders)
	}
	assert.False(t, names("/shop*", "/shop?size=9", "shop"))
	assert.True(t, names("/shop?*", "/shop?size=9", "shop"))
	assert.True(t, names("*size=*", "/shop?size=9", "shop"))
	assert.False(t, names("/shop/*", "/shop/diary/2031", "shop", "diary"))
	assert.True(t, names("/shop/diary/*", "/shop/diary/2031", "shop", "diary"))
	assert.False(t, names("/*", "/7"))
}
