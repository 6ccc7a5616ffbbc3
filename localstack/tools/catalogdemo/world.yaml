# The demo's sites, all fictional. {site} stands for that site's address.

sites:
  competition:
    /:
      title: Northern Spirits Challenge 2025
      body: |
        <table><tr><th>Entry<th>Medal<th>Year<th>Class
        <tr class=winner><td class=entry>Glen Arvorie 12 Year Old<td class=medal>Gold<td class=year>2025<td class=class>Single Malt
        <tr class=winner><td class=entry>Glen Arvorie 18 Year Old<td class=medal>Double Gold<td class=year>2025<td class=class>Single Malt
        <tr class=winner><td class=entry>Château Brûlerie Rye 2016<td class=medal>Silver<td class=year>2025<td class=class>Rye
        <tr class=winner><td class=entry>Copper Heron Small Batch Bourbon<td class=medal>Bronze<td class=year>2025<td class=class>Bourbon
        </table><a class=next href=/2024>2024</a>
    /2024:
      title: Northern Spirits Challenge 2024
      body: |
        <table><tr><th>Entry<th>Medal<th>Year<th>Class
        <tr class=winner><td class=entry>GLEN ARVORIE Single Malt Whisky, 12yo<td class=medal>Silver<td class=year>2024<td class=class>Single Malt
        </table>

  hub:
    /:
      title: Distillery Index
      body: |
        <ul><li class=brand><h2>Glen Arvorie</h2><a class=site href={arvorie}/12>Visit</a>
        <li class=brand><h2>Château Brûlerie</h2>
        <li class=brand><h2>Copper Heron</h2><a class=site href={parked}/>Visit</a></ul>

  retailer:
    /arvorie-12: {title: Glen Arvorie 12yo Single Malt Scotch Whisky 70cl, price: "42.50", currency: GBP, facts: {Region: Speyside, ABV: 43%}}
    /arvorie-15: {title: Glen Arvorie 15yo Single Malt Scotch Whisky 70cl, price: "61.00", currency: GBP, facts: {Region: Speyside, ABV: 46%}}
    /arvorie-18: {title: Glen Arvorie Aged 18 Years, price: "118.00", currency: GBP, facts: {Region: Speyside, ABV: 48%}}
    /brulerie-2016: {title: 2016 Rye Whisky Chateau Brulerie, price: "74.90", currency: EUR, facts: {ABV: 45%}}
    /brulerie-2017: {title: 2017 Rye Whisky Chateau Brulerie, price: "69.90", currency: EUR, facts: {ABV: 44%}}
    /heron: {title: Copper Heron Small Batch Bourbon Barrel Proof, price: "58.00", currency: USD, facts: {ABV: 61%}}

  reviews:
    /:
      title: The Quiet Dram
      body: <p>Notes on what we have poured this year, from Glen Arvorie to Copper Heron, with no scores and no samples accepted.
    /arvorie-12: {title: Glen Arvorie Twelve Year Old, facts: {Region: Highlands, Nose: Pear and honey}}

  arvorie:
    /:
      title: Glen Arvorie Distillery
      body: <p>Made slowly beside the river, in two small stills. Meet <a href=/12>the twelve</a> and <a href=/15>the fifteen</a>.
    /12: {title: Glen Arvorie 12 Years, facts: {Region: Speyside, Cask: Bourbon}}
    /15: {title: Glen Arvorie 15 Years, facts: {Region: Speyside, Cask: Sherry}}

  brulerie:
    /:
      title: Chateau Brulerie
      body: <p>Rye from our own fields, bottled one harvest at a time. See <a href=/2016>the current vintage</a>.
    /2016: {title: Château Brûlerie Rye 2016, facts: {Region: Charente, Cask: Cognac}}

  parked:
    /:
      title: This domain is for sale
      body: <p>Make an offer today, and this address could be yours by the end of the week.

gated: [retailer]

# What the search engine finds. Any other query finds nothing.
searches:
  Glen Arvorie 12 Year Old whisky price buy: ["{retailer}/arvorie-12", "{retailer}/arvorie-15"]
  Glen Arvorie 12 Year Old review tasting notes: ["{reviews}/arvorie-12", "{reviews}/gone"]
  Glen Arvorie 12 Year Old official site: ["{arvorie}/12"]
  Glen Arvorie 18 Year Old whisky price buy: ["{retailer}/arvorie-18", "{retailer}/arvorie-12"]
  Château Brûlerie Rye 2016 whisky price buy: ["{retailer}/brulerie-2017", "{retailer}/brulerie-2016"]
  Copper Heron Small Batch Bourbon whisky price buy: ["{retailer}/heron"]
  Château Brûlerie whisky official site: ["{reviews}/arvorie-12", "{brulerie}/2016"]
  Copper Heron whisky official site: ["{reviews}/"]
