package figures

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/traceaudit/traceaudit/audit/internal/measure/stats"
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

// Position is the place of a reported statistic among the sorted values, as a share. A mean has none.
func Position(name string) (share float64, ranked bool) { return statistic(name).position() }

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
	{"nearest rank", func(p, n float64) float64 { return float64(stats.Rank(p, int(n))) }},
	{"interpolated", func(p, n float64) float64 { return (n - 1) * p }},
	{"index floor(n p)", func(p, n float64) float64 { return math.Floor(n*p + 1e-9) }},
	{"rounded index", func(p, n float64) float64 { return math.Round((n - 1) * p) }},
	{"lower neighbour", func(p, n float64) float64 { return math.Floor((n-1)*p + 1e-9) }},
	{"higher neighbour", func(p, n float64) float64 { return math.Ceil((n-1)*p - 1e-9) }},
	{"midpoint", func(p, n float64) float64 { return math.Floor((n-1)*p) + 0.5 }},
	{"interpolated at (n + 1) p", func(p, n float64) float64 { return (n+1)*p - 1 }},
	{"index floor(n p) - 1", func(p, n float64) float64 { return math.Floor(n*p+1e-9) - 1 }},
}

// answer is what a sample gives for one question.
type answer struct {
	// own is the statistic by the tool's own convention, and values has it by each convention, in their order.
	own    float64
	values []float64
	// low and high are what the tool's error in rank allows.
	low, high float64
}

// ask needs a sample that is not empty.
func (q question) ask(s stats.Union) (found answer) {
	p, placed := q.stat.position()
	n := float64(s.Len())
	if placed {
		found.own = s.Interpolated(conventions[q.convention].place(p, n))
	} else {
		found.own = float64(s.Mean())
	}
	if q.stat[0] != 'p' {
		found.values = []float64{found.own}
		return found
	}
	for _, c := range conventions {
		found.values = append(found.values, s.Interpolated(c.place(p, n)))
	}
	if q.rankSlack > 0 {
		found.low, found.high = s.Interpolated((n-1)*(p-q.rankSlack)-1), s.Interpolated((n-1)*(p+q.rankSlack)+1)
	}
	return found
}

func (q question) own(g *group) float64      { return g.sample().answers[q.stat].own }
func (q question) values(g *group) []float64 { return g.sample().answers[q.stat].values }

// room is how far a value may be from the reported one, in seconds.
func (q question) room(tolerance float64) float64 {
	return roundingOf(q.reported) + q.slack + tolerance*q.reported.Value
}

func (q question) match(g *group, tolerance float64) (value float64, how string, ok bool) {
	found, answered := g.sample().answers[q.stat]
	if !answered {
		return 0, "", false
	}
	room := q.room(tolerance)
	near := func(v float64) bool { return math.Abs(v-q.reported.Value) <= room }
	switch c := slices.IndexFunc(found.values, near); {
	case q.stat[0] != 'p':
		return found.own, "", near(found.own)
	case near(found.own):
		return found.own, ", " + conventions[q.convention].name, true
	case c >= 0:
		return found.values[c], ", " + conventions[c].name, true
	case q.rankSlack > 0:
		return found.own, ", within the tool's sketch error", q.reported.Value >= found.low-room && q.reported.Value <= found.high+room
	}
	return 0, "", false
}
