package canonical

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/traceaudit/traceaudit/audit/internal/read/table"
	"github.com/traceaudit/traceaudit/audit/internal/redact"
	"github.com/traceaudit/traceaudit/audit/internal/trace"
)

// doubt is something that the file doesn't settle, with a mapping that would.
type doubt struct {
	question string
	column   *column
	binding  *binding
}

// doubts asks all the questions that a layout leaves open, in one error that ends with the config line to add.
func (l *layout) doubts(rows int) error {
	var all []doubt
	for _, b := range l.bindings {
		if d, ok := l.doubtAbout(b, rows); ok && (b.column != colMoment || !l.readsWithoutClock()) {
			all = append(all, d)
		}
	}
	if len(all) == 0 {
		return nil
	}
	return askAbout(all)
}

// readsWithoutClock reports whether the rows have their latency, and no time but one that may be a start or an end.
func (l *layout) readsWithoutClock() bool {
	return l.of(colE2E) != nil && l.count(colIntended, colDispatched, colFirstToken, colEnded) == 0
}

func (l *layout) momentNote() []string {
	b := l.of(colMoment)
	if b == nil || len(b.field.Sample) == 0 || !l.readsWithoutClock() {
		return nil
	}
	return []string{fmt.Sprintf("%q may be the start of a request or its end, so the rows were read without a clock. "+
		"Say which with columns.dispatched_at.from or columns.ended_at.from, in the config or with --set.", redact.Text(b.field.Path))}
}

func askAbout(all []doubt) error {
	var questions, entries, flags []string
	for _, d := range all {
		questions, entries = append(questions, d.question), append(entries, d.entry())
		flags = append(flags, d.flags())
	}
	advice := "Say which"
	line := "columns: {" + strings.Join(entries, ", ") + "}"
	if strings.Contains(line, "unit: UNIT") {
		advice += ", with s, ms, us or ns for UNIT,"
	}
	if !slices.Contains(flags, "") {
		advice += " by " + strings.Join(flags, " ") + " or"
	}
	return fmt.Errorf("%s. %s in audit.yaml beside the trace: %s", strings.Join(questions, "; "), advice, line)
}

var safeInQuotes = regexp.MustCompile(`^[A-Za-z_][\w ./()-]*$`)

// flags is entry for the command line. It is empty for a name that a shell might act on.
func (d doubt) flags() string {
	key, from := "--set columns."+d.column.name, d.binding.field.Path
	switch {
	case !safeInQuotes.MatchString(from):
		return ""
	case !plainYAML.MatchString(from):
		from = "'" + from + "'"
	}
	if d.column.timed() && d.binding.basis >= defaultUnit {
		return key + ".from=" + from + " " + key + ".unit=UNIT"
	}
	return key + ".from=" + from
}

func (d doubt) entry() string {
	entry := d.column.name + ": {from: " + yamlText(d.binding.field.Path)
	if d.column.timed() && d.binding.basis >= defaultUnit {
		entry += ", unit: UNIT"
	}
	return entry + "}"
}

func (l *layout) doubtAbout(b *binding, rows int) (doubt, bool) {
	ask := func(c *column, format string, args ...any) (doubt, bool) {
		return doubt{fmt.Sprintf("%q ", b.field.Path) + fmt.Sprintf(format, args...), c, b}, true
	}
	switch {
	case len(b.rivals) > 0:
		return ask(b.column, "and %q could both be %s", b.rivals[0], b.column.name)
	case b.column == colMoment:
		if l.count(colDispatched, colEnded, colE2E) >= 2 || len(b.field.Sample) == 0 {
			return doubt{}, false
		}
		open := colDispatched
		if l.of(colDispatched) != nil {
			open = colEnded
		}
		return ask(open, "may be the start of a request (dispatched_at) or its end (ended_at)")
	case b.column == colRequestID && len(l.varying()) == 0 && l.mayNameSession(b, b.data.Texts, rows) && !l.countsIDsAnew(b.data.Texts, rows):
		// Where the table may hold several runs, each is asked by itself, since each may count its ids anew.
		return sessionDoubt(b), true
	case b.data.Times == nil && b.data.Lists.Values == nil:
		return doubt{}, false
	case b.column == colFirstToken && b.rank > canonicalName && !b.hasCanonicalName() && l.mayBeDuration(b, rows):
		return ask(colTTFT, "may be a duration (ttft) or a time (first_token_at)")
	case b.basis == doubtfulUnit:
		return ask(b.column, "has no unit")
	case b.column == colE2E && onUnixClock(b.data.Times):
		return ask(colEnded, "holds Unix times, and so is no duration")
	case b.column == colTTFT && onUnixClock(b.data.Times):
		return ask(colFirstToken, "holds Unix times, and so is no duration")
	case b.column == colTTFT && b.basis == defaultUnit && l.outlastsRequests(b, rows):
		return ask(b.column, "has no unit, and in seconds it would outlast the requests")
	case b.column.kind == table.Duration && b.basis == defaultUnit && l.looksLikeMillis(b, rows):
		return ask(b.column, "has no unit, and is long for seconds beside a duration in a smaller unit")
	case b.column.kind == table.Time && l.onAnotherClock(b):
		return ask(b.column, "and %q are years apart, so they are not in one unit or not on one clock", l.of(colDispatched).field.Path)
	}
	return doubt{}, false
}

func (l *layout) mayNameSession(id *binding, ids trace.Texts, rows int) bool {
	return id.rank == vagueName && l.of(colAttempt) == nil && mostlyRepeats(ids, rows)
}

func sessionDoubt(id *binding) doubt {
	const question = "%q repeats in most rows, so it may name a prompt or a conversation (session_id) and not a request (request_id)"
	return doubt{fmt.Sprintf(question, id.field.Path), colSession, id}
}

// mayBeDuration reports whether a field such as first_token_time can't be shown to follow the dispatch.
func (l *layout) mayBeDuration(b *binding, rows int) bool {
	start := l.of(colDispatched)
	if start == nil {
		return !onUnixClock(b.data.Times)
	}
	if start.basis == doubtfulUnit {
		return false
	}
	return mostRows(rows, func(i int) (holds, counts bool) {
		sent, first := start.data.Times.At(i), b.data.Times.At(i)
		return first < sent, sent.Known() && first > 0
	})
}

// outlastsRequests reports whether a bare ttft is longer than requests that are timed in a smaller unit, or under
// other names. Among canonical names it is seconds, and the rows are at fault.
func (l *layout) outlastsRequests(ttft *binding, rows int) bool {
	if !slices.ContainsFunc(l.bindings, func(b *binding) bool {
		return b.inSmallUnit() || b.column.timed() && b.column != colMoment && !b.hasCanonicalName()
	}) {
		return false
	}
	if slices.ContainsFunc(l.bindings, func(b *binding) bool { return b.basis == doubtfulUnit }) {
		return false // The requests' length is not known until that question is answered.
	}
	starts, ends, spans := l.data(colDispatched).Times, l.data(colEnded).Times, l.data(colE2E).Times
	return mostRows(rows, func(i int) (holds, counts bool) {
		span := spans.At(i)
		if starts.At(i).Known() && ends.At(i).Known() {
			span = ends[i] - starts[i]
		}
		return ttft.data.Times.At(i) > span, span > 0 && ttft.data.Times.At(i) > 0
	})
}

func (b *binding) inSmallUnit() bool { return b.basis == statedUnit && b.unit < trace.Second }

// looksLikeMillis reports whether a bare ttft or e2e, beside the other in a smaller unit, is of a size that is usual
// in milliseconds and rare in seconds. It doesn't matter where the times give the duration.
func (l *layout) looksLikeMillis(b *binding, rows int) bool {
	other, end, least := l.of(colTTFT), colEnded, 200*trace.Second
	if b.column == colTTFT {
		other, end, least = l.of(colE2E), colFirstToken, 10*trace.Second
	}
	return other != nil && other.inSmallUnit() && l.count(colDispatched, end) < 2 && mostRows(rows, func(i int) (holds, counts bool) {
		return b.data.Times[i] >= least, b.data.Times[i] > 0
	})
}

func mostlyRepeats(ids trace.Texts, rows int) bool {
	seen := map[string]bool{}
	return ids.Present() && mostRows(rows, func(i int) (holds, counts bool) {
		id := string(ids.At(i))
		holds, seen[id] = seen[id], true
		return holds, id != ""
	})
}

func (l *layout) onAnotherClock(b *binding) bool {
	start := l.of(colDispatched)
	return start != nil && start.basis != doubtfulUnit && firstPositive(start.data.Times) > 0 &&
		firstPositive(b.data.Times) > 0 && onUnixClock(start.data.Times) != onUnixClock(b.data.Times)
}

func onUnixClock(times trace.Times) bool { return firstPositive(times) > earliestUnix*trace.Second }

func firstPositive(times trace.Times) trace.Nanos {
	for _, t := range times {
		if t > 0 {
			return t
		}
	}
	return 0
}

var plainYAML = regexp.MustCompile(`^[A-Za-z_][\w.-]*$`)

// yamlText writes a name so that it can be pasted into a config.
func yamlText(name string) string {
	if plainYAML.MatchString(name) && !slices.Contains([]string{"true", "false", "null"}, strings.ToLower(name)) {
		return name
	}
	return strconv.Quote(name)
}
