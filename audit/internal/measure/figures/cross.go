package figures

import (
	"fmt"
	"strconv"

	"github.com/traceaudit/traceaudit/audit/internal/measure/account"
	"github.com/traceaudit/traceaudit/schema"
)

// crossCheck holds the figures that the rows can't verify against each other.
func crossCheck(a *account.Account, figures []Figure) {
	contradict := func(name, why string) {
		for i := range figures {
			if f := &figures[i]; f.Name == name && (f.Status == schema.Unverifiable || (!a.HasRows && f.Status == schema.Reproduced)) {
				f.Status, f.Basis, f.Contradicted = schema.Mismatch, why, true
				f.Declared = nil // No repeat can make up for it.
			}
		}
	}
	for name, why := range a.Tally.Refuted {
		contradict(name, why)
	}
	for _, t := range reportedTimings(a) {
		checkOrder(a, t, contradict)
		checkAgainstDuration(a, t, contradict)
	}
	reported := a.Config.Reported
	for _, name := range inOrder(reported.TTFT) {
		// A request without a first token is in the one population and not in the other, so allow more than rounding.
		if e2e, ok := reported.E2E[name]; ok && above(a, reported.TTFT[name], e2e, 1.05) {
			contradict("ttft."+name, fmt.Sprintf("it is above the reported e2e %s of %v", name, schema.Seconds(e2e.Value)))
		}
	}

	throughput, hasThroughput := reported.Throughput.Get()
	if !hasThroughput {
		if rate, ok := a.Rates.Success.Get(); ok && a.HasRows {
			throughput = schema.Stated{Value: float64(rate) * (1 + a.Limits.Throughput)}
		} else {
			return
		}
	}
	if goodput, ok := reported.Goodput.Get(); ok && above(a, goodput, throughput, 1) {
		contradict("goodput", "it is above the rate of all successes")
	}
	limit, capped := a.Config.Arrival.Concurrency.Get()
	if mean, ok := reported.E2E["mean"]; ok && capped && !a.Habits.CountsSessions && !a.Habits.TimesFromSchedule && !a.Habits.RateVaries {
		// Little's law.
		if inFlight := (throughput.Value - roundingOf(throughput)) * (mean.Value - roundingOf(mean)); inFlight > 1.1*float64(limit)*batchSize(a) {
			contradict("throughput", fmt.Sprintf("with the reported mean latency it takes %.1f requests in flight, and at most %d were declared", inFlight, limit))
		}
	}
}

// checkAgainstDuration finds a latency that is longer than the whole run. A tool's clock may start a moment late.
func checkAgainstDuration(a *account.Account, t reportedTiming, contradict func(name, why string)) {
	const late = 1.1
	if _, excused := a.Habits.Unverifiable[t.name]; a.HasRows || excused || !a.DurationHoldsAll() {
		return
	}
	duration := a.Tally.Duration.Or(0)
	run := schema.Stated{Value: float64(duration + a.Limits.Lag), Step: float64(a.Tally.DurationStep)}
	for name, figure := range t.figures {
		if above(a, figure, run, late) {
			contradict(t.name+"."+name, fmt.Sprintf("the whole run lasted %v", duration))
		}
	}
}

// batchSize is how many prompts one request may carry, by the owner's labels. A throughput may count those.
func batchSize(a *account.Account) float64 {
	size := 1
	for _, key := range []string{"batch", "batch_size", "batch_size_requested", "bs"} {
		if n, err := strconv.Atoi(a.Labels[key]); err == nil {
			size = max(size, n)
		}
	}
	return float64(size)
}

// above reports whether x is more than factor times y, beyond their rounding.
func above(a *account.Account, x, y schema.Stated, factor float64) bool {
	return x.Value-roundingOf(x) > (y.Value+roundingOf(y))*(factor+a.Limits.Figure)
}

// checkOrder finds percentiles out of order, and a mean that they rule out. A mean above the p95 is possible.
func checkOrder(a *account.Account, t reportedTiming, contradict func(name, why string)) {
	fixed := func(s schema.Stated) schema.Stated {
		s.Step += 2 * float64(a.Habits.Slack.Fixed[t.name].Seconds())
		return s
	}
	mean, hasMean := t.figures["mean"]
	previous := ""
	for _, name := range inOrder(t.figures) {
		p, placed := statistic(name).position()
		if !placed {
			continue
		}
		figure := fixed(t.figures[name])
		if previous != "" && above(a, t.figures[previous], figure, 1) {
			contradict(t.name+"."+name, fmt.Sprintf("it is below the reported %s of %v", previous, schema.Seconds(t.figures[previous].Value)))
		}
		previous = name

		// A share of 1 - p took at least this long, which alone sets a floor under the mean. Half of that is asked for,
		// since few requests make the share uncertain.
		floor := schema.Stated{Value: figure.Value * (1 - p) / 2, Step: figure.Step}
		if name == "min" {
			floor = figure
		}
		if hasMean && (above(a, floor, mean, 1) || (name == "max" && above(a, mean, figure, 1))) {
			contradict(t.name+".mean", fmt.Sprintf("it doesn't fit the reported %s of %v", name, schema.Seconds(figure.Value)))
		}
	}
}
