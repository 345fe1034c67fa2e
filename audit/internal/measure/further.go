package measure

import (
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/traceaudit/traceaudit/audit/internal/measure/cohort"
	"github.com/traceaudit/traceaudit/audit/internal/measure/stats"
	"github.com/traceaudit/traceaudit/audit/internal/trace"
	"github.com/traceaudit/traceaudit/internal/figure"
	"github.com/traceaudit/traceaudit/schema"
)

// speedOf keeps a request's tokens per second as that many seconds, so that a sample of times can hold it.
func speedOf(q *cohort.Requests, i int) trace.Nanos {
	took, tokens := q.E2EOf(i), q.OutputTokens.At(i)
	if took <= 0 || !tokens.Known() {
		return trace.NoTime
	}
	return trace.FromSeconds(schema.Seconds(tokens) / took.Seconds())
}

// decodeSpeedOf does the same for the tokens after the first.
func decodeSpeedOf(q *cohort.Requests, i int) trace.Nanos {
	if each := q.TPOTOf(i); each > 0 {
		return trace.FromSeconds(1 / each.Seconds())
	}
	return trace.NoTime
}

var perRequest = []struct {
	name string
	of   cohort.Timing
}{
	{"e2e", (*cohort.Requests).E2EOf}, {"ttft", (*cohort.Requests).TTFTOf}, {"tpot", (*cohort.Requests).TPOTOf},
	{figure.RequestSpeed, speedOf}, {figure.DecodeSpeed, decodeSpeedOf},
}

// Further gives what a write-up may print and a report otherwise lacks: the given statistics of the rows, by each
// usual convention, and the numbers of a summary that say too little to be audited. Without statistics it gives nothing.
func (r *Run) Further(statistics []string) (all []schema.FurtherFigure) {
	if len(statistics) == 0 {
		return nil
	}
	for _, label := range slices.Sorted(maps.Keys(r.Leftovers)) {
		all = append(all, schema.FurtherFigure{Name: label, Values: []float64{r.Leftovers[label]}, Basis: schema.AsLabelled})
	}
	if !r.HasRows {
		return all
	}
	c, outcome, basis := r.Cohort, r.TimedOutcome(), schema.FromSuccesses
	add := func(name string, sample *stats.Sample) {
		for _, statistic := range statistics {
			if values := conventions(sample, statistic); values != nil {
				all = append(all, schema.FurtherFigure{Name: name + "." + statistic, Values: values, Basis: basis})
			}
		}
	}
	buffer := c.Take(c.Rows)
	defer c.Give(buffer)
	for _, each := range perRequest {
		add(each.name, &stats.Sample{Values: c.Timings(buffer, outcome, cohort.Stopwatch{Of: each.of})})
	}
	if c.ITL.Ends != nil {
		gaps := c.Take(len(c.ITL.Values))
		defer c.Give(gaps)
		add("itl", &stats.Sample{Values: c.Gaps(gaps, outcome)})
	}
	if r.Eventual.Unsuccessful() > 0 {
		basis = schema.FromAllRows
		for _, each := range perRequest {
			add(each.name, &stats.Sample{Values: stats.Fill(buffer, func(i int) trace.Nanos { return each.of(c.Requests, i) })})
		}
	}
	return all
}

// conventions gives a percentile as interpolated, by nearest rank, and by the indexes that scripts take.
func conventions(sample *stats.Sample, statistic string) (values []float64) {
	n := float64(sample.Len())
	percent, err := strconv.ParseFloat(strings.TrimPrefix(statistic, "p"), 64)
	switch {
	case n == 0:
		return nil
	case statistic == "mean":
		return []float64{float64(sample.Mean())}
	case statistic == "min":
		return []float64{sample.Interpolated(0)}
	case statistic == "max":
		return []float64{sample.Interpolated(n - 1)}
	case err != nil || percent > 100:
		return nil
	}
	p := percent / 100
	for _, position := range []float64{p * (n - 1), float64(stats.Rank(p, sample.Len())), math.Floor(p * n), math.Floor(p * (n - 1)), p*(n+1) - 1} {
		if v := sample.Interpolated(position); !slices.Contains(values, v) {
			values = append(values, v)
		}
	}
	return values
}
