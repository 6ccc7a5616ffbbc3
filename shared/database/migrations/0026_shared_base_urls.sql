-- +goose Up

-- Websites may share a base URL, each with its own config and records.
DROP INDEX websites_base_url;
ALTER TABLE websites ALTER base_key DROP NOT NULL;
