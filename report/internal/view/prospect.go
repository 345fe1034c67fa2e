package view

import (
	"github.com/traceaudit/traceaudit/internal/figure"
	"github.com/traceaudit/traceaudit/internal/lists"
	"github.com/traceaudit/traceaudit/internal/words"
	"github.com/traceaudit/traceaudit/schema"
)

// A prospect is what an answer means to a buyer. Where not all answers fit, the earlier prospects are kept.
type prospect int

const (
	serves prospect = iota
	meets
	// promising met the limits at the claim's load or above, but in a run that can't settle it.
	promising
	// promisingLoop is a closed loop that met the limits while it served the claim's rate.
	promisingLoop
	// lighter met the limits only below the claim's load.
	lighter
	open
	// neverMet missed the limits at some load, and met them at none.
	neverMet
	misses
	fails
	// otherWork says nothing of the claim, since its work was lighter or is unknown.
	otherWork
	unstatedLoad
)

func (a StudyAnswer) prospect() prospect {
	reached, known := a.shareOfLoad()
	switch {
	case a.Status == schema.Supported:
		return serves
	case a.Status == schema.Contradicted:
		return fails
	case a.AsReported.Is(schema.Meets):
		return meets
	case a.AsReported.Is(schema.Misses):
		return misses
	case known && reached >= 1:
		return Either(a.onlyClosedLoops(), promisingLoop, promising)
	case known:
		return lighter
	case a.MissedAt.IsKnown() && !a.highestMet().IsKnown():
		return neverMet
	case a.Load == "":
		return unstatedLoad
	}
	return Either(OnOtherWork(a.Own), otherWork, open)
}

// OnOtherWork reports whether a claim is untested in a run whose work is not shown to be as heavy as the claim's.
func OnOtherWork(c *schema.ClaimAnswer) bool {
	return c.Status == schema.ClaimUntested && c.Grounds != nil && c.Grounds.Hindrance == schema.OtherWork
}

// precedence orders answers by prospect, and within one puts rows before figures that are only reported.
func (a StudyAnswer) precedence() int {
	return 2*int(a.prospect()) + Either(a.HighestLoad.IsKnown(), 0, 1)
}

// highestMet is the highest load at which the limits were met, by rows or as reported.
func (a StudyAnswer) highestMet() figure.Value {
	reported := a.HighestLoadAsReported.Or(0) > a.HighestLoad.Or(0)
	return figure.Value{Optional: Either(reported, a.HighestLoadAsReported, a.HighestLoad), Reported: reported}
}

// shareOfLoad sets the highest load that met the limits against the claim's.
func (a StudyAnswer) shareOfLoad() (share float64, known bool) {
	reached, wanted := a.highestMet(), figure.Float(a.Own.Claim.Arrival.Rate)
	switch {
	case a.onlyClosedLoops():
		reached = a.loopServed()
	case a.Load == schema.ByConcurrency:
		wanted = figure.Float(a.Own.Claim.Arrival.Concurrency)
	}
	return reached.Or(0) / wanted.Or(1), reached.IsKnown() && wanted.IsKnown()
}

// sentence says, after a space, what some answers of one prospect have in common. It is empty where that is no news.
func sentence(subject string, like []StudyAnswer) string {
	n := len(like)
	backed := lists.Count(like, func(a StudyAnswer) bool { return !a.highestMet().Reported })
	asReported := When(backed < n, When(backed > 0, ", some")+" as reported")
	predicate := map[prospect]string{
		meets:         words.Verb(n, "meets", "meet") + " it as reported",
		promising:     "met your limits at that load or more" + asReported + ", but in no run that settles it",
		promisingLoop: "met your limits at that rate or more" + asReported + ", but only in a closed loop",
		lighter:       "met your limits at a lighter load" + asReported,
		misses:        words.Verb(n, "misses", "miss") + " it as reported",
		fails:         words.Verb(n, "is", "are") + " shown to miss it",
	}[like[0].prospect()]
	return When(predicate != "", " "+subject+" "+predicate+".")
}

// onlyClosedLoops reports whether the claim names a rate, and the study has only concurrencies to answer with.
func (a StudyAnswer) onlyClosedLoops() bool {
	return a.Load == schema.ByConcurrency && a.Own.Claim.Arrival.Rate.IsKnown()
}

// loopsAt gives the places in the study of the closed loops of a concurrency.
func (a StudyAnswer) loopsAt(concurrency schema.Optional[float64]) (places []int) {
	for i, run := range a.Study.Members {
		if load := run.Config.Arrival; load.Mode == schema.Closed && concurrency.IsKnown() && figure.Float(load.Concurrency) == concurrency {
			places = append(places, i)
		}
	}
	return places
}

// loopServed is the throughput of the largest closed loop that met the limits, in its slowest repeat.
func (a StudyAnswer) loopServed() (least figure.Value) {
	if !a.onlyClosedLoops() {
		return least
	}
	for _, i := range a.loopsAt(a.highestMet().Optional) {
		if v := a.Study.Values[i][figure.Throughput]; v.IsKnown() && (!least.IsKnown() || v.Or(0) < least.Or(0)) {
			least = v
		}
	}
	return least
}
