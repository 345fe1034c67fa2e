package report

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"github.com/traceaudit/traceaudit/schema"
)

const unknown = "unknown"

// plain keeps text from the evidence on one line, and takes out what a terminal or a page would act on:
// control characters, and the marks that turn the direction of writing.
func plain(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\n' || r == '\r' || r == '\t' || r == '\u2028' || r == '\u2029':
			return ' '
		case unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r):
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

func number(n int) string { return humanize.Comma(int64(n)) }

func counted(n int, noun string) string { return number(n) + " " + english.PluralWord(n, noun, "") }

func count(n schema.Optional[int]) string {
	if v, ok := n.Get(); ok {
		return number(v)
	}
	return unknown
}

func decimal(v float64) string { return humanize.Commaf(math.Round(v*100) / 100) }

func money(v float64, currency string) string {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(v, 'g', 3, 64), 64)
	return strings.TrimSpace(humanize.Commaf(rounded) + " " + currency)
}

// shown writes a quantity, or "unknown".
func shown[T interface {
	comparable
	fmt.Stringer
}](value schema.Optional[T]) string {
	if v, ok := value.Get(); ok {
		return v.String()
	}
	return unknown
}

func bound(b schema.Bound) string {
	low, hasLow := b.AtLeast.Get()
	high, hasHigh := b.AtMost.Get()
	switch {
	case b.Never:
		return "never"
	case hasLow && hasHigh && low.String() == high.String():
		return low.String()
	case hasLow && hasHigh:
		from, unit, _ := strings.Cut(low.String(), " ")
		if !strings.HasSuffix(high.String(), " "+unit) {
			from = low.String()
		}
		return from + " to " + high.String()
	case hasLow && low > 0:
		return ">= " + low.String()
	case hasHigh:
		return "<= " + high.String()
	}
	return unknown
}

func status(passed bool) string {
	if passed {
		return "PASS"
	}
	return "FAIL"
}

// severity is a finding's level as people read it.
func severity(f schema.Finding) string {
	if f.Waived {
		return "waived"
	}
	return string(f.Severity)
}

// compareLevels orders the words of severity, the worst first.
func compareLevels(a, b string) int {
	levels := []string{"error", "warning", "note", "waived"}
	return slices.Index(levels, a) - slices.Index(levels, b)
}

// tally counts a run's findings of one level that aren't waived.
func tally(run *schema.Run, level schema.Severity) (n int) {
	for _, f := range run.Findings {
		if f.Severity == level && !f.Waived {
			n++
		}
	}
	return n
}

// asks lists what to ask the owner of the evidence for, the most pressing first and each once. Unless all is set, it
// leaves out the standing questions that the run never took up.
func asks(run *schema.Run, all bool) (list []string) {
	add := func(ask string) {
		if ask != "" && !slices.Contains(list, ask) {
			list = append(list, ask)
		}
	}
	notes := slices.IndexFunc(run.Findings, func(f schema.Finding) bool { return f.Severity == schema.Note || f.Waived })
	if notes < 0 {
		notes = len(run.Findings)
	}
	for _, f := range run.Findings[:notes] {
		add(f.Ask)
	}
	answered := len(list) > 0
	for _, c := range run.Coverage {
		if c.Status == schema.Untested && (all || (c.Particular && (!answered || !restatesFinding(run, c)))) {
			add(c.Ask)
		}
	}
	for _, f := range run.Findings[notes:] {
		if !f.Waived {
			add(f.Ask)
		}
	}
	return list
}

// restatesFinding reports whether a finding of the run already asks for what an untested question needs.
func restatesFinding(run *schema.Run, c schema.Coverage) bool {
	rules := map[string][]string{
		"declared-load":        {"rate-gap", "undispatched", "late-dispatch", "completion-driven", "concurrency-mismatch", "pattern-mismatch"},
		"independent-arrivals": {"completion-driven"},
		"fixed-population":     {"concurrency-mismatch"},
		"all-outcomes":         {"unfinished", "outcomes-unrecorded"},
	}[c.ID]
	return slices.ContainsFunc(run.Findings, func(f schema.Finding) bool { return slices.Contains(rules, f.Rule) })
}

// idleWaivers describes the waivers that had no effect, which their owner should renew or remove.
func idleWaivers(r *schema.Report) (sentences []string) {
	for _, w := range r.Waivers {
		if w.Status != schema.WaiverUsed {
			sentences = append(sentences, idleWaiver(w))
		}
	}
	return sentences
}

func idleWaiver(w schema.WaiverUse) string {
	subject := "The waiver of " + w.Rule + when(w.Run != "", " for "+w.Run)
	if w.Status == schema.WaiverExpired {
		return fmt.Sprintf("%s expired after %s, and matches %s.", subject, w.Expires, counted(w.Findings, "finding"))
	}
	return subject + " is unused: it matches no finding."
}
