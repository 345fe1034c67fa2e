package source

import (
	"fmt"
	"math"

	"github.com/traceaudit/traceaudit/audit/internal/table"
	"github.com/traceaudit/traceaudit/schema"
)

// runPerRecord reads a file to which each run appends a JSON object.
func runPerRecord[T any](in Input, runOf func(*T) (Run, error)) ([]Run, error) {
	file := in.Files[0].File
	var runs []Run
	err := table.Each(file, func(result *T, line int) error {
		run, err := runOf(result)
		if err != nil {
			return fmt.Errorf("%s:%d: %w", file.Path, line, err)
		}
		runs = append(runs, run)
		return nil
	})
	return runs, err
}

// servingArrival is the load of vLLM's benchmark and of its descendants.
func servingArrival(requestRate, burstiness, limit table.Number) schema.Arrival {
	arrival := schema.Arrival{Concurrency: positiveTotal(limit)}
	switch rate, stated := requestRate.Float(); {
	case !stated || rate <= 0:
	case rate < math.MaxFloat64: // jq writes Infinity as the largest number.
		arrival.Mode, arrival.Rate = schema.Open, schema.Known(schema.Rate(rate))
		arrival.Pattern, arrival.CV = gammaGaps(burstiness)
	case arrival.Concurrency.IsKnown():
		arrival.Mode = schema.Closed
	default:
		arrival.Mode = schema.Batch
	}
	return arrival
}

// servingFlags are the flags of vLLM's benchmark and its descendants that people shorten.
var servingFlags = []string{
	"num-prompts", "request-rate", "max-concurrency", "burstiness", "random-input-len", "random-output-len",
	"random-range-ratio", "sharegpt-output-len",
}

// servingCapped corrects a batch whose cap is there but unknown, as in --max-concurrency $N.
func servingCapped(arrival schema.Arrival, args commandLine) schema.Arrival {
	switch {
	case arrival.Mode != schema.Batch || total(args.number("0", "max-concurrency")).Is(0):
	case args.has("max-concurrency"):
		arrival.Mode = schema.Closed
	default:
		arrival.Mode = ""
	}
	return arrival
}
