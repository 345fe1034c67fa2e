package script

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"github.com/traceaudit/traceaudit/audit/internal/read/lexicon"
	"github.com/traceaudit/traceaudit/audit/internal/read/page"
	"github.com/traceaudit/traceaudit/audit/internal/read/printed"
	"github.com/traceaudit/traceaudit/audit/internal/read/source"
	"github.com/traceaudit/traceaudit/audit/internal/read/store"
	"github.com/traceaudit/traceaudit/audit/internal/read/summary"
	"github.com/traceaudit/traceaudit/internal/lists"
	"github.com/traceaudit/traceaudit/schema"
)

// Log is what a script printed of its results, as lines of "label: value".
type Log struct {
	Runs []source.Run
	// Obstacle says why the summaries that it has gave no runs.
	Obstacle Obstacle
}

// Obstacle is a reason not to read a log's summaries.
type Obstacle uint8

// The obstacles.
const (
	NoObstacle Obstacle = iota
	// TooLong means that only the end of the log was searched, so that runs may be missing.
	TooLong
	// Alike means that nothing tells several summaries from the readings that a server logs as it runs.
	Alike
	// Vague means that a summary has no figure whose meaning and unit are both known.
	Vague
)

const (
	// longestLog is how much of the end of a log is searched.
	longestLog = 256 << 10
	// longestFact leaves room for a logger's prefix.
	longestFact = 240
	// mostRepeats is more than anyone repeats a run.
	mostRepeats = 20
)

// ReadLog finds a script's summaries in plain text. The config's columns may settle what they leave in doubt.
func ReadLog(file *store.File, columns map[string]schema.Column) (Log, error) {
	tail, err := printed.TailOf(file, longestLog)
	if err != nil || !namesStatistic(tail.Text) {
		return Log{}, err
	}
	found := lists.Where(resultsIn(tail.Lines(longestFact)), result.isPrintedSummary)
	alike := len(found) > 1 && !slices.ContainsFunc(found, func(r result) bool { return r.identity() != found[0].identity() })
	switch {
	case len(found) == 0, alike && len(found) > mostRepeats:
		return Log{}, nil
	case !tail.Whole:
		return Log{Obstacle: TooLong}, nil
	case alike:
		return Log{Obstacle: Alike}, nil
	}
	runs := runsOf(found, file.Path, dialect.With(columns))
	if slices.ContainsFunc(runs, func(run source.Run) bool { return !summary.HasResult(run.Declared.Reported) }) {
		return Log{Obstacle: Vague}, nil
	}
	for i := range runs {
		runs[i].Line = found[i].facts[0].Line
	}
	name(runs)
	return Log{Runs: runs}, nil
}

// namesStatistic spares most logs the reading of their lines.
func namesStatistic(text []byte) bool {
	return source.ContainsAny(string(bytes.ToLower(text)), "p50", "p90", "p95", "p99", "percentile", "median", "latency", "ttft", "response time")
}

// isPrintedSummary wants a statistic of a time beside a count of requests or a throughput. A lone line, or the timings
// of a kernel or a start-up, are no summary.
func (r result) isPrintedSummary() bool {
	const fewestFigures = 3
	var s signs
	figures := 0
	for _, f := range r.facts {
		if _, isNumber := f.number(); isNumber && isUnnamedTime(f) {
			f.Term = lexicon.Term{Key: lexicon.E2E, Statistic: "mean"}
		}
		if s.add(f); f.isResult() {
			figures++
		}
	}
	return s.spread && (s.rate || s.many) && s.measured && figures >= fewestFigures
}

func isUnnamedTime(f fact) bool { return f.Key == "" && summary.IsUnnamed(f.Label) }

func (f fact) isResult() bool { return f.Key != "" && f.Key != lexicon.Ignored && !f.isCondition() }

var (
	labelAndValue = regexp.MustCompile(`^([^:=]*\pL[^:=]*?)[ .]*[:=]\s*(\S.*)$`)
	// share follows a count, as in "98 (98.0%)".
	share = regexp.MustCompile(` *\([\d.]+ ?%\)$`)
	// inlineStatistic is one of several in a line, as in "Latency (ms): p50=12, p99=30".
	inlineStatistic = regexp.MustCompile(`(?i)^[ ,;|]*(mean|avg|median|min|max|std|p\d+(?:\.\d+)?) *[=: ] *(\d+(?:\.\d+)?(?: ?[mµu]?s\b)?)`)
)

// factsOfLine gives none for a line of another shape. Of texts it keeps only a model's name, since others may be addresses.
func factsOfLine(line page.Line) (facts []summary.Fact) {
	parts := labelAndValue.FindStringSubmatch(line.Text)
	if parts == nil {
		return nil
	}
	label, value := parts[1], share.ReplaceAllString(parts[2], "")
	if lexicon.IsQuantity(value) || lexicon.Words(label) == "model" && shortName().MatchString(value) {
		return []summary.Fact{{Label: label, Value: value, Line: line.Number}}
	}
	for value != "" {
		one := inlineStatistic.FindStringSubmatch(value)
		if one == nil {
			return nil
		}
		facts = append(facts, summary.Fact{Label: label + " " + one[1], Value: one[2], Line: line.Number})
		value = strings.TrimPrefix(value, one[0])
	}
	return facts
}
