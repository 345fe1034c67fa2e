package figures

import (
	"github.com/traceaudit/traceaudit/audit/internal/measure/account"
	"github.com/traceaudit/traceaudit/audit/internal/measure/cohort"
	"github.com/traceaudit/traceaudit/audit/internal/trace"
	"github.com/traceaudit/traceaudit/schema"
)

// goodput holds a reported goodput against the owner's SLO. The reviewer's defines it only if it fits the figure.
func goodput(a *account.Account, reported schema.Stated) Figure {
	f := goodputUnder(a, reported, a.Sides.OwnSLO.Or(a.Config.SLO))
	if f.Undefined && a.Sides.OwnSLO.IsKnown() {
		if ours := goodputUnder(a, reported, a.Config.SLO); ours.Status == schema.Reproduced && agrees(a, reported, ours.Recomputed.Or(0)) {
			return ours
		}
		f.Basis = "the owner states no SLO, and the one that was set isn't shown to give it"
	}
	return f
}

func goodputUnder(a *account.Account, reported schema.Stated, slo schema.SLO) Figure {
	if slo == (schema.SLO{}) {
		f := unverifiable("goodput", schema.InRequestsPerSecond, reported, "no SLO defines it")
		f.Undefined = true
		return f
	}
	atCutoff, eventual, ours := a.GoodUnder(slo)
	if !eventual.IsKnown() {
		return unverifiable("goodput", schema.InRequestsPerSecond, reported, "the evidence lacks the timings that the SLO names")
	}
	const name = "successes within the SLO"
	honest := honestRates(a, name, atCutoff, eventual)
	// A timing rebuilt from its parts can fall on the other side of a limit.
	if len(a.Habits.Slack.Fixed) > 0 {
		for _, near := range []int{-1, 1, -2, 2} {
			honest = append(honest, honestRates(a, name, schema.Optional[int]{}, schema.Known(eventual.Or(0)+near))...)
		}
	}
	misleading := append(targetBasis(a), honestRates(a, "all successes, within the SLO or not,", a.AtCutoff.Success, a.Eventual.Success)...)
	misleading = append(misleading, quotients([]amount{{name + ", late ones included,", eventual}}, sendingStretches(a))...)

	tick := max(a.LatencyTick(), a.FirstTokenTick())
	good, doubtful := a.Goodness(slo, tick)
	bases := windowRates(a, name, good, one).after(honest, misleading)
	if tick > trace.Millisecond {
		bases.doubtful += a.Cohort.Count(func(q *cohort.Requests, i int) bool { return a.Cohort.SentInWindow(q, i) && doubtful(q, i) })
	}
	return judgeRate(a, "goodput", schema.InRequestsPerSecond, reported, ours, bases)
}
