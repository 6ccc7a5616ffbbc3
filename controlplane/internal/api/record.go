package api

import (
	"cmp"
	"encoding/json"

	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/trawl/trawl/frontier/records"
	"github.com/trawl/trawl/shared/apijson"
	trawlv1 "github.com/trawl/trawl/shared/gen/trawl/v1"
)

// This file is where a record becomes a Page. A stored insight has the names and shapes of a Page's
// fields, so a new field of it needs no line here.

// pageMessage returns a whole record.
func pageMessage(r records.Record) *trawlv1.Page {
	known := struct {
		*trawlv1.Page
		// A Page holds these as JSON text.
		OG        json.RawMessage   `json:"og"`
		JSONLD    []json.RawMessage `json:"json_ld"`
		Microdata []json.RawMessage `json:"microdata"`
	}{Page: barePage(r)}
	_ = json.Unmarshal([]byte(r.Insight), &known) // a record that has none keeps the zero values
	page := known.Page
	page.Og, page.JsonLd, page.Microdata = cmp.Or(string(known.OG), page.Og), mapped(known.JSONLD, jsonText), mapped(known.Microdata, jsonText)
	return page
}

// appendRecord appends the line of pageMessage(r). It copies the insight's values, since decoding them
// would cost more than the rest of an export.
func appendRecord(b []byte, r records.Record) []byte {
	page, members := barePage(r), apijson.Members(r.Insight)
	if text := members["product"]; text != "" {
		_ = json.Unmarshal([]byte(text), &page.Product) // as a message, it shows its empty fields too
		delete(members, "product")
	}
	return apijson.AppendRecord(b, page, func(name protoreflect.Name) string { return members[string(name)] })
}

// barePage returns a record without its insight.
func barePage(r records.Record) *trawlv1.Page {
	page := &trawlv1.Page{
		Id:               r.ID.String(),
		JobId:            r.JobID.String(),
		WebsiteId:        optionalID(r.WebsiteID),
		Url:              r.URL,
		FinalUrl:         r.FinalURL,
		HttpStatus:       r.HTTPStatus,
		ContentType:      r.ContentType,
		StorageUri:       r.StorageURI,
		CrawledAt:        timestamppb.New(r.CrawledAt),
		Depth:            r.Depth,
		ParentUrl:        optional(r.ParentURL),
		Title:            r.Title,
		ExtractedContent: r.Content,
		Markdown:         r.Markdown,
		Og:               "{}",
		Metadata:         r.Metadata,
		Change:           r.Change,
		GoneAt:           optionalTime(r.GoneAt),
		Reused:           r.Reused,
		IsDuplicate:      r.DuplicateOf != nil,
		DuplicateOf:      optionalID(r.DuplicateOf),
		SimilarityScore:  r.Similarity,
		WebsiteName:      r.WebsiteName,
		GcsHtmlPath:      r.StorageURI,
		CreatedAt:        timestamppb.New(r.CrawledAt),
	}
	page.Documents = mapped(r.Files(), documentMessage)
	if r.Screenshot != nil {
		_ = json.Unmarshal([]byte(*r.Screenshot), &page.Screenshot) // and this one only a document
	}
	for _, d := range page.Documents {
		if d.StorageUri != "" {
			page.GcsDocuments = append(page.GcsDocuments, &trawlv1.StoredFile{Filename: d.Name, Path: d.StorageUri, SizeBytes: d.SizeBytes})
		}
	}
	return page
}

func documentMessage(f records.File) *trawlv1.Document {
	return &trawlv1.Document{
		Id: optional(f.ID), Url: f.URL, Name: f.Name, ContentType: f.ContentType, SizeBytes: f.Size, Sha256: f.SHA256, StorageUri: f.StorageURI,
		Reason: optional(f.Reason), Error: optional(f.Error), Text: f.Text, TextReason: optional(f.TextReason), TextError: optional(f.TextError),
	}
}

func jsonText(value json.RawMessage) string { return string(value) }
