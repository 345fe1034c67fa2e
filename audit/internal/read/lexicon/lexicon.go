// Package lexicon says what a label means, wherever it stands: in a printed block, a script's JSON, the header of a
// table or a write-up. "P99 TTFT (ms)", "ttft_ms.p99" and "ttftMsP99" all give one [Term].
//
// The vocabulary is data (vocabulary.go). The matcher spells the label as plain [Words], takes out its unit and its
// statistic, and looks up what is left. A label is known as a whole or not at all: one word too many, as in
// "TTFT of the warm-up", gives no term, because a near match is how a figure gets misread.
package lexicon

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// Term is what a label means. Its Key is empty when the label is not known.
type Term struct {
	Key Key
	// Statistic is "mean", "min", "max", "stddev", "slo" or a percentile such as "p99.9". It is empty when the label names none.
	Statistic string
	// Unit is the one that the label states.
	Unit Unit
	// Usual is the unit that the name itself leaves no doubt of, as in "request_throughput", unless another is stated.
	Usual Unit
}

// Entry gives a key to the names that match a pattern.
type Entry struct {
	pattern func() *regexp.Regexp
	key     Key
	// unit is the dimension that the label must state, where the name alone doesn't tell.
	unit Dimension
	// perSecond marks the name of a rate that says what it counts.
	perSecond bool
}

// Name makes an entry. The pattern must match all the Words of a label, less its unit and statistic.
func Name(key Key, pattern string) Entry {
	return Entry{pattern: OnFirstUse(`^(?:` + pattern + `)$`), key: key}
}

// OnFirstUse compiles a pattern when it is needed. There are hundreds, and an audit of rows needs none of them.
func OnFirstUse(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

// In restricts the entry to labels that state a unit of this dimension.
func (e Entry) In(unit Dimension) Entry {
	e.unit = unit
	return e
}

// counting marks a rate whose name says what it counts, so that it is per second unless it states otherwise.
func (e Entry) counting() Entry {
	e.perSecond = true
	return e
}

func (e Entry) term(r reading) Term {
	term := Term{Key: e.key, Statistic: r.statistic, Unit: r.unit}
	if e.perSecond {
		term.Usual = e.key.Unit()
	}
	return term
}

// Vocabulary is a list of entries, of which the first that fits counts.
type Vocabulary []Entry

// Read reads a label with the common vocabulary.
func Read(label string) Term { return Vocabulary(nil).Read(label) }

// Read reads a label with a tool's own entries, and then with the common ones.
func (own Vocabulary) Read(label string) Term {
	const longest = 200
	if len(label) > longest {
		return Term{}
	}
	readings := readingsOf(Words(label))
	for _, vocabulary := range []Vocabulary{own, common} {
		for _, r := range readings {
			if at := slices.IndexFunc(vocabulary, r.fits); at >= 0 {
				return vocabulary[at].term(r)
			}
		}
	}
	return Term{}
}

// reading is one way to part a label.
type reading struct {
	name, statistic string
	unit            Unit
}

// readingsOf starts with the label as it stands, since "max" and "per second" can be part of a name.
func readingsOf(words string) []reading {
	name, unit := CutUnit(words)
	readings := []reading{{name: words}, {name: name, unit: unit}}
	if rest, statistic := CutStatistic(words); statistic != "" {
		name, unit = CutUnit(rest)
		readings = append(readings, reading{name, statistic, unit})
	}
	return readings
}

func (r reading) fits(e Entry) bool {
	switch {
	case e.unit != NoUnit && e.unit != r.unit.Dimension:
		return false
	case e.key != Ignored && r.unit != Unit{} && !r.unit.Fits(e.key.Unit()):
		return false
	case e.key != Ignored && r.statistic != "" && !e.key.TakesStatistic():
		return false
	}
	return e.pattern().MatchString(r.name)
}

var (
	camelHump = regexp.MustCompile(`(\p{Ll})(\p{Lu})|(\d)(\p{Lu}\p{Ll})|([pP]\d\d)(\p{Lu})`)
	aWord     = regexp.MustCompile(`p?\d+\.\d+(th)?|[\pL\d]+`)
	signs     = strings.NewReplacer("/", " per ", "%", " pct ", "$", " usd ", "€", " eur ", "#", " num ")
)

// Words gives one spelling to "TTFT (ms)", "ttft_ms" and "ttftMs".
func Words(text string) string {
	parted := signs.Replace(camelHump.ReplaceAllString(text, "$1$3$5 $2$4$6"))
	return strings.Join(aWord.FindAllString(strings.ToLower(parted), -1), " ")
}

var (
	statistic = regexp.MustCompile(`(?:^| )(?:(mean|avg|average|median|med|min|minimum|max|maximum|sl[oa]|std(?: ?dev)?|stdev|standard deviation|均值|平均|中位数)|` +
		`(?:p|percentiles?|pct) ?(99 9+|\d+(?:\.\d+)?)|(\d+(?:\.\d+)?)(?:(?:th)? (?:percentile|pct(?: ile)?)|th))(?: |$)`)
	statisticNames = map[string]string{
		"avg": "mean", "average": "mean", "median": "p50", "med": "p50", "minimum": "min", "maximum": "max", "sla": "slo",
		"std": "stddev", "std dev": "stddev", "stdev": "stddev", "standard deviation": "stddev",
		"均值": "mean", "平均": "mean", "中位数": "p50", "p0": "min", "p100": "max",
	}
)

// CutStatistic takes the statistic out of some Words.
func CutStatistic(words string) (rest, which string) {
	found := statistic.FindStringSubmatch(words)
	if found == nil {
		return words, ""
	}
	which = found[1]
	if rank := found[2] + found[3]; rank != "" {
		which = "p" + plainRank(strings.ReplaceAll(rank, " ", "."))
	}
	return strings.TrimSpace(strings.Replace(words, found[0], " ", 1)), cmp.Or(statisticNames[which], which)
}

// plainRank gives "99.9" for "999" and for "99.90".
func plainRank(rank string) string {
	switch {
	case strings.Contains(rank, "."):
		return strings.TrimSuffix(strings.TrimRight(rank, "0"), ".")
	case len(rank) > 2 && strings.HasPrefix(rank, "99"):
		return "99." + rank[2:]
	}
	return rank
}
