package api

import "context"

// Metrics returns, in Prometheus's text format, the whole installation's figures to the operator, and their
// own tenant's to anyone else.
func (s *HealthService) Metrics(ctx context.Context) ([]byte, error) {
	caller := callerOf(ctx)
	if caller.IsOperator() {
		return s.Scrape(ctx).Text(), nil
	}
	sheet, err := s.Telemetry.Read(ctx, &caller.Tenant)
	return sheet.Text(), err
}
