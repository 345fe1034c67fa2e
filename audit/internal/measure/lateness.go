package measure

import (
	"cmp"
	"slices"

	"github.com/traceaudit/traceaudit/audit/internal/trace"
	"github.com/traceaudit/traceaudit/schema"
)

// Lateness tells how far the sends ran behind their schedule.
type Lateness struct {
	// Judged is false when there is no schedule to hold the sends against.
	Judged bool
	Late   bool
	// Rebuilt is true when the schedule comes from the declaration and not from the rows.
	Rebuilt bool
	Lag     schema.Distribution
	// Limit is the lag from which a send is late, and Count the number that were. A summary gives no count.
	Limit schema.Seconds
	Count schema.Optional[int]

	intended trace.Times
}

// findSchedule gives the times that the sends are held against, and the limit of their lag.
func (r *Run) findSchedule() Lateness {
	const shareOfLatency = 0.05
	l := Lateness{Limit: max(r.Limits.Lag, shareOfLatency*r.medianLatency().Or(0))}
	if r.Sends.Recorded {
		l.Limit += r.flight.sharedTick.Seconds()
		if l.intended = r.cohort.IntendedAt; !r.Sends.scheduled {
			l.intended = r.rebuildSchedule(trace.FromSeconds(l.Limit))
			l.Rebuilt = l.intended != nil
		}
	}
	return l
}

// judgeLateness goes by the tool's own summary of its lags where there is no schedule.
func (r *Run) judgeLateness() {
	c, l := r.cohort, &r.Lateness
	if l.intended == nil {
		l.Lag = r.Tally.Lag
		tail, known := l.Lag.P99.Else(l.Lag.P95).Else(l.Lag.P90).Else(l.Lag.P50).Get()
		l.Judged = known && r.Timed()
		l.Late = l.Judged && tail > l.Limit
		return
	}
	buffer := c.take(c.Rows)
	defer c.give(buffer)
	lags := &sample{values: fill(buffer, func(i int) trace.Nanos { return between(l.intended[i], c.sentAt(i), trace.NoTime) })}
	limit, late := trace.FromSeconds(l.Limit), 0
	for _, lag := range lags.values {
		if lag > limit {
			late++
		}
	}
	l.Judged, l.Lag, l.Count = lags.len() > 0, lags.distribution(), schema.Known(late)
	l.Late = float64(late) > r.Limits.Late*float64(lags.len())
}

// fromIntendedTasks lists a task for each latency that can be timed from the schedule.
func (r *Run) fromIntendedTasks() (tasks []func()) {
	c, intended := r.cohort, r.Lateness.intended
	if intended == nil {
		return nil
	}
	add := func(latency *schema.Latency, w stopwatch) {
		if latency.Success.Count.IsKnown() {
			w.of, w.from = fromSchedule(w.of, intended), intended
			tasks = append(tasks, func() { latency.FromIntended = c.distribution(trace.Success, w) })
		}
	}
	add(&r.Latency.E2E, c.toEnd())
	add(&r.Latency.TTFT, c.toFirstToken())
	return tasks
}

// rebuildSchedule gives the k-th send the k-th time of the declared schedule, shifted so that the least lag is 0.
// It needs every send, since a missing one would make all the later ones look late.
func (r *Run) rebuildSchedule(limit trace.Nanos) trace.Times {
	sends, c := r.flight.sends, r.cohort
	if !r.Timed() || r.Sends.Partial || len(sends) != c.Rows || len(sends) != r.Seen() || len(sends) < 2 ||
		r.Tally.Undispatched.Or(0) > 0 || r.Faults.Duplicates.Count+r.Faults.UntiedRetries > 0 {
		return nil
	}
	slot := r.declaredSlots(limit)
	if slot == nil {
		return nil
	}
	origin, _ := fitSchedule(sends, slot, limit)
	intended := make(trace.Times, c.Rows)
	var tied []int
	for i := range intended {
		k := countBelow(sends, c.sentAt(i))
		if intended[i] = origin + slot(k); k+1 < len(sends) && sends[k+1] == sends[k] {
			tied = append(tied, i)
		}
	}
	// Sends on one tick, as after a stall, share out their slots in an order that doesn't depend on the file's.
	slices.SortFunc(tied, func(a, b int) int {
		return cmp.Or(cmp.Compare(c.sentAt(a), c.sentAt(b)), cmp.Compare(c.EndedAt.At(a), c.EndedAt.At(b)),
			cmp.Compare(c.FirstTokenAt.At(a), c.FirstTokenAt.At(b)), cmp.Compare(c.Outcome[a], c.Outcome[b]))
	})
	k := -1
	for _, i := range tied {
		k = max(k+1, countBelow(sends, c.sentAt(i)))
		intended[i] = origin + slot(k)
	}
	return intended
}

// declaredSlots returns the time of the k-th request, from the first, or nil when the declaration doesn't fix it.
func (r *Run) declaredSlots(limit trace.Nanos) func(k int) trace.Nanos {
	sends := r.flight.sends
	if len(r.schedule) >= len(sends) {
		return r.schedule.At
	}
	declared, known := r.Config.Arrival.Rate.Get()
	if !known || !r.declaredCV().Is(0) || !r.steady() || r.Habits.InitialBurst > 0 {
		return nil
	}
	every := func(rate schema.Rate) func(int) trace.Nanos {
		return func(k int) trace.Nanos { return trace.FromSeconds(schema.Seconds(float64(k) / float64(rate))) }
	}
	measured := rateOf(sends).Or(0)
	_, lateByDeclared := fitSchedule(sends, every(declared), limit)
	switch off := float64(measured/declared) - 1; {
	case measured == 0 || lateByDeclared == 0 || off < -r.Limits.Rate:
		return every(declared)
	case off > r.Limits.Rate:
		// Sends that outran the declared rate weren't late.
		return nil
	}
	// A rate within tolerance of the declared one would, over a long run, add up to a lag that nobody suffered.
	if _, late := fitSchedule(sends, every(measured), limit); late < lateByDeclared {
		return every(measured)
	}
	return every(declared)
}

// fitSchedule finds the latest origin at which no send is early, and counts the sends that are then late.
func fitSchedule(sends trace.Times, slot func(k int) trace.Nanos, limit trace.Nanos) (origin trace.Nanos, late int) {
	origin = trace.MaxTime
	for k, sent := range sends {
		origin = min(origin, max(sent-slot(k), -trace.MaxTime))
	}
	for k, sent := range sends {
		if sent-slot(k)-origin > limit {
			late++
		}
	}
	return origin, late
}
