# A competition's results. Each row becomes a product with an award, and three searches look for more on it.
name: Northern Spirits Challenge

steps:
  - name: results
    type: crawl
    method: http
    config:
      url: ${variables.seed_url}
      pagination: {type: next_button, selector: a.next}
      extraction:
        item_selector: tr.winner
        fields:
          name: {selector: .entry, required: true}
          award: .medal
          year: .year
          category: .class

discovery:
  type: competition
  product_type: whiskey
  searches:
    price: "{name} whisky price buy"
    review: "{name} review tasting notes"
    official: "{name} official site"
  matching:
    ignore: [whisky, whiskey, scotch, single malt, straight, kentucky, distillery]
    synonyms: {cs: cask strength, bib: bottled in bond, px: pedro ximenez}

# These are for the pages that the searches find.
gates: {birth_date: 1980-01-01}
extractor: {type: service}
budget: {per_job_usd: 1, per_day_usd: 5}
