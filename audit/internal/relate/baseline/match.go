package baseline

import (
	"math"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/traceaudit/traceaudit/internal/glob"
	"github.com/traceaudit/traceaudit/schema"
)

// match pairs each run with at most one of the baseline, and returns the baseline's others. So a copy of a run is new.
func (c *Comparison) match() (unmatched []*schema.Run) {
	old := c.Report.Runs
	m := matching{then: sideOf(old, c.here), now: sideOf(c.now.Runs, path.Clean)}
	c.noteLabelled(m.then.ids)
	m.pair(slices.Concat(unchanged, repeated, []pass{sameFigures, sameStatement, samePlace})...)
	c.noteMoves(m)

	// A run that changed may have moved with its neighbours, or have been replaced by a file with a later date in its name.
	for i := range m.then.ids {
		if id := &m.then.ids[i]; m.then.isFree(i) && !c.Exists(id.main) {
			id.main = c.moves.follow(id.main)
		} else {
			*id = identity{}
		}
	}
	m.pair(repeated...)
	m.then.forgetDates()
	m.now.forgetDates()
	m.pair(repeated...)

	c.before = make([]*schema.Run, len(c.now.Runs))
	for i, partner := range m.then.partners {
		if partner == free {
			unmatched = append(unmatched, &old[i])
		} else {
			c.before[partner] = &old[i]
		}
	}
	return unmatched
}

// noteLabelled finds the runs of the baseline that only their labels tell from another in their file.
func (c *Comparison) noteLabelled(ids []identity) {
	type group struct{ main, conditions string }
	labels, several := map[group]string{}, map[group]bool{}
	for _, id := range ids {
		g := group{id.main, id.conditions}
		last, met := labels[g]
		several[g] = several[g] || met && last != id.labels
		labels[g] = id.labels
	}
	c.labelled = map[*schema.Run]bool{}
	for i, id := range ids {
		c.labelled[&c.Report.Runs[i]] = several[group{id.main, id.conditions}]
	}
}

// moves holds where the baseline's files and folders are now.
type moves struct{ files, folders map[string]string }

// noteMoves learns them from the runs that were matched, and from the write-ups that are unchanged.
func (c *Comparison) noteMoves(m matching) {
	c.moves = moves{map[string]string{}, map[string]string{}}
	note := func(from, to string) {
		if from == to || c.Exists(from) {
			return
		}
		c.moves.files[from] = to
		if path.Base(from) == path.Base(to) {
			c.moves.folders[path.Dir(from)] = path.Dir(to)
		}
	}
	for i, partner := range m.then.partners {
		if partner != free {
			note(m.then.ids[i].main, m.now.ids[partner].main)
		}
	}
	pages := map[string]string{}
	for _, page := range c.now.WriteUps {
		pages[page.SHA256] = path.Clean(page.Path)
	}
	for _, page := range c.Report.WriteUps {
		if to, found := pages[page.SHA256]; found {
			note(c.here(page.Path), to)
		}
	}
}

func (m moves) follow(file string) string {
	if to, moved := m.files[file]; moved {
		return to
	}
	if to, moved := m.folders[path.Dir(file)]; moved {
		return path.Join(to, path.Base(file))
	}
	return file
}

// side is the runs of one audit, each with the index of its partner in the other.
type side struct {
	ids      []identity
	partners []int
}

// free is the partner of a run that has none.
const free = -1

func sideOf(runs []schema.Run, here func(string) string) side {
	s := side{partners: slices.Repeat([]int{free}, len(runs))}
	for i := range runs {
		s.ids = append(s.ids, identify(&runs[i], here))
	}
	return s
}

func (s side) isFree(i int) bool { return s.partners[i] == free }

func (s side) stillFree(runs []int) []int {
	return slices.DeleteFunc(runs, func(i int) bool { return !s.isFree(i) })
}

func (s side) forgetDates() {
	for i := range s.ids {
		s.ids[i].main = timestamp.ReplaceAllString(s.ids[i].main, "\x00")
	}
}

// byKey groups the free runs, and lists the keys in the order of their first runs.
func (s side) byKey(keysOf pass) (groups map[string][]int, keys []string) {
	groups = map[string][]int{}
	for i, id := range s.ids {
		if !s.isFree(i) {
			continue
		}
		for _, k := range keysOf(id) {
			if groups[k] == nil {
				keys = append(keys, k)
			}
			groups[k] = append(groups[k], i)
		}
	}
	return groups, keys
}

// nearest gives the position of the first of the runs that are closest to a level.
func (s side) nearest(runs []int, level float64) (best int) {
	gap := func(at int) float64 { return math.Abs(s.ids[runs[at]].level - level) }
	for at := 1; at < len(runs) && gap(best) > 0; at++ {
		if gap(at) < gap(best) {
			best = at
		}
	}
	return best
}

// matching is the baseline's runs beside those of this audit.
type matching struct{ then, now side }

func (m matching) pair(passes ...pass) {
	for _, keysOf := range passes {
		old, _ := m.then.byKey(keysOf)
		current, keys := m.now.byKey(keysOf)
		for _, k := range keys {
			a, b := m.then.stillFree(old[k]), m.now.stillFree(current[k])
			if len(a) <= len(b) {
				link(m.then, a, m.now, b)
			} else {
				link(m.now, b, m.then, a)
			}
		}
	}
}

// link pairs runs that share a key, in their order. Where one side has more, the order shows nothing, so each of the
// fewer takes the run whose figures are nearest.
func link(few side, those []int, many side, others []int) {
	inOrder := len(those) == len(others)
	for _, i := range those {
		if !inOrder {
			at := many.nearest(others, few.ids[i].level)
			chosen := others[at]
			copy(others[1:], others[:at])
			others[0] = chosen
		}
		few.partners[i], many.partners[others[0]] = others[0], i
		others = others[1:]
	}
}

// here gives the path that a file of the baseline has in this audit. The baseline may have been made of a second copy of
// the one folder that is audited, as with base/results beside results.
func (c *Comparison) here(file string) string {
	file = path.Clean(file)
	then, now := c.Report.Settings.Paths, c.now.Settings.Paths
	if len(then) != 1 || len(now) != 1 || glob.Holds(now[0], plain(then[0])) || glob.Holds(then[0], plain(now[0])) || !glob.Holds(then[0], file) {
		return file
	}
	return path.Join(plain(now[0]), strings.TrimPrefix(file, plain(then[0])))
}

// audited reports whether a file lies under one of this audit's paths.
func (c *Comparison) audited(file string) bool {
	return slices.ContainsFunc(c.now.Settings.Paths, func(named string) bool { return glob.Holds(named, file) })
}

func plain(name string) string { return path.Clean(filepath.ToSlash(name)) }
