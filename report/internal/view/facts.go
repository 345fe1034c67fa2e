package view

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/traceaudit/traceaudit/internal/mark"
	"github.com/traceaudit/traceaudit/internal/words"
	"github.com/traceaudit/traceaudit/schema"
)

// Fact is a labelled part of a run's summary, in the words that every format for people shares.
type Fact struct {
	Label string
	Lines []string
}

// Facts lists what the run shows. It leaves out a topic of which the evidence says nothing.
func Facts(run *schema.Run) []Fact {
	return stated([]Fact{
		{"System", system(run)}, {"Labels", Labels(run)}, {mark.Declared, Declared(run)}, {"Observed", observed(run)}, {mark.Requests, Ledger(run)},
		{mark.Rates, Rates(run)}, {"Phases", phases(run.Phases)}, {"Cost", cost(run)},
	})
}

func stated(facts []Fact) []Fact {
	return slices.DeleteFunc(facts, func(f Fact) bool { return len(f.Lines) == 0 })
}

// toolless are the formats that name no tool.
var toolless = []string{"canonical", "script", "table"}

func system(run *schema.Run) []string {
	s, tool := run.Config.System, cmp.Or(run.Config.Run.Tool, When(!slices.Contains(toolless, run.Format), run.Format))
	return Line(s.Name, s.Model, s.Precision, s.Hardware, When(tool != "", strings.TrimSpace("measured with "+tool+" "+run.Config.Run.ToolVersion)))
}

// Labels gives the owner's labels as one line of key=value pairs, or none.
func Labels(run *schema.Run) []string {
	keys := slices.Sorted(maps.Keys(run.Labels))
	return Line(Each(keys, func(key string) string { return key + "=" + run.Labels[key] })...)
}

// Declared words the load and the SLO that a run states.
func Declared(run *schema.Run) []string {
	c := run.Config
	load := c.Arrival.String() + When(c.Window.Duration.IsKnown(), When(c.Arrival.ThinkTime.Or(0) > 0, ",")+" for "+Shown(c.Window.Duration))
	return Line(load, When(c.SLO != schema.SLO{}, "SLO "+c.SLO.String()))
}

func observed(run *schema.Run) []string {
	o, closed := run.Arrival.Observed, run.Config.Arrival.Mode == schema.Closed
	behavior := map[schema.Behavior]string{
		schema.OnSchedule:       Either(o.ScheduleRebuilt, "sends on the declared schedule", "sends on schedule"),
		schema.CompletionDriven: "sends waited for responses",
		schema.AllAtOnce:        "all sent at once",
		schema.NoDependenceSeen: "no sign that sends waited for responses",
		schema.BehaviorUnknown:  Either(run.Series == nil, "no send times", "unknown whether sends waited for responses"),
	}[o.Behavior]
	if o.Behavior != schema.CompletionDriven && closed && o.CV.IsKnown() {
		behavior = ""
	}
	flight := When(o.MeanInFlight.IsKnown(), "a mean of "+words.Number(o.MeanInFlight.Or(0))+" in flight")
	if o.PeakInFlight.IsKnown() {
		flight = fmt.Sprintf("up to %s in flight (mean %s)", Count(o.PeakInFlight), words.Number(o.MeanInFlight.Or(0)))
	}
	return Line(behavior, flight, When(o.CV.IsKnown() && !closed, "CV of gaps "+words.Number(o.CV.Or(0))),
		When(o.ThinkTime.IsKnown() && closed, "think time "+Shown(o.ThinkTime)))
}

// Ledger writes the two sums at the cutoff, and the second again if more is known later.
func Ledger(run *schema.Run) []string {
	c, e := run.Cohort, run.Eventual
	var lines []string
	switch {
	case c.Intended.IsKnown():
		lines = append(lines, fmt.Sprintf("%s intended = %s sent + %s %s", Count(c.Intended), Count(c.Dispatched), Count(c.Undispatched), Unsent(run).Name))
	case c.Dispatched.IsKnown() || c.Success.IsKnown():
		lines = append(lines, "number intended unknown")
	default:
		return []string{Unknown}
	}
	lines = append(lines, outcomes(c, When(run.Rates.Window.IsKnown() || c != e, " at the cutoff")))
	c.Intended, c.Undispatched, c.Retries = e.Intended, e.Undispatched, e.Retries
	if c != e {
		lines = append(lines, "in the end: "+outcomes(e, ""))
	}
	if aside := Line(When(e.Retries.Or(0) > 0, words.Of(e.Retries.Or(0), "retry")), When(e.Warmup.Or(0) > 0, words.Of(e.Warmup.Or(0), "warm-up request"))); aside != nil {
		lines = append(lines, "not counted: "+aside[0])
	}
	return lines
}

// Term is one part of a sum.
type Term struct {
	Name string
	N    schema.Optional[int]
}

// Unsent is the part of the intended requests that had not gone out at the cutoff.
func Unsent(run *schema.Run) Term {
	return Term{Either(run.Eventual.Undispatched == run.Cohort.Undispatched, "never sent", "unsent at the cutoff"), run.Cohort.Undispatched}
}

// OutcomeTerms lists the parts of the requests that were sent.
func OutcomeTerms(c schema.Counts) []Term {
	return []Term{{"succeeded", c.Success}, {"rejected", c.Rejected}, {"failed", c.Failed}, {"timed out", c.Timeout},
		{"cancelled", c.Cancelled}, {"unfinished", c.Unfinished}}
}

func outcomes(c schema.Counts, moment string) string {
	var known, missing []string
	for i, t := range OutcomeTerms(c) {
		switch {
		case !t.N.IsKnown():
			missing = append(missing, t.Name)
		case i == 0 || t.N.Or(0) > 0:
			known = append(known, Count(t.N)+" "+t.Name+When(t.Name == "unfinished", moment))
		}
	}
	switch {
	case len(known) == 0:
		return Count(c.Dispatched) + " sent, outcomes unknown"
	case len(missing) == 1:
		known = append(known, "unknown "+missing[0])
	case len(missing) > 1:
		known = append(known, "unknown others")
	}
	return Count(c.Dispatched) + " sent = " + strings.Join(known, " + ")
}

// Rates gives a line of rates, and a second where the run is too small to show a shortfall.
func Rates(run *schema.Run) []string {
	r, mode := run.Rates, run.Config.Arrival.Mode
	intended := Shown(r.Intended) + " intended"
	if !r.Intended.IsKnown() && (mode == schema.Closed || mode == schema.Batch) {
		intended = "none intended"
	}
	lines := Line(intended, Shown(r.Dispatched)+" sent", Shown(r.Success)+" succeeded", When(r.Goodput.IsKnown(), Shown(r.Goodput)+" within the SLO"),
		When(r.OutputTokens.IsKnown(), strings.Replace(Shown(r.OutputTokens), "/s", " output tokens/s", 1)))
	const worthSaying = 0.05
	if gap := run.Arrival.Observed.UnseenGap.Or(0); gap >= worthSaying && !Fired(run, RateGap) {
		lines = append(lines, fmt.Sprintf("a run of this size can hide a shortfall of up to %v in the rate sent", schema.Share(gap)))
	}
	return lines
}

func phases(p schema.Phases) []string {
	return Line(When(p.ColdStart.IsKnown(), "cold start "+Shown(p.ColdStart)),
		When(p.BurstRecovery.IsKnown(), "recovered "+Shown(p.BurstRecovery)+" after the burst"),
		When(p.NotRecoveredWithin.IsKnown(), "not recovered within "+Shown(p.NotRecoveredWithin)+" of the burst"),
		When(p.BurstFailures.IsKnown(), fmt.Sprintf("%s of its %s didn't succeed", Count(p.BurstFailures), words.Of(p.BurstRequests.Or(0), "request"))))
}

func cost(run *schema.Run) []string {
	c, currency := run.Cost, run.Config.Cost.Currency
	return Line(When(c.PerSuccess.IsKnown(), money(c.PerSuccess.Or(0), currency)+" per success"),
		When(c.PerGood.IsKnown(), money(c.PerGood.Or(0), currency)+" per success within the SLO"),
		When(c.BilledRetries.Or(0) > 0, words.Of(c.BilledRetries.Or(0), "billed retry")))
}
