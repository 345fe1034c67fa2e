package script

import (
	"regexp"
	"slices"
	"strings"

	"github.com/traceaudit/traceaudit/audit/internal/read/lexicon"
	"github.com/traceaudit/traceaudit/audit/internal/read/summary"
	"github.com/traceaudit/traceaudit/audit/internal/read/table/textfile"
)

func whole(pattern string) *regexp.Regexp { return regexp.MustCompile(`^(` + pattern + `)$`) }

// What the key of a nested object says of its members.
var (
	// A wrapper adds nothing to their labels.
	wrapper = whole(`((benchmark|bench|test|run|overall|aggregate|aggregated|client|performance|perf|request|summary|final) )?` +
		`(summary|results?|metrics|stats|statistics|overall|aggregates?|aggregated|totals|performance|perf|data|values?|percentiles|quantiles|measurements?|report)`)
	// A group may add to them, as in latency.p99, or not, as in latency.request_latency.p99.
	group = whole(`(latency|latencies|throughput|requests|tokens?|counts|timings?|errors|reliability)( (metrics|stats|statistics|summary))?`)
	// A holder of settings has conditions and no figures.
	settings = whole(`((benchmark|bench|test|run|load|server|system|model|engine|experiment|workload) )?` +
		`(config|configuration|cfg|settings|setup|args|arguments|params|parameters|options|meta|metadata|info|environment|env)|` +
		`run|cell|case|conditions?|workload|load|scenario|system|server|hardware|model|engine`)
	// An aside holds figures that are no run's results.
	aside = regexp.MustCompile(`\b(sl[oa]s?|thresholds?|targets|limits?|budgets?|expected|goals?|objectives?|constraints?|requirements?|criteria|gates?|` +
		`deltas?|diffs?|differences?|changes?|improvements?|speedups?|ratios?|regressions?|warm ?ups?|best|worst|peak|optimal|knee|` +
		`predicted|predictions?|estimated?|estimates|telemetry|prometheus|time ?series|timeline|windows|intervals|snapshots|stddev|std|spec)\b|` +
		`^(target|server metrics)$`)
	unitKey = whole(`((time|latency) )?units?`)
)

// own holds the labels that mean something else in a script's file than in a table.
var own = lexicon.Vocabulary{
	lexicon.Name(lexicon.Rate, `target|load|lambda`).In(lexicon.PerRequest),
	lexicon.Name(lexicon.Ignored, `target|load|lambda`),
	lexicon.Name(lexicon.TokenThroughput, `throughput tps`), // It is never reported, so it may as well count transactions.
	lexicon.Name(ownName, `name|method`),
}

// ownName is the key of a name that may be a test's as well as a system's.
const ownName lexicon.Key = "name"

// terms remembers what labels mean, since the rows of a file repeat them.
type terms map[string]lexicon.Term

func (t terms) of(label string) lexicon.Term {
	term, seen := t[label]
	if !seen {
		term = own.Read(label)
		t[label] = term
	}
	return term
}

type fact struct {
	summary.Fact
	lexicon.Term
}

// isCondition reports whether the fact says what was run, and so holds for the runs below it too.
func (f fact) isCondition() bool {
	switch section, _, _ := strings.Cut(string(f.Key), "."); section {
	case "system", "workload", "run", "arrival":
		return f.Statistic == ""
	case "":
		return lexicon.IsSetting(f.Label)
	}
	return f.Statistic == "slo"
}

// takes reports whether a unit that stands beside the fact can be its own.
func (f fact) takes(unitText string) bool {
	if unitText == "" || f.Unit != (lexicon.Unit{}) {
		return false
	}
	_, unit := lexicon.CutUnit(lexicon.Words(unitText))
	return unit != lexicon.Unit{} && (unit.Fits(f.Key.Unit()) || unit.IsRate() && f.Key == lexicon.Throughput)
}

// flat is an object with its nested figures and settings drawn up.
type flat struct {
	terms           terms
	settings, facts []fact
	// rest are the lists and objects that may hold runs of their own.
	rest []textfile.Node
}

// position is where a member stands in the object that is flattened.
type position struct {
	keys       []string
	unit       string
	inSettings bool
}

// Facts flattens a record: its settings first, and then its results.
func Facts(record textfile.Node) []summary.Fact {
	f := flatten(record, terms{})
	return plain(slices.Concat(f.settings, f.facts))
}

func plain(facts []fact) (all []summary.Fact) {
	for _, f := range facts {
		all = append(all, f.Fact)
	}
	return all
}

func flatten(object textfile.Node, t terms) flat {
	f := flat{terms: t}
	f.add(object, position{})
	return f
}

func (f *flat) add(object textfile.Node, at position) {
	for _, member := range object.Children {
		if member.Kind == '"' && unitKey.MatchString(lexicon.Words(member.Key)) {
			at.unit = strings.TrimSuffix(member.Text, "/token")
		}
	}
	for _, member := range object.Children {
		if member.IsScalar() {
			f.addScalar(member, at)
		} else {
			f.addNested(member, at)
		}
	}
}

func (f *flat) addNested(member textfile.Node, at position) {
	words := lexicon.Words(member.Key)
	inner := position{append(slices.Clip(at.keys), member.Key), at.unit, at.inSettings}
	switch {
	case aside.MatchString(words):
	case member.Kind == '[':
		if !at.inSettings {
			f.rest = append(f.rest, member)
		}
	case wrapper.MatchString(words):
		f.add(member, at)
	case settings.MatchString(words):
		inner.inSettings = true
		f.add(member, inner)
	case at.inSettings:
	case len(at.keys) > 0, group.MatchString(words), f.isOneFigure(member):
		f.add(member, inner)
	default:
		f.rest = append(f.rest, member)
	}
}

// isOneFigure tells {"ttft": {"p99": 4}} from runs that are keyed by their load, as in {"qps": {"4": {...}}}.
func (f *flat) isOneFigure(object textfile.Node) bool {
	key := f.terms.of(object.Key).Key
	return key.IsTiming() || key != "" && key != lexicon.Ignored && key != ownName && slices.ContainsFunc(object.Children, textfile.Node.IsScalar)
}

func (f *flat) addScalar(member textfile.Node, at position) {
	if member.Text == "" {
		return
	}
	found := fact{Fact: summary.Fact{Label: f.label(member.Key, at), Value: member.Text, Line: member.Line}}
	found.Term = f.terms.of(found.Label)
	if at.inSettings && found.Key == lexicon.RequestRate {
		found.Label = "target " + found.Label
		found.Term = f.terms.of(found.Label)
	}
	if member.Kind == '0' && found.takes(at.unit) {
		found.Value += " " + at.unit
	}
	switch {
	case !at.inSettings:
		f.facts = append(f.facts, found)
	case found.isCondition():
		f.settings = append(f.settings, found)
	}
}

// label joins a key to those above it, less the leading ones that only group it, until the lexicon knows the whole.
func (f *flat) label(key string, at position) string {
	keys := slices.Clip(at.keys)
	if key != "value" || len(keys) == 0 {
		keys = append(keys, key)
	}
	for {
		label := strings.Join(keys, ".")
		words := lexicon.Words(keys[0])
		if f.terms.of(label).Key != "" || len(keys) == 1 || !at.inSettings && !group.MatchString(words) {
			return label
		}
		if subject, _, more := strings.Cut(words, " "); more && !at.inSettings {
			keys = slices.Concat([]string{subject}, keys[1:]) // latency_stats.p99 is latency.p99.
		} else {
			keys = keys[1:]
		}
	}
}
