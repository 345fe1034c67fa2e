package baseline

import (
	"fmt"
	"maps"
	"math"
	"regexp"
	"strings"

	"github.com/traceaudit/traceaudit/internal/figure"
	"github.com/traceaudit/traceaudit/schema"
)

// identity is what a run can be known by. Its paths are those of this audit.
type identity struct {
	// main is the path of the main file, and records those of all its traces and summaries.
	main    string
	records []string
	// place is what its name adds to its file's, as for one run among several. part is the same without a line number.
	place, part                               string
	hash, conditions, labels, figures, stated string
	requests                                  schema.Optional[int]
	// level is the logarithm of its main figure. It chooses among runs that nothing else tells apart.
	level float64
}

var (
	lineNumber = regexp.MustCompile(`\bline \d+`)
	// timestamp matches a day with an optional time, and seconds since 1970.
	timestamp = regexp.MustCompile(`20\d\d[-_.]?[01]\d[-_.]?[0-3]\d([-_T ]?[0-2]\d[-_:.]?[0-5]\d([-_:.]?[0-5]\d)?)?|1[5-9]\d{8}`)
)

func identify(run *schema.Run, here func(string) string) (id identity) {
	for i, f := range run.Files {
		if i == 0 {
			id.main, id.hash, id.place = here(f.Path), f.SHA256, strings.TrimPrefix(run.Name, f.Path)
		}
		if f.Role == schema.TraceFile || f.Role == schema.SummaryFile {
			id.records = append(id.records, here(f.Path))
		}
	}
	c, values := run.Config, figure.Of(run)
	id.part = lineNumber.ReplaceAllString(id.place, "")
	id.conditions = fmt.Sprint(c.Arrival.Mode, c.Arrival.Rate, c.Arrival.Concurrency, c.System.Name, c.System.Model, c.Workload)
	id.labels, id.figures, id.requests = labelsOf(run), fmt.Sprint(values), requestsOf(run)
	id.stated = statedBy(run)
	for _, name := range []string{"e2e.p50", "e2e.mean", "ttft.p50", "ttft.mean", figure.Throughput, figure.OutputThroughput, "e2e.p99", "ttft.p99"} {
		if value := values[name].Or(0); value > 0 {
			id.level = math.Log(value)
			break
		}
	}
	return id
}

// statedBy gives a run's reported figures as one text, which is empty if they are too few to know it by. It leaves out
// the counts, which a command can add to.
func statedBy(run *schema.Run) string {
	const fewest = 3
	stated := figure.Reported(run)
	maps.DeleteFunc(stated, func(name string, _ figure.Value) bool { return strings.HasPrefix(name, "counts.") })
	if len(stated) < fewest {
		return ""
	}
	return fmt.Sprint(stated)
}

// labelsOf gives a run's labels as one text, which stays the same when the lines of its file move.
func labelsOf(run *schema.Run) string { return lineNumber.ReplaceAllString(fmt.Sprint(run.Labels), "") }

func requestsOf(run *schema.Run) schema.Optional[int] {
	return run.Eventual.Dispatched.Else(run.Eventual.Success)
}

// pass gives keys, and two runs that share one are the same run.
type pass func(id identity) []string

// unchanged are the passes that find a run as it was. Here and below, they stand in the order of trust.
var unchanged = []pass{
	func(id identity) []string { return key(id.main, id.hash, id.place) },
	func(id identity) []string { return key(id.main, id.conditions, id.labels, id.figures) },
	func(id identity) []string { return key(id.main, id.conditions, id.figures) },
	func(id identity) []string { return key(id.hash, id.place) },
}

// repeated are the passes that find a run with new figures at the same path.
var repeated = []pass{
	func(id identity) []string {
		return key(id.main, id.conditions, id.labels, id.part, fmt.Sprint(id.requests))
	},
	func(id identity) []string { return key(id.main, id.conditions, id.labels, id.part) },
	func(id identity) []string { return key(id.main, id.conditions, id.labels) },
	func(id identity) []string { return key(id.main, id.conditions, id.part) },
	func(id identity) []string { return key(id.main, id.conditions) },
	func(id identity) (keys []string) {
		for _, record := range id.records {
			keys = append(keys, key(record, id.conditions)...)
		}
		return keys
	},
}

func sameFigures(id identity) []string { return key(id.conditions, id.figures) }

// sameStatement finds a run whose conditions were put right, as when the command above a pasted block is corrected.
func sameStatement(id identity) []string { return key(id.stated, id.main) }

func samePlace(id identity) []string { return key(id.main, id.place) }

// key is nil where its first part is unknown.
func key(parts ...string) []string {
	if parts[0] == "" {
		return nil
	}
	return []string{strings.Join(parts, "\x00")}
}
