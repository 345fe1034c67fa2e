package published

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/traceaudit/traceaudit/internal/figure"
	"github.com/traceaudit/traceaudit/schema"
)

// source is what a page's numbers may come from: a run, or the repeats of one.
type source struct {
	// id is its place among the sources, and runs holds indexes of the report's runs.
	id     int
	runs   []int
	values map[string][]value
	load   load
	// words are those of its name, its labels and its system, in order.
	words []string
	names names
	// repeats is the source that sums up this one and its repeats, if it has any.
	repeats *source
	// study counts from 1, and is 0 where it is not known.
	study int
}

// value is a figure on one basis.
type value struct {
	number float64
	// step is what one unit of its last digit is worth, where it was read from print.
	step  float64
	basis string
	// stated is true where the run's own files give it, so that no convention of ours is in it.
	stated bool
	// guessed is true where its own label leaves open which figure it is.
	guessed bool
	// unsettled is true for a percentile of so few rows that another usual way to take it may give any other value.
	unsettled bool
}

// as gives another number that is as exact, and as sure, as this one.
func (v value) as(number float64, basis string) value {
	v.number, v.basis = number, basis
	return v
}

const (
	asReported   = "as the run reports it"
	fromRows     = "recomputed from the run's rows"
	withFailures = "worked out with the failed requests counted"
	fromTotals   = "worked out from the run's totals"
)

var furtherBases = map[schema.FurtherBasis]string{
	schema.FromSuccesses: fromRows,
	schema.FromAllRows:   withFailures,
}

func sourceOf(run *schema.Run, index int, known meanings) *source {
	s := &source{runs: []int{index}, values: map[string][]value{}}
	declared, system := run.Arrival.Declared, run.Config.System
	s.load = load{float64(declared.Concurrency.Or(0)), float64(declared.Rate.Or(0))}
	own := strings.Join(append(slices.Sorted(maps.Values(run.Labels)), run.Name, system.Model, system.Precision, system.Hardware), " / ")
	s.words, s.names = wordsOf(own, system.Name), namesIn(own, system.Name)
	for name, v := range figure.Reported(run) {
		s.values[name] = append(s.values[name], value{number: v.Or(0), step: v.Step, basis: asReported, stated: true})
	}
	basis := fromTotals
	if figure.HasRows(run) {
		basis = fromRows
	}
	for name, v := range figure.Measured(run) {
		unsettled := run.Further == nil && isThin(name, run.Eventual.Dispatched.Or(0))
		s.values[name] = append(s.values[name], value{number: v.Or(0), basis: basis, unsettled: unsettled})
	}
	for _, further := range run.Further {
		for _, number := range further.Values {
			if further.Basis != schema.AsLabelled {
				s.add(further.Name, number, furtherBases[further.Basis])
			}
		}
	}
	s.addDerived(run)
	for _, further := range run.Further {
		if further.Basis == schema.AsLabelled {
			s.addLabelled(further, known.of(further.Name))
		}
	}
	return s
}

// isThin reports whether a figure is a percentile of the tail with few rows beyond it.
func isThin(name string, rows int) bool {
	const fewest = 10
	_, rank, _ := strings.Cut(name, ".p")
	percent, err := strconv.ParseFloat(rank, 64)
	return err == nil && percent > 50 && (1-percent/100)*float64(rows) < fewest
}

// addLabelled adds a number as each thing that its label may mean, and that the run doesn't state by name.
// A latency with no statistic is a mean or a median, and the rate of all tokens is never below that of the output.
func (s *source) addLabelled(further schema.FurtherFigure, m meaning) {
	if m.kinds == 0 || m.perGPU {
		return
	}
	basis := fmt.Sprintf("as the run reports it under %q", further.Name)
	for _, o := range optionsOf(m) {
		if m.statistic == "" && strings.Contains(o.name, ".p9") || s.stated(o.name).stated {
			continue
		}
		for _, number := range further.Values {
			if own := number / o.factor(); o.name != figure.TotalThroughput || own >= s.stated(figure.OutputThroughput).number {
				s.values[o.name] = append(s.values[o.name], value{number: own, basis: basis, guessed: true})
			}
		}
	}
}

// stated gives a figure as the run's own files have it, and otherwise the zero value.
func (s *source) stated(name string) value {
	if values := s.values[name]; len(values) > 0 && values[0].stated {
		return values[0]
	}
	return value{}
}

func (s *source) add(name string, number float64, basis string) {
	s.values[name] = append(s.values[name], value{number: number, basis: basis})
}

// derive adds a figure that is a multiple of another.
func (s *source) derive(name, from string, factor float64) {
	for _, v := range s.values[from] {
		s.values[name] = append(s.values[name], value{number: v.number * factor, step: v.step * factor, basis: fromTotals})
	}
}

func (s *source) addDerived(run *schema.Run) {
	input, output := run.Work.MeanInputTokens.Or(0), run.Work.MeanOutputTokens.Or(0)
	if input > 0 && output > 0 {
		s.derive(figure.TotalThroughput, figure.OutputThroughput, (input+output)/output)
	}
	if input > 0 {
		s.derive(totalInput, figure.Successes, input)
		s.add(meanInput, input, fromTotals)
	}
	if output > 0 {
		s.derive(totalOutput, figure.Successes, output)
		s.add(meanOutput, output, fromTotals)
	}
	if count := float64(run.Eventual.Dispatched.Or(0)); count > 0 {
		s.derive(errorShare, figure.Unsuccessful, 1/count)
		s.derive(successShare, figure.Successes, 1/count)
	}
	for _, v := range s.values[figure.Throughput] {
		if count := float64(run.Eventual.Success.Or(0)); count > 0 && v.number > 0 {
			seconds := count / v.number
			s.values[runDuration] = append(s.values[runDuration], value{number: seconds, basis: fromTotals})
		}
	}
	if count, good := float64(run.Eventual.Dispatched.Or(0)), float64(run.Eventual.Success.Or(0)); good > 0 && count > good {
		for _, v := range s.values[figure.Throughput] {
			s.add(figure.Throughput, v.number*count/good, withFailures)
		}
	}
	if seconds, known := run.Arrival.Observed.Duration.Get(); known {
		s.add(runDuration, float64(seconds), fromTotals)
	}
	for _, statistic := range usualStatistics[:2] {
		for _, v := range s.values["tpot."+statistic] {
			if v.number > 0 {
				s.add(figure.DecodeSpeed+"."+statistic, 1/v.number, "one over the run's time per token")
			}
		}
	}
}

// sumUp gives the mean and the median of repeats, on each basis that all of them have.
func sumUp(repeats []*source) *source {
	first := repeats[0]
	all := &source{values: map[string][]value{}, load: first.load, words: first.words, names: first.names, study: first.study}
	for _, s := range repeats {
		all.runs, s.repeats = append(all.runs, s.runs...), all
	}
	n := len(repeats)
	mean, median := fmt.Sprintf("the mean of %d repeats", n), fmt.Sprintf("the median of %d repeats", n)
	for name, values := range first.values {
		if slices.ContainsFunc(repeats, func(s *source) bool { return len(s.values[name]) == 0 }) {
			continue
		}
		for k, v := range values {
			numbers, sum := make([]float64, n), 0.0
			for i, s := range repeats {
				numbers[i] = s.values[name][min(k, len(s.values[name])-1)].number
				sum += numbers[i]
			}
			slices.Sort(numbers)
			v.stated = false
			all.values[name] = append(all.values[name], v.as(sum/float64(n), mean), v.as((numbers[(n-1)/2]+numbers[n/2])/2, median))
		}
	}
	return all
}

// sources finds the runs that have a number, a word or a load.
type sources struct {
	runs []schema.Run
	// all starts with a source for each run, in their order.
	all     []*source
	byValue map[string][]entry
	byWord  map[string][]*source
	byLoad  map[load]int
	byStudy map[int][]*source
	// byFile has the runs by the names of their files, less the folder and the extension.
	byFile map[string][]*source
	// named has the names of the aspects that some run bears.
	named map[string]bool
}

type entry struct {
	number float64
	source *source
}

func newSources(runs []schema.Run, repeats [][]*schema.Run, studies []schema.Study) *sources {
	x := &sources{runs: runs, byValue: map[string][]entry{}, byWord: map[string][]*source{}, byLoad: map[load]int{}, byStudy: map[int][]*source{},
		byFile: map[string][]*source{}, named: map[string]bool{}}
	ofRun, known := map[*schema.Run]*source{}, meanings{}
	for i := range runs {
		s := sourceOf(&runs[i], i, known)
		x.all, ofRun[&runs[i]] = append(x.all, s), s
		x.byLoad[load{concurrency: s.load.concurrency}]++
		x.byLoad[load{rate: s.load.rate}]++
		for _, name := range slices.Concat(s.names[:]...) {
			x.named[name] = true
		}
		if files := runs[i].Files; len(files) > 0 {
			name := path.Base(stem(files[0].Path))
			x.byFile[name] = append(x.byFile[name], s)
		}
	}
	for k, study := range studies {
		for _, i := range study.Runs {
			x.all[i].study, x.byStudy[k+1] = k+1, append(x.byStudy[k+1], x.all[i])
		}
	}
	for _, alike := range repeats {
		members := make([]*source, len(alike))
		for i, run := range alike {
			members[i] = ofRun[run]
		}
		x.all = append(x.all, sumUp(members))
	}
	for id, s := range x.all {
		s.id = id
		for _, word := range s.words {
			x.byWord[word] = append(x.byWord[word], s)
		}
	}
	return x
}

// sorted lists the values of one figure. It is made when first asked for.
func (x *sources) sorted(name string) []entry {
	entries, made := x.byValue[name]
	if !made {
		for _, s := range x.all {
			for _, v := range s.values[name] {
				entries = append(entries, entry{v.number, s})
			}
		}
		slices.SortStableFunc(entries, func(a, b entry) int { return cmp.Compare(a.number, b.number) })
		x.byValue[name] = entries
	}
	return entries
}

// near gives the values that lie within reach of a number, if it is the option.
func (x *sources) near(n *number, o option, reach float64) []entry {
	entries := x.sorted(o.name)
	at := func(bound float64) int {
		i, _ := slices.BinarySearchFunc(entries, bound/o.factor(), func(e entry, v float64) int { return cmp.Compare(e.number, v) })
		return i
	}
	return entries[at(n.value-reach):at(n.value+reach)]
}

func (s *source) has(word string) bool {
	_, found := slices.BinarySearch(s.words, word)
	return found
}

// gives reports whether the source has any figure that the number may be.
func (s *source) gives(n *number) bool {
	return slices.ContainsFunc(n.options, func(o option) bool { return s.values[o.name] != nil })
}

// comesNear reports whether the source has a value within a share of the number, under any of its options.
func (s *source) comesNear(n *number, share float64) bool {
	return slices.ContainsFunc(n.options, func(o option) bool {
		_, matches := s.match(n, o, n.reach()+share*n.value)
		return matches
	})
}

// narrowlyMisses reports whether the source states the very figure that a number is called, a little off the number.
func (s *source) narrowlyMisses(n *number) bool {
	if n.loose || n.options == nil || !n.isExact() {
		return false
	}
	o := n.options[0]
	_, copied := s.match(n, o, n.roundReach())
	_, near := s.match(n, o, conventionShare*n.value)
	return s.stated(o.name).stated && near && !copied
}

// match gives the first value of the source that lies within reach of the number, if it is the option.
func (s *source) match(n *number, o option, reach float64) (value, bool) {
	for _, v := range s.values[o.name] {
		slack := v.step / 2 * o.factor()
		if v.step >= 1 && strings.HasPrefix(o.name, "counts.") {
			slack = 0
		}
		if gap := v.number*o.factor() - n.value; max(gap, -gap) <= reach+slack {
			return v, true
		}
	}
	return value{}, false
}
