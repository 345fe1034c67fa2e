// Package retold makes one run count once. A log, a script's summary or a table's row that gives the figures of a
// better record, to the digits printed, joins that record as one of its files.
package retold

import (
	"path"
	"slices"
	"strings"

	"github.com/traceaudit/traceaudit/internal/words"
	"github.com/traceaudit/traceaudit/schema"
)

// Join returns the runs without those that repeat another. It changes no list that a run holds.
func Join(runs []schema.Run) []schema.Run {
	if !slices.ContainsFunc(runs, func(run schema.Run) bool { return run.Retold }) {
		return runs
	}
	all := make([]*schema.Run, len(runs))
	for i := range runs {
		all[i] = &runs[i]
	}
	x := newIndex(all)
	joined := make([]bool, len(runs))
	candidates := make([][]match, len(runs))
	for _, m := range x.members {
		if m.Retold {
			candidates[m.place] = x.candidates(m)
		}
	}
	pages := restatingPages(runs, candidates)
	for _, m := range x.members {
		i := slices.IndexFunc(candidates[m.place], func(found match) bool {
			return !joined[found.original.place] && (found.repeats(OnPage(m.Run)) || pages[m.Files[0].Path] && !found.original.Retold)
		})
		if i >= 0 {
			candidates[m.place][i].absorb(m.Run)
			joined[m.place] = true
		}
	}
	kept := runs[:0]
	for i := range runs {
		if !joined[i] {
			kept = append(kept, runs[i])
		}
	}
	return kept
}

// Repeating finds the retold runs among copies that give the figures of one of the records.
func Repeating(copies, records []*schema.Run) map[*schema.Run]bool {
	repeating, isRecord := map[*schema.Run]bool{}, map[*schema.Run]bool{}
	for _, run := range records {
		isRecord[run] = true
	}
	x := newIndex(slices.Concat(records, copies))
	for _, m := range x.members {
		if m.Retold && !isRecord[m.Run] {
			repeating[m.Run] = slices.ContainsFunc(m.names, func(name string) bool {
				return slices.ContainsFunc(x.near(name, m.figures[name]), func(p posting) bool { return isRecord[p.run.Run] && gives(p.run, m) })
			})
		}
	}
	return repeating
}

// gives reports whether a record repeats a run, or has each of its figures, however few they are.
func gives(record, copied *member) bool {
	l := compare(copied, record)
	return (l.repeats(false) || l.agreeing == len(copied.names) && l.digits >= 1) && !toldApart(copied.Run, record.Run)
}

// restatingPages returns the pages whose rows together show what one short row can't: half of them or more resemble a
// trace or a tool's own file, in more digits than chance would give.
func restatingPages(runs []schema.Run, candidates [][]match) map[string]bool {
	type tally struct {
		rows, alike int
		digits      float64
	}
	tallies := map[string]tally{}
	counted := map[*member]string{}
	for i := range runs {
		if !runs[i].Retold || !OnPage(&runs[i]) {
			continue
		}
		page := runs[i].Files[0].Path
		t := tallies[page]
		t.rows++
		if best := candidates[i]; len(best) > 0 && !best[0].original.Retold && len(best[0].differing) == 0 {
			t.alike++
			if counted[best[0].original] != page {
				t.digits += best[0].digits
			}
			counted[best[0].original] = page
		}
		tallies[page] = t
	}
	pages := map[string]bool{}
	for page, t := range tallies {
		pages[page] = 2*t.alike >= t.rows && t.digits >= enoughDigits
	}
	return pages
}

func (m match) absorb(copied *schema.Run) {
	run := m.original.Run
	for i, file := range copied.Files {
		if i == 0 {
			file = asRepeat(copied)
		}
		if !slices.ContainsFunc(run.Files, func(f schema.File) bool { return f.Path == file.Path }) {
			run.Files = append(slices.Clip(run.Files), file)
		}
	}
	if len(m.differing) > 0 {
		run.Notes = append(slices.Clip(run.Notes), copied.Files[0].Path+" restates this run, but differs in "+words.List(m.differing)+".")
	}
}

// asRepeat is a run's main file in the role that it has once it has joined another.
func asRepeat(run *schema.Run) schema.File {
	file := run.Files[0]
	file.Role = schema.RepeatFile
	if OnPage(run) {
		file.Role = schema.WriteUpFile
	}
	return file
}

// OnPage reports whether a run stands in a page of Markdown, reStructuredText or HTML.
func OnPage(run *schema.Run) bool {
	return slices.Contains([]string{".md", ".markdown", ".mdx", ".rst", ".html", ".htm"}, strings.ToLower(path.Ext(run.MainFile())))
}

// Lender is a file that repeats a run and states its load.
type Lender struct {
	File    schema.File
	Arrival schema.Arrival
}

// Lenders finds, by its index, each run that states no mode and is repeated by files that agree on one load. A page
// lends nothing, since a README must not decide how its folder is judged.
func Lenders(runs []*schema.Run) map[int]Lender {
	x := newIndex(runs)
	lenders, disputed := map[int]Lender{}, map[int]bool{}
	for _, m := range x.members {
		if !m.Retold || m.Config.Arrival.Mode == "" || OnPage(m.Run) {
			continue
		}
		for _, found := range x.candidates(m) {
			place := found.original.place
			if !found.repeats(false) || found.original.Config.Arrival.Mode != "" {
				continue
			}
			if first, lent := lenders[place]; lent {
				disputed[place] = disputed[place] || !sameLoad(first.Arrival, m.Config.Arrival)
			} else {
				lenders[place] = Lender{asRepeat(m.Run), m.Config.Arrival}
			}
		}
	}
	for place := range lenders {
		if disputed[place] {
			delete(lenders, place)
		}
	}
	return lenders
}

func sameLoad(a, b schema.Arrival) bool {
	return a.Mode == b.Mode && a.Rate == b.Rate && !differ(a.Concurrency, b.Concurrency)
}
