package study

import (
	"cmp"
	"fmt"
	"hash/crc32"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/traceaudit/traceaudit/audit/internal/judge/claims"
	"github.com/traceaudit/traceaudit/audit/internal/locate"
	"github.com/traceaudit/traceaudit/audit/internal/relate/retold"
	"github.com/traceaudit/traceaudit/internal/lists"
	"github.com/traceaudit/traceaudit/schema"
)

// Grouping knows the system and the workload of each run.
type Grouping struct {
	members []*member
	// copies has the sets of several runs that have the same rows.
	copies [][]*member
	// outside has the findings of runs whose copies the report leaves out.
	outside  []schema.Finding
	speedups []speedup
	// quickenedOutside has the findings of runs that outran one which the report leaves out.
	quickenedOutside []schema.Finding
}

// A member is a run with its place in the report, and what it measured.
type member struct {
	*schema.Run
	index int
	studyKey
	// disputed is true where its rows also stand under another system.
	disputed bool
	// quickened is true where its prompts were answered far sooner than those of a lighter load.
	quickened bool
}

// subject is what a run measured, as far as words tell.
type subject struct {
	offer    string
	system   schema.System
	workload schema.Workload
	region   string
	client   string
	// incidental runs decide nothing for the others.
	incidental bool
	// pattern holds the run's labels and, unless the owner named the system, the words of its path. Vendors serve the
	// same models, so a model's name alone joins nothing.
	pattern pattern
	// block is set for a run that its page keeps apart from all others.
	block int
}

// studyKey is equal for the runs of one study.
type studyKey struct {
	subject
	// work numbers the unlike work that the runs of one subject did.
	work int
}

// Group works out which runs belong together, and marks those of a sweep.
func Group(runs []schema.Run, offers []schema.Offer) *Grouping {
	g, byRun := &Grouping{}, locate.NewOffers(offers)
	for i, pattern := range patternsOf(runs) {
		run, c := &runs[i], &runs[i].Config
		m := &member{Run: run, index: i}
		m.subject = subject{system: c.System, workload: c.Workload, region: c.Run.Region, client: c.Run.ClientLocation,
			incidental: run.Incidental, pattern: pattern}
		if covering := byRun.Of(run); len(covering) == 1 {
			m.offer = covering[0].Name
		}
		g.members = append(g.members, m)
	}
	for _, alike := range lists.GroupBy(g.members, func(m *member) subject { return m.subject }) {
		numberWork(alike)
		partBlocks(alike)
	}
	g.copies = copiesAmong(g.members)
	for _, copies := range g.copies {
		markDisputed(copies)
	}
	g.findSpeedups()
	return g
}

// partBlocks parts the outputs that are pasted into one page, where a load comes twice. The prose between them is not
// read, and on a page they are other systems more often than repeats. So are the rows of a page's table that give no load.
func partBlocks(alike []*member) {
	pasted := slices.DeleteFunc(slices.Clone(alike), func(m *member) bool {
		return !retold.OnPage(m.Run) || m.pattern.path == "" || m.Format == tableFormat && m.Config.Arrival.Mode != ""
	})
	for _, blocks := range lists.GroupBy(pasted, func(m *member) string { return fmt.Sprint(m.work, m.MainFile()) }) {
		if len(lists.GroupBy(blocks, func(m *member) schema.Arrival { return loadOf(m.Run) })) < len(blocks) {
			for _, m := range blocks {
				m.block = m.index + 1
			}
		}
	}
}

// Systems numbers the runs by their offers, labels and paths. Those of unlike numbers are of different systems,
// whatever else they declare.
func (g *Grouping) Systems() []int {
	numbers := make([]int, len(g.members))
	for i, group := range lists.GroupBy(g.members, func(m *member) subject { return subject{offer: m.offer, pattern: m.pattern, block: m.block} }) {
		for _, m := range group {
			numbers[m.index] = i + 1
		}
	}
	return numbers
}

func runsOf(group []*member) []*schema.Run {
	runs := make([]*schema.Run, len(group))
	for i, m := range group {
		runs[i] = m.Run
	}
	return runs
}

func runGroups(groups [][]*member) [][]*schema.Run {
	all := make([][]*schema.Run, len(groups))
	for i, group := range groups {
		all[i] = runsOf(group)
	}
	return all
}

// ForClaims gives the groups within which runs answer for each other.
func (g *Grouping) ForClaims() claims.Groups {
	disputed := lists.Where(g.members, func(m *member) bool { return m.disputed })
	quickened := lists.Where(g.members, func(m *member) bool { return m.quickened })
	return claims.Groups{SameLoads: runGroups(sameLoads(g.members)), Sweeps: runGroups(g.sweeps()), Repeats: runGroups(g.repeats()),
		Disputed: runsOf(disputed), Quickened: runsOf(quickened)}
}

// TrueRepeats lists the sets of several runs that share their conditions, and of which none is a copy of another.
func (g *Grouping) TrueRepeats() [][]*schema.Run {
	return slices.DeleteFunc(runGroups(g.repeats()), func(alike []*schema.Run) bool {
		return len(alike) == 1 || len(claims.Originals(alike)) < len(alike)
	})
}

// ourMark ends the name of a sweep that we found ourselves, as opposed to one that a tool marked.
var ourMark = regexp.MustCompile(`#[0-9a-f]{8}$`)

// toolsSweep names the sweep of which the run's own tool says that it is a part.
func toolsSweep(run *schema.Run) string {
	if ourMark.MatchString(run.Sweep) {
		return ""
	}
	return run.Sweep
}

// sweeps groups the runs of a study that may answer a claim for each other. A tool can say so itself. Otherwise the runs
// must belong to an offer or name a system or a model, and declare one SLO. Runs of a named system must also lie side by
// side: as files of one folder, or each alone in a folder of one parent.
// Those of a group with several loads are marked as its sweep.
func (g *Grouping) sweeps() [][]*member {
	type key struct {
		studyKey
		slo   schema.SLO
		id    string
		alone int
	}
	inFolder := map[string]int{}
	for _, m := range g.members {
		inFolder[folderOf(m.Run)]++
	}
	ids := map[*member]string{}
	groups := lists.GroupBy(g.members, func(m *member) key {
		m.Sweep = toolsSweep(m.Run)
		k := key{studyKey: m.studyKey, slo: m.Config.SLO, id: m.Sweep}
		name := m.pattern.path + m.pattern.labels + fmt.Sprintf("#%08x", crc32.ChecksumIEEE(fmt.Appendf(nil, "%s %#v %#v", m.Format, k.studyKey, k.slo)))
		switch {
		case k.id != "":
		case m.system.Name != "":
			k.id = sharedPlace(folderOf(m.Run), inFolder) + name
		case cmp.Or(m.system.Model, m.offer) != "":
			k.id = name
		default:
			k.alone = m.index + 1
		}
		ids[m] = k.id
		return k
	})
	for _, group := range groups {
		if slices.ContainsFunc(group, func(m *member) bool { return m.Config.Arrival != group[0].Config.Arrival }) {
			for _, m := range group {
				m.Sweep = ids[m]
			}
		}
	}
	return groups
}

// sharedPlace is a run's folder or, where it has that to itself, all the folders beside it.
func sharedPlace(folder string, runsIn map[string]int) string {
	if runsIn[folder] > 1 {
		return folder
	}
	above, _ := path.Split(strings.TrimSuffix(folder, "/"))
	return above + "*/"
}

func folderOf(run *schema.Run) string {
	folder, _ := path.Split(run.MainFile())
	return folder
}

// loadOf is a run's declared load. The number of requests is part of it only where nothing else sets the load.
func loadOf(run *schema.Run) schema.Arrival {
	a := run.Config.Arrival
	if a.Mode != schema.Batch && a.Mode != schema.Schedule {
		a.Requests = schema.Optional[int]{}
	}
	return a
}

// sameLoads groups the runs that put one load on one system. Their measured work doesn't part them: a repeat that broke
// down has other lengths, and must still count against the rest.
func sameLoads(members []*member) [][]*member {
	type key struct {
		subject
		load  schema.Arrival
		alone int
	}
	return lists.GroupBy(members, func(m *member) key { return key{m.subject, loadOf(m.Run), m.aloneWithoutLoad()} })
}

// repeats groups the runs of one study that declare the same conditions.
func (g *Grouping) repeats() [][]*member {
	type key struct {
		studyKey
		slo     schema.SLO
		arrival schema.Arrival
		window  schema.Optional[schema.Seconds]
		alone   int
	}
	return lists.GroupBy(g.members, func(m *member) key {
		return key{m.studyKey, m.Config.SLO, m.Config.Arrival, m.Config.Window.Duration, m.aloneWithoutLoad()}
	})
}

// aloneWithoutLoad is a key that makes a run with no declared load like no other.
func (m *member) aloneWithoutLoad() int {
	a := m.Config.Arrival
	if a.Mode == "" || a.Mode == schema.Open && !a.Rate.IsKnown() || a.Mode == schema.Closed && !a.Concurrency.IsKnown() {
		return m.index + 1
	}
	return 0
}
