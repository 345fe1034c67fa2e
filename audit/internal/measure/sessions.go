package measure

import (
	"cmp"
	"maps"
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
	s := &sessions{pauses: &sample{values: make([]trace.Nanos, 0, r.cohort.Rows)}}
	for _, turns := range r.cohort.bySession() {
		s.add(turns, r.flight)
	}
	if s.pauses.len() < leastVisits {
		return nil
	}
	return s
}

// turn is a request of a session.
type turn struct{ sent, ended trace.Nanos }

// bySession lists each session's turns in order. The sessions stand in the order of their ids, so that no sum over
// them depends on that of the file.
func (c *cohort) bySession() [][]turn {
	places := map[string]int{}
	var unordered [][]turn
	for i := range c.Rows {
		id, sent := c.SessionID.At(i), c.sentAt(i)
		if len(id) == 0 || !sent.Known() {
			continue
		}
		place, seen := places[string(id)]
		if !seen {
			place, unordered = len(unordered), append(unordered, nil)
			places[string(id)] = place
		}
		unordered[place] = append(unordered[place], turn{sent, c.EndedAt.At(i)})
	}
	all := make([][]turn, 0, len(unordered))
	for _, id := range slices.Sorted(maps.Keys(places)) {
		turns := unordered[places[id]]
		slices.SortFunc(turns, func(a, b turn) int { return cmp.Or(cmp.Compare(a.sent, b.sent), cmp.Compare(a.ended, b.ended)) })
		all = append(all, turns)
	}
	return all
}

func (s *sessions) add(turns []turn, f *flight) {
	s.count++
	var busy float64
	for k, next := range turns[1:] {
		previous := turns[k]
		pause := between(previous.ended, next.sent, trace.NoTime)
		switch {
		case !pause.Known():
		case pause < -f.tick:
			s.overlaps++
		default:
			s.pauses.values = append(s.pauses.values, max(pause, 0))
			busy += float64(previous.ended - previous.sent)
		}
	}
	if lasted := turns[len(turns)-1].sent - turns[0].sent; lasted > 0 {
		s.chanceOverlaps += float64(len(turns)-1) * busy / float64(lasted)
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
