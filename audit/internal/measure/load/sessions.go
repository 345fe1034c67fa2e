package load

import (
	"cmp"
	"iter"
	"math"
	"slices"

	"github.com/traceaudit/traceaudit/audit/internal/measure/account"
	"github.com/traceaudit/traceaudit/audit/internal/measure/cohort"
	"github.com/traceaudit/traceaudit/audit/internal/measure/stats"
	"github.com/traceaudit/traceaudit/audit/internal/trace"
)

// sessions describes how each session's requests follow one another.
type sessions struct {
	count int
	// lasting counts the sessions that span most of the run.
	lasting int
	// pauses run from an end to the same session's next send, and overlaps counts the sends that didn't wait.
	pauses   *stats.Sample
	overlaps int
	// chanceOverlaps is how many overlaps sends at independent times would have made.
	chanceOverlaps float64
}

// findSessions is nil when the trace doesn't show any session's next request.
func findSessions(a *account.Account) *sessions {
	if !a.Sends.Whole || !a.Flight.Whole() || !a.Cohort.SessionID.Present() {
		return nil
	}
	s := &sessions{pauses: &stats.Sample{Values: make([]trace.Nanos, 0, a.Cohort.Rows)}}
	var chances []float64
	for turns := range bySession(a.Cohort) {
		if chance := s.add(turns, a.Flight); chance != 0 {
			chances = append(chances, chance)
		}
	}
	// Sorted, they have a sum that doesn't depend on the order of the file.
	slices.Sort(chances)
	for _, chance := range chances {
		s.chanceOverlaps += chance
	}
	if s.pauses.Len() < LeastVisits {
		return nil
	}
	return s
}

// turn is a request of a session.
type turn struct{ sent, ended trace.Nanos }

// bySession gives each session's turns in order, in a slice that it reuses.
func bySession(c *cohort.Cohort) iter.Seq[[]turn] {
	const none = -1
	numbers := map[string]int32{}
	// latest holds the last row of each session, and before leads from a row to the one before it in its session.
	var latest []int32
	before := make([]int32, c.Rows)
	for i := range c.Rows {
		id := c.SessionID.At(i)
		if len(id) == 0 || !c.SentAt(i).Known() {
			continue
		}
		number, seen := numbers[string(id)]
		if !seen {
			number, latest = int32(len(latest)), append(latest, none)
			numbers[string(id)] = number
		}
		before[i], latest[number] = latest[number], int32(i)
	}
	return func(yield func([]turn) bool) {
		var turns []turn
		for _, i := range latest {
			for turns = turns[:0]; i != none; i = before[i] {
				turns = append(turns, turn{c.DispatchedAt[i], c.EndedAt.At(int(i))})
			}
			slices.Reverse(turns)
			slices.SortFunc(turns, func(a, b turn) int { return cmp.Or(cmp.Compare(a.sent, b.sent), cmp.Compare(a.ended, b.ended)) })
			if !yield(turns) {
				return
			}
		}
	}
}

// add returns how many overlaps the session's sends would have made at independent times.
func (s *sessions) add(turns []turn, f *cohort.Flight) (chance float64) {
	s.count++
	var busy float64
	for k, next := range turns[1:] {
		previous := turns[k]
		pause := cohort.Between(previous.ended, next.sent, trace.NoTime)
		switch {
		case !pause.Known():
		case pause < -f.Tick:
			s.overlaps++
		default:
			s.pauses.Values = append(s.pauses.Values, max(pause, 0))
			busy += float64(previous.ended - previous.sent)
		}
	}
	if lasted := turns[len(turns)-1].sent - turns[0].sent; lasted > 0 {
		chance = float64(len(turns)-1) * busy / float64(lasted)
		if float64(lasted.Seconds()) > stats.Span(f.Sends)/2 {
			s.lasting++
		}
	}
	return chance
}

// takeTurns reports whether a fixed set of sessions each waited for its answer. The connections of an honest pool
// never overlap either, so one more sign must show that the sessions, and not a schedule, decided when to send.
func (s *sessions) takeTurns(l *Load) bool {
	const beyondChance = 20
	if s == nil || s.overlaps > 0 || s.chanceOverlaps < beyondChance || s.lasting*10 < s.count*8 {
		return false
	}
	pause, spread := s.pauses.Percentile(0.5), s.pauses.Spread()
	latencies := stats.Collect(l.Cohort.Rows, l.Cohort.E2EOf)
	fixedPause := pause > 10*(spread+l.Flight.Tick) && 4*spread < latencies.Spread()
	return !l.Timed() || fixedPause || s.mostlyBusy(l) || s.sendWhenIdle(l)
}

// mostlyBusy reports whether the sessions were so often all at work that uneven sends would have needed another.
func (s *sessions) mostlyBusy(l *Load) bool {
	const leastSends = 200
	f, full := l.Flight, 0
	f.Walk(func(_, inFlight, _ int) {
		if inFlight >= s.count {
			full++
		}
	})
	n := len(f.Sends)
	return n >= leastSends && full*5 >= n && s.chanceOverlaps >= 0.6*float64(n) && l.Spacing.Observed.Or(0) >= 0.3 &&
		(l.Spacing.Declared.Or(1) >= 1 || l.Spacing.Mismatch)
}

// sendWhenIdle is a likelihood ratio test of a send rate in proportion to the idle sessions, against a Poisson one.
func (s *sessions) sendWhenIdle(l *Load) bool {
	f := l.Flight
	// Evenly spaced sends find more sessions idle than the average moment does, whatever drives them.
	if l.Spacing.Observed.Or(0) < 0.75 || (l.Spacing.Declared.Or(1) < 1 && !l.Spacing.Mismatch) {
		return false
	}
	// The start is left out: all sessions are idle then, whatever drives them.
	first := len(f.Sends) / 10
	idle := float64(s.count) - f.Mean(f.Sends[first], f.Sends[len(f.Sends)-1])
	var evidence float64
	f.Walk(func(send, inFlight, _ int) {
		if send > first {
			evidence += math.Log(float64(max(s.count-inFlight+1, 1)) / idle)
		}
	})
	return idle > 0 && evidence > -math.Log(l.Limits.RateAlpha)
}
