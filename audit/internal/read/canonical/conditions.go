package canonical

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"

	"github.com/traceaudit/traceaudit/audit/internal/read/source"
	"github.com/traceaudit/traceaudit/audit/internal/read/table"
	"github.com/traceaudit/traceaudit/audit/internal/trace"
	"github.com/traceaudit/traceaudit/schema"
)

// conditionKind is what a field says about the run that a row belongs to. Rows are split in this order.
type conditionKind uint8

const (
	ofRun conditionKind = iota
	ofRate
	ofConcurrency
	// ofUsers is a load too, but declares none, since simulated users may wait between their requests. A ceiling on
	// the rate is of this kind as well, since a run need not reach it.
	ofUsers
	ofModel
	// ofSubject is any other system, a workload, or a repeat, which may number the repeats of one prompt.
	ofSubject
	// ofUnknown is a marker whose rows showed it to be a condition.
	ofUnknown
)

const (
	loadPrefix = `^((num|n|max|target|offered|intended|requested|configured)_)?`
	loadSuffix = `(_(target|level|limit|setting))?$`
	// rateName may end in its unit, as "Request rate (req/s)" does.
	rateName = `((request_|req_|arrival_)?rate(_qps|_rps|_req_s|_per_s|_per_sec)?|qps|rps|load_(qps|rps)|requests_per_sec(ond)?)`
)

var conditionNames = [...]*regexp.Regexp{
	ofRun:         regexp.MustCompile(`^((test_|benchmark_)?run|experiment)(_(id|name|no|num|number|idx|index|label))?$`),
	ofRate:        regexp.MustCompile(loadPrefix + rateName + loadSuffix),
	ofConcurrency: regexp.MustCompile(loadPrefix + `(concurrency|conc|concurrent_requests)` + loadSuffix),
	ofUsers:       regexp.MustCompile(loadPrefix + `(users|concurrent_users|vus|clients|load)` + loadSuffix),
	ofModel:       regexp.MustCompile(`^model(_id|_name)?$`),
	ofSubject: regexp.MustCompile(`^(provider|vendor|system|engine|backend|framework|deployment|hardware|gpu_type|precision|quantization|` +
		`config|variant|scenario|workload|dataset|trial|repeat|repetition|rep|test|benchmark|stage_(id|idx|index))(_(id|name|no|num|idx|index))?$`),
}

func (k conditionKind) isLoad() bool { return k >= ofRate && k <= ofUsers }

// conditionKindOf tells from a field's name whether it may set the runs of one table apart.
func conditionKindOf(f table.Field) (conditionKind, bool) {
	kind, ok := conditionNamed(f.Path)
	return kind, ok && !f.List
}

func conditionNamed(name string) (conditionKind, bool) {
	parent, leaf, nested := strings.Cut(name, ".")
	if nested && slices.Contains([]string{"meta", "metadata", "config", "params", "labels", "tags", "request"}, parent) {
		name = leaf
	}
	name = strings.Join(source.NameWords(name), "_")
	for kind, pattern := range conditionNames {
		if !pattern.MatchString(name) {
			continue
		}
		if conditionKind(kind) == ofRate && (strings.HasPrefix(name, "max_") || strings.HasSuffix(name, "_limit")) {
			return ofUsers, true
		}
		return conditionKind(kind), true
	}
	return 0, false
}

// condition is a field by which a harness may tell apart the runs that it writes into one table.
type condition struct {
	path string
	kind conditionKind
	// first is a value that some row has, and varies is set when another row has another, or none.
	first  atomic.Pointer[string]
	varies atomic.Bool
	// values is read only for a field that varies, since most never do.
	values trace.Texts
}

// conditionsAmong finds the conditions among the fields that no column takes.
func (l *layout) conditionsAmong(fields []table.Field) []*condition {
	var found []*condition
	for _, f := range fields {
		kind, ok := conditionKindOf(f)
		// Taking a field for the session must not be a way to pool runs, unless its name may well mean one.
		taken := slices.ContainsFunc(l.bindings, func(b *binding) bool {
			return b.field.Path == f.Path && (b.column != colSession || kind == ofRun || kind == ofUsers)
		})
		if ok && !taken {
			found = append(found, &condition{path: f.Path, kind: kind})
		}
	}
	slices.SortStableFunc(found, func(a, b *condition) int { return int(a.kind) - int(b.kind) })
	return found
}

// watch asks for the field at the cost of a byte a row, which is 1 where the row has a value.
func (c *condition) watch() table.Want {
	return table.Want{Path: c.path, Kind: table.Word, Classify: func(text []byte) (uint8, error) {
		if c.first.Load() == nil {
			value := string(text)
			c.first.CompareAndSwap(nil, &value)
		}
		if *c.first.Load() != string(text) && !c.varies.Load() {
			c.varies.Store(true)
		}
		return 1, nil
	}}
}

// sharedBy returns the one value that the rows have, leaving aside those with none. It is empty when they differ.
func (c *condition) sharedBy(rows []int) string {
	if first := c.first.Load(); first != nil && !c.varies.Load() {
		return *first
	}
	shared := ""
	for _, i := range rows {
		switch value := c.values.At(i); {
		case len(value) == 0 || string(value) == shared:
		case shared != "":
			return ""
		default:
			shared = string(value)
		}
	}
	return shared
}

// declareLoad takes a rate or a concurrency for the load that the rows were sent at.
func declareLoad(arrival *schema.Arrival, kind conditionKind, value string) {
	n, err := strconv.ParseFloat(strings.Replace(value, ",", ".", 1), 64)
	// In "1,000" the comma may stand for thousands.
	_, decimals, _ := strings.Cut(value, ",")
	switch {
	case err != nil || len(decimals) == 3 || !(n > 0 && n < 1e7):
	case kind == ofRate && !arrival.Rate.IsKnown():
		arrival.Mode, arrival.Rate = schema.Open, schema.Known(schema.Rate(n))
	case kind == ofConcurrency && n == float64(int(n)) && !arrival.Concurrency.IsKnown():
		arrival.Concurrency = schema.Known(int(n))
		if arrival.Mode == "" {
			arrival.Mode = schema.Closed
		}
	}
}
