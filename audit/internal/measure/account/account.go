// Package account gives a run's counts, rates, latencies and work, from its rows or else from its summary.
package account

import (
	"sync"

	"github.com/traceaudit/traceaudit/audit/internal/measure/cohort"
	"github.com/traceaudit/traceaudit/audit/internal/measure/stats"
	"github.com/traceaudit/traceaudit/audit/internal/trace"
	"github.com/traceaudit/traceaudit/schema"
)

// Account is what the evidence says happened in a run: its counts, rates, latencies and work.
type Account struct {
	*trace.Evidence
	Limits Thresholds
	// HasRows is false when there are only summary figures, or a sample of the rows.
	HasRows bool
	Faults  cohort.RowFaults
	Ledger
	Rates   schema.Rates
	Latency schema.Latencies
	// ZeroTTFTs counts the successes whose first token took no time.
	ZeroTTFTs int
	Sends     Sends
	Lateness  Lateness
	Work      Work
	Series    *schema.Series

	// Cohort and Flight are nil without rows.
	Cohort *cohort.Cohort
	Flight *cohort.Flight
	// Workers share out the passes over the rows.
	Workers stats.WorkerPool
	// Aligned is the part of arrival.schedule from the window's start on, timed from there.
	Aligned trace.Times
	// LatencyTick can take a pass over all rows, and every figure and claim asks for it.
	LatencyTick func() trace.Nanos
	// Edges takes several passes, and only reported figures ask for it.
	Edges func() Edges
}

// New counts a run, on up to so many goroutines. It takes the trace away from the evidence, and fails when the config's
// window can't be laid on it.
func New(evidence *trace.Evidence, limits Thresholds, jobs int) (*Account, error) {
	if evidence.Trace == nil || evidence.Habits.RowsSampled {
		return count(evidence, nil, limits), nil
	}
	c, err := cohort.New(evidence, jobs)
	if err != nil {
		return nil, err
	}
	return count(evidence, c, limits), nil
}

// Under counts the same run again, under other thresholds.
func (a *Account) Under(limits Thresholds) *Account { return count(a.Evidence, a.Cohort, limits) }

func count(evidence *trace.Evidence, c *cohort.Cohort, limits Thresholds) *Account {
	a := &Account{Evidence: evidence, Limits: limits, HasRows: c != nil, Cohort: c, Aligned: evidence.Schedule, Workers: 1}
	a.LatencyTick = sync.OnceValue(func() trace.Nanos { return findLatencyTick(a) })
	a.Edges = sync.OnceValue(func() Edges { return findEdges(a) })
	if a.HasRows {
		a.Faults, a.Workers = c.Faults, c.WorkerPool
		measureRows(a)
	} else {
		a.Ledger = countSummary(a)
		a.Work = summaryWork(a)
	}
	a.Sends = describeSends(a)
	a.Lateness = findSchedule(a)
	// The intended times are sorted late, into a buffer that the latencies no longer need.
	a.Workers.Do(append(fromIntendedTasks(a), func() { sortDue(a) }, func() { a.Series = newSeries(a) }, func() { judgeLateness(a) })...)
	a.Rates = workOutRates(a)
	return a
}

// measureRows makes the passes over all rows that need no verdict on the load.
func measureRows(a *Account) {
	c, f := a.Cohort, new(cohort.Flight)
	a.Flight, a.Aligned = f, c.Align(a.Schedule)
	c.Do(func() { f.SortSends(c) }, func() { f.SortEnds(c) }, func() {
		markFalseSuccesses(a)
		a.Ledger, a.Sends.scheduled = countRows(a), recordsSchedule(a)
	})
	c.Do(append(latencyTasks(a), func() { countWork(a) }, func() {
		if a.Eventual.Success.IsKnown() {
			a.Work.AtCutoff.Good, a.Work.Eventual.Good = countGood(a)
		}
	}, func() { f.Settle(c) })...)
}

// Timed reports whether the declared mode sends by the clock, whatever the service does.
func (a *Account) Timed() bool {
	mode := a.Config.Arrival.Mode
	return mode == schema.Open || mode == schema.Schedule
}

// TimedOutcome is that of the requests whose latencies stand for the run. It is no success where no outcome is recorded.
func (a *Account) TimedOutcome() trace.Outcome {
	if !a.Eventual.Success.IsKnown() {
		return trace.Unrecorded
	}
	return trace.Success
}

// MedianLatency is that of the rows' successes, else the reported one.
func (a *Account) MedianLatency() schema.Optional[schema.Seconds] {
	return a.Latency.E2E.Success.P50.Else(Stated(a.Config.Reported.E2E, "p50", "mean"))
}

// Stated returns the first of the named latency figures that is reported.
func Stated(figures map[string]schema.Stated, names ...string) schema.Optional[schema.Seconds] {
	for _, name := range names {
		if figure, ok := figures[name]; ok {
			return schema.Known(schema.Seconds(figure.Value))
		}
	}
	return schema.Optional[schema.Seconds]{}
}

// HasBurst reports whether part of the load is marked as a burst.
func (a *Account) HasBurst() bool { return a.HasRows && a.Cohort.Bursty }
