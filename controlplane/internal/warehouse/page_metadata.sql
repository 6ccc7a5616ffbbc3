CREATE TABLE IF NOT EXISTS page_metadata (
    tenant_id      UUID,
    job_id         UUID,
    record_id      Nullable(UUID),
    url_id         String,
    normalized_url String,
    final_url      String,
    host           String,
    domain_bucket  UInt16 DEFAULT murmurHash3_32(host) % 1024,
    fetch_ts       DateTime64(3, 'UTC'),
    http_status    UInt16,
    content_type   String,
    content_len    UInt32,
    content_sha256 FixedString(32),
    lang           LowCardinality(String),
    title          String,
    description    String,
    og             JSON,
    h1             String,
    h2             Array(String),
    headings       Array(String),
    word_count     UInt32,
    links_out      UInt32,
    class_label    LowCardinality(String),
    topics         Array(String),
    storage_uri    String,
    yyyymm         UInt32 DEFAULT toYYYYMM(fetch_ts),
    ingest_source  LowCardinality(String),
    attempt        UInt8,
    error          String
) ENGINE = MergeTree
PARTITION BY toYYYYMM(fetch_ts)
ORDER BY (domain_bucket, fetch_ts, url_id)
SETTINGS non_replicated_deduplication_window = 1000
