package measure

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/traceaudit/traceaudit/audit/internal/trace"
	"github.com/traceaudit/traceaudit/schema"
)

// statistic is "mean", "min", "max" or a percentile such as "p99.9".
type statistic string

// position is the statistic's place among the sorted values, as a share. A mean has none.
func (s statistic) position() (float64, bool) {
	switch s {
	case "min":
		return 0, true
	case "max":
		return 1, true
	}
	percent, err := strconv.ParseFloat(strings.TrimPrefix(string(s), "p"), 64)
	return min(max(percent/100, 0), 1), err == nil
}

// inOrder lists reported statistics as people read them: the mean, then from least to greatest.
func inOrder(figures map[string]schema.Stated) []string {
	place := func(name string) float64 {
		if p, ok := statistic(name).position(); ok {
			return p
		}
		return -1
	}
	return slices.SortedFunc(maps.Keys(figures), func(a, b string) int { return cmp.Or(cmp.Compare(place(a), place(b)), cmp.Compare(a, b)) })
}

func timingOf(figure string) string {
	name, _, _ := strings.Cut(figure, ".")
	return name
}

// reportedTiming is the reported figures of one timing.
type reportedTiming struct {
	name    string
	figures map[string]schema.Stated
}

func (r *Run) reportedTimings() []reportedTiming {
	p := r.Config.Reported
	return []reportedTiming{{"e2e", p.E2E}, {"ttft", p.TTFT}, {"tpot", p.TPOT}, {"itl", p.ITL}}
}

func (r *Run) latencyFigures() (figures []Figure) {
	for _, t := range r.reportedTimings() {
		var groups []*group
		if r.HasRows && len(t.figures) > 0 {
			groups = r.groups(t.name)
		}
		for _, name := range inOrder(t.figures) {
			figures = append(figures, r.latencyFigure(t.name, statistic(name), t.figures[name], groups))
		}
	}
	return figures
}

func (r *Run) latencyFigure(timing string, stat statistic, reported schema.Stated, groups []*group) Figure {
	f := unverifiable(timing+"."+string(stat), LatencyFigure, reported, r.whyNoRows())
	if p, _ := stat.position(); stat[0] == 'p' {
		f.P = p
	}
	if f.Covers = cmp.Or(r.Config.Reported.Population, r.Habits.Covers); f.Covers == schema.OfSuccesses {
		f.Requests = r.Eventual.Success
	} else if f.Covers != "" {
		f.Requests = schema.Known(r.Seen())
	}
	if f.Successes, f.Sent = r.Eventual.Success.Or(r.Seen()), r.Seen(); !r.HasRows {
		return f
	}

	q := question{stat, reported, r.Habits.Percentile, r.Habits.Slack.Rank,
		r.Habits.Slack.Share[timing]*reported.Value + float64(r.Habits.Slack.Fixed[timing].Seconds())}
	honest, hasHonest := firstHonest(groups)
	if !hasHonest && r.Eventual.Success.Or(1) > 0 {
		f.Basis = "the rows lack this timing"
		return f
	}
	if g, value, how := r.findBasis(q, groups, r.tickOf(timing)); g != nil {
		if g.misleading {
			g, value, how = r.orHonest(q, groups, g, value, how)
		}
		if f.Covers, f.Requests = g.covers, schema.Known(g.requests()); g.among > 0 {
			f.Successes, f.Sent = g.requests(), g.among
		}
		if !g.misleading || (r.Habits.Covers == schema.OfEnded && r.harmless(q, value, groups)) {
			return f.found(schema.Reproduced, value, g.name+how)
		}
		if f.Status, f.Basis = schema.Misleading, g.name; hasHonest {
			f.Recomputed = schema.Known(q.own(honest.sample()))
		}
		return f
	}
	if !hasHonest || !r.recomputable(timing) {
		f.Basis = "the rows lack this timing"
		return f
	}
	ours := q.own(honest.sample())
	switch overAll := r.Config.Reported.Population == schema.OfDispatched; {
	case overAll && f.P > 1-float64(r.Unsuccessful)/float64(r.Seen()):
		f.Status, f.Basis = schema.Mismatch, "too many requests failed for that percentile of all that were sent to exist"
	case overAll && r.Eventual.Unfinished.Or(0) > 0 && reported.Value > ours:
		f.Basis = "it depends on requests that have no known end"
	case math.Abs(reported.Value-ours) <= r.tickOf(timing):
		f.Basis = "the trace's clock is too coarse to show it"
	default:
		return f.found(schema.Mismatch, ours, "no population and convention give it")
	}
	return f
}

// findBasis returns the group that gives a figure, or nil. The stated population has the first try. After it, a basis
// that gives every digit beats one that only comes within tolerance and a tick of the clock.
func (r *Run) findBasis(q question, groups []*group, tick float64) (found *group, value float64, how string) {
	stated := slices.DeleteFunc(slices.Clone(groups), func(g *group) bool {
		return g.misleading || g.covers != schema.OfEnded
	})
	for _, candidates := range [][]*group{stated, groups} {
		for _, tolerance := range []float64{1e-6, r.Limits.Figure + min(tick/max(q.reported.Value, tick, 1e-9), 0.05)} {
			for _, g := range candidates {
				if value, how, ok := q.match(g.sample(), tolerance); ok {
					return g, value, how
				}
			}
		}
	}
	return nil, 0, ""
}

// tickOf is how far the trace's rounding can move one request's timing, in seconds.
func (r *Run) tickOf(timing string) float64 {
	tick := float64(r.latencyTick().Seconds())
	if timing == "tpot" || timing == "itl" {
		return tick / max(r.Work.MeanOutputTokens.Or(2)/2-1, 1)
	}
	return tick
}

func firstHonest(groups []*group) (*group, bool) {
	for _, g := range groups {
		if !g.misleading && g.covers != schema.OfDispatched && g.sample().len() > 0 {
			return g, true
		}
	}
	return nil, false
}

// recomputable reports whether the rows hold the timing itself, and not just a neighbour that shares its name.
func (r *Run) recomputable(timing string) bool {
	switch timing {
	case "itl":
		return r.cohort.ITL.Ends != nil
	case "tpot":
		return r.Latency.TPOT.Success.P50.IsKnown() || r.Latency.TPOT.Ended.P50.IsKnown()
	}
	return true
}

// orHonest returns an honest basis in place of a misleading one, if one comes within tolerance. A tool that is known
// to mix failures in keeps its own.
func (r *Run) orHonest(q question, groups []*group, g *group, value float64, how string) (*group, float64, string) {
	for _, honest := range groups {
		if honest.misleading || r.Habits.Covers == schema.OfEnded {
			continue
		}
		if near, by, ok := q.match(honest.sample(), r.Limits.Figure); ok {
			return honest, near, by
		}
	}
	return g, value, how
}

// harmless reports whether a tool's habit of mixing failures in leaves the figure about where an honest basis puts it.
func (r *Run) harmless(q question, value float64, groups []*group) bool {
	q.reported.Value = value
	return slices.ContainsFunc(groups, func(g *group) bool {
		if g.misleading {
			return false
		}
		_, _, ok := q.match(g.sample(), r.Limits.Mixed)
		return ok
	})
}

// question asks whether a sample gives a reported statistic.
type question struct {
	stat       statistic
	reported   schema.Stated
	convention trace.Percentile
	// rankSlack and slack are the tool's own error, in rank and in seconds.
	rankSlack, slack float64
}

// convention places a percentile p among n sorted values.
type convention struct {
	name  string
	place func(p, n float64) float64
}

// conventions starts with those of trace.Percentile, in its order. The rest are NumPy's and Python's others.
var conventions = []convention{
	{"nearest rank", func(p, n float64) float64 { return float64(rank(p, int(n))) }},
	{"interpolated", func(p, n float64) float64 { return (n - 1) * p }},
	{"index floor(n p)", func(p, n float64) float64 { return math.Floor(n*p + 1e-9) }},
	{"rounded index", func(p, n float64) float64 { return math.Round((n - 1) * p) }},
	{"lower neighbour", func(p, n float64) float64 { return math.Floor((n-1)*p + 1e-9) }},
	{"higher neighbour", func(p, n float64) float64 { return math.Ceil((n-1)*p - 1e-9) }},
	{"midpoint", func(p, n float64) float64 { return math.Floor((n-1)*p) + 0.5 }},
	{"interpolated at (n + 1) p", func(p, n float64) float64 { return (n+1)*p - 1 }},
	{"index floor(n p) - 1", func(p, n float64) float64 { return math.Floor(n*p+1e-9) - 1 }},
}

// own is the statistic by the tool's own convention.
func (q question) own(s *sample) float64 {
	if p, ok := q.stat.position(); ok {
		return s.interpolated(conventions[q.convention].place(p, float64(s.len())))
	}
	return float64(s.mean())
}

func (q question) match(s *sample, tolerance float64) (value float64, how string, ok bool) {
	if s.len() == 0 {
		return 0, "", false
	}
	room := roundingOf(q.reported) + q.slack + tolerance*q.reported.Value
	near := func(v float64) bool { return math.Abs(v-q.reported.Value) <= room }
	if q.stat[0] != 'p' {
		return q.own(s), "", near(q.own(s))
	}
	p, _ := q.stat.position()
	n := float64(s.len())
	for _, c := range append([]convention{conventions[q.convention]}, conventions...) {
		if v := s.interpolated(c.place(p, n)); near(v) {
			return v, ", " + c.name, true
		}
	}
	if q.rankSlack > 0 {
		low, high := s.interpolated((n-1)*(p-q.rankSlack)-1), s.interpolated((n-1)*(p+q.rankSlack)+1)
		return q.own(s), ", within the tool's sketch error", q.reported.Value >= low-room && q.reported.Value <= high+room
	}
	return 0, "", false
}
