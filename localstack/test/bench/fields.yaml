# The five fields of the race. colly/fields.go selects the same.
spider: {}
steps:
  - name: page
    type: scrape
    selectors:
      heading: h1
      description: {selector: "meta[name=description]", attribute: content}
      summary: "main .block, div p"
      sections: {selector: h2, type: array}
      example: pre
