# The five fields of the race. colly/fields.go selects the same.
spider: {}
steps:
  - name: page
    type: scrape
    selectors:
      heading: h1
      description: {selector: "meta[name=description]", attribute: content}
      # Trawl reads what a noscript holds as markup, and Colly as text.
      summary: "main .block, div p:not(noscript p)"
      sections: {selector: h2, type: array}
      example: pre
