package view

import (
	"slices"
	"strings"

	"github.com/traceaudit/traceaudit/internal/figure"
	"github.com/traceaudit/traceaudit/internal/words"
	"github.com/traceaudit/traceaudit/schema"
)

// Reported marks a figure that no rows back, and ReportedNote explains the mark.
const (
	Reported     = "*"
	ReportedNote = "* As reported: no rows back these figures."
)

// ValueText writes a value with show, marked if it is as reported, or "unknown".
func ValueText(v figure.Value, show func(float64) string) string {
	if !v.IsKnown() {
		return Unknown
	}
	return show(v.Or(0)) + When(v.Reported, Reported)
}

// AnyReported reports whether a run's value of one of the measures is only reported.
func AnyReported(values map[string]figure.Value, measures []Measure) bool {
	return slices.ContainsFunc(measures, func(m Measure) bool { return values[m.Name].IsKnown() && values[m.Name].Reported })
}

// Measure is a figure that a study follows over its loads.
type Measure struct {
	// Name is the figure's own, such as "ttft.p99".
	Name, Label string
	Show        func(float64) string
}

func showCount(v float64) string   { return words.Count(int(v)) }
func showRate(v float64) string    { return strings.TrimSuffix(schema.Rate(v).String(), "/s") }
func showSeconds(v float64) string { return schema.Seconds(v).String() }

// The measures other than timings.
var (
	Sent             = Measure{figure.Sent, "sent", showCount}
	Failed           = Measure{figure.Unsuccessful, "failed", showCount}
	Throughput       = Measure{figure.Throughput, "successes/s", showRate}
	Goodput          = Measure{figure.Goodput, "good/s", showRate}
	OutputThroughput = Measure{figure.OutputThroughput, "tokens/s", showRate}
)

// TimingMeasure follows a statistic, such as "p99", of one of [figure.Timings].
func TimingMeasure(timing, statistic string) Measure {
	return Measure{timing + "." + statistic, timingName(timing) + " " + statistic, showSeconds}
}

func timingName(timing string) string {
	return Either(timing == "e2e", timing, strings.ToUpper(timing))
}

// Study is a study with its runs, in order of load.
type Study struct {
	schema.Study
	Members []*schema.Run
	// Values has the figures of each member.
	Values []map[string]figure.Value
}

// covering gives the report's studies, and one for each run that they leave out. A program may have changed the runs
// since they were grouped, so a study that points past them is dropped.
func covering(r *schema.Report) []schema.Study {
	noRun := func(i int) bool { return i >= len(r.Runs) }
	noAnswer := func(c schema.StudyClaim) bool { return noRun(c.Run) || c.Answer >= len(r.Runs[c.Run].Claims) }
	studies := slices.DeleteFunc(slices.Clone(r.Studies), func(s schema.Study) bool {
		return slices.ContainsFunc(s.Runs, noRun) || slices.ContainsFunc(s.Claims, noAnswer)
	})
	covered := make([]bool, len(r.Runs))
	for _, s := range studies {
		for _, i := range s.Runs {
			covered[i] = true
		}
	}
	for i := range r.Runs {
		if !covered[i] {
			studies = append(studies, schema.Study{Name: r.Runs[i].Name, Runs: []int{i}})
		}
	}
	return studies
}

// StudiesOf joins each study of a report to its runs.
func StudiesOf(r *schema.Report) []Study {
	return Each(covering(r), func(s schema.Study) Study {
		members := Each(s.Runs, func(i int) *schema.Run { return &r.Runs[i] })
		return Study{s, members, Each(members, figure.Of)}
	})
}

// Has reports whether any run of the study shows a measure.
func (s Study) Has(m Measure) bool {
	return slices.ContainsFunc(s.Values, func(values map[string]figure.Value) bool { return values[m.Name].IsKnown() })
}

// Tail gives the highest statistic of a timing that the study has.
func (s Study) Tail(metric string) (m Measure, found bool) {
	for _, statistic := range []string{"p99", "p95", "p90", "p50", "mean"} {
		if m := TimingMeasure(metric, statistic); s.Has(m) {
			return m, true
		}
	}
	return Measure{}, false
}

// Measures lists what the study's table shows.
func (s Study) Measures() []Measure {
	measures := slices.DeleteFunc([]Measure{Sent, Failed, Throughput, Goodput, OutputThroughput}, func(m Measure) bool { return !s.Has(m) })
	for _, metric := range []string{"ttft", "tpot", "e2e"} {
		if m, found := s.Tail(metric); found {
			measures = append(measures, m)
		}
	}
	return measures
}

// RunNames names each run by its load, and where that is not enough by what else differs.
func (s Study) RunNames() []string {
	names := Each(s.Members, func(run *schema.Run) string { return s.loadName(run.Config.Arrival) })
	paths := ShortNames(Each(s.Members, func(run *schema.Run) schema.Run { return *run }))
	namesakes, seen := Occurrences{}, Occurrences{}
	for _, name := range names {
		namesakes[name]++
	}
	for i, name := range names {
		seen[name]++
		switch {
		case name == "" && len(names) == 1:
			names[i] = "unstated"
		case name == "":
			names[i] = paths[i]
		case namesakes[name] > 1:
			names[i] += ", run " + words.Count(seen[name])
		}
	}
	return names
}

// loadName is empty for a load that is not stated.
func (s Study) loadName(a schema.Arrival) string {
	varies := func(key string) bool { return slices.Contains(s.Varies, key) }
	return strings.Join(Line(LoadWords(a),
		When(a.Mode != schema.Closed && a.Concurrency.IsKnown() && varies(string(schema.ByConcurrency)), "at most "+Count(a.Concurrency)),
		When(varies("arrival.pattern"), string(a.Pattern)),
		When(varies("arrival.cv") && a.CV.IsKnown(), "CV "+words.Number(a.CV.Or(0))),
		When(varies("arrival.think_time"), "think "+a.ThinkTime.Or(0).String())), ", ")
}

// LoadWords gives the size of a load, such as "8/s" or "64 in flight". It is empty for one that is not stated.
func LoadWords(a schema.Arrival) string {
	switch {
	case a.Mode == schema.Open && a.Rate.IsKnown():
		return Shown(a.Rate)
	case a.Mode == schema.Closed && a.Concurrency.IsKnown():
		return Count(a.Concurrency) + " in flight"
	case a.Mode == schema.Batch:
		return Either(a.Requests.IsKnown(), Count(a.Requests), "all") + " at once"
	}
	return string(a.Mode)
}

// Range gives the loads of a study, such as "4/s to 16/s".
func (s Study) Range() string {
	loads := Each(s.Members, func(run *schema.Run) string { return LoadWords(run.Config.Arrival) })
	loads = slices.DeleteFunc(loads, func(load string) bool { return load == "" })
	if len(loads) == 0 {
		return "unstated"
	}
	lowest, highest := loads[0], loads[len(loads)-1]
	if lowest == highest {
		return lowest
	}
	if number, unit, spaced := strings.Cut(lowest, " "); spaced && strings.HasSuffix(highest, unit) {
		lowest = number
	}
	return lowest + " to " + highest
}

// Evidence is the verdict that the runs share, or else counts each.
func (s Study) Evidence() string {
	if !slices.ContainsFunc(s.Members, func(run *schema.Run) bool { return run.Evidence != s.Members[0].Evidence }) {
		return string(s.Members[0].Evidence)
	}
	return EvidenceTally(Each(s.Members, func(run *schema.Run) schema.Run { return schema.Run{Evidence: run.Evidence} }))
}

// Grid has a row for each run, in order of load, and a column for each measure that some run shows.
func (s Study) Grid() Grid {
	measures := s.Measures()
	g := Grid{Header: []string{"load"}, Numeric: []bool{false}}
	for _, m := range measures {
		g.AddColumn(m.Label, true)
	}
	g.AddColumn("evidence", false)
	for i, name := range s.RunNames() {
		run := s.Members[i]
		values := Each(measures, func(m Measure) string { return ValueText(s.Values[i][m.Name], m.Show) })
		g.Rows = append(g.Rows, slices.Concat([]string{name}, values, []string{string(run.Evidence)}))
	}
	return g
}
