package measure

import (
	"errors"
	"fmt"
	"slices"

	"github.com/traceaudit/traceaudit/audit/internal/trace"
	"github.com/traceaudit/traceaudit/schema"
)

// cohort holds the logical requests that count, as they are eventually known.
type cohort struct {
	*requests
	*workshop
	// attempts are the rows behind them, and retries the later attempts among those.
	attempts *requests
	retries  []int
	// warmups are the requests left out: by their phase, and by beginning before the window.
	warmups [2]*requests
	// lateRetries counts the attempts that only the follow-up has, and warmRetries those in a phase of warm-up.
	lateRetries, warmRetries int

	// start and cutoff are unknown in a trace without times.
	start, cutoff trace.Nanos
	windowed      bool
	// outlived is true when something can have happened after the cutoff: there is a window, or a follow-up.
	outlived bool
	// watchedUntil and followedUntil are when the trace and the follow-up stopped recording.
	watchedUntil, followedUntil trace.Nanos
	// judged is false when no row says how its request ended.
	judged bool
	// hasBurst is true when part of the load was declared a burst, so that no one rate describes it.
	hasBurst bool
	// endsDerived is true when sends or ends were worked out from durations, and so were rounded separately.
	endsDerived bool
}

func newCohort(e *trace.Evidence, jobs int) (*cohort, RowFaults, error) {
	var faults RowFaults
	c := &cohort{workshop: &workshop{crew: newCrew(jobs, e.Trace.Rows)}, endsDerived: e.Trace.E2E != nil, followedUntil: trace.NoTime}
	all := newRequests(e.Trace, c.crew)

	// Warm-up often numbers its requests from 0 again, so it is folded apart.
	warm := &requests{}
	if c.attempts = all; all.Phase != nil {
		c.attempts, warm = all.split(func(i int) bool { return all.Phase[i] != trace.Cold && all.Phase[i] != trace.Warmup })
	}
	warm, warmRetries := c.fold(warm, &RowFaults{})
	c.warmups[0], c.warmRetries = warm, len(warmRetries)
	c.requests, c.retries = c.fold(c.attempts, &faults)
	faults.UntiedRetries = c.attempts.untiedRetries()

	if err := c.layWindow(e.Config.Window); err != nil {
		return nil, faults, err
	}
	if e.FollowUp != nil {
		if c.RequestID.Ends == nil {
			return nil, faults, errors.New("a follow-up is matched by request_id, and the trace has none. " +
				"Map it under columns, or leave the follow-up out")
		}
		c.follow(newRequests(e.FollowUp, 1), &faults)
	}
	c.hasBurst = slices.Contains(c.Phase, trace.Burst)
	c.judged = slices.ContainsFunc(c.Outcome, trace.Outcome.Settled)
	for i, m := range c.marks {
		if m&disordered != 0 {
			faults.Disordered.add(c.RequestID.At(i))
		}
	}
	return c, faults, nil
}

// layWindow fixes the start and the cutoff, and leaves out what began before the start.
func (c *cohort) layWindow(window schema.Window) error {
	var first, last trace.Nanos
	c.do(func() { first = c.firstBegin() }, func() { last = c.lastEvent() })
	c.start, c.cutoff, c.watchedUntil, c.warmups[1] = first, last, last, &requests{}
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
		c.start = start
		c.leaveOut(start, c.begin)
	}
	if limited {
		c.cutAfter(c.start, duration)
		c.windowed, c.watchedUntil = true, max(last, c.cutoff)
	}
	if c.Rows == 0 || (c.windowed && c.firstBegin() >= c.cutoff) {
		return fmt.Errorf("the window holds no request: window.start is %.3f s, and the trace's clock runs from %.3f s to %.3f s. "+
			"Give window.start on that clock, or leave it out", c.start.Seconds(), first.Seconds(), max(first, last).Seconds())
	}
	return nil
}

// leaveOut takes the requests whose time is before start for warm-up.
func (c *cohort) leaveOut(start trace.Nanos, timeOf func(i int) trace.Nanos) {
	c.requests, c.warmups[1] = c.split(func(i int) bool { return !timeOf(i).Known() || timeOf(i) >= start })
}

func (c *cohort) cutAfter(start trace.Nanos, duration schema.Seconds) {
	c.cutoff, c.outlived = min(start+trace.FromSeconds(duration), trace.MaxTime), true
}

// firstBegin is the first intended time, else the first dispatch.
func (c *cohort) firstBegin() trace.Nanos {
	first := trace.NoTime
	for i := range c.Rows {
		if t := c.begin(i); t.Known() && (!first.Known() || t < first) {
			first = t
		}
	}
	return first
}

// outcome is what is eventually known of request i. Where others have an outcome, a row without one is unfinished.
func (c *cohort) outcome(i int) trace.Outcome {
	if o := c.Outcome[i]; o != trace.Unrecorded || !c.judged {
		return o
	}
	return trace.Unfinished
}

// atCutoff is the state of request i at the cutoff.
func (c *cohort) atCutoff(i int) trace.Outcome {
	o := c.outcome(i)
	if o == trace.Undispatched || c.sentLate(i) {
		return trace.Undispatched
	}
	end := c.EndedAt.At(i)
	if (end.Known() && c.cutoff.Known() && end > c.cutoff) || (!end.Known() && c.marks[i]&followedUp != 0) {
		return trace.Unfinished
	}
	return o
}

// sentLate reports whether request i was sent after the cutoff.
func (c *cohort) sentLate(i int) bool {
	return c.cutoff.Known() && (c.DispatchedAt.At(i) > c.cutoff || (c.windowed && c.begin(i) >= c.cutoff))
}

// age is how long an unfinished request had been waiting when it was last seen.
func (c *cohort) age(i int) trace.Nanos {
	seen := c.watchedUntil
	if c.marks[i]&stillOpen != 0 {
		seen = max(seen, c.followedUntil)
	}
	if c.marks[i]&disordered != 0 {
		return 0
	}
	if given := c.elapsed(i); given.Known() {
		return given
	}
	return max(between(c.sentAt(i), seen, 0), 0)
}

// align drops the times of a schedule that the warm-up used, and times the rest from the window's start.
func (c *cohort) align(schedule trace.Times) trace.Times {
	used, marked := c.warmups[1].Rows, c.warmups[0].Rows
	if len(schedule) > c.Rows+used+marked/2 {
		used += marked
	}
	if used >= len(schedule) {
		return schedule
	}
	shift := between(c.start, c.firstBegin(), 0) - schedule[used]
	aligned := make(trace.Times, len(schedule)-used)
	for i := range aligned {
		aligned[i] = schedule[used+i] + shift
	}
	return aligned
}
