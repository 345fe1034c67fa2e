package tidy

import (
	"regexp"
	"slices"
	"strings"

	"github.com/traceaudit/traceaudit/audit/internal/read/lexicon"
	"github.com/traceaudit/traceaudit/audit/internal/read/page"
)

// Placed is a table with the place that it has in its page.
type Placed struct {
	Table
	// Headings are those under which all its parts stand, and Line is that of the first header.
	Headings []string
	Line     int
	// Damage is as in page.Table.
	Damage error
}

// aspect is a heading that names a side of a run's results, and so no run.
var aspect = regexp.MustCompile(`^(?:(?:\d+|benchmark|test|run|load|overall|key|main|detailed|performance|results?|metrics?|statistics|stats|summary|overview|` +
	`config|configuration|settings|parameters|requests?|successful|success|errors?|failures?|reliability|counts?|rates?|tokens?|throughput|` +
	`latency|latencies|response|times?|timings?|distribution|percentiles|to|first|per|output|inter|end|ttft|tpot|itl|e2e|and|in|ms|s|seconds)(?: |$))+$`)

// subjectOf joins the headings and the caption that say which runs a table is about.
func subjectOf(t page.Table) string {
	texts := append(slices.Clone(t.Headings), CaptionOf(t).Text)
	return strings.Join(slices.DeleteFunc(texts, func(text string) bool { return text == "" || isAspect(text) }), "\n")
}

// isAspect is false for "Run 2", though not for "2. Latency".
func isAspect(text string) bool {
	words := lexicon.Words(text)
	return aspect.MatchString(words) && !numbered.MatchString(strings.TrimLeft(words, "0123456789. "))
}

var numbered = regexp.MustCompile(`\b\d`)

// follows reports whether nothing between two tables could bring in other runs.
func follows(before, t page.Table) bool {
	const mostColumns = 40
	hasProse := len(t.Above) > 1 || len(t.Above) == 1 && CaptionOf(t).Text == ""
	return !hasProse && before.Damage == nil && t.Damage == nil && subjectOf(before) == subjectOf(t) && len(t.Header.Cells) <= mostColumns
}

// OfPage lays out the tables of a page. Those that follow each other, and give different figures of the same runs, become one.
func OfPage(p *page.Page) (all []Placed) {
	const mostParts = 12
	for rest := p.Tables; len(rest) > 0; {
		n := 1
		for n < len(rest) && follows(rest[n-1], rest[n]) {
			n++
		}
		parts := make([]Placed, n)
		for i, from := range rest[:n] {
			parts[i] = Placed{Of(from, p.Sections), from.Headings, from.Header.Line, from.Damage}
		}
		if n > 1 && n <= mostParts {
			parts = together(parts)
		}
		all, rest = append(all, parts...), rest[n:]
	}
	return all
}

// together joins all the parts that say something of runs, or none: if two disagree, nothing shows where the others belong.
func together(parts []Placed) []Placed {
	var whole Placed
	var others []Placed
	for _, part := range parts {
		own := part.Table
		if !own.hasFigure() {
			own = own.facts()
		}
		switch {
		case len(own.Rows) == 0:
			others = append(others, part)
		case whole.Rows == nil:
			whole = Placed{Table: own.clone(), Headings: part.Headings, Line: part.Line}
		case !whole.take(own):
			return parts
		default:
			whole.Headings = slices.DeleteFunc(slices.Clone(whole.Headings), func(h string) bool { return !slices.Contains(part.Headings, h) })
		}
	}
	if !whole.hasFigure() || !loadsAgree(parts) {
		return parts
	}
	return append([]Placed{whole}, others...)
}

// loadsAgree is false where one table of figures states a load that another doesn't, and so may be of another test.
func loadsAgree(parts []Placed) bool {
	stated := map[[2]bool]bool{}
	for _, part := range parts {
		if part.hasFigure() {
			stated[[2]bool{part.has(lexicon.Rate), part.has(lexicon.Concurrency)}] = true
		}
	}
	return len(stated) == 1
}

func (t *Table) hasFigure() bool { return slices.ContainsFunc(t.Headers, IsFigure) }

func (t *Table) clone() Table {
	c := Table{Headers: slices.Clone(t.Headers)}
	for _, r := range t.Rows {
		c.Rows = append(c.Rows, Row{Cells: slices.Clone(r.Cells), Line: r.Line})
	}
	return c
}

// facts lays out a table with no figure, if it counts outcomes or lists the conditions of one run. Any other gives no rows.
func (t *Table) facts() Table {
	if len(t.Rows) == 0 || len(t.Headers) < 2 || len(t.Rows) > mostLabels {
		return Table{}
	}
	if slices.ContainsFunc(t.Headers, isResult) {
		return *t
	}
	// A known label over words, as "Target" over an address, means something else.
	runs := t.clone()
	runs.Rows = slices.DeleteFunc(runs.Rows, func(r Row) bool {
		isText := slices.Contains([]lexicon.Key{lexicon.Model, lexicon.Hardware, lexicon.Precision, lexicon.Dataset}, lexicon.Read(r.Cells[0].Value).Key)
		return !isText && !lexicon.IsQuantity(WithoutRemark(r.Cells[1].Value))
	})
	labels := runs.column(0)
	isList := len(t.Headers) == 2 && onlyValues.MatchString(lexicon.Words(t.Headers[1])) && slices.ContainsFunc(labels, isKnown)
	if !isList && !slices.ContainsFunc(labels, isResult) {
		return Table{}
	}
	runs.turnAt(labels, false)
	return runs
}

// take adds the columns of a table that has the same runs. It reports false, and may have added some, for any other.
func (t *Table) take(other Table) bool {
	if len(other.Rows) != len(t.Rows) || len(other.Headers) > mostLabels {
		return false
	}
	own, shared := len(t.Headers), make([]string, len(t.Rows))
	for k, header := range other.Headers {
		at := slices.IndexFunc(t.Headers[:own], func(h string) bool { return meansTheSame(h, header) })
		if at < 0 && header == Variant || at >= 0 && !slices.Equal(t.column(at), other.column(k)) {
			return false
		}
		for i, r := range other.Rows {
			if at < 0 {
				t.Rows[i].Cells = append(t.Rows[i].Cells, r.Cells[k])
			} else {
				shared[i] += r.Cells[k].Value + "\n"
			}
		}
		if at < 0 {
			t.Headers = append(t.Headers, header)
		}
	}
	// What the tables share must tell their rows apart. A table that adds nothing is a repeat that ties.
	slices.Sort(shared)
	return len(slices.Compact(shared)) == len(t.Rows) && len(t.Headers) > own &&
		slices.Contains(t.Headers, Variant) == slices.Contains(other.Headers, Variant)
}

func meansTheSame(a, b string) bool {
	x, y := lexicon.Read(a), lexicon.Read(b)
	return a == b || x.Key != "" && x.Key == y.Key && x.Statistic == y.Statistic
}

// remark follows a number, as in "120 ms (-20%)".
var remark = regexp.MustCompile(` *\([-+−~≈↑↓]? ?\d[\d.,]* ?(%|x|×|ms|s|sec)\)$`)

// WithoutRemark takes a share, a change or a rounded copy off the end of a cell.
func WithoutRemark(cell string) string { return remark.ReplaceAllString(cell, "") }
