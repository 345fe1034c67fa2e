package measure

import (
	"bytes"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/traceaudit/traceaudit/audit/internal/measure/account"
	"github.com/traceaudit/traceaudit/audit/internal/measure/cohort"
	"github.com/traceaudit/traceaudit/audit/internal/measure/stats"
	"github.com/traceaudit/traceaudit/audit/internal/trace"
	"github.com/traceaudit/traceaudit/schema"
)

// Missing counts the ids that have no row, where ids count up in the order of sending.
type Missing struct {
	// Count of so many Numbered ids have none.
	Count, Numbered int
	// Gaps names a few of them, each the first of its gap.
	Gaps cohort.Incidents
}

const (
	// leastNumbered rows show that ids are a counter, and mostCounters is more than any client has workers.
	leastNumbered, mostCounters = 20, 1024
	// leastPresent is the share of a counter's ids that have a row. With fewer, the counter is shared, or has a stride.
	leastPresent = 2.0 / 3
	// counterDigits is fewer than a timestamp has.
	counterDigits = 9
)

// counter is the ids that differ only in the number at their end.
type counter struct {
	prefix            []byte
	first, last, rows int
	// row holds, for each number from first on, 1 + the index of its request. It is absent or uncounted for the others.
	row []int32
}

const (
	absent    = 0
	uncounted = -1
)

func (n *counter) size() int { return n.last - n.first + 1 }

// gapAfter spells the next id that has no row, with as many digits as the given one.
func (n *counter) gapAfter(id []byte) []byte {
	_, number, _ := cutNumber(id)
	number += slices.Index(n.row[number-n.first:], absent)
	return fmt.Appendf(nil, "%s%0*d", n.prefix, len(id)-len(n.prefix), number)
}

// missing is empty for one of the runs of a table, whose gaps may be the rows of the others, and where the tool is known
// to leave requests without a row.
func missing(a *account.Account) (m Missing) {
	if !a.HasRows || len(a.Labels) > 0 || a.Habits.DropsFailures || a.Habits.DropsSomeFailures || len(a.Flight.Sends) == 0 {
		return m
	}
	counters := countersOf(a.Cohort.Requests)
	if !haveGaps(counters) {
		return m
	}
	placeIDs(a.Cohort, counters)
	for _, prefix := range slices.Sorted(maps.Keys(counters)) {
		n := counters[prefix]
		m.Numbered += n.size()
		for _, g := range n.unexplainedGaps(a) {
			m.Count += g.ids
			m.Gaps.Add(n.gapAfter(a.Cohort.RequestID.At(g.after)))
		}
	}
	if m.Count <= a.Tally.Failed.Or(0)+a.Tally.Unfinished.Or(0)+a.Tally.Undispatched.Or(0) {
		return Missing{}
	}
	return m
}

// cutNumber parts an id such as req-17 into its prefix and its number.
func cutNumber(id []byte) (prefix []byte, number int, ok bool) {
	at, worth := len(id), 1
	for last := max(at-counterDigits, 0); at > last && id[at-1]-'0' <= 9; at-- {
		number, worth = number+int(id[at-1]-'0')*worth, worth*10
	}
	fits := at < len(id)
	for ; at > 0 && id[at-1]-'0' <= 9; at-- {
		fits = fits && id[at-1] == '0'
	}
	return id[:at], number, fits
}

// countersOf is nil unless every request has an id that ends in a number.
func countersOf(q *cohort.Requests) map[string]*counter {
	counters := map[string]*counter{}
	var n *counter
	for i := range q.Rows {
		prefix, number, ok := cutNumber(q.RequestID.At(i))
		if !ok || len(counters) > mostCounters {
			return nil
		}
		if n == nil || !bytes.Equal(n.prefix, prefix) {
			n = counters[string(prefix)]
		}
		if n == nil {
			n = &counter{prefix: prefix, first: number}
			counters[string(prefix)] = n
		}
		n.first, n.last, n.rows = min(n.first, number), max(n.last, number), n.rows+1
	}
	return counters
}

// haveGaps is false when one of them is sparse, as when workers put their names before the numbers of one counter.
func haveGaps(counters map[string]*counter) (some bool) {
	for _, n := range counters {
		if float64(n.rows) < leastPresent*float64(n.size()) {
			return false
		}
		some = some || (n.rows >= leastNumbered && n.rows < n.size())
	}
	return some
}

// placeIDs fills in the counters' rows. A request that doesn't count, or has no time, still has its row.
func placeIDs(c *cohort.Cohort, counters map[string]*counter) {
	for _, n := range counters {
		n.row = make([]int32, n.size())
	}
	for _, q := range []*cohort.Requests{c.Warmups[0], c.Warmups[1], c.Requests} {
		for i := range q.Rows {
			prefix, number, ok := cutNumber(q.RequestID.At(i))
			n := counters[string(prefix)]
			switch {
			case !ok || n == nil || number < n.first || number > n.last:
			case q == c.Requests && q.Begin(i).Known():
				n.row[number-n.first] = int32(i + 1)
			default:
				n.row[number-n.first] = uncounted
			}
		}
	}
}

// step leads from one timed request of a counter to the next.
type step struct {
	// after is the index of the earlier request. The two are so many numbers apart, and ids of those between have no row.
	after, numbers, ids int
	from, to            trace.Nanos
}

func (s step) seconds() float64 { return float64((s.to - s.from).Seconds()) }

func (n *counter) steps(c *cohort.Cohort, visit func(step)) {
	s := step{from: trace.NoTime}
	for _, row := range n.row {
		s.numbers++
		switch row {
		case absent:
			s.ids++
		case uncounted:
		default:
			s.to = c.Begin(int(row - 1))
			if s.from.Known() {
				visit(s)
			}
			s = step{after: int(row - 1), from: s.to}
		}
	}
}

// unexplainedGaps gives all the gaps or none. Those at the two ends, where a recording cuts through the requests in
// flight, decide nothing.
func (n *counter) unexplainedGaps(a *account.Account) (gaps []step) {
	const mostEdge, mostBack = 0.25, 0.1
	sends := a.Flight.Sends
	span := stats.Span(sends)
	edge := trace.FromSeconds(min(a.Latency.E2E.Success.Max.Or(0), schema.Seconds(mostEdge*span)))
	var plain pace
	var inner []step
	inOrder := span > 0
	n.steps(a.Cohort, func(s step) {
		inOrder = inOrder && -s.seconds() <= mostBack*span
		if s.numbers == 1 {
			plain.add(s.seconds())
		}
		if s.ids > 0 {
			gaps = append(gaps, s)
		}
		if s.ids > 0 && s.to > sends[0]+edge && s.from < sends[len(sends)-1]-edge {
			inner = append(inner, s)
		}
	})
	if n.rows < leastNumbered || !inOrder || len(inner) == 0 || plain.leavesNoRoom(inner) || n.workersFinished() {
		return nil
	}
	return gaps
}

// workersFinished reports whether the gaps are those of workers that took every kth number, and stopped at different ones.
func (n *counter) workersFinished() bool {
	const leastRounds = 3
	first := slices.Index(n.row, absent)
	if first < len(n.row)/2 {
		return false
	}
	tail := n.row[first:]
	for stride := 2; stride <= min(len(tail)/leastRounds, mostCounters); stride++ {
		at := 0
		for at+stride < len(tail) && (tail[at] != absent || tail[at+stride] == absent) {
			at++
		}
		if at+stride == len(tail) {
			return true
		}
	}
	return false
}

// pace sums up the times from one id to the next.
type pace struct{ steps, sum, squares float64 }

func (p *pace) add(seconds float64) {
	p.steps++
	p.sum += seconds
	p.squares += seconds * seconds
}

// leavesNoRoom reports whether the gaps took as long as if their ids had never been sent, and too short a time for the
// opposite. Then the ids are indexes into something else, such as a dataset that was filtered.
func (p pace) leavesNoRoom(gaps []step) bool {
	const leastCV, alpha = 0.1, 0.005
	if p.sum <= 0 {
		return true
	}
	mean := p.sum / p.steps
	load := stats.Renewal{Rate: 1 / mean, CV: max(math.Sqrt(max(p.squares/p.steps-mean*mean, 0))/mean, leastCV)}
	var numbers, ids, seconds float64
	for _, g := range gaps {
		numbers += float64(g.numbers)
		ids += float64(g.ids)
		seconds += g.seconds()
	}
	return load.AtLeast(numbers, seconds) > 1-alpha && load.AtLeast(numbers-ids, seconds) > alpha
}
