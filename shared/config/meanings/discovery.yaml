Discovery:
  type: "What the records are: brands and their links, awards, or products."
  product_type: The kind of product, by which products can be listed. Names are matched only within one kind.
  competition: The name that awards are put under, where a record has no such field. Default the website's name.
  matching: The vocabulary by which names are compared.
  searches: The queries that find a product's pages, or a brand's site.
  keywords: Queries that a stored website searches on a schedule of their own. The products on the pages found join the catalog.
  search_frequency_hours: How often the keywords are searched. Default 168, a week.
  results_per_search: How many of a search's results are fetched. Default 3.
  exclude_domains: Domains that are never fetched as results or taken for a brand's site, besides the common social sites. Each covers its subdomains.
  method: How the pages that are found are fetched. Default the config's `method`, or `auto` if it names none.
  site_schedule: The `schedule` of each website that a hub leads to. Default none, so that it runs when it is triggered.
  site_max_pages: The most pages that such a website's spider takes. Default 1,000.

Matching:
  ignore: Words and phrases that do not tell one product from another, such as the name of their kind.
  synonyms: Maps a word or a phrase to the one that it stands for.

Searches:
  price: "`{name}` stands for the product. Default `{name} price buy`."
  review: Default `{name} review`.
  official: Also finds the site of a hub's brand. Default `{name} official site`.
