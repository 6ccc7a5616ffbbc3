package product

import "strings"

// The phrases are in lower case.
var (
	priceLabels = []string{
		"price", "now", "only", "preis", "jetzt", "nur", "prix", "precio", "ahora", "prezzo", "preço", "prijs", "harga", "pris", "hinta", "cena", "ár", "preț", "pret", "fiyat", "цена", "ціна", "τιμή", "giá", "ราคา",
		"価格", "特價", "售價", "价格", "판매가", "售价", "特价", "价钱", "cijena", "kaina", "hind", "preu", "verð", "السعر", "מחיר", "قیمت",
	}
	currencyWords = []string{"price", "prices", "currency", "amounts", "preise", "währung", "prix", "devise", "precios", "moneda", "priser", "valuta"}
	regularLabels = []string{"regular", "normal", "original", "list", "retail", "regulärer", "habituel", "excl", "ex"}

	// formerLabels name a price that is no longer asked, or that only the maker recommends.
	formerLabels = []string{
		"was", "previous", "previously", "formerly", "originally", "old price", "former price", "reduced from", "rrp", "r.r.p", "srp", "msrp", "m.r.p",
		"list price", "compare at", "compare to", "recommended retail", "suggested retail",
		"uvp", "statt", "vorher", "bisher", "bisheriger", "ehemaliger", "alter preis", "früher", "ursprünglich", "ursprünglicher", "preisempfehlung",
		"au lieu de", "prix conseillé", "prix public", "ancien prix", "prix barré", "prix initial", "prix d'origine", "prix de référence", "avant", "était",
		"antes", "anterior", "pvpr", "precio recomendado", "consigliato", "listino", "anziché", "invece di", "precedente", "era", "preço antigo",
		"adviesprijs", "oude prijs", "voorheen", "førpris", "før", "ord. pris", "tidigare", "rek. pris", "vejl", "veil", "ovh", "ennen",
		"poprzednia", "stara cena", "cena katalogowa", "původní", "původně", "pôvodná", "eredeti ár", "régi ár", "preț vechi", "pret vechi", "prp", "eski fiyat",
		"старая", "стара ціна", "стара цена", "было", "αρχική τιμή", "harga awal", "harga asli", "harga coret", "sebelumnya", "giá gốc", "giá cũ", "giá niêm yết", "ราคาเดิม", "السعر السابق", "بدلا من",
		"市價", "原價", "原价", "市场价", "建議售價", "定價", "定価", "参考価格", "希望小売価格", "정가", "소비자가",
	}
	currentLabels = []string{"now", "jetzt", "maintenant", "ahora", "agora", "sekarang"}
	currentBids   = []string{"current bid", "highest bid", "winning bid", "aktuelles gebot", "höchstgebot", "enchère actuelle", "puja actual", "offerta attuale", "huidig bod"}
	bids          = []string{"bid", "bids", "gebot", "gebote", "enchère", "enchères", "puja", "pujas"}

	otherAmountBefore = []string{
		"save", "saving", "savings", "shipping", "delivery", "postage", "over", "above", "under", "spend", "orders",
		"payments", "installments", "instalments", "total", "subtotal", "basket", "cart", "deposit", "estimate", "worth", "coupon", "voucher", "up to",
		"sparen", "ersparnis", "versand", "versandkosten", "versandkostenfrei", "warenkorb", "grundpreis", "raten",
		"économisez", "livraison", "frais", "panier", "éco-participation",
		"ahorra", "ahorras", "ahorro", "envío", "cuotas", "carrito", "risparmi", "spedizione", "portes", "frete", "verzending",
		"poupe", "poupa", "economize", "parcelas", "x de", "bespaar", "verzendkosten", "frakt", "fragt", "spar", "toimitus",
		"dostawa", "wysyłka", "oszczędzasz", "rata", "najniższa", "doprava", "ušetříte", "szállítás", "kargo", "доставка", "экономия", "скидка",
		"hemat", "ongkir", "ongkos kirim", "cicilan", "keranjang", "送料", "運費", "배송비", "배송정보", "배송", "쿠폰", "적립", "运费", "每期",
		"member", "members", "trade-in", "approx", "approximately",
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
		"niet leverbaar", "niet meer leverbaar", "slutsåld", "slut i lager", "ej i lager", "udsolgt", "utsolgt", "ikke på lager", "loppuunmyyty", "ei varastossa",
		"niedostępny", "brak w magazynie", "wyprzedane", "vyprodáno", "není skladem", "vypredané", "elfogyott", "nincs készleten", "stoc epuizat", "tükendi", "stokta yok",
		"нет в наличии", "распродано", "немає в наявності", "изчерпан", "εξαντλήθηκε", "hết hàng", "สินค้าหมด", "غير متوفر", "نفدت الكمية",
		"在庫切れ", "在庫なし", "売り切れ", "完売", "售完", "售罄", "缺货", "缺貨", "품절", "매진",
	}
	// aboutTheProduct are the words that may stand around one of soldOut, and leave it said of the whole product.
	aboutTheProduct = strings.Fields(`sorry this item product is it currently temporarily now availability status stock online
		leider dieser dieses artikel produkt ist derzeit zurzeit momentan aktuell verfügbarkeit ce cet produit article est en actuellement temporairement disponibilité
		este producto artículo está actualmente temporalmente disponibilidad prodotto produto tijdelijk maaf produk ini sedang товар товара 暂时 已 中 です`)  //nolint:misspell // Spanish
	// conditions mark a text as a promise, and not as a statement of stock.
	conditions = []string{"back", "when", "if", "wieder", "wenn", "nouveau", "retour", "si", "jika"}
	// parts mark a text as being about one size or colour, or one way to get the product.
	parts = []string{
		"pickup", "collection", "delivery", "store", "stores", "option", "size", "sizes", "colour", "color", "image", "video",
		"abholung", "filiale", "größe", "farbe", "retrait", "magasin", "taille", "couleur", "retiro", "recogida", "tienda", "talla", "imagen", "immagine", "taglia",
	}
	// notOnSale say that a price cannot be paid today, though not that stock has run out.
	notOnSale = []string{
		"coming soon", "notify me", "email me when", "back in stock", "join the waitlist", "has ended", "listing ended", "auction ended", "has expired", "has been sold", "not for sale",
		"demnächst", "benachrichtigen", "bientôt disponible", "prévenez-moi", "próximamente", "avísame", "avvisami", "avise-me", "segera hadir",
	}
	// endings say the same when they stand alone.
	endings = []string{"sold", "ended", "expired", "unavailable", "not available", "verkauft", "beendet", "vendu", "vendido", "venduto", "verkocht"}
	// buyWords are a button's whole caption.
	buyWords  = []string{"buy", "order", "order now", "pre-order", "preorder", "pre-order now", "place bid", "bid now", "kaufen", "bestellen", "commander", "kopen", "köp", "køb", "kjøp", "osta", "kup teraz", "koupit", "beli", "바로구매"}
	onRequest = []string{
		"call for price", "call for pricing", "price on request", "price upon request", "price on application", "request a quote", "us for price", "us for pricing",
		"preis auf anfrage", "prix sur demande", "sur devis", "consultar precio", "precio a consultar", "prezzo su richiesta", "sob consulta", "prijs op aanvraag", "tanya harga",
	}
	inStock = []string{
		"in stock", "auf lager", "sofort lieferbar", "sofort verfügbar", "vorrätig", "en stock", "en existencia", "disponibilità immediata", "em stock", "em estoque",
		"op voorraad", "stok tersedia", "ready stock", "在庫あり",
		"i lager", "på lager", "varastossa", "skladem", "w magazynie", "raktáron", "în stoc", "stokta", "в наличии", "в наявності", "còn hàng", "有货", "現貨",
	}
	addToBasket = []string{
		"add to cart", "add to basket", "add to bag", "add to trolley", "add to shopping", "buy now", "buy it now",
		"in den warenkorb", "in den einkaufswagen", "zum warenkorb hinzufügen", "jetzt kaufen", "ajouter au panier", "acheter",
		"al carrito", "a la cesta", "comprar", "aggiungi al carrello", "acquista", "ao carrinho", "in winkelwagen", "do koszyka", "varukorg", "ostoskoriin", "в корзину",
		"in winkelmand", "aan winkelwagen", "dodaj do koszyka", "do košíku", "lägg i varukorg", "læg i kurv", "legg i handlekurv", "lisää ostoskoriin", "sepete ekle", "kosárba", "купить",
		"añadir al carrito", "añadir a la cesta", "agregar al carrito", "añadir al carro", "agregar al carro", "agregar a la bolsa", "أضف إلى السلة", "adicionar ao carrinho",
		"ke keranjang", "masukkan keranjang", "+ keranjang", "beli sekarang", "カートに入れる", "加入購物車", "加入购物车", "立即購買", "立即购买", "馬上購買", "直接購買", "放入購物車", "カートに追加", "購入する", "장바구니 담기",
		"thêm vào giỏ", "mua ngay", "ใส่ตะกร้า", "στο καλάθι", "în coș", "in cos", "u košaricu", "u korpu", "do košíka", "у кошик", "купити", "в количката", "הוסף לסל", "הוספה לסל", "افزودن به سبد", "구매하기",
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
