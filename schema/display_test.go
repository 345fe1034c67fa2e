package schema_test

import (
	"fmt"
	"testing"

	"github.com/traceaudit/traceaudit/schema"
)

func TestQuantitiesAsPeopleReadThem(t *testing.T) {
	for want, quantity := range map[string]fmt.Stringer{
		"0 s": schema.Seconds(0), "12 µs": schema.Seconds(12e-6), "906 ms": schema.Seconds(0.9064), "1 s": schema.Seconds(0.9999),
		"10 min": schema.Seconds(600), "97/s": schema.Rate(97), "6,268/s": schema.Rate(6267.8), "0.0542/s": schema.Rate(0.05417),
		"81.6%": schema.Share(0.8164), "100%": schema.Share(1), "99.9%": schema.Share(0.999), "99.996%": schema.Share(0.99996),
		"closed loop, 8 outstanding": schema.Arrival{Mode: schema.Closed, Concurrency: schema.Known(8)},
	} {
		if got := quantity.String(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
