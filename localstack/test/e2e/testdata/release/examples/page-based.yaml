# Three levels: the categories, each one's ?page=N, and each product's page.
name: Demo catalogue
base_url: http://127.0.0.1:8070

steps:
  - name: categories
    type: crawl
    method: http
    config:
      url: http://127.0.0.1:8070/catalogue
      extraction:
        item_selector: li.card
        fields:
          url: {selector: a, attribute: href}
          category: a # carried down to every record

  - name: list
    type: crawl
    method: http
    input_from: categories.detail_urls
    config:
      pagination:
        type: page_based
        page_param: page
      extraction:
        item_selector: li.card
        fields:
          url: {selector: a, attribute: href}

  - name: product
    type: scrape
    method: http
    input_from: list.detail_urls
    selectors:
      title: h1
      price: .price
      sku: .sku
