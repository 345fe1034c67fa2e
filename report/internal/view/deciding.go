package view

import (
	"fmt"
	"slices"

	"github.com/traceaudit/traceaudit/internal/figure"
	"github.com/traceaudit/traceaudit/internal/words"
	"github.com/traceaudit/traceaudit/schema"
)

// withFigure gives the answer with the figure that decides it, or else says most about it, and tells whether that
// figure is only reported.
func (a StudyAnswer) withFigure() (text string, reported bool) {
	if served := a.loopServed(); served.IsKnown() && a.Status == schema.ClaimUntested && !a.AsReported.IsKnown() {
		return a.Words() + ": closed loop served " + ValueText(served, func(v float64) string { return schema.Rate(v).String() }), served.Reported
	}
	at := slices.Index(a.Study.Members, a.Deciding)
	if missed := a.loopsAt(a.MissedAt); missed != nil && a.onlyClosedLoops() && a.Status == schema.ClaimUntested && !a.AsReported.IsKnown() {
		at = missed[0]
	}
	if at < 0 || a.Own.Grounds == nil || a.Own.Alone != nil {
		return a.Words(), false
	}
	run := a.Study.Members[at]
	var deciding string
	if run == a.Deciding && len(a.Own.Grounds.Counts) > 0 {
		deciding = a.countedFigure()
	} else {
		deciding, reported = tightestFigure(a.Own.Claim, a.Study.Values[at])
	}
	if deciding == "" {
		return a.Words() + map[schema.Mode]string{"": ": load unstated", schema.Batch: ": sent all at once"}[run.Config.Arrival.Mode], false
	}
	return a.Words() + ": " + deciding + atLoad(run), reported
}

var hindrances = map[schema.Hindrance]string{
	schema.OtherWork:    " (not shown on your workload)",
	schema.InDoubt:      " (evidence in doubt)",
	schema.NotSustained: " (not shown to last)",
}

// caveat follows an answer's figure, and says why that can't be taken at its word.
func (a StudyAnswer) caveat() string {
	switch {
	case a.copied:
		return " (same rows as another run)"
	case a.Status != schema.ClaimUntested || a.AsReported.IsKnown() || a.Own.Grounds == nil:
		return ""
	}
	// A figure of closed loops may be another run's than the deciding one's, and only the work is the same in all.
	hindrance := a.Own.Grounds.Hindrance
	return When(hindrance == schema.OtherWork || !a.onlyClosedLoops(), hindrances[hindrance])
}

// atLoad ends a figure with the run's load: the measured rate where rows give one, and else the declared load.
func atLoad(run *schema.Run) string {
	load := run.Config.Arrival
	sent, measured := run.Rates.Dispatched.Get()
	switch {
	case load.Mode == schema.Open && measured && figure.HasRows(run):
		return " at " + sent.String()
	case load.Mode == "":
		return ", load unstated"
	case LoadWords(load) == string(load.Mode) || load.Mode == schema.Batch:
		return ", " + LoadWords(load)
	}
	return " at " + LoadWords(load)
}

// countedFigure is the share of the deciding run's rows within the claim's tightest limit. It is empty where the rows
// of that run alone don't explain the answer.
func (a StudyAnswer) countedFigure() (text string) {
	claim, least := a.Own.Claim, 1.0
	for i, c := range a.Own.Grounds.Counts {
		all := c.Met + c.Missed + c.Unresolved
		if c.Met+c.Missed == 0 || i > len(claim.Percentiles) {
			continue
		}
		needed, within := claim.Attainment.Or(schema.DefaultAttainment), "in limits"
		if i > 0 {
			limit := claim.Percentiles[i-1]
			needed, within = limit.Percentile/100, "within "+timingName(limit.Metric)+" "+limit.Limit.String()
		}
		good, bound := c.Met, "at least "
		if a.Status == schema.Contradicted {
			good, bound = c.Met+c.Unresolved, "at most "
		}
		if share := float64(good) / float64(all); share-needed < least {
			least, text = share-needed, fmt.Sprintf("%s%v %s", When(c.Unresolved > 0, bound), schema.Share(share), within)
		}
	}
	return When(a.Status != schema.Contradicted || least < 0, text)
}

// limitsOf gives each of a claim's limits as one on a percentile.
func limitsOf(claim schema.Claim) []schema.PercentileLimit {
	limits := slices.Clone(claim.Percentiles)
	for i, most := range []schema.Optional[schema.Seconds]{claim.SLO.TTFT, claim.SLO.TPOT, claim.SLO.E2E} {
		if most.IsKnown() {
			limits = append(limits, schema.PercentileLimit{
				Metric: []string{"ttft", "tpot", "e2e"}[i], Percentile: 100 * claim.Attainment.Or(schema.DefaultAttainment), Limit: most.Or(0),
			})
		}
	}
	return limits
}

// tightestFigure gives a run's failures if they alone miss the claim, and else the timing that is largest beside its limit.
func tightestFigure(claim schema.Claim, values map[string]figure.Value) (text string, reported bool) {
	failed, sent := values[figure.Unsuccessful], values[figure.Sent].Or(0)
	if sent > 0 && (sent-failed.Or(0))/sent < claim.Attainment.Or(schema.DefaultAttainment) {
		return ValueText(failed, func(n float64) string { return schema.Share(n / sent).String() }) + " failed", failed.Reported
	}
	tightest := 0.0
	for _, limit := range limitsOf(claim) {
		m := nearestStatistic(limit, values)
		if v := values[m.Name]; v.Or(0)/float64(limit.Limit) > tightest {
			tightest, text, reported = v.Or(0)/float64(limit.Limit), m.Label+" "+ValueText(v, m.Show), v.Reported
		}
	}
	return text, reported
}

// nearestStatistic is the lowest known percentile that covers the limit's, or else the highest one, or else the mean.
func nearestStatistic(limit schema.PercentileLimit, values map[string]figure.Value) Measure {
	nearest := TimingMeasure(limit.Metric, "mean")
	for _, percentile := range []float64{50, 75, 90, 95, 99, 99.9} {
		if m := TimingMeasure(limit.Metric, "p"+words.Number(percentile)); values[m.Name].IsKnown() {
			nearest = m
			if percentile >= limit.Percentile {
				break
			}
		}
	}
	return nearest
}
