# A shop's list of brands. Each brand's own site becomes a website, whose pages a model reads.
name: Distillery Index

steps:
  - name: brands
    type: crawl
    method: http
    config:
      url: ${variables.seed_url}
      extraction:
        item_selector: li.brand
        fields:
          brand: {selector: h2, required: true}
          website: {selector: a.site, attribute: href}

discovery:
  type: hub
  product_type: whiskey
  searches:
    official: "{name} whisky official site"
  site_schedule: {every: 7d}
  site_max_pages: 200
  matching:
    ignore: [whisky, whiskey, scotch, single malt, straight, kentucky, distillery]
    synonyms: {cs: cask strength, bib: bottled in bond, px: pedro ximenez}

# These are for the brands' sites.
extractor:
  type: llm
  instructions: Give the one whiskey that the page presents, or an empty object if there is none.
  schema:
    type: object
    additionalProperties: false
    properties:
      name: {type: string}
      region: {type: string}
      abv: {type: string}
      cask: {type: string}
budget: {per_job_usd: 1, per_day_usd: 5}
