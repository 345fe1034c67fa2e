// Package cohort turns rows into the requests that count: it joins attempts, sets the warm-up aside, lays the window
// and applies the follow-up.
package cohort

import (
	"errors"
	"fmt"
	"slices"

	"github.com/traceaudit/traceaudit/audit/internal/measure/stats"
	"github.com/traceaudit/traceaudit/audit/internal/trace"
	"github.com/traceaudit/traceaudit/schema"
)

// Cohort holds the logical requests that count, as they are eventually known.
type Cohort struct {
	*Requests
	*stats.Workspace
	// Joined holds the attempts of the requests that had several, and Retries its rows that are later attempts.
	Joined  *Requests
	Retries []int
	// recorded is what the trace itself says of the requests that count, before any follow-up.
	recorded *Requests
	// Warmups are the requests left out: by their phase, and by beginning before the window.
	Warmups [2]*Requests
	// LateRetries counts the attempts that only the follow-up has, and WarmRetries those in a phase of warm-up.
	LateRetries, WarmRetries int

	// Start and Cutoff are unknown in a trace without times.
	Start, Cutoff trace.Nanos
	Windowed      bool
	// Outlived is true when something can have happened after the cutoff: there is a window, or a follow-up.
	Outlived bool
	// WatchedUntil and followedUntil are when the trace and the follow-up stopped recording.
	WatchedUntil, followedUntil trace.Nanos
	// Judged is false when no row says how its request ended.
	Judged bool
	// Bursty is true when part of the load was declared a burst, and the sends don't refute it. No one rate describes it then.
	Bursty bool
	Burst  Burst
	// EndsDerived is true when sends or ends were worked out from durations, and so were rounded separately.
	EndsDerived bool
	// FirstTokensDerived is true when first tokens are recorded only as durations.
	FirstTokensDerived bool
	// Faults are those of the rows behind the requests.
	Faults RowFaults
}

// New selects the requests that count. It takes the trace away from the evidence, since it rearranges the rows in place.
// It fails when the window or the follow-up can't be laid on the trace.
func New(e *trace.Evidence, jobs int) (*Cohort, error) {
	t := e.Trace
	e.Trace = nil
	space := &stats.Workspace{WorkerPool: stats.NewWorkerPool(jobs, t.Rows), BufferPool: stats.BufferPool{Room: t.Rows}}
	c := &Cohort{Requests: newRequests(t, space.WorkerPool), Workspace: space, followedUntil: trace.NoTime,
		EndsDerived: t.E2E != nil, FirstTokensDerived: t.FirstTokenAt == nil && t.TTFT != nil}

	// Warm-up often numbers its requests from 0 again, so it is folded apart.
	warm := &Requests{}
	if c.Phase != nil {
		warm = c.setAside(func(i int) bool { return c.Phase[i] == trace.Cold || c.Phase[i] == trace.Warmup }, c.WorkerPool)
	}
	_, warmRetries := warm.fold(space, &RowFaults{})
	c.Warmups[0], c.WarmRetries = warm, len(warmRetries)
	c.Faults.UntiedRetries = c.untiedRetries()
	c.Joined, c.Retries = c.fold(space, &c.Faults)
	c.recorded = c.Requests

	err := c.layWindow(e.Config.Window)
	if err != nil {
		return nil, err
	}
	if e.FollowUp != nil {
		if !c.RequestID.Present() {
			return nil, errors.New("a follow-up is matched by request_id, and the trace has none. " +
				"Map it under columns, or leave the follow-up out")
		}
		c.follow(newRequests(e.FollowUp, 1))
	}
	c.Burst = c.judgeBurst(e.Config.Arrival)
	c.Bursty = c.Burst.Raised || (c.Burst.Labelled && !c.Burst.Timed)
	c.Judged = slices.ContainsFunc(c.Outcome, trace.Outcome.Settled)
	for i, m := range c.Marks {
		if m&disordered != 0 {
			c.Faults.Disordered.Add(c.RequestID.At(i))
		}
	}
	return c, nil
}

// layWindow fixes the start and the cutoff, and leaves out what began before the start.
func (c *Cohort) layWindow(window schema.Window) error {
	var first, last trace.Nanos
	c.Do(func() { first = c.firstBegin() }, func() { last = c.LastEvent() })
	c.Start, c.Cutoff, c.WatchedUntil, c.Warmups[1] = first, last, last, &Requests{}
	given, placed := window.Start.Get()
	duration, limited := window.Duration.Get()
	start := trace.Nanos(given).Bounded()
	if !first.Known() {
		// With no send times, only a declared start can place the window, and only the ends tell what lies before it.
		if placed && limited && last.Known() {
			c.leaveOut(start, c.EndedAt.At)
			c.cutAfter(start, duration)
		}
		return nil
	}
	if placed {
		c.Start = start
		c.leaveOut(start, c.Begin)
	}
	if limited {
		c.cutAfter(c.Start, duration)
		c.Windowed, c.WatchedUntil = true, max(last, c.Cutoff)
	}
	if c.Rows == 0 || (c.Windowed && c.firstBegin() >= c.Cutoff) {
		return fmt.Errorf("the window holds no request: window.start is %.3f s, and the trace's clock runs from %.3f s to %.3f s. "+
			"Give window.start on that clock, or leave it out", c.Start.Seconds(), first.Seconds(), max(first, last).Seconds())
	}
	return nil
}

// leaveOut takes the requests whose time is before start for warm-up.
func (c *Cohort) leaveOut(start trace.Nanos, timeOf func(i int) trace.Nanos) {
	c.Warmups[1] = c.setAside(func(i int) bool { return timeOf(i).Known() && timeOf(i) < start }, c.WorkerPool)
}

func (c *Cohort) cutAfter(start trace.Nanos, duration schema.Seconds) {
	c.Cutoff, c.Outlived = min(start+trace.FromSeconds(duration), trace.MaxTime), true
}

// firstBegin is the first intended time, else the first dispatch.
func (c *Cohort) firstBegin() trace.Nanos {
	first := trace.NoTime
	for i := range c.Rows {
		if t := c.Begin(i); t.Known() && (!first.Known() || t < first) {
			first = t
		}
	}
	return first
}

// OutcomeOf is what is eventually known of request i. Where others have an outcome, a row without one is unfinished.
func (c *Cohort) OutcomeOf(i int) trace.Outcome {
	if o := c.Outcome[i]; o != trace.Unrecorded || !c.Judged {
		return o
	}
	return trace.Unfinished
}

// AtCutoff is the state of request i at the cutoff.
func (c *Cohort) AtCutoff(i int) trace.Outcome {
	o := c.OutcomeOf(i)
	if o == trace.Undispatched || c.SentLate(i) {
		return trace.Undispatched
	}
	end := c.EndedAt.At(i)
	if (end.Known() && c.Cutoff.Known() && end > c.Cutoff) || (!end.Known() && c.Marks[i]&FollowedUp != 0) {
		return trace.Unfinished
	}
	return o
}

// SentLate reports whether request i was sent after the cutoff.
func (c *Cohort) SentLate(i int) bool {
	return c.Cutoff.Known() && (c.DispatchedAt.At(i) > c.Cutoff || (c.Windowed && c.Begin(i) >= c.Cutoff))
}

// Age is how long an unfinished request had been waiting when it was last seen.
func (c *Cohort) Age(i int) trace.Nanos {
	seen := c.WatchedUntil
	if c.Marks[i]&stillOpen != 0 {
		seen = max(seen, c.followedUntil)
	}
	if c.Marks[i]&disordered != 0 {
		return 0
	}
	if given := c.Elapsed(i); given.Known() {
		return given
	}
	return max(Between(c.SentAt(i), seen, 0), 0)
}

// Align drops the times of a schedule that the warm-up used, and times the rest from the window's start.
func (c *Cohort) Align(schedule trace.Times) trace.Times {
	used, marked := c.Warmups[1].Rows, c.Warmups[0].Rows
	if len(schedule) > c.Rows+used+marked/2 {
		used += marked
	}
	if used >= len(schedule) {
		return schedule
	}
	shift := Between(c.Start, c.firstBegin(), 0) - schedule[used]
	aligned := make(trace.Times, len(schedule)-used)
	for i := range aligned {
		aligned[i] = schedule[used+i] + shift
	}
	return aligned
}
