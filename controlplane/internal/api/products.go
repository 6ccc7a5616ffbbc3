package api

import (
	"context"
	"encoding/json"

	"connectrpc.com/connect"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/trawl/trawl/controlplane/internal/catalog/discovery"
	"github.com/trawl/trawl/controlplane/internal/catalog/product"
	"github.com/trawl/trawl/controlplane/internal/export"
	"github.com/trawl/trawl/shared/apijson"
	"github.com/trawl/trawl/shared/database"
	"github.com/trawl/trawl/shared/exportformat"
	"github.com/trawl/trawl/shared/fault"
	trawlv1 "github.com/trawl/trawl/shared/gen/trawl/v1"
)

// ProductService serves the catalog.
type ProductService struct {
	Jobs
	Exporter
	Products  product.Catalog
	Discovery *discovery.Service
}

// productQuery is a request that selects products.
type productQuery interface {
	GetSearch() string
	GetProductType() string
	GetStatus() string
	GetDiscoverySource() string
	GetWebsiteId() string
}

func readProductFilter(ctx context.Context, req productQuery, faults *fault.List) product.Filter {
	filter := product.Filter{
		Tenant: callerOf(ctx).Tenant, Website: readID("website_id", req.GetWebsiteId(), faults), Search: req.GetSearch(),
		ProductType: database.Text(req.GetProductType()), Status: req.GetStatus(), DiscoverySource: req.GetDiscoverySource(),
	}
	if filter.Status != "" {
		faults.OneOf("status", filter.Status, product.Skeleton, product.Enriched)
	}
	if filter.DiscoverySource != "" {
		faults.OneOf("discovery_source", filter.DiscoverySource, product.ByCompetition, product.ByHub, product.BySearch, product.ByCrawl)
	}
	return filter
}

// ListProducts implements ProductService.
func (s *ProductService) ListProducts(ctx context.Context, req *trawlv1.ListProductsRequest) (*trawlv1.ListProductsResponse, error) {
	var faults fault.List
	filter, limit := readProductFilter(ctx, req, &faults), int(readLimit(req.Limit, 100, &faults))
	if filter.After, filter.Limit = readCursor(req.Cursor, &faults), limit+1; len(faults) > 0 {
		return nil, faults
	}
	products, err := s.Products.List(ctx, filter)
	products, next := cutPage(products, limit, func(p product.Product) int64 { return p.Num })
	return &trawlv1.ListProductsResponse{Items: mapped(products, catalogMessage), NextCursor: next}, err
}

// GetProduct implements ProductService.
func (s *ProductService) GetProduct(ctx context.Context, req *trawlv1.GetProductRequest) (*trawlv1.GetProductResponse, error) {
	p, err := s.Products.Get(ctx, callerOf(ctx).Tenant, parseID(req.Id))
	return &trawlv1.GetProductResponse{Product: catalogMessage(p)}, missing(err, product.ErrNotFound, "product", req.Id)
}

// ExportProducts implements ProductService.
func (s *ProductService) ExportProducts(ctx context.Context, req *trawlv1.ExportProductsRequest, stream *connect.ServerStream[trawlv1.ExportProductsResponse]) error {
	return s.SendProducts(ctx, req, func(chunk []byte) error { return stream.Send(&trawlv1.ExportProductsResponse{Chunk: chunk}) })
}

// SendProducts is ExportProducts for any transport. send must not keep a chunk.
func (s *ProductService) SendProducts(ctx context.Context, req *trawlv1.ExportProductsRequest, send func([]byte) error) error {
	var faults fault.List
	filter, format := readProductFilter(ctx, req, &faults), exportformat.Parse("format", req.Format, &faults)
	switch format {
	case exportformat.WARC, exportformat.WARCGz:
		faults.Add("format", "%s holds responses, not products; use jsonl, csv or parquet", format)
	case exportformat.Keyed:
		faults.Add("format", "%s is for records; use jsonl, csv or parquet", format)
	}
	if len(faults) > 0 {
		return faults
	}
	products := func(each func(*trawlv1.CatalogProduct) error) error {
		return s.Products.Each(ctx, filter, func(p product.Product) error { return each(catalogMessage(p)) })
	}
	rows := export.Rows[*trawlv1.CatalogProduct]{
		Line:    func(b []byte, p *trawlv1.CatalogProduct) []byte { return append(apijson.Append(b, p), '\n') },
		Message: (*trawlv1.CatalogProduct)(nil).ProtoReflect().Descriptor(),
		Open:    "attributes",
		Objects: func(_ context.Context, each func(string)) error {
			return products(func(p *trawlv1.CatalogProduct) error { each(p.Attributes); return nil })
		},
	}
	return sendFile(ctx, &s.Exporter, format, send, products, rows.New)
}

func catalogMessage(p product.Product) *trawlv1.CatalogProduct {
	values, urls := p.Attributes()
	attributes, _ := json.Marshal(values) // which were read from JSON
	provenance, _ := json.Marshal(urls)
	m := &trawlv1.CatalogProduct{
		Id: p.ID.String(), ProductType: p.ProductType, Name: p.Name, Status: p.Status, DiscoverySource: p.DiscoverySource,
		JobId: p.JobID.String(), WebsiteId: optionalID(p.WebsiteID), Attributes: string(attributes), Provenance: string(provenance),
		CreatedAt: timestamppb.New(p.CreatedAt), UpdatedAt: timestamppb.New(p.UpdatedAt),
	}
	for _, a := range p.Awards {
		m.Awards = append(m.Awards, &trawlv1.Award{Competition: a.Competition, Year: optional(a.Year), Award: a.Award, Category: optional(a.Category), Url: a.URL})
	}
	for _, s := range p.Sources {
		if m.Sources = append(m.Sources, sourceMessage(s)); s.Price != "" {
			m.Offers = append(m.Offers, &trawlv1.Offer{
				Url: s.URL, Price: s.Price, Currency: optional(s.Currency), Availability: optional(s.Availability), SeenAt: timestamppb.New(s.SeenAt),
			})
		}
	}
	m.Candidates = mapped(p.Candidates, sourceMessage)
	return m
}

func sourceMessage(s product.Source) *trawlv1.ProductSource {
	return &trawlv1.ProductSource{
		Url: s.URL, Name: s.Name, Attributes: s.Attributes, Doubt: optional(s.Doubt),
		PageId: s.PageID.String(), JobId: s.JobID.String(), SeenAt: timestamppb.New(s.SeenAt),
	}
}
