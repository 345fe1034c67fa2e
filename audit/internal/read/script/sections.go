package script

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/traceaudit/traceaudit/audit/internal/read/lexicon"
	"github.com/traceaudit/traceaudit/audit/internal/read/page"
	"github.com/traceaudit/traceaudit/audit/internal/read/summary"
	"github.com/traceaudit/traceaudit/audit/internal/read/tidy"
	"github.com/traceaudit/traceaudit/internal/words"
)

// sections parts the lines of a log into results, and gives each figure the title that it stands under.
type sections struct {
	terms terms
	done  []result
	open  result
	// title is the last line that was no fact, as words.
	title string
	// interrupted means that a fact with a name of its own has come since, and a bare statistic may belong to that.
	interrupted bool
	// inAside is true from a title such as "Warm-up" to the next title that is neither a group's nor a timing's.
	inAside bool
	// last is the line of the last fact.
	last int
}

func resultsIn(lines []page.Line) []result {
	s := sections{terms: terms{}}
	for _, line := range lines {
		facts := factsOfLine(line)
		if facts == nil {
			s.addTitle(line)
		}
		for _, f := range facts {
			s.add(s.underTitle(f))
		}
	}
	return append(s.done, s.open)
}

// timed finds the titles under which a latency may be only a part of the whole.
var timed = regexp.MustCompile(`\b(ttft|tpot|itl|token|queue\w*|wait\w*|prefill|decode|server|network|connect\w*|batch)\b`)

// titleFiller adds nothing to what a title names.
var titleFiller = regexp.MustCompile(`\b(metrics|stats|statistics|summary|percentiles|distribution)\b`)

func (s *sections) addTitle(line page.Line) {
	text := lexicon.Words(line.Text)
	if text == "" {
		return
	}
	s.title, s.interrupted = words.Spaced(titleFiller.ReplaceAllString(text, "")), false
	if labelAndValue.MatchString(line.Text) {
		s.title = ""
	}
	isPart := s.inAside && (group.MatchString(text) || s.terms.of(s.title).Key.IsTiming())
	if s.inAside = isPart || aside.MatchString(text) && !isOver.MatchString(text); s.inAside {
		return
	}
	_, users, rate := tidy.CutLoad(line.Text)
	s.addLoad("concurrency", users, line.Number)
	s.addLoad("request rate", rate, line.Number)
}

// addLoad takes a load from a title, which is never about the figures above it.
func (s *sections) addLoad(label string, v float64, line int) {
	if v > 0 {
		s.last = 0
		s.add(summary.Fact{Label: label, Value: strconv.FormatFloat(v, 'f', -1, 64), Line: line})
	}
}

// isOver finds the line that ends a warm-up.
var isOver = regexp.MustCompile(`\b(done|complete|completed|finished)\b`)

// underTitle completes a label such as "p99" with the title above it and the unit of its value.
func (s *sections) underTitle(f summary.Fact) summary.Fact {
	rest, statistic := lexicon.CutStatistic(lexicon.Words(f.Label))
	rest, unit := lexicon.CutUnit(rest)
	bare := statistic != "" && rest == ""
	s.interrupted = s.interrupted || !bare
	switch {
	case bare && !s.interrupted && (s.terms.of(s.title).Key != "" || timed.MatchString(s.title) || figureWord.MatchString(s.title)):
		f.Label = s.title + " " + f.Label
	case bare && unit == lexicon.Unit{}:
		_, stated := lexicon.CutQuantity(f.Value)
		f.Label = strings.TrimSpace(f.Label + " " + stated)
	case s.terms.of(f.Label).Key == lexicon.E2E && timed.MatchString(s.title) && isTitleOfPart(s.title):
		f.Label = s.title + " " + f.Label
	}
	return f
}

// isTitleOfPart tells "Time to first token (ms)" from a line of the log that happens to name a server.
func isTitleOfPart(title string) bool {
	const mostWords = 7
	return len(strings.Fields(title)) <= mostWords
}

func (s *sections) add(from summary.Fact) {
	if s.inAside {
		return
	}
	f := fact{from, s.terms.of(from.Label)}
	if s.begins(f) {
		s.done, s.open = append(s.done, s.open), result{}
	}
	if f.isCondition() {
		s.open.conditions = overlay(s.open.conditions, []fact{f})
	} else if f.Key != "" || len(s.open.facts) < mostFacts {
		s.open.facts = append(s.open.facts, f)
	}
	s.last = f.Line
}

// mostFacts bounds the unknown lines that a result keeps.
const mostFacts = 200

// begins reports whether a fact belongs to the next result: it says again what the open one has said, stands far below
// it, or is a condition that is set apart from its figures.
func (s *sections) begins(f fact) bool {
	const widestGap = 12
	same := func(other fact) bool { return f.Key != "" && f.Key != lexicon.Ignored && other.Term == f.Term }
	gap := f.Line - s.last
	switch {
	case !slices.ContainsFunc(s.open.facts, fact.isResult):
		return false
	case f.isCondition():
		return gap > 1 && slices.ContainsFunc(s.open.facts, fact.isRateOrTime) || slices.ContainsFunc(s.open.conditions, same)
	}
	return slices.ContainsFunc(s.open.facts, same) || gap > widestGap && slices.ContainsFunc(s.open.facts, fact.isRateOrTime)
}

// isRateOrTime is false for a count or a duration, which a script may print among its settings too.
func (f fact) isRateOrTime() bool {
	return f.isResult() && (f.Key.IsTiming() || f.Key.Unit().IsRate()) || isUnnamedTime(f)
}
