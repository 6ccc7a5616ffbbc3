# A list with a "next" link, and a record for each product's page.
name: Demo products
base_url: http://127.0.0.1:8070

# For `trawl websites create`; `trawl crawl` runs the steps once.
schedule:
  every: 1d

steps:
  - name: list
    type: crawl
    method: http
    config:
      url: http://127.0.0.1:8070/products
      pagination:
        type: next_button
        selector: a.next
      extraction:
        item_selector: li.product
        fields:
          url: {selector: h2 a, attribute: href}
          # These are carried into the product's record.
          price: {selector: .price, as: price}
          currency: {selector: .price, as: currency}

  - name: product
    type: scrape
    method: http
    input_from: list.detail_urls
    selectors:
      title: {selector: h1, required: true}
      sku: .sku
      description: .description
    output:
      main_content_field: description
