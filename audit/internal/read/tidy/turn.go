package tidy

import (
	"cmp"
	"regexp"
	"slices"

	"github.com/traceaudit/traceaudit/audit/internal/read/lexicon"
)

// mostLabels bounds the rows of a table with a column for each run, and the columns of one with runs side by side.
const mostLabels = 200

var (
	// noRun finds the words of a column that compares, wishes or explains, where its neighbours measure.
	noRun = regexp.MustCompile(`δ|\b(delta|diff|difference|changes?|speed ?up|improve\w*|gains?|reduction|ratio|vs|overhead|savings?|winner|best|better|pct|` +
		`targets?|goals?|thresholds?|limits?|budget|sl[oa]s?|expected|estimated?|projected|predicted|theoretical|typical|good|acceptable|poor|bad|excellent|warning|critical|alert|` +
		`require\w*|recommended|examples?|default|description|meaning|notes?|comments?|status|units?|std|stdev|stddev|ci|cv|range)\b`)
	// noVariant finds the words that make another figure of a known one, as in "queue latency" or "tok/s per user".
	noVariant = regexp.MustCompile(`\b(per|each|prefill|pp|tg|decode|decoding|input|in|out|prompt|output|gen|generation|total|aggregate|agg|overall|combined|system|peak|user|stream|` +
		`tokens?|second|first|last|inter|chunk|queue|queuing|queueing|wait|network|connect|server|client|load|loading|startup|step|iteration|kernel|encoder?|embedding|retrieval|` +
		`transfer|normali[sz]ed|time|count|cost|req|requests?|seq|sequence|e2e|ttft|tpot|itl|latency|throughput|mean|avg|median|min|max|p\d+)\b`)
	onlyValues = regexp.MustCompile(`^(values?|results?|measured|measurement|observed|actual)?$`)
)

// turn handles a table whose first column names the figures, or the statistics.
func (t *Table) turn() {
	if len(t.Rows) > mostLabels {
		return
	}
	labels := t.column(0)
	byStatistic := !slices.ContainsFunc(labels, func(label string) bool { return !isStatistic(label) })
	if !byStatistic && (slices.ContainsFunc(t.Headers[1:], IsFigure) || !slices.ContainsFunc(labels, namesFigures)) {
		return
	}
	t.turnAt(labels, byStatistic)
}

// turnAt makes a header of each label, and a run of each other column.
func (t *Table) turnAt(labels []string, byStatistic bool) {
	t.completeLabels(labels)
	var turned Table
	runs := map[string]int{}
	for k := 1; k < len(t.Headers); k++ {
		name, suffix := "", t.Headers[k]
		if !byStatistic {
			name, suffix = cutStatistic(t.Headers[k])
		}
		if noRun.MatchString(lexicon.Words(name)) {
			continue
		}
		if _, started := runs[name]; !started || suffix == "" {
			runs[name] = turned.addRun(t.Rows[0].Line, t.cornerHeader(), plain(name, t.Rows[0].Line))
		}
		for i, r := range t.Rows {
			turned.set(runs[name], joined(labels[i], suffix), r.Cells[k])
		}
	}
	*t = turned
}

func namesFigures(label string) bool {
	return IsFigure(label) || slices.ContainsFunc(PartsOf(label), IsFigure)
}

// completeLabels adds to each label what the columns of units and statistics say. A label that recurs belongs to
// some subheading, so that neither use of it can be trusted.
func (t *Table) completeLabels(labels []string) {
	for k, header := range t.Headers {
		if words := lexicon.Words(header); k > 0 && slices.Contains([]string{"unit", "units", "statistic", "stat", "percentile"}, words) {
			for i, text := range t.column(k) {
				labels[i] = joined(cmp.Or(labels[i], t.Rows[max(i-1, 0)].Cells[0].Value), text)
			}
			t.Headers[k] = "unit"
		}
	}
	all := slices.Clone(labels)
	for i, label := range all {
		if slices.Contains(all[:i], label) || slices.Contains(all[i+1:], label) {
			labels[i] = ""
		}
	}
}

// cornerHeader says what the headers of a turned table are, as "Concurrency" does in "Concurrency | 1 | 8".
func (t *Table) cornerHeader() string {
	if corner := t.Headers[0]; isKnown(corner) && !IsFigure(corner) && lexicon.Words(corner) != "name" {
		return corner
	}
	return Variant
}

// cutStatistic parts the header of a turned table into a run's name, and what belongs to the figure's label.
func cutStatistic(header string) (name, suffix string) {
	rest, which := lexicon.CutStatistic(lexicon.Words(header))
	bare, unit := lexicon.CutUnit(rest)
	switch {
	case which == "slo":
		return header, ""
	case onlyValues.MatchString(bare) && which == "" && unit != lexicon.Unit{}:
		return "", closingUnit.FindString(header)
	case onlyValues.MatchString(bare) && which == "":
		return "", ""
	case bare == "":
		return "", header
	case which != "" && unit == lexicon.Unit{}:
		return rest, which
	}
	return header, ""
}

var (
	wordGap   = regexp.MustCompile(`[ _]+`)
	plainName = regexp.MustCompile(`^[ -~]+$`)
)

// cutVariant parts a header such as "vLLM TTFT avg" into the owner's word and the longest label that is left.
func cutVariant(header string) (variant, label string) {
	gaps := wordGap.FindAllStringIndex(header, -1)
	const mostWords = 12
	if len(gaps) > mostWords || isKnown(header) {
		return "", ""
	}
	for _, gap := range gaps {
		before, after := header[:gap[0]], header[gap[1]:]
		for _, cut := range [][2]string{{before, after}, {after, before}} {
			if len(cut[1]) > len(label) && IsFigure(cut[1]) {
				variant, label = cut[0], cut[1]
			}
		}
	}
	words := lexicon.Words(variant)
	if rest, unit := lexicon.CutUnit(words); rest == "" || unit != (lexicon.Unit{}) || noRun.MatchString(words) || noVariant.MatchString(words) {
		return "", ""
	}
	return variant, label
}

// partVariants gives a row to each of the runs that stand side by side. It takes two that have a figure in common.
func (t *Table) partVariants() {
	if len(t.Headers) > mostLabels {
		return
	}
	variants, labels := make([]string, len(t.Headers)), make([]string, len(t.Headers))
	shared := false
	for k, header := range t.Headers {
		variants[k], labels[k] = cutVariant(header)
		other := slices.Index(labels[:k], labels[k])
		shared = shared || labels[k] != "" && other >= 0 && variants[other] != variants[k]
	}
	// Before a bare unit, a word that stands alone is more likely a figure's name.
	for k, label := range labels {
		if isUnit(label) && (!plainName.MatchString(variants[k]) || !slices.Contains(slices.Concat(labels[:k], labels[k+1:]), label)) {
			return
		}
	}
	if shared {
		t.stack(variants, labels)
	}
}

// stack repeats the conditions for each variant. A result that names no variant goes into a row of its own.
func (t *Table) stack(variants, labels []string) {
	conditions := make([]bool, len(t.Headers))
	var names []string
	for k, header := range t.Headers {
		conditions[k] = variants[k] == "" && !isResult(header)
		if !conditions[k] && !slices.Contains(names, variants[k]) {
			names = append(names, variants[k])
		}
	}
	var stacked Table
	for _, r := range t.Rows {
		for _, name := range names {
			row := stacked.addRun(r.Line, Variant, plain(name, r.Line))
			for k, header := range t.Headers {
				if conditions[k] || variants[k] == name {
					stacked.set(row, cmp.Or(labels[k], header), r.Cells[k])
				}
			}
		}
	}
	*t = stacked
}

func isResult(header string) bool {
	outcomes := []lexicon.Key{lexicon.Successes, lexicon.Failures, lexicon.Timeouts, lexicon.ErrorRate, lexicon.SuccessRate}
	return IsFigure(header) && lexicon.Read(header).Key != lexicon.RequestRate || slices.Contains(outcomes, lexicon.Read(header).Key)
}
