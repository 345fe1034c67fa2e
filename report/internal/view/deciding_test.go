package view

import (
	"slices"
	"testing"

	"github.com/traceaudit/traceaudit/internal/figure"
	"github.com/traceaudit/traceaudit/schema"
)

// peak asks for 10/s, with 99% within TTFT 2 s and half within e2e 10 s.
var peak = schema.Claim{
	Arrival:     schema.Arrival{Mode: schema.Open, Rate: schema.Known[schema.Rate](10)},
	SLO:         schema.SLO{TTFT: schema.Known[schema.Seconds](2)},
	Percentiles: []schema.PercentileLimit{{Metric: "e2e", Percentile: 50, Limit: 10}},
}

func asReported(figures map[string]float64) map[string]figure.Value {
	values := map[string]figure.Value{}
	for name, v := range figures {
		values[name] = figure.Value{Optional: schema.Known(v), Reported: true}
	}
	return values
}

func TestTheTightestFigure(t *testing.T) {
	for want, figures := range map[string]map[string]float64{
		"":                {"tpot.p99": 9},
		"TTFT p99 1.5 s*": {"ttft.p50": 1, "ttft.p99": 1.5, "e2e.p50": 5, "e2e.p99": 90},
		"e2e p50 9 s*":    {"ttft.p99": 1.5, "e2e.p50": 9},
		"TTFT mean 3 s*":  {"ttft.mean": 3},
		"2%* failed":      {"ttft.p99": 9, figure.Sent: 100, figure.Unsuccessful: 2},
		"TTFT p99 9 s*":   {"ttft.p99": 9, figure.Sent: 100, figure.Unsuccessful: 1},
	} {
		if got, _ := tightestFigure(peak, asReported(figures)); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestTheCountedFigure(t *testing.T) {
	all := schema.LimitCount{Met: 100}
	for _, c := range []struct {
		status schema.ClaimStatus
		counts []schema.LimitCount
		want   string
	}{
		{schema.Supported, []schema.LimitCount{all, all}, "100% in limits"},
		{schema.Contradicted, []schema.LimitCount{all, {Met: 20, Missed: 80}}, "20% within e2e 10 s"},
		{schema.Contradicted, []schema.LimitCount{{Met: 50, Missed: 40, Unresolved: 10}, all}, "at most 60% in limits"},
		{schema.ClaimUntested, []schema.LimitCount{{Met: 50, Missed: 40, Unresolved: 10}, all}, "at least 50% in limits"},
		{schema.Contradicted, []schema.LimitCount{all, all}, ""},
		{schema.ClaimUntested, []schema.LimitCount{{Unresolved: 100}}, ""},
	} {
		a := StudyAnswer{StudyClaim: schema.StudyClaim{Status: c.status}, Own: &schema.ClaimAnswer{Claim: peak, Grounds: &schema.Grounds{Counts: c.counts}}}
		if got := a.countedFigure(); got != c.want {
			t.Errorf("%s %v: got %q, want %q", c.status, c.counts, got, c.want)
		}
	}
}

// loop is the answer of a study whose repeats of 8 in flight met the limits, at some throughputs.
func loop(name string, throughputs ...float64) StudyAnswer {
	a := StudyAnswer{Own: &schema.ClaimAnswer{Claim: peak}}
	a.Status, a.Load, a.HighestLoadAsReported, a.Study.Name = schema.ClaimUntested, schema.ByConcurrency, schema.Known(8.0), name
	for _, throughput := range throughputs {
		run := &schema.Run{Config: schema.Config{Arrival: schema.Arrival{Mode: schema.Closed, Concurrency: schema.Known(8)}}}
		a.Study.Members = append(a.Study.Members, run)
		a.Study.Values = append(a.Study.Values, asReported(map[string]float64{figure.Throughput: throughput}))
	}
	return a
}

func TestADecisionsHeadline(t *testing.T) {
	with := func(name string, status schema.ClaimStatus) StudyAnswer {
		a := loop(name)
		a.Status = status
		return a
	}
	const none = "None of 2 studies is shown to serve peak."
	for want, answers := range map[string][]StudyAnswer{
		"A is shown to serve peak.":                                                              {with("A", schema.Supported)},
		"A is not shown to serve peak. It is shown to miss it.":                                  {with("A", schema.Contradicted)},
		"1 of 2 studies is shown to serve peak: B.":                                              {loop("A", 12), with("B", schema.Supported)},
		none + " A and B met your limits at a lighter load as reported.":                         {loop("A", 9), loop("B", 12, 9)},
		none + " B met your limits at that rate or more as reported, but only in a closed loop.": {loop("A", 9), loop("B", 10)},
		none: {loop("A"), loop("B")},
	} {
		if got := (Decision{ID: "peak", Answers: answers}).Headline(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestAGoodFigureThatDoesNotCountSaysWhy(t *testing.T) {
	for want, c := range map[string]struct {
		claim     schema.StudyClaim
		hindrance schema.Hindrance
		copied    bool
	}{
		"untested: 100% in limits, load unstated | unknown":                              {claim: schema.StudyClaim{Status: schema.ClaimUntested}},
		"untested: 100% in limits, load unstated (not shown on your workload) | unknown": {claim: schema.StudyClaim{Status: schema.ClaimUntested}, hindrance: schema.OtherWork},
		"untested: 100% in limits, load unstated (evidence in doubt) | unknown":          {claim: schema.StudyClaim{Status: schema.ClaimUntested}, hindrance: schema.InDoubt},
		"supported: 100% in limits, load unstated (same rows as another run) | unknown":  {claim: schema.StudyClaim{Status: schema.Supported}, copied: true},
		"contradicted: load unstated | not met":                                          {claim: schema.StudyClaim{Status: schema.Contradicted}, hindrance: schema.OtherWork},
	} {
		run, grounds := &schema.Run{}, &schema.Grounds{Hindrance: c.hindrance, Counts: []schema.LimitCount{{Met: 100}}}
		a := StudyAnswer{StudyClaim: c.claim, Deciding: run, Own: &schema.ClaimAnswer{Claim: peak, Grounds: grounds}, copied: c.copied}
		a.Study.Members = []*schema.Run{run}
		answer, _ := a.withFigure()
		if got := answer + a.caveat() + " | " + a.costAtDemand(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestEachCaveatHasItsReason(t *testing.T) {
	untested := func(name, reason string, hindrance schema.Hindrance) StudyAnswer {
		a := StudyAnswer{Own: &schema.ClaimAnswer{Answer: schema.Answer{Reason: reason}, Grounds: &schema.Grounds{Hindrance: hindrance}}}
		a.Status, a.Study.Name = schema.ClaimUntested, name
		return a
	}
	got := whyUntested([]StudyAnswer{untested("A", "Gaps.", schema.InDoubt), untested("B", "Stubs.", schema.InDoubt), untested("C", "Short.", schema.OtherWork)})
	if want := []string{"Why A is untested: Gaps.", "Why C is untested: Short."}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
