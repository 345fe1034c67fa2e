package script

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/traceaudit/traceaudit/audit/internal/read/lexicon"
	"github.com/traceaudit/traceaudit/audit/internal/read/source"
	"github.com/traceaudit/traceaudit/audit/internal/read/summary"
	"github.com/traceaudit/traceaudit/audit/internal/read/table/textfile"
	"github.com/traceaudit/traceaudit/audit/internal/redact"
	"github.com/traceaudit/traceaudit/internal/lists"
)

// search walks a file's objects for results.
type search struct{ terms terms }

// context is what the objects above one say of it.
type context struct {
	conditions []fact
	labels     map[string]string
	// key is that of the object above, and keyedLoad means that a key on the way states a load.
	key       string
	keyedLoad bool
}

// overlay adds facts to conditions, less the conditions that they state anew.
func overlay(conditions, facts []fact) []fact {
	stated := map[lexicon.Term]bool{}
	for _, f := range facts {
		stated[lexicon.Term{Key: f.Key, Statistic: f.Statistic}] = f.Key != ""
	}
	kept := slices.DeleteFunc(slices.Clone(conditions), func(c fact) bool { return stated[lexicon.Term{Key: c.Key, Statistic: c.Statistic}] })
	return append(kept, facts...)
}

// among finds the results in the elements of a list.
func (s search) among(elements []textfile.Node, above context) (found []result) {
	for _, element := range elements {
		found = append(found, s.within(element, above)...)
	}
	if isTelemetry(found) {
		return nil
	}
	return found
}

func (s search) within(node textfile.Node, above context) []result {
	if node.Kind == '[' {
		return s.among(node.Children, above)
	}
	f := flatten(node, s.terms)
	self := result{conditions: overlay(above.conditions, f.settings), facts: f.facts, labels: above.labels}
	self.ownsLoad = above.keyedLoad || slices.ContainsFunc(slices.Concat(f.settings, f.facts), fact.isLoad)
	if at := slices.IndexFunc(f.facts, func(f fact) bool { return f.Key == ownName }); at >= 0 {
		self.labels = labelled(self.labels, "name", f.facts[at].Value)
	}
	var inner []result
	if len(f.rest) > 0 {
		here := context{key: node.Key, labels: self.labels}
		here.conditions = overlay(self.conditions, lists.Where(f.facts, fact.isCondition))
		for _, child := range f.rest {
			inner = append(inner, s.within(child, s.under(child, here))...)
		}
	}
	if !self.sumsUpRun() || slices.ContainsFunc(inner, self.loadDiffers) {
		return inner
	}
	self.parts = len(inner)
	return []result{self}
}

// loadDiffers reports whether a result within this one has a load of its own, so that this one only pools several.
func (r result) loadDiffers(inner result) bool {
	return inner.ownsLoad && !slices.Equal(r.load(), inner.load())
}

func (r result) load() (values []string) {
	for _, f := range overlay(r.conditions, r.facts) {
		if f.isLoad() {
			values = append(values, f.Value)
		}
	}
	return values
}

var (
	numbered = regexp.MustCompile(`^(\D*?)[ _=-]*(\d+(?:\.\d+)?)[ _-]*(\D*)$`)
	filler   = regexp.MustCompile(`\b(by|per|all|detailed|results?|levels?|sweep|tests?|runs?)\b`)
	// A container's key says nothing of the runs in it.
	container = whole(`|runs|benchmarks|tests|experiments|scenarios|stages|points|series|rows|levels|models|systems|engines|backends|cases`)
)

// under adds what a key says: a load, as in "concurrency_8" or "8" within "by_concurrency", or else a label.
func (s search) under(child textfile.Node, c context) context {
	words := strings.TrimSpace(filler.ReplaceAllString(lexicon.Words(child.Key), ""))
	parts := numbered.FindStringSubmatch(child.Key)
	if parts != nil {
		label := parts[1] + parts[3]
		if label == "" {
			label = c.key
		}
		label = "target " + strings.TrimSpace(filler.ReplaceAllString(lexicon.Words(label), ""))
		load := fact{summary.Fact{Label: label, Value: parts[2], Line: child.Line}, s.terms.of(label)}
		if load.isLoad() {
			c.conditions, c.keyedLoad = overlay(c.conditions, []fact{load}), true
			return c
		}
	}
	if parts != nil { // The number may be a load, and then the one above doesn't hold.
		c.conditions = slices.DeleteFunc(slices.Clone(c.conditions), fact.isLoad)
	}
	if !container.MatchString(words) && s.terms.of(words).Key == "" {
		c.labels = labelled(c.labels, "key", child.Key)
	}
	return c
}

// A short name is no prompt, address or path. Its pattern takes megabytes, so it is compiled on first use.
var shortName = lexicon.OnFirstUse(`^[\pL\d][\pL\d_.+=/()-]{0,60}( [\pL\d_.+=()-]{1,20}){0,3}$`)

// labelled gives a copy of the labels with one more, which is joined to any that has the same key.
func labelled(labels map[string]string, key, value string) map[string]string {
	if !shortName().MatchString(value) {
		return labels
	}
	labels = maps.Clone(labels)
	source.Put(&labels, key, strings.TrimPrefix(labels[key]+"/"+redact.Text(value), "/"))
	return labels
}

var (
	moment = whole(`t|ts|time|timestamp|(elapsed|offset|t|time|ts|timestamp|window|interval)( \w+)*|second|step|tick`)
	gauge  = regexp.MustCompile(`^((num|n) )?(requests )?(running|waiting|in ?flight|active|queue (depth|size|length))( requests| reqs)?$`)
)

// isTelemetry reports whether results are samples of one run over time: they have a moment and nothing else that
// sets them apart, and they either read a gauge or are more than anyone repeats a run.
func isTelemetry(found []result) bool {
	if len(found) < 2 {
		return false
	}
	has := func(key *regexp.Regexp) bool {
		return slices.ContainsFunc(found[0].facts, func(f fact) bool { return key.MatchString(lexicon.Words(f.Label)) })
	}
	first := found[0].identity()
	alike := !slices.ContainsFunc(found, func(r result) bool { return r.identity() != first })
	return alike && has(moment) && (has(gauge) || len(found) > mostRepeats)
}

// identity joins all that the result says of what was run.
func (r result) identity() string {
	parts := slices.Sorted(maps.Values(r.labels))
	for _, f := range overlay(r.conditions, r.facts) {
		if f.isCondition() {
			parts = append(parts, f.Value)
		}
	}
	return strings.Join(parts, "\n")
}
