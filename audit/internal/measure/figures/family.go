package figures

import (
	"slices"
	"sync"

	"github.com/traceaudit/traceaudit/audit/internal/measure/account"
	"github.com/traceaudit/traceaudit/audit/internal/measure/cohort"
	"github.com/traceaudit/traceaudit/audit/internal/measure/stats"
	"github.com/traceaudit/traceaudit/audit/internal/trace"
	"github.com/traceaudit/traceaudit/internal/lists"
)

// pool parts a run's requests into the ordinary ones and the odd ones. An ordinary request succeeded at its only attempt,
// and lies in every cut of the run. Most requests are such, and a figure's dozens of populations differ only in the rest.
type pool struct {
	*account.Account
	cuts []cut
	// usual is the outcome of the ordinary requests.
	usual trace.Outcome
	// odd lists the other rows, of the requests that count.
	odd []int
}

func newPool(a *account.Account) *pool {
	c, p := a.Cohort, &pool{Account: a, cuts: cuts(a), usual: a.TimedOutcome()}
	p.odd = make([]int, 0, max(c.Rows-a.Eventual.Success.Or(c.Rows), 0)+c.Joined.Rows)
	partial := lists.Where(p.cuts, func(part cut) bool { return part.chosen != nil })
	for i, outcome := range c.Outcome {
		if outcome != p.usual || c.Marks[i] != 0 || slices.ContainsFunc(partial, func(part cut) bool { return !part.chosen(c.Requests, i) }) {
			p.odd = append(p.odd, i)
		}
	}
	return p
}

// oddRows lists the requests of a set that are not ordinary.
func (p *pool) oddRows(q *cohort.Requests) []int {
	// A follow-up changes only odd requests, so the trace's own record of them has the same ordinary ones.
	if q == p.Cohort.Requests || q == p.Cohort.Recorded()[0] {
		return p.odd
	}
	rows := make([]int, q.Rows)
	for i := range rows {
		rows[i] = i
	}
	return rows
}

// family holds the groups that read an ordinary request in the same way. They share those values, which are gathered
// and ordered once, when any of the groups is first asked for.
type family struct {
	*pool
	read   reading
	groups []*group
	settle func()
	// taken holds the odd requests of each set while the groups are digested. They lie far apart, so they are read once.
	taken map[*cohort.Requests][]oddRequest
}

// oddRequest is a row with its value, which a reading of all gaps leaves unknown.
type oddRequest struct {
	row   int
	value trace.Nanos
}

func (p *pool) newFamily(read reading, questions []question) *family {
	f := &family{pool: p, read: read}
	f.settle = sync.OnceFunc(func() { f.answer(questions) })
	return f
}

func (f *family) add(g *group) *group {
	g.family, f.groups = f, append(f.groups, g)
	return g
}

// answer digests every group, so that the shared values need not be kept.
func (f *family) answer(questions []question) {
	c := f.Cohort
	shared := &stats.Sample{Values: f.ordinary()}
	defer c.Give(shared.Values)
	f.taken = map[*cohort.Requests][]oddRequest{}
	defer clear(f.taken)
	buffer := make([]trace.Nanos, 0, len(f.odd)+c.Joined.Rows)
	for _, g := range f.groups {
		values, requests := g.gatherOdd(buffer[:0])
		all := stats.Union{Shared: new(stats.Sample), Own: &stats.Sample{Values: values}}
		if g.hasOrdinary {
			all.Shared, requests = shared, requests+c.Rows-len(f.odd)
		}
		buffer, g.digest = values, digest{size: all.Len(), requests: all.Len(), answers: map[statistic]answer{}}
		if g.countsRequests {
			g.digest.requests = requests
		}
		for _, q := range questions {
			if all.Len() > 0 {
				g.digest.answers[q.stat] = q.ask(all)
			}
		}
	}
}

// oddOf returns the requests of a set that are not ordinary.
func (f *family) oddOf(q *cohort.Requests) []oddRequest {
	if _, taken := f.taken[q]; !taken {
		rows := f.oddRows(q)
		requests := make([]oddRequest, len(rows))
		for k, i := range rows {
			requests[k] = oddRequest{i, trace.NoTime}
			if f.read.of != nil {
				requests[k].value = f.read.of(q, i)
			}
		}
		f.taken[q] = requests
	}
	return f.taken[q]
}

// ordinary gathers the values of the ordinary requests, into a borrowed buffer.
func (f *family) ordinary() []trace.Nanos {
	c, w := f.Cohort, f.read.stopwatch(f.Cohort.Requests)
	if f.read.of == nil {
		gaps := c.Take(len(c.ITL.Values))[:0]
		for from, to := range trace.Stretches(c.Rows, f.odd) {
			for i := from; i < to; i++ {
				gaps = c.AppendGaps(gaps, i)
			}
		}
		return gaps
	}
	values := c.Take(c.Rows)[:0]
	for from, to := range trace.Stretches(c.Rows, f.odd) {
		values = c.AppendTimings(values, f.usual, &w, from, to)
	}
	return values
}
