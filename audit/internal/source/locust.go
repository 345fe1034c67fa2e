package source

import (
	"fmt"
	"strings"

	"github.com/traceaudit/traceaudit/audit/internal/lazy"
	"github.com/traceaudit/traceaudit/audit/internal/store"
	"github.com/traceaudit/traceaudit/audit/internal/table"
	"github.com/traceaudit/traceaudit/audit/internal/trace"
	"github.com/traceaudit/traceaudit/schema"
)

// locustFormat is the statistics that `locust --csv` writes, with their history, or with the distribution that releases
// before 0.13 keep apart.
var locustFormat = Format{Name: "locust", Recognise: recogniseLocust, Group: groupLocust, Read: readLocust, Command: locustCommand}

func recogniseLocust(head *table.Sniff) (schema.Role, bool) {
	switch {
	case head.Container != table.Delimited || !head.Has("name"):
		return "", false
	case head.Has("timestamp"):
		return schema.LogFile, head.Has("requests/s") && head.HasAny("user count", "# requests")
	case head.Has("request count", "failure count"), head.Has("# requests", "# failures"):
		return schema.SummaryFile, head.Has("average response time")
	}
	return schema.LogFile, head.Has("# requests", "50%", "66%")
}

var locustSuffix = lazy.Regexp(`_?(stats_history|stats|requests|distribution)$`)

// groupLocust joins the files that share the prefix given to --csv.
func groupLocust(files Files) []Files {
	prefix := func(f File) string { return locustSuffix().ReplaceAllString(strings.ToLower(Stem(f.Path)), "") }
	groups := eachAlone(files.playing(schema.SummaryFile))
	for i, group := range groups {
		for _, log := range files.playing(schema.LogFile) {
			if prefix(log) == prefix(group[0]) {
				groups[i] = append(groups[i], log)
			}
		}
	}
	return groups
}

func readLocust(in Input) ([]Run, error) {
	file := in.First(schema.SummaryFile)
	stats, err := readLocustStats(file)
	if err != nil {
		return nil, err
	}
	var users locustUsers
	for _, log := range in.playing(schema.LogFile) {
		if err := readLocustLog(log.File, stats, &users); err != nil {
			return nil, err
		}
	}
	rows, why, err := stats.pick(in.Endpoint)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file.Path, err)
	}
	var runs []Run
	for _, row := range rows {
		run := Run{
			Label:    row.label(),
			Declared: schema.Config{Arrival: schema.Arrival{Mode: schema.Closed}, Run: schema.Setup{Tool: "locust"}},
			Habits: trace.Habits{
				DropsUnfinished: true,
				LumpsFailures:   true,
				// One row among several holds only a part of what the users did.
				CountsSessions: row != stats.total && len(stats.rows) > 1,
				Percentile:     trace.FloorRank,
				Covers:         schema.OfEnded,
				Slack:          trace.Slack{Fixed: map[string]trace.Nanos{"e2e": trace.Millisecond, "ttft": trace.Millisecond}},
				Recording:      trace.Recording{Rows: "a listener on Locust's request event"},
			},
		}
		if why != "" {
			run.Notes = append(run.Notes, fmt.Sprintf("This is the row %q: %s.", row.label(), why))
		}
		stats.report(row, &run)
		users.declare(&run, stats.total)
		runs = append(runs, run)
	}
	return runs, nil
}

// locustUsers counts the entries of the history that have users, and those of them at the peak.
type locustUsers struct {
	peak, entries, atPeak int
	// requests is the highest total that the history counts, in the releases that write one.
	requests schema.Optional[int]
}

func (u *locustUsers) add(n int) {
	if n > u.peak {
		u.peak, u.atPeak = n, 0
	}
	if n > 0 {
		if u.entries++; n == u.peak {
			u.atPeak++
		}
	}
}

// stopsEarly reports whether the history lacks more of the run than the last seconds, in which no entry is written.
func (u *locustUsers) stopsEarly(whole *locustRow) bool {
	const lastSeconds, share = 5, 0.05
	seen, counted := u.requests.Get()
	return counted && whole != nil && float64(whole.requests-seen) > lastSeconds*whole.rate.Or(0)+share*float64(whole.requests)
}

func (u *locustUsers) declare(run *Run, whole *locustRow) {
	if u.peak == 0 {
		return
	}
	if u.stopsEarly(whole) {
		run.Notes = append(run.Notes, "The history was not used: it ends well before the statistics do, so it may miss the peak of users.")
		return
	}
	run.Declared.Arrival.Concurrency = schema.Known(u.peak)
	const steady = 0.85
	if held := schema.Share(float64(u.atPeak) / float64(u.entries)); held < steady {
		run.Habits.RateVaries = true
		run.Notes = append(run.Notes, fmt.Sprintf("The number of users varied. It was at its peak of %d for %v of the history.", u.peak, held))
	}
}

// readLocustLog takes the users from a history, and the percentiles from a distribution.
func readLocustLog(file *store.File, stats *locustStats, users *locustUsers) error {
	head, err := table.Look(file)
	if err != nil {
		return err
	}
	isHistory := head.Has("timestamp")
	return eachNamedRow(file, head, func(cells *namedRow) error {
		if isHistory {
			users.add(total(cells.number("user count")).Or(0))
			if n, counted := total(cells.number("total request count")).Get(); counted {
				users.requests = schema.Known(max(n, users.requests.Or(0)))
			}
			return nil
		}
		name := cells.text("name")
		for _, row := range append([]*locustRow{stats.total}, stats.rows...) {
			if row != nil && (name == row.name || name == row.method+" "+row.name) {
				row.addPercentiles(cells)
			}
		}
		return nil
	})
}

func locustCommand(line commandLine) (schema.Config, bool) {
	args, ok := line.after("locust")
	if !ok {
		return schema.Config{}, false
	}
	// A locust.conf or the script may set the users, so the tool's default of 1 is not assumed.
	c := schema.Config{Arrival: schema.Arrival{Mode: schema.Closed, Concurrency: positiveTotal(args.number("", "users", "u", "clients", "c"))}}
	if !args.has("reset-stats") { // That leaves the ramp-up out of the figures, but not out of the run time.
		c.Window.Duration = lengthOfTime(args.text("", "run-time", "t"))
	}
	return c, true
}
