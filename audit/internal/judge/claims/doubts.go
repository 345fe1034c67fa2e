package claims

import (
	"fmt"
	"slices"
	"strings"

	"github.com/traceaudit/traceaudit/audit/internal/judge/catalog"
	"github.com/traceaudit/traceaudit/audit/internal/measure"
	"github.com/traceaudit/traceaudit/internal/words"
	"github.com/traceaudit/traceaudit/schema"
)

const untiedRetries = "retries without an id can't be joined to their first attempts"

// restsOn is what the claim needs the run to show truly, besides its rows or its figures.
func (q inquiry) restsOn() catalog.Subjects {
	about := catalog.Load | catalog.Work
	// Against a length that the claim gives, the measured one speaks for itself, unless its mean hides stubs.
	input, output := q.wantedLengths()
	if !input.IsKnown() {
		about |= catalog.PromptLength
	}
	if !output.IsKnown() || q.run.Work.Stubs.Count > 0 {
		about |= catalog.Length
	}
	// A counted share is compared as work, where the claim describes its prompts.
	compared := q.run.Reuse.Sign == measure.CountedReuse && (input.IsKnown() || q.claim.Workload.CachedShare.IsKnown())
	if !compared && !allowsCached(q.claim, q.run.Reuse.Share) {
		about |= catalog.Uncached
	}
	// A long drain lowers the throughput, and leaves the requests before it as they were.
	if r := q.run.Rounds; r.Drained && float64(r.Requests-r.Steady.Sent-q.run.Config.Arrival.Concurrency.Or(0)) > (1-fixed.Filled)*float64(r.Requests) {
		about |= catalog.Sustained
	}
	for _, g := range q.goals {
		about |= g.timings()
	}
	return about
}

// doubts lists what keeps the rows from showing that the claim's SLO was met.
func (q inquiry) doubts(all scores) []string {
	run, about := q.run, q.restsOn()
	doubts := catalog.Doubts(q.findings, catalog.Rows|about)
	if run.HidesFailures() {
		doubts = append(doubts, "the format drops failed requests")
	}
	if run.Work.Recount.Disputed {
		doubts = append(doubts, "the answers' text holds far fewer tokens than were counted")
	}
	if run.Faults.UntiedRetries > 0 {
		doubts = append(doubts, untiedRetries)
	}
	if about&catalog.E2E != 0 && q.placeholderE2E() {
		doubts = append(doubts, "the e2e never varies")
	}
	for _, blank := range q.blanks() {
		if slices.ContainsFunc(all, blank.decides) {
			doubts = append(doubts, blank.clause)
		}
	}
	for _, f := range run.Figures {
		timing, _, _ := strings.Cut(f.Name, ".")
		if rows, known := f.Recomputed.Get(); known && f.Status == schema.Mismatch && metrics[timing].subject&about != 0 && fixed.LeastWork*f.Reported > rows {
			return append(doubts, fmt.Sprintf("the reported %s is much worse than the rows give, so they may not be the whole run", f.Name))
		}
	}
	return doubts
}

// hindrance is empty for a run whose figures count at its own load, and for one that states no load.
func (q inquiry) hindrance(own performance) schema.Hindrance {
	switch reported := q.onlyReported(); {
	case own.work.lighter != nil:
		return schema.OtherWork
	case q.run.Config.Arrival.Mode == "":
		return ""
	case reported && q.figuresInDoubt(), !reported && q.doubts(own.scores) != nil:
		return schema.InDoubt
	case q.unsteady() != nil, reported && !q.keptUp():
		return schema.NotSustained
	}
	return ""
}

// placeholderE2E tells the one case in which an implausible timing is not that of the tokens.
func (q inquiry) placeholderE2E() bool {
	u := q.run.Uniform
	return u.Rows > 0 && !u.FirstToken && catalog.ImplausibleTiming.FiredIn(q.findings)
}

// excuses lists the faults of the evidence that could have caused a miss of these timings, or failures.
func (q inquiry) excuses(timings catalog.Subjects) []string {
	excuses := catalog.Excuses(q.findings, catalog.Rows|catalog.Load|catalog.Work|timings)
	if q.run.Faults.UntiedRetries > 0 {
		excuses = append(excuses, untiedRetries)
	}
	return excuses
}

// unsteady lists the signs that the load could not have gone on. A batch isn't meant to.
func (q inquiry) unsteady() (signs []string) {
	run := q.run
	if run.Config.Arrival.Mode == schema.Batch {
		return nil
	}
	if run.Backlog.Grew.Is(true) || run.Backlog.Rising {
		signs = append(signs, "the backlog kept growing, so the load could not have been sustained")
	}
	lasted, latency := run.Observed.Duration, run.MedianLatency().Or(0)
	users := run.Config.Arrival.Concurrency.Or(0)
	if run.Config.Arrival.Mode == schema.Closed && run.Seen() > 0 && float64(run.Seen()) < fixed.LeastPerSlot*float64(users) {
		return append(signs, fmt.Sprintf("%s are too few to hold a concurrency of %s, which takes %s",
			words.Of(run.Seen(), "request"), words.Count(users), words.Count(int(fixed.LeastPerSlot)*users)))
	}
	// A run of known length that shows no time of sending was one round of requests.
	measured := lasted.IsKnown() || run.Tally.Duration.IsKnown()
	if least := schema.Seconds(fixed.LeastLatencies) * latency; measured && lasted.Or(0) < least {
		// Without send times the length is only an estimate.
		length := "sending was brief"
		if run.Sends.Recorded {
			length = fmt.Sprintf("sending lasted %v", lasted.Or(0))
		}
		signs = append(signs, fmt.Sprintf("%s, and it takes %v (%s median latencies) to show that a load can be sustained",
			length, least, words.Number(fixed.LeastLatencies)))
	}
	return signs
}

// tooShort lists where the run was less than the count or the duration that the claim names.
func (q inquiry) tooShort() (clauses []string) {
	run := q.run
	if wanted := q.claim.Arrival.Requests.Or(0); run.Seen() < wanted {
		clauses = append(clauses, fmt.Sprintf("the run had %s, not %s", words.Of(run.Seen(), "request"), words.Count(wanted)))
	}
	if lasted, wanted := run.Observed.Duration, q.duration(); float64(lasted.Or(0)) < (1-run.Limits.Rate)*float64(wanted) {
		clauses = append(clauses, fmt.Sprintf("the load lasted %s, not %v", orUnknown(lasted), wanted))
	}
	return clauses
}

func orUnknown(lasted schema.Optional[schema.Seconds]) string {
	if seconds, ok := lasted.Get(); ok {
		return seconds.String()
	}
	return "an unknown time"
}

// clientsPart says, in sentences with a space before each, what the client did to leave requests unresolved.
func (q inquiry) clientsPart(all scores) (text string) {
	if !slices.ContainsFunc(all, func(s score) bool { return s.Unresolved > 0 && !s.shown() }) {
		return ""
	}
	if late := lateSends(q.run); late > 0 {
		text += fmt.Sprintf(" The client sent %s late, which is not the service's fault.", words.Of(late, "request"))
	}
	if q.gaveUpEarly(all) {
		text += " Where the client gave up before the limit, nobody knows whether the request would have met it."
	}
	return text
}

func (q inquiry) gaveUpEarly(all scores) bool {
	return len(all) > 0 && all[0].Unresolved > 0 && q.run.Unsuccessful > all[0].Failed
}
