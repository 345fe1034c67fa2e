package published

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/traceaudit/traceaudit/internal/figure"
)

// record is the numbers of a table that are of one run: a row, a column, a part of a row or a cell of a grid.
type record struct {
	labels
	names   names
	table   *table
	numbers []*number
	// pin is the source that the numbers are held against, and ties are others that fit them as well.
	pin  fit
	ties []*source
	// hopes are the sources that have all its numbers, in too few digits for a pin.
	hopes []fit
	// placed means that its labels, and the pins of the records around it, name the pinned run.
	placed bool
	// resembles is a source that has some of the numbers, and could not be pinned.
	resembles *source
	// absent means that the study of the records around it has no run at its load.
	absent bool
}

// fit is how well a source explains a record.
type fit struct {
	*source
	// agreeing counts the numbers that the source has, and tried the named ones that it should have.
	agreeing, tried int
	// long counts the different figures among them that have more than two digits.
	long int
	// nearMisses counts the numbers that lie close to the figure that the source states, and are not that figure.
	nearMisses int
	digits     float64
	// affinity counts the labels that name it.
	affinity int
}

const (
	// mostNear bounds the sources that one number or word puts forward. More would tell nothing, and take long.
	mostNear = 100
	// A pin needs so many digits beyond those that it takes to single out one source: fewer where labels name it too.
	labelledMargin, bareMargin = 1.4, 2
	// sureDigits is about what two numbers of three significant digits give.
	sureDigits = 4.5
)

// pinner ties the records of one page to sources.
type pinner struct {
	*sources
	// admits is false for the runs that are no evidence for the page.
	admits func(run int) bool
}

func (p pinner) usable(s *source, r *record) bool {
	return !r.rulesOut(s) && p.admitsAll(s)
}

func (p pinner) admitsAll(s *source) bool {
	return !slices.ContainsFunc(s.runs, func(run int) bool { return !p.admits(run) })
}

// candidates lists the sources that share a number or a rare word with a record.
func (p pinner) candidates(r *record, words []string) (found []*source) {
	for _, n := range r.numbers {
		for _, o := range n.options {
			if entries := p.near(n, o, n.reach()); len(entries) <= mostNear && n.digits() > 0 {
				for _, e := range entries {
					found = append(found, e.source)
				}
			}
		}
	}
	for _, word := range words {
		if len(p.byWord[word]) <= mostNear {
			found = append(found, p.byWord[word]...)
		}
	}
	slices.SortFunc(found, func(a, b *source) int { return a.id - b.id })
	return slices.DeleteFunc(slices.Compact(found), func(s *source) bool { return !p.admitsAll(s) })
}

// tally adds up the digits that a record shares with a source. A figure counts once, however often it is printed.
// At a fixed length the rates of requests and of tokens are one coincidence, so only the longest of them counts, unless
// the record states the source's load.
type tally struct {
	atLoad            bool
	figures           []string
	ofRates, ofOthers float64
}

// add reports whether the figure is a new one.
func (t *tally) add(name string, digits float64) bool {
	switch {
	case slices.Contains(t.figures, name):
		return false
	case !t.atLoad && strings.Contains(name, figure.Throughput):
		t.ofRates = max(t.ofRates, digits)
	default:
		t.ofOthers += digits
	}
	t.figures = append(t.figures, name)
	return true
}

func (t *tally) digits() float64 { return t.ofRates + t.ofOthers }

// fitOf counts a number for less the more it could have been.
func fitOf(r *record, s *source) fit {
	f := fit{source: s}
	sum := tally{atLoad: r.anyLoad().same(s.load)}
	for _, n := range r.numbers {
		held := 0
		at := slices.IndexFunc(n.options, func(o option) bool {
			held += len(s.values[o.name])
			_, matches := s.match(n, o, n.reach())
			return matches
		})
		if n.digits() == 0 {
			continue
		}
		if held > 0 && n.kinds != 0 && (!n.loose || n.about && (at >= 0 || !s.comesNear(n, conventionShare))) {
			f.tried++
		}
		if at < 0 {
			if s.narrowlyMisses(n) {
				f.nearMisses++
			}
			continue
		}
		f.agreeing++
		if sum.add(n.options[at].name, max(0, n.digits()-math.Log10(float64(len(n.options)))/2)) && n.digits() >= 2 {
			f.long++
		}
	}
	f.digits = sum.digits()
	return f
}

// isRerun reports whether the record looks like another run of the source's benchmark. Such a run has the same counts
// and totals, and timings so close that a few agree by chance.
func (f fit) isRerun() bool { return f.nearMisses > f.agreeing }

// telling keeps the words that some sources have, and not all.
func (p pinner) telling(texts []string) []string {
	return slices.DeleteFunc(wordsOf(texts...), func(word string) bool {
		return len(p.byWord[word]) == 0 || len(p.byWord[word]) == len(p.all)
	})
}

func shared(words []string, s *source) (n int) {
	for _, word := range words {
		if s.has(word) {
			n++
		}
	}
	return n
}

// byNumbers pins a record to the source that most of its numbers agree with, in more digits than chance would give.
func (p pinner) byNumbers(r *record) {
	words, around := p.telling(r.texts), p.telling(r.captions)
	var fits []fit
	for _, s := range p.candidates(r, words) {
		f := fitOf(r, s)
		if f.digits >= p.neededBare() {
			r.resembles = s
		}
		if f.agreeing > 0 && p.usable(s, r) {
			f.affinity = 2*shared(words, s) + shared(around, s)
			if r.anyLoad().same(s.load) {
				f.affinity += 2
			}
			fits = append(fits, f)
		}
	}
	slices.SortStableFunc(fits, func(a, b fit) int {
		return cmp.Or(b.agreeing-a.agreeing, b.affinity-a.affinity, cmp.Compare(b.digits, a.digits))
	})
	if len(fits) == 0 {
		return
	}
	best := fits[0]
	needed := p.needed(r, words, best.source)
	if best.digits < needed || best.isRerun() || 2*best.agreeing < best.tried && (best.digits < needed+sureDigits || best.long < 2) {
		if best.digits >= needed {
			r.resembles = best.source
		}
		r.hopes = slices.DeleteFunc(fits, func(f fit) bool { return f.agreeing < f.tried || !r.load.same(f.load) })
		return
	}
	r.pin = best
	for _, f := range fits[1:] {
		if f.agreeing == best.agreeing && f.affinity == best.affinity {
			r.ties = append(r.ties, f.source)
		}
	}
}

// neededBare gives the digits that it takes to pin a source that no label names.
func (p pinner) neededBare() float64 { return math.Log10(float64(len(p.all))) + bareMargin }

// needed gives the digits that it takes to pin a source, among those that the record's labels fit as well.
func (p pinner) needed(r *record, words []string, s *source) float64 {
	all := float64(len(p.all))
	rivals, labelled := all, false
	if at := r.anyLoad(); at.same(s.load) {
		key := load{concurrency: s.load.concurrency}
		if at.concurrency == 0 || s.load.concurrency == 0 {
			key = load{rate: s.load.rate}
		}
		rivals, labelled = float64(p.byLoad[key]), true
	}
	rarest := all
	for _, word := range words {
		if s.has(word) && 2*shared(words, s) >= len(words) {
			rarest, labelled = min(rarest, float64(len(p.byWord[word]))), true
		}
	}
	if !labelled {
		return p.neededBare()
	}
	return math.Log10(max(1, rivals*rarest/all)) + labelledMargin
}

// uncross takes the pin from a record whose source bears the name of another record of the table, and not its own. It does
// the same where some numbers are off, and the labels name another source.
func (p pinner) uncross(t *table) {
	names, byFirstWord := map[string][]string{}, map[string][][]string{}
	for _, r := range t.records {
		if _, listed := names[r.system()]; listed {
			continue
		}
		name := slices.DeleteFunc(p.telling(r.texts), func(word string) bool { return strings.Trim(word, "0123456789") == "" })
		names[r.system()] = name
		if len(name) > 0 && len(byFirstWord[name[0]]) < mostNear {
			byFirstWord[name[0]] = append(byFirstWord[name[0]], name)
		}
	}
	for _, r := range t.records {
		s, own := r.pin.source, names[r.system()]
		if s == nil || len(own) == 0 || shared(own, s) > 0 {
			continue
		}
		if r.pin.agreeing < r.pin.tried && p.namesAnother(r, own) || slices.ContainsFunc(s.words, func(word string) bool {
			return slices.ContainsFunc(byFirstWord[word], func(other []string) bool { return shared(other, s) == len(other) })
		}) {
			r.resembles, r.pin, r.ties = s, fit{}, nil
		}
	}
}

// namesAnother reports whether some source has a record's load, and all the words of its name.
func (p pinner) namesAnother(r *record, name []string) bool {
	bearers := p.byWord[name[0]]
	return slices.ContainsFunc(bearers[:min(len(bearers), mostNear)], func(s *source) bool {
		return r.load.same(s.load) && shared(name, s) == len(name) && p.admitsAll(s)
	})
}

// pinAll pins what it can of a page's records.
func (p pinner) pinAll(tables []*table) {
	for _, t := range tables {
		for _, r := range t.records {
			r.names = p.namesOf(r)
			p.byNumbers(r)
		}
		p.learnLoads(t)
		sweeps := t.sweeps()
		for _, sweep := range sweeps {
			p.together(sweep)
		}
		p.uncross(t)
		p.byNeighbours(t, sweeps)
		p.byFiles(t)
	}
	byNamesakes(tables)
}
