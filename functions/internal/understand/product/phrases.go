package product

import "strings"

// The phrases are in lower case.
var (
	priceLabels = []string{
		"price", "now", "only", "preis", "jetzt", "nur", "prix", "precio", "ahora", "prezzo", "preço", "prijs", "harga", "pris", "hinta", "cena", "ár", "preț", "pret", "fiyat", "цена", "ціна", "τιμή", "giá", "ราคา",
		"価格", "特價", "售價", "价格", "판매가",
	}
	currencyWords = []string{"price", "prices", "currency", "amounts", "preise", "währung", "prix", "devise", "precios", "moneda", "priser", "valuta"}
	regularLabels = []string{"regular", "normal", "original", "list", "retail", "regulärer", "habituel", "excl", "ex"}

	otherAmountBefore = []string{
		"was", "rrp", "msrp", "list price", "compare at", "save", "saving", "savings", "shipping", "delivery", "postage", "over", "above", "under", "spend", "orders",
		"payments", "installments", "instalments", "total", "subtotal", "basket", "cart", "deposit", "estimate", "worth", "coupon", "voucher", "up to",
		"uvp", "statt", "vorher", "bisher", "sparen", "ersparnis", "versand", "versandkosten", "versandkostenfrei", "warenkorb", "grundpreis", "raten",
		"au lieu de", "économisez", "livraison", "frais", "panier", "prix conseillé", "ancien prix", "éco-participation",
		"antes", "ahorra", "ahorras", "ahorro", "envío", "cuotas", "carrito", "pvpr", "risparmi", "spedizione", "consigliato", "portes", "frete", "verzending",
		"poupe", "poupa", "economize", "parcelas", "x de", "adviesprijs", "bespaar", "verzendkosten", "listino", "anziché", "frakt", "fragt", "spar", "førpris", "ord. pris", "toimitus",
		"dostawa", "wysyłka", "oszczędzasz", "rata", "najniższa", "doprava", "ušetříte", "szállítás", "kargo", "доставка", "экономия", "скидка", "старая",
		"hemat", "ongkir", "ongkos kirim", "cicilan", "keranjang", "送料", "運費", "市價", "原價", "定価", "배송비",
	}
	otherAmountAfter = []string{
		"off", "shipping", "delivery", "postage", "discount", "savings", "cashback", "credit", "gift", "or more", "monthly", "p/m",
		"rabatt", "versand", "versandkosten", "sparen", "gespart", "gutschein", "mtl", "monatlich",
		"de réduction", "de remise", "de livraison", "d'achat", "d'achats", "offerts", "de descuento", "de envío", "di sconto", "korting",
	}
	units = []string{
		"mo", "month", "mth", "week", "wk", "monat", "mois", "mes", "mese", "mês", "bulan", "bln",
		"kg", "kilo", "g", "gr", "l", "litre", "liter", "litro", "ml", "oz", "ounce", "fl", "lb", "count",
	}

	otherProducts = []string{
		"related", "also like", "also bought", "also viewed", "similar", "recommended", "recently viewed", "bought together",
		"ähnliche", "kauften auch", "auch gefallen", "similaires", "aimerez aussi", "relacionados", "similares", "terkait", "serupa",
	}

	soldOut = []string{
		"out of stock", "sold out", "currently unavailable", "no longer available", "not in stock", "temporarily unavailable", "discontinued",
		"ausverkauft", "nicht verfügbar", "nicht mehr verfügbar", "nicht lieferbar", "nicht auf lager", "nicht vorrätig", "vergriffen",
		"rupture de stock", "épuisé", "indisponible", "n'est plus disponible", "agotado", "sin stock", "no disponible", "sin existencias",
		"esaurito", "non disponibile", "esgotado", "indisponível", "uitverkocht", "niet op voorraad", "stok habis", "stok kosong", "habis terjual", "tidak tersedia",
		"在庫切れ", "売り切れ", "售完", "缺货", "품절",
	}
	// aboutTheProduct are the words that may stand around one of soldOut, and leave it said of the whole product.
	aboutTheProduct = strings.Fields(`sorry this item product is it currently temporarily now availability status stock online
		leider dieser dieses artikel produkt ist derzeit zurzeit momentan aktuell verfügbarkeit ce cet produit article est en actuellement temporairement disponibilité
		este producto artículo está actualmente temporalmente disponibilidad prodotto produto tijdelijk maaf produk ini sedang 暂时 已 中 です`)  //nolint:misspell // Spanish
	// notOfStock mark a text as a promise or a condition, or as being about a way to get the product.
	notOfStock = []string{"back", "when", "if", "wieder", "wenn", "nouveau", "retour", "si", "jika", "pickup", "abholung", "retrait", "retiro", "recogida"}
	onRequest  = []string{
		"call for price", "call for pricing", "price on request", "price upon request", "price on application", "request a quote", "us for price", "us for pricing",
		"preis auf anfrage", "prix sur demande", "sur devis", "consultar precio", "precio a consultar", "prezzo su richiesta", "sob consulta", "prijs op aanvraag", "tanya harga",
	}
	inStock = []string{
		"in stock", "auf lager", "sofort lieferbar", "sofort verfügbar", "vorrätig", "en stock", "en existencia", "disponibilità immediata", "em stock", "em estoque",
		"op voorraad", "stok tersedia", "ready stock", "在庫あり",
	}
	addToBasket = []string{
		"add to cart", "add to basket", "add to bag", "add to trolley", "add to shopping", "buy now", "buy it now",
		"in den warenkorb", "in den einkaufswagen", "zum warenkorb hinzufügen", "jetzt kaufen", "ajouter au panier", "acheter",
		"al carrito", "a la cesta", "comprar", "aggiungi al carrello", "acquista", "ao carrinho", "in winkelwagen", "do koszyka", "varukorg", "ostoskoriin", "в корзину",
		"in winkelmand", "aan winkelwagen", "dodaj do koszyka", "do košíku", "lägg i varukorg", "læg i kurv", "legg i handlekurv", "lisää ostoskoriin", "sepete ekle", "kosárba", "купить",
		"añadir al carrito", "añadir a la cesta", "agregar al carrito", "añadir al carro", "agregar al carro", "agregar a la bolsa", "أضف إلى السلة", "adicionar ao carrinho",
		"ke keranjang", "masukkan keranjang", "+ keranjang", "beli sekarang", "カートに入れる", "加入購物車", "加入购物车", "立即購買", "구매하기",
	}
)

// field is what a label announces. Of the labels for a SKU, a later one here is a surer one.
type field uint8

const (
	noField field = iota
	brandField
	gtinField
	// modelField is the maker's number, by which small shops sell.
	modelField
	looseSKUField
	skuField
	// addressedSKUField is a skuField whose value is also in the URL.
	addressedSKUField
)

// fieldOf takes a label in lower case, with only its letters.
func fieldOf(label string) field {
	switch label {
	case "sku", "skuno", "skunumber", "skuid", "itemno", "itemnumber", "itemcode", "itemid", "productcode", "productno", "productnumber", "productid",
		"articleno", "articlenumber", "articlecode", "artno", "stockcode", "stockno", "stocknumber", "catalogno", "catalognumber", "cataloguenumber", "catno", "asin",
		"artnr", "artikelnr", "artikelnummer", "bestellnr", "bestellnummer", "bestnr", "produktnummer", "produktnr", "artikelcode",
		"réf", "référence", "référenceproduit", "réfproduit", "codeproduit", "codearticle", "numérodarticle", "ndarticle", "ugs",
		"referencia", "códigodeproducto", "códigodelproducto", "númerodeartículo", "referência", "referênciaproduto", "códigodoproduto", "idproduto",
		"codicearticolo", "codiceprodotto", "codart", "kodeproduk", "kodebarang", "kodproduktu", "varenummer", "varenr", "tuotenumero", "артикул", "кодтовара",
		"商品番号", "商品コード", "品番", "商品編號", "商品编号", "货号", "상품번호", "상품코드",
		"skucode", "productsku", "itemsku", "productref", "productreference", "itemref", "ourref", "ordercode", "orderingcode", "webid", "webcode", "catalogueno", "cataloguecode",
		"artikelnº", "artikelid", "artnummer", "artikelnumber", "productnummer", "bestelnummer", "bestelcode", "varenum", "tuotekoodi", "tuotenro", "vörunúmer",
		"réfarticle", "référencearticle", "nºdarticle", "nºdeartículo", "nºartículo", "códigodeartículo", "códigoproducto", "códproduto", "códdoproduto", "refª",
		"codarticolo", "codprodotto", "codprodus", "codulprodusului", "nrkatalogowy", "numerkatalogowy", "nrartykułu", "numerartykułu", "kodtowaru", "indeks",
		"kódproduktu", "kódzboží", "kódtovaru", "katalogovéčíslo", "objednacíčíslo", "cikkszám", "termékkód", "šifra", "šifraartikla", "šifraproizvoda", "ürünkodu", "stokkodu",
		"prekėskodas", "tootekood", "κωδικός", "κωδικόςπροϊόντος", "арт", "кодтовару", "кодпродукта", "mãsảnphẩm", "mãsp", "รหัสสินค้า", "מקט", "رمزالمنتج", "貨號", "商品貨號", "商品货号", "商品编码":
		return skuField
	case "ref", "refno", "reference", "item", "code", "código", "cód", "cod", "codice", "kode", "style", "styleno", "stylecode", "stylenumber",
		"partno", "partnumber", "listingid", "adid", "postid", "lotno", "anzeigennr", "art", "artikel", "article", "articolo", "kod", "kód", "код", "symbol", "catalog", "cat", "part":
		return looseSKUField
	case "model", "modelno", "modelnumber", "modelcode", "modell", "modèle", "modelo", "modello", "модель", "型番", "型号":
		return modelField
	case "ean", "eancode", "gtin", "upc", "isbn", "barcode", "jan", "janコード":
		return gtinField
	case "brand", "manufacturer", "marke", "hersteller", "marque", "marca", "merek", "merk", "ブランド", "品牌":
		return brandField
	}
	return noField
}
