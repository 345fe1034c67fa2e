package find

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/traceaudit/traceaudit/audit/internal/contain"
	"github.com/traceaudit/traceaudit/audit/internal/read/canonical"
	"github.com/traceaudit/traceaudit/audit/internal/read/results"
	"github.com/traceaudit/traceaudit/audit/internal/read/script"
	"github.com/traceaudit/traceaudit/audit/internal/read/source"
	"github.com/traceaudit/traceaudit/audit/internal/read/tools"
	"github.com/traceaudit/traceaudit/internal/fault"
	"github.com/traceaudit/traceaudit/internal/words"
	"github.com/traceaudit/traceaudit/schema"
)

// leaveUnread names a file in the report, unless a unit turns out to use it.
func (f *finder) leaveUnread(id, path, reason string) {
	if _, known := f.unread[id]; !known {
		f.unread[id] = schema.Unread{Path: path, Reason: reason}
	}
}

// stillUnread lists what no unit uses, and no other path of the audit has searched.
func (f *finder) stillUnread(units []*Unit) []schema.Unread {
	used := usedBy(units)
	maps.DeleteFunc(f.unread, func(id string, _ schema.Unread) bool { return used[id] || f.searched[id] })
	return slices.SortedFunc(maps.Values(f.unread), func(a, b schema.Unread) int { return strings.Compare(a.Path, b.Path) })
}

// nameUnread names what looks like results in a folder and is in none of its units.
func (f *finder) nameUnread(ctx context.Context, d *folder, units []*Unit) {
	t := d.tree
	f.searched[t.identity(d.dir)] = true
	for _, name := range d.linksOut {
		f.leaveUnread(t.identity(name), t.pathOf(name), linkLeaves)
	}
	for _, name := range d.hidden {
		if reason := whyHidden(name); reason != "" {
			f.leaveUnread(t.identity(name), t.pathOf(name), reason)
		}
	}
	used, stems := usedBy(units), map[string]bool{}
	for _, u := range units {
		for _, e := range u.files {
			stems[source.Stem(e.name)] = true
			if reason := e.doubtfulGap(); reason != "" {
				f.leaveUnread(path.Join(e.id, "gap"), e.Path, reason)
			}
		}
	}
	series := map[string]int{}
	for _, e := range d.entries {
		series[lettersOf(e.name)]++
	}
	reasons := make([]string, len(d.entries))
	var group errgroup.Group
	group.SetLimit(f.opts.Jobs)
	for i, e := range d.entries {
		// A tool often saves its figures in several forms under one name, of which one is read.
		repeats := e.shape == canonical.NoEvidence && e.kind != unreadableFile && stems[source.Stem(e.name)]
		if used[e.id] || repeats || ctx.Err() != nil {
			continue
		}
		group.Go(func() error {
			if contain.Relay(func() { reasons[i] = e.whyUnreadAmong(series) }) != nil {
				reasons[i] = "It could not be examined. Name it to be told why."
			}
			return nil
		})
	}
	_ = group.Wait() // Every file gets a reason or none, and no error.
	for i, e := range d.entries {
		if reasons[i] != "" {
			f.leaveUnread(e.id, e.Path, reasons[i])
		}
	}
}

const linkLeaves = "This link leads out of the folders that were named, so it was not followed. If you trust it, name it on the command line."

func whyHidden(name string) string {
	base := path.Base(name)
	plain := strings.TrimPrefix(base, ".")
	switch extension := extensionOf(plain); {
	case base == uncommitted:
		return "It holds parts that their job never committed, so the table beside it may not be whole. Ask for the output of a finished job."
	case isAuditName(plain) && !strings.HasPrefix(plain, "_"):
		return "It is named like a config, but hidden files are not read. Rename it, or give it with --config."
	case !strings.HasPrefix(plain, "_") && namedAsRun(plain) && (extension == "" || slices.Contains(slices.Concat(evidenceExtensions, pageExtensions), extension)):
		return "It is named like results, but hidden files and folders are not searched. Name it on the command line."
	}
	return ""
}

// whyUnreadAmong is whyUnread for a file whose folder has so many files under each name, numbers aside.
func (e *entry) whyUnreadAmong(series map[string]int) string {
	const shortestSeries = 3
	reason := e.whyUnread()
	if reason == "" && series[lettersOf(e.name)] >= shortestSeries && e.mayBeOneRequest() {
		return oneRequestEach
	}
	return reason
}

// whyUnread says why a file that looks like results gave no run, and what would mend that. It is empty for other files.
func (e *entry) whyUnread() string {
	extension := extensionOf(e.name)
	printed := slices.Contains(printedExtensions, extension)
	switch {
	case errors.Is(e.err, errLinkLeaves):
		return linkLeaves
	case e.kind == unreadableFile && printed && namedAsRun(e.name):
		return "It is named like results, and can't be read. Name it to be told why."
	case isWorkbook(e.name):
		return "No sheet has a table of results that is understood. If one holds a row per request, save that sheet as CSV."
	case slices.Contains(spreadsheetExtensions, extension):
		return "Of spreadsheets, only .xlsx is read. Save it as that, or save a sheet with a row per request as CSV."
	case e.kind == toolFile && e.leadsRun():
		return fmt.Sprintf("It holds results of %s that joined no run. Put each run's files in a folder of their own.", e.format.Name)
	case e.kind == toolFile && e.role == schema.LogFile:
		return fmt.Sprintf("This log of %s is no run by itself, and joined none. Put it beside the results of its run.", e.format.Name)
	case e.shape == canonical.Endings:
		return "It has the shape of a follow-up, and no run names it as one. Name it with --follow-up, or with follow_up in the config."
	}
	if reason := e.whyNoSummary(); reason != "" {
		return reason
	}
	switch {
	case e.kind != otherFile || namedAsContext(e.name) || !mayHoldResults(e.name) || e.listsFailures():
		return ""
	case e.foreignTool() != "":
		return fmt.Sprintf("It holds results of %s, in a form that is not read. %s", e.foreignTool(), giveFigures)
	case !printed && !e.namedAsEvidence() && (!slices.Contains(pageExtensions, extension) || !namedAsRun(e.name)):
		return ""
	case e.notText:
		return "It is named like text, and has NUL bytes. If it is UTF-16 with no byte order mark, save the file as UTF-8."
	case e.shape == canonical.Broken && e.namedAsTable():
		return "It is named like a table, and can't be read as one. Name it to be told why."
	}
	return e.whyByLook(extension, printed)
}

// whyByLook goes by what a file resembles.
func (e *entry) whyByLook(extension string, printed bool) string {
	switch look := canonical.LookOf(e.largest()); {
	case look == canonical.Figures:
		return "It seems to sum up runs, in a layout that is not read. " + giveFigures
	case look == canonical.OneRequest:
		return "It seems to hold a single request. Join the files of a run into one, as with jq -c . *.json > requests.jsonl."
	case !look.MayBeRequests():
	case slices.Contains(pageExtensions, extension):
		return "It is named like results, but none of its tables is understood as one of runs. " + giveFigures
	case look == canonical.Timings:
		return "It may hold a row per request, but too few of its fields are known as a request's times and outcome. " + mapColumns
	case !printed && namedAsMeasured(e.name):
		return "It is named like results, but its fields are not known. If a row sums up a run, give its figures in a config, " +
			"under reported. If it is a request, map the columns. " + mapColumns
	}
	return ""
}

var (
	tableGaps = map[results.Gap]string{
		results.NoStatistic: `It has a table of loads whose latencies name no statistic. Ask which they are, and put that in the headers, as in "TTFT p99 (ms)".`,
		results.NoSubject: `It has a table of percentiles that don't say what was timed. Ask, and put that in the headers, as in "Latency p50 (ms)". ` +
			`Head a rate "Throughput (req/s)" or "Request rate (req/s)".`,
		results.TwoValues: "Two columns of its table give the same condition, such as the rate, and differ in some rows. Ask which is right, and remove the other.",
	}
	logObstacles = map[script.Obstacle]string{
		script.TooLong: "It ends with a script's printed summary, but is too long to be searched for others. Save the summaries in a file of their own.",
		script.Alike: "It has several printed summaries that nothing tells apart, which may be readings of one run. " +
			`Save each run's last summary in a file of its own, or put its load above it, as in "Concurrency: 8".`,
		script.Vague: "It has a script's printed summary whose figures don't say what they measure, or in which unit. " +
			`Ask, and put that in the labels, as in "Latency p50 (ms)" and "Throughput (req/s)".`,
	}
)

// whyNoSummary explains a table of results or a printed summary that gave no run.
func (e *entry) whyNoSummary() string {
	if e.kind != otherFile || e.holds != nil {
		return ""
	}
	if e.isFlattened() {
		return flattened
	}
	if reason := tableGaps[results.GapOf(e.File)]; reason != "" {
		return reason
	}
	return e.whyNoPrintedRun()
}

const flattened = "Its printed results stand on one line, having lost their line ends. Ask for the text as the tool printed it."

// isFlattened reports whether a file that gave no run has a tool's printed results on one line.
func (e *entry) isFlattened() bool {
	return e.kind == otherFile && e.holds == nil && e.shape != canonical.Requests && (e.flat || mayHoldResults(e.name) && tools.HoldsFlattened(e.File))
}

// whyNoPrintedRun is empty for a file with no printed summary of a script's.
func (e *entry) whyNoPrintedRun() string {
	if e.shape == canonical.Requests || !e.mayBeScriptLog() || !mayHoldResults(e.name) {
		return ""
	}
	log, _ := script.ReadLog(e.File, nil) // A file that can't be read has no summary.
	return logObstacles[log.Obstacle]
}

// listsFailures reports whether a file is Locust's list of errors, which its statistics count already.
func (e *entry) listsFailures() bool {
	head, _ := e.Head() // A file that can't be read resembles nothing.
	return bytes.HasPrefix(head, []byte("Method,Name,Error,Occurrences"))
}

// ownTiming is a key of JSON that gives a request's timing.
var ownTiming = regexp.MustCompile(`(?i)"[a-z_]*(?:ttft|latency|time_?to_?first|response_?time)[a-z_]*"\s*:\s*\d`)

// mayBeOneRequest reports whether a file is JSON with a timing.
func (e *entry) mayBeOneRequest() bool {
	if e.kind != otherFile || extensionOf(e.name) != ".json" || namedAsContext(e.name) || !mayHoldResults(e.name) {
		return false
	}
	head, _ := e.Head() // A file that can't be read resembles nothing.
	return ownTiming.Match(head)
}

const oneRequestEach = "It is one of a series of files that may each hold one request. Join them into one file of JSON lines, as jq -c . does."

const giveFigures = "Ask for a row per request, or give its figures in a config, under reported."

// foreignTools gives texts that all stand in the results of a tool that has no reader, or none for that form.
var foreignTools = []struct {
	name  string
	texts []string
}{
	{"h2load", []string{"finished in ", " req/s", "status codes: "}},
	{"ApacheBench", []string{"Concurrency Level:", "Time taken for tests:"}},
	{"siege", []string{"Transaction rate:", "Successful transactions:"}},
	{"autocannon", []string{"Req/Sec", "Bytes/Sec", "97.5%"}},
	{"bombardier", []string{"Reqs/sec", "HTTP codes:"}},
	{"Fortio", []string{"Aggregated Function Time", "# target 50%"}},
	{"Artillery", []string{"http.response_time", "vusers.created"}},
	{"Gatling", []string{"Global Information", "> request count"}},
	{"httperf", []string{"Connection rate:", "Reply time [ms]"}},
	{"llama-benchy", []string{"| model ", "ttfr (ms)"}},
	{"llama-bench", []string{"| model ", " t/s |"}},
}

// foreignTool names the tool whose results stand in the head of the file, if it is one that is not read.
func (e *entry) foreignTool() string {
	head, _ := e.Head() // A file that can't be read resembles nothing.
	for _, tool := range foreignTools {
		if !slices.ContainsFunc(tool.texts, func(text string) bool { return !bytes.Contains(head, []byte(text)) }) {
			return tool.name
		}
	}
	return ""
}

// noEvidence is the error of a folder that gave no run. It names the files that come nearest.
func (f *finder) noEvidence(dir string, files []string) error {
	const mostNamed = 3
	var near []string
	for _, id := range files {
		if unread, ok := f.unread[id]; ok {
			near = append(near, unread.Path)
		}
	}
	if len(near) == 0 {
		return fault.In(dir).Errorf("no evidence was found in the folder (files looked at: %d)", len(files)).
			Mendf("Name a file to be told why it is none, and how to map its columns.")
	}
	if len(near) > mostNamed {
		near = append(near[:mostNamed], words.Of(len(near)-mostNamed, "other file"))
	}
	return fault.In(dir).Errorf("no evidence was found that can be read, though %s may hold results", words.List(near)).
		Mendf("The list of unread files gives the reason and a mend for each.")
}
