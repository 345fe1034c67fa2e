package claims

import (
	"fmt"
	"hash/crc32"
	"path"
	"slices"
	"strings"

	"github.com/traceaudit/traceaudit/schema"
)

// subject is what a run measured, apart from its load.
type subject struct {
	system   schema.System
	workload schema.Workload
	slo      schema.SLO
	region   string
	client   string
}

func subjectOf(run *schema.Run) subject {
	c := run.Config
	return subject{c.System, c.Workload, c.SLO, c.Run.Region, c.Run.ClientLocation}
}

// groupBy keeps the runs' order, within the groups and among them.
func groupBy[K comparable](runs []schema.Run, key func(i int) K) (groups [][]*schema.Run) {
	index := map[K]int{}
	for i := range runs {
		k := key(i)
		at, seen := index[k]
		if !seen {
			at, index[k], groups = len(groups), len(groups), append(groups, nil)
		}
		groups[at] = append(groups[at], &runs[i])
	}
	return groups
}

// sweeps groups the runs that measured one thing at several loads. A tool can say so itself. Otherwise runs belong
// together when they name the same system, agree in all else that they declare, and lie side by side: as files of one
// folder, or each alone in a folder of one parent. Runs that name no system may be of different ones.
// Those of a group with several loads are marked as its sweep.
func sweeps(runs []schema.Run) [][]*schema.Run {
	type key struct {
		subject
		id    string
		alone int
	}
	inFolder := map[string]int{}
	for i := range runs {
		inFolder[folderOf(&runs[i])]++
	}
	ids := map[*schema.Run]string{}
	groups := groupBy(runs, func(i int) key {
		run := &runs[i]
		k, place := key{subject: subjectOf(run)}, folderOf(run)
		mark := fmt.Sprintf("#%08x", crc32.ChecksumIEEE(fmt.Appendf(nil, "%s %#v", run.Format, k.subject)))
		if strings.HasSuffix(run.Sweep, mark) {
			run.Sweep = "" // It was marked among fewer runs.
		}
		k.id = run.Sweep
		if inFolder[place] == 1 {
			above, _ := path.Split(strings.TrimSuffix(place, "/"))
			place = above + "*/"
		}
		switch {
		case k.id != "":
		case k.system.Name == "" && k.system.Model == "":
			k.alone = i + 1
		default:
			k.id = place + mark
		}
		ids[run] = k.id
		return k
	})
	for _, group := range groups {
		if slices.ContainsFunc(group, func(run *schema.Run) bool { return run.Config.Arrival != group[0].Config.Arrival }) {
			for _, run := range group {
				run.Sweep = ids[run]
			}
		}
	}
	return groups
}

func folderOf(run *schema.Run) string {
	if len(run.Files) == 0 {
		return ""
	}
	folder, _ := path.Split(run.Files[0].Path)
	return folder
}

// repeats groups the runs that declare the same conditions. A run that declares no load is like no other.
func repeats(runs []schema.Run) [][]*schema.Run {
	type key struct {
		subject
		arrival schema.Arrival
		window  schema.Optional[schema.Seconds]
		alone   int
	}
	return groupBy(runs, func(i int) key {
		c := runs[i].Config
		k := key{subject: subjectOf(&runs[i]), arrival: c.Arrival, window: c.Window.Duration}
		if c.Arrival.Mode == "" {
			k.alone = i + 1
		}
		return k
	})
}

// distinct counts the runs that aren't the same measurements again, in another file or container.
func distinct(runs []*schema.Run) int {
	type key struct {
		counts  schema.Counts
		rates   schema.Rates
		latency schema.Distribution
		figures float64
	}
	seen := map[key]bool{}
	for _, run := range runs {
		k := key{counts: run.Eventual, rates: run.Rates, latency: run.Latency.E2E.Success}
		for _, f := range run.Figures {
			k.figures += f.Reported
		}
		seen[k] = true
	}
	return len(seen)
}
