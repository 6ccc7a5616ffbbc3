# A list that a script draws, with a "load more" button, and a record for each item.
# It needs a browser: run `trawl install-browser` first.
name: Demo tastings
base_url: http://127.0.0.1:8070

steps:
  - name: tastings
    type: crawl
    method: browser
    config:
      url: http://127.0.0.1:8070/tastings
      pagination:
        type: next_button
        selector: button.more
      extraction:
        item_selector: li.tasting
        fields:
          title: h2
          day: .day
    output:
      key_field: title
