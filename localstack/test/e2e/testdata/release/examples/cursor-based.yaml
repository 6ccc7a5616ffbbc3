# A JSON API that wants a bearer token. Its 19-digit ids keep every digit.
# First run: trawl env set SHOP_TOKEN demo-shop-token
name: Demo orders
base_url: http://127.0.0.1:8070

global_config:
  authentication:
    type: bearer
    token: ${ENV.SHOP_TOKEN}

steps:
  - name: list
    type: crawl
    method: api
    config:
      url: http://127.0.0.1:8070/api/orders
      pagination:
        type: cursor_based
        cursor_param: cursor
        cursor_path: next_cursor
      response:
        data_path: orders
        url_field: url

  - name: order
    type: scrape
    method: api
    input_from: list.detail_urls
    config:
      response:
        metadata_fields:
          id: id
          title: item
          quantity: quantity
