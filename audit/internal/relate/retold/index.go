package retold

import (
	"cmp"
	"maps"
	"slices"

	"github.com/traceaudit/traceaudit/schema"
)

// member is a run with its figures.
type member struct {
	*schema.Run
	// place is its index among the runs, and rank among them once the best records stand first.
	place, rank int
	figures     map[string]clue
	// names lists its figures, the most exact first.
	names []string
}

// index finds the runs that have a figure near a given one, without comparing every pair.
type index struct {
	// members stand by rank.
	members []*member
	// byFigure holds the values of each figure, in order.
	byFigure map[string][]posting
}

type posting struct {
	value float64
	run   *member
}

func newIndex(runs []*schema.Run) index {
	x := index{byFigure: map[string][]posting{}}
	for place, run := range runs {
		if len(run.Files) == 0 {
			continue
		}
		m := &member{Run: run, place: place, figures: figuresOf(run)}
		m.names = slices.SortedFunc(maps.Keys(m.figures), func(a, b string) int {
			return cmp.Or(cmp.Compare(m.figures[b].digits(), m.figures[a].digits()), cmp.Compare(a, b))
		})
		x.members = append(x.members, m)
	}
	slices.SortStableFunc(x.members, func(a, b *member) int {
		return cmp.Or(last(a.Retold, b.Retold), last(a.Incidental, b.Incidental), last(OnPage(a.Run), OnPage(b.Run)), len(b.names)-len(a.names))
	})
	for rank, m := range x.members {
		m.rank = rank
		for name, f := range m.figures {
			x.byFigure[name] = append(x.byFigure[name], posting{f.Value, m})
		}
	}
	for _, postings := range x.byFigure {
		slices.SortStableFunc(postings, func(a, b posting) int { return cmp.Compare(a.value, b.value) })
	}
	return x
}

// last orders false before true.
func last(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return 1
	}
	return -1
}

// match is a better record of the same run.
type match struct {
	original *member
	likeness
}

// candidates returns the better records that a run may repeat, the most alike first.
func (x index) candidates(copied *member) (matches []match) {
	met := map[*member]bool{}
	for _, name := range copied.names {
		for _, p := range x.near(name, copied.figures[name]) {
			if met[p.run] || p.run.rank >= copied.rank {
				continue
			}
			met[p.run] = true
			if l := compare(copied, p.run); (l.repeats(OnPage(copied.Run)) || l.resembles()) && !toldApart(copied.Run, p.run.Run) {
				matches = append(matches, match{p.run, l})
			}
		}
	}
	slices.SortFunc(matches, func(a, b match) int {
		return cmp.Or(len(a.differing)-len(b.differing), last(a.original.Retold, b.original.Retold),
			cmp.Compare(b.digits, a.digits), a.original.rank-b.original.rank)
	})
	return matches
}

// near returns the first of the values that round to a figure, and a few on each side, which may be its own roundings.
func (x index) near(name string, f clue) []posting {
	const most, beside = 32, 4
	postings := x.byFigure[name]
	find := func(value float64) int {
		i, _ := slices.BinarySearchFunc(postings, value, func(p posting, v float64) int { return cmp.Compare(p.value, v) })
		return i
	}
	from, to := find(f.Value-f.reach()), find(f.Value+f.reach())
	return postings[max(from-beside, 0):min(to+beside, from+most, len(postings))]
}
