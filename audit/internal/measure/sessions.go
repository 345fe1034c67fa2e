package measure

import (
	"bytes"
	"cmp"
	"math"
	"slices"

	"github.com/traceaudit/traceaudit/audit/internal/trace"
)

// sessions describes how each session's requests follow one another.
type sessions struct {
	count int
	// lasting counts the sessions that span most of the run.
	lasting int
	// pauses run from an end to the same session's next send, and overlaps counts the sends that didn't wait.
	pauses   *sample
	overlaps int
	// chanceOverlaps is how many overlaps sends at independent times would have made.
	chanceOverlaps float64
}

// sessions is nil when the trace doesn't show any session's next request.
func (r *Run) sessions() *sessions {
	if !r.Sends.Whole || !r.flight.whole() || r.cohort.SessionID.Ends == nil {
		return nil
	}
	c := r.cohort
	var rows []int
	for i := range c.Rows {
		if c.sentAt(i).Known() && len(c.SessionID.At(i)) > 0 {
			rows = append(rows, i)
		}
	}
	slices.SortFunc(rows, func(a, b int) int {
		return cmp.Or(bytes.Compare(c.SessionID.At(a), c.SessionID.At(b)), cmp.Compare(c.sentAt(a), c.sentAt(b)),
			cmp.Compare(c.EndedAt.At(a), c.EndedAt.At(b)))
	})
	s := &sessions{pauses: &sample{}}
	for start := 0; start < len(rows); {
		end := start + 1
		for end < len(rows) && bytes.Equal(c.SessionID.At(rows[end]), c.SessionID.At(rows[start])) {
			end++
		}
		s.add(c, rows[start:end], r.flight)
		start = end
	}
	if s.pauses.len() < leastVisits {
		return nil
	}
	return s
}

func (s *sessions) add(c *cohort, rows []int, f *flight) {
	s.count++
	var busy float64
	for k, i := range rows[1:] {
		previous := rows[k]
		pause := between(c.EndedAt.At(previous), c.sentAt(i), trace.NoTime)
		switch {
		case !pause.Known():
		case pause < -f.tick:
			s.overlaps++
		default:
			s.pauses.values = append(s.pauses.values, max(pause, 0))
			busy += float64(c.elapsed(previous))
		}
	}
	if lasted := c.sentAt(rows[len(rows)-1]) - c.sentAt(rows[0]); lasted > 0 {
		s.chanceOverlaps += float64(len(rows)-1) * busy / float64(lasted)
		if float64(lasted.Seconds()) > span(f.sends)/2 {
			s.lasting++
		}
	}
}

// takeTurns reports whether a fixed set of sessions each waited for its answer. The connections of an honest pool
// never overlap either, so one more sign must show that the sessions, and not a schedule, decided when to send.
func (s *sessions) takeTurns(r *Run) bool {
	const beyondChance = 20
	if s == nil || s.overlaps > 0 || s.chanceOverlaps < beyondChance || s.lasting*10 < s.count*8 {
		return false
	}
	pause, spread := s.pauses.percentile(0.5), s.pauses.spread()
	latencies := collect(r.cohort.Rows, r.cohort.e2e)
	fixedPause := pause > 10*(spread+r.flight.tick) && 4*spread < latencies.spread()
	return !r.Timed() || fixedPause || s.mostlyBusy(r) || s.sendWhenIdle(r)
}

// mostlyBusy reports whether the sessions were so often all at work that uneven sends would have needed another.
func (s *sessions) mostlyBusy(r *Run) bool {
	const leastSends = 200
	f, full := r.flight, 0
	f.walk(func(_, inFlight, _ int) {
		if inFlight >= s.count {
			full++
		}
	})
	n := len(f.sends)
	return n >= leastSends && full*5 >= n && s.chanceOverlaps >= 0.6*float64(n) && r.Spacing.Observed.Or(0) >= 0.3 &&
		(r.declaredCV().Or(1) >= 1 || r.Spacing.Mismatch)
}

// sendWhenIdle is a likelihood ratio test of a send rate in proportion to the idle sessions, against a Poisson one.
func (s *sessions) sendWhenIdle(r *Run) bool {
	f := r.flight
	// Evenly spaced sends find more sessions idle than the average moment does, whatever drives them.
	if r.Spacing.Observed.Or(0) < 0.75 || (r.declaredCV().Or(1) < 1 && !r.Spacing.Mismatch) {
		return false
	}
	// The start is left out: all sessions are idle then, whatever drives them.
	first := len(f.sends) / 10
	idle := float64(s.count) - f.mean(f.sends[first], f.sends[len(f.sends)-1])
	var evidence float64
	f.walk(func(send, inFlight, _ int) {
		if send > first {
			evidence += math.Log(float64(max(s.count-inFlight+1, 1)) / idle)
		}
	})
	return idle > 0 && evidence > -math.Log(r.Limits.RateAlpha)
}
