package classify

import (
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// cue is what a short text shows of its page.
type cue uint8

const (
	noCue cue = iota
	cuePrice
	cueDate
	cueBuy
	cueStock
	cueCode
	cueQuantity
	cueDetails
	cueSort
	cueMore
	cueThread
	cueByline
	cueComments
	cueSales
	cueManual
	cueCount
)

// cues has each cue's name, and the phrases that its texts start with.
var cues = [cueCount]struct{ name, phrases string }{
	cuePrice: {"price", ""},
	cueDate:  {"date", ""},
	cueBuy: {"buy", `add to cart|add to bag|add to basket|add to trolley|add to shopping|add to my|add to order|add item|buy now|buy it now|buy online|
		pre-order|order now|in den warenkorb|in den einkaufswagen|zum warenkorb hinzufügen|jetzt kaufen|jetzt bestellen|kaufen|ajouter au panier|acheter|
		añadir al carrito|añadir a la cesta|agregar al carrito|añadir al carro|agregar al carro|agregar a la bolsa|comprar|adicionar ao carrinho|aggiungi al carrello|acquista|in winkelwagen|in winkelmand|
		toevoegen aan winkelwagen|bestellen|tambah ke keranjang|tambahkan ke keranjang|masukkan keranjang|masukkan ke keranjang|+ keranjang|beli|
		do koszyka|dodaj do koszyka|kup teraz|do košíku|přidat do košíku|koupit|lägg i varukorg|lägg i varukorgen|köp|læg i kurv|kjøp|legg i handlekurv|lisää ostoskoriin|
		sepete ekle|kosárba|adaugă în coș|adauga in cos|в корзину|добавить в корзину|купить|купити|στο καλάθι|προσθήκη στο καλάθι|thêm vào giỏ|mua ngay|
		カートに入れる|カートに追加|加入购物车|加入購物車|立即购买|立即購買|直接購買|馬上購買|放入購物車|購入する|買い物かごに入れる|바로구매|바로 구매|장바구니 담기|구매하기|أضف إلى السلة`},
	cueStock: {"stock", `in stock|out of stock|sold out|availability|currently unavailable|auf lager|lieferbar|sofort lieferbar|lieferzeit|verfügbarkeit|ausverkauft|
		en stock|disponibilité|rupture de stock|disponible|disponibilidad|agotado|em estoque|disponibile|disponibilità|op voorraad|stok|tersedia|
		dostępność|skladem|i lager|på lager|в наличии|нет в наличии|наличие|在庫あり`},
	cueCode: {"code", `sku|item number|item no|item #|item code|product code|part number|model number|model|mpn|upc|ean|isbn|gtin|artikelnummer|art.-nr|artikel-nr|
		référence|réf|ref|referencia|código|codice|kode produk|kod produktu|артикул|код товара|商品番号|品番|商品編號|商品编号|상품번호|상품코드|artikelnr|bestellnummer|varenummer|tuotenumero|cikkszám|ürün kodu`},
	cueQuantity: {"quantity", `quantity|qty|size guide|size chart|select size|menge|anzahl|quantité|cantidad|quantidade|quantità|aantal|jumlah|ilość|количество|数量`},
	cueDetails: {"details", `description|product description|product details|product information|specifications|specification|tech specs|technical specifications|
		write a review|customer reviews|related products|you may also like|add to wishlist|add to wish list|brand|manufacturer|beschreibung|produktbeschreibung|
		technische daten|hersteller|caractéristiques|descripción|descrição|descrizione|omschrijving|deskripsi|spesifikasi|opis|описание|характеристики`},
	cueSort: {"sort", `sort by|sort|filter|filters|filter by|refine|showing|clear all|price low to high|price, low to high|best selling|sortieren|sortierung|filtern|
		trier|filtrer|ordenar|filtrar|ordina|sorteren|urutkan|sortuj|сортировка|сортировать|並び替え`},
	cueMore:   {"more", `read more|continue reading|load more|next page|older posts|weiterlesen|mehr lesen|lire la suite|leer más|baca selengkapnya|selengkapnya|читать далее`},
	cueThread: {"thread", `reply|replies|quote|joined|posts|messages|likes|member|answered|asked|post reply|new topic|antworten|zitieren|beiträge|répondre|citer|responder|balas|ответить`},
	cueByline: {"byline", `by|written by|posted|published|updated|last updated|author|about the author|reviewed by|share this|von|veröffentlicht|par|publié|por|publicado|oleh|penulis|editor|автор`},
	cueComments: {"comments", `leave a comment|leave a reply|related posts|related articles|recent posts|table of contents|conclusion|final thoughts|key takeaways|
		schreibe einen kommentar|laisser un commentaire|deja un comentario|tinggalkan balasan|baca juga`},
	cueSales:  {"sales", `get started|contact us|learn more|book a|request a|get a|schedule a|talk to|get in touch|why choose|our services|trusted by|start free`},
	cueManual: {"manual", `on this page|edit this page|edit on github|was this page helpful|previous|prev|next|parameters|returns|see also|syntax|example|examples|note`},
}

// maxCue is the size in bytes of the longest text that may be a cue.
const maxCue = 48

// cueSlots is a hash table of the phrases. A key's low byte is its cue.
type cueSlots [1 << 12]uint64

func (t *cueSlots) slot(hash uint64) *uint64 {
	for i := hash * 0x9E3779B97F4A7C15 >> (64 - 12); ; i++ {
		if slot := &t[i%uint64(len(t))]; *slot == 0 || *slot>>8 == hash<<8>>8 {
			return slot
		}
	}
}

var cueTable = sync.OnceValue(func() *cueSlots {
	table := new(cueSlots)
	for c, entry := range cues {
		for phrase := range strings.SplitSeq(entry.phrases, "|") {
			var hash uint64
			for _, r := range strings.TrimSpace(phrase) {
				hash = mixRune(hash, r)
			}
			if hash != 0 {
				*table.slot(hash) = hash<<8 | uint64(c)
			}
		}
	}
	return table
})

func mixRune(hash uint64, r rune) uint64 {
	if r < utf8.RuneSelf {
		return mix(hash, byte(r))
	}
	return hash*257 + uint64(unicode.ToLower(r))
}

// of returns the cue of the longest phrase that text starts with.
func (t *cueSlots) of(text string) (found cue) {
	var hash uint64
	for _, r := range text {
		if r < 'A' || r == '\u00a0' || r == '：' {
			found = t.or(hash, found)
		}
		hash = mixRune(hash, r)
	}
	return t.or(hash, found)
}

func (t *cueSlots) or(hash uint64, otherwise cue) cue {
	if slot := *t.slot(hash); slot != 0 {
		return cue(slot)
	}
	return otherwise
}
