package agent

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"connectrpc.com/connect"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"

	"github.com/trawl/trawl/shared/apijson"
	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/exportformat"
	"github.com/trawl/trawl/shared/fault"
	trawlv1 "github.com/trawl/trawl/shared/gen/trawl/v1"
)

func rowsTool() *mcp.Tool {
	return &mcp.Tool{Name: "rows", Annotations: reads("List rows"), Description: "List a job's records, or a website's current ones, as rows: the url and the config's fields, " +
		"or with no config each page's title and text. Empty fields are left out unless they are named. Long values are cut; read gives them whole."}
}

type rowsArguments struct {
	subject
	Fields []string `json:"fields,omitempty" jsonschema:"Only these fields: the config's, or a record's such as url, title, description, markdown, lang, published_at or product_price."`
	Where  []string `json:"where,omitempty" jsonschema:"Conditions that must all hold, such as price>=10, name~kettle (contains) or sku!=null."`
	Sort   string   `json:"sort,omitempty" jsonschema:"Fields to sort by, such as -price,name. A minus puts the greatest first."`
	paging
}

type row struct {
	RecordID string `json:"record_id"`
	Fields   object `json:"fields"`
}

func (r row) cutTo(n int) row { return row{r.RecordID, cutJSON(r.Fields, n)} }

func listRows(ctx context.Context, c call, in rowsArguments) (listing[row], error) {
	if err := in.check(); err != nil {
		return listing[row]{}, err
	}
	get := c.jobRows
	if in.Website != "" {
		get = c.websiteRows
	}
	return list(in.paging, func(limit int32) ([]row, string, error) {
		rows, next, err := get(ctx, in, limit)
		if len(in.Fields) == 0 {
			for i := range rows {
				rows[i].Fields = object(entryOf(rows[i].Fields))
			}
		}
		return rows, next, err
	})
}

func (c call) websiteRows(ctx context.Context, in rowsArguments, limit int32) (rows []row, next string, _ error) {
	response, err := c.websites.ListWebsitePages(ctx, &trawlv1.ListWebsitePagesRequest{
		Id: in.Website, Rows: true, Columns: in.Fields, Where: in.Where, Sort: in.Sort, Limit: limit, Cursor: in.Cursor,
	})
	for _, item := range response.GetItems() {
		rows = append(rows, row{item.GetId(), object(item.GetFields())})
	}
	return rows, response.GetNextCursor(), err
}

func (c call) jobRows(ctx context.Context, in rowsArguments, limit int32) (rows []row, next string, _ error) {
	response, err := c.pages.ListPages(ctx, &trawlv1.ListPagesRequest{JobId: in.JobID, Where: in.Where, Sort: in.Sort, Limit: limit, Cursor: in.Cursor})
	if err != nil {
		return nil, "", err
	}
	fields, err := c.fieldsOf(ctx, response.GetItems(), in.Fields)
	for i := range fields {
		rows = append(rows, row{response.GetItems()[i].GetId(), fields[i]})
	}
	return rows, response.GetNextCursor(), err
}

// fieldsOf returns the named fields of each of a job's pages, by the names that an export of rows has. With no names it gives a whole row.
func (c call) fieldsOf(ctx context.Context, pages []*trawlv1.Page, names []string) (all []object, _ error) {
	// A record does not come with its config, so any name may be a field of that.
	var faults fault.List
	chosen := exportformat.Choice{Rows: true, Columns: names}.Layout(config.Columns{Open: len(names) > 0}, "fields", &faults)
	if len(faults) > 0 {
		return nil, argumentError(faults.Error())
	}
	for _, page := range pages {
		own, columns := apijson.Members(page.GetMetadata()), chosen.Columns
		if len(names) == 0 && len(own) > 0 {
			columns = slices.Clip(columns[:1]) // the URL
			for name := range gjson.Parse(page.GetMetadata()).ForEach {
				if name.Str != "url" {
					columns = append(columns, exportformat.Column{Name: name.Str, Field: config.Column{Name: name.Str}})
				}
			}
		}
		all = append(all, project(page, own, columns))
	}
	return all, c.checkKnown(ctx, pages, chosen.Columns)
}

func project(page *trawlv1.Page, own map[string]string, columns []exportformat.Column) object {
	record := apijson.AppendRecord(nil, page, nil)
	var members []string
	for _, column := range columns {
		value := own[cmp.Or(column.Field.Name, column.Name)]
		if column.Record != nil && (value == "" || value == "null") {
			value = gjson.GetBytes(record, column.Path).Raw
		}
		members = append(members, string(encode(column.Name))+":"+cmp.Or(value, "null"))
	}
	return object(braces(members))
}

// checkKnown refuses a name that the job does not have, since a column of nulls would pass for an answer. Another
// step's records may have one that these pages lack, so the API is asked, which refuses a condition on an unknown field.
func (c call) checkKnown(ctx context.Context, pages []*trawlv1.Page, columns []exportformat.Column) error {
	known := map[string]string{}
	for _, page := range pages {
		maps.Copy(known, apijson.Members(page.GetMetadata()))
	}
	for _, column := range columns {
		if _, has := known[column.Field.Name]; has || column.Record != nil || len(pages) == 0 {
			continue
		}
		_, err := c.pages.ListPages(ctx, &trawlv1.ListPagesRequest{JobId: pages[0].GetJobId(), Where: []string{column.Name + "=null"}, Limit: 1})
		// A condition can name a field's member, and a column cannot.
		if connect.CodeOf(err) == connect.CodeInvalidArgument || err == nil && strings.Contains(column.Name, ".") {
			return connect.NewError(connect.CodeInvalidArgument,
				fmt.Errorf("these records have no field %q; besides those of any record they have %q", column.Name, slices.Sorted(maps.Keys(known))))
		} else if err != nil {
			return err
		}
	}
	return nil
}
