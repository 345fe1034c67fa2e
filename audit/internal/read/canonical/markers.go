package canonical

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/traceaudit/traceaudit/audit/internal/read/source"
	"github.com/traceaudit/traceaudit/audit/internal/read/table"
	"github.com/traceaudit/traceaudit/audit/internal/redact"
	"github.com/traceaudit/traceaudit/audit/internal/trace"
	"github.com/traceaudit/traceaudit/internal/lists"
	"github.com/traceaudit/traceaudit/internal/words"
)

const (
	// mostMarkers bounds the fields that are watched, and longestMark each of their values.
	mostMarkers, longestMark = 24, 63
	// shortestBreak is the least time with nothing in flight that parts two runs. A break must also be
	// breakRatio times as long as any such time within a run.
	shortestBreak, breakRatio = trace.Second, 3
)

// marker is a field with an unknown name and few values. Only the rows can show that it tells runs apart.
type marker struct {
	path string
	// codes has a number for each row's value, which is 0 for none.
	codes []uint8
	// known maps the values to their numbers. It is replaced, under adding, and never changed.
	known  atomic.Pointer[map[string]uint8]
	adding sync.Mutex
	// unfit is set once the values prove too many or too long.
	unfit atomic.Bool
}

// markersAmong finds the fields that nothing else reads, and whose first values are short and not all different.
func (l *layout) markersAmong(fields []table.Field) (found []*marker) {
	if hasPath(fields, convertedFrom) {
		return nil
	}
	for _, f := range fields {
		_, named := conditionNamed(f.Path)
		_, meant := meaningOf(f.Path)
		taken := slices.ContainsFunc(l.bindings, func(b *binding) bool { return b.field.Path == f.Path })
		if named || meant || taken || f.List || f.Opaque || len(found) == mostMarkers || !redact.IsName(f.Path) {
			continue
		}
		recurs := len(slices.Compact(slices.Sorted(slices.Values(f.Sample)))) < len(f.Sample)
		if recurs && allOf(f.Sample, func(s string) bool { return len(s) <= longestMark }) {
			m := &marker{path: f.Path}
			m.known.Store(&map[string]uint8{})
			found = append(found, m)
		}
	}
	return found
}

// watch asks for the field at the cost of a byte a row.
func (m *marker) watch() table.Want {
	return table.Want{Path: m.path, Kind: table.Word, Classify: func(text []byte) (uint8, error) {
		if m.unfit.Load() {
			return 0, nil
		}
		if code, seen := (*m.known.Load())[string(text)]; seen {
			return code, nil
		}
		return m.add(text), nil
	}}
}

func (m *marker) add(text []byte) uint8 {
	m.adding.Lock()
	defer m.adding.Unlock()
	known := maps.Clone(*m.known.Load())
	if code, seen := known[string(text)]; seen {
		return code
	}
	if len(known) == math.MaxUint8 || len(text) > longestMark {
		m.unfit.Store(true)
		return 0
	}
	known[string(text)] = uint8(len(known) + 1)
	m.known.Store(&known)
	return uint8(len(known))
}

func (m *marker) varies() bool { return !m.unfit.Load() && len(*m.known.Load()) > 1 }

// values lists the values by their codes.
func (m *marker) values() (values [math.MaxUint8 + 1]string) {
	for value, code := range *m.known.Load() {
		values[code] = value
	}
	return values
}

// asCondition gives the values in the form by which runs are labelled.
func (m *marker) asCondition() *condition {
	c, values := &condition{path: m.path, kind: ofUnknown}, m.values()
	for _, code := range m.codes {
		c.values.Append([]byte(values[code]))
	}
	return c
}

// sortingName finds the names of fields that sort the requests of one run, and whose groups may each count their own ids.
var sortingName = regexp.MustCompile(`\b(worker|thread|process|proc|pid|rank|shard|client|user|vu|tenant|agent|slot|connection|conn|` +
	`replica|pod|node|host|server|instance|endpoint|gpu|device|turn|category|class|type|kind|bucket|tier|priority|language|size|length)\b`)

func (m *marker) sortsRequests() bool {
	return sortingName.MatchString(strings.Join(source.NameWords(m.path), " "))
}

// share is what the rows of one value have of a run.
type share struct {
	code  uint8
	count int
	// first and last are the times of its first and last request.
	first, last trace.Nanos
	// lowestID is where its ids start.
	lowestID []byte
}

// division is how a marker divides some rows. It takes one pass, since most markers divide nothing.
type division struct {
	*marker
	*trace.Trace
	// rows stand in the file's order. Nil stands for all.
	rows []int
	// shares stand in the order of time. blanks counts the rows with no value.
	shares []share
	blanks int
	// blocks counts the stretches of the file that have one value.
	blocks int
}

func (d *division) eachRow(use func(i int)) {
	for _, i := range d.rows {
		use(i)
	}
	for i := 0; d.rows == nil && i < d.Rows; i++ {
		use(i)
	}
}

// startOf is the earliest time that a row has.
func startOf(t *trace.Trace, i int) trace.Nanos {
	if at := t.IntendedAt.At(i); at.Known() {
		return at
	}
	if at := t.DispatchedAt.At(i); at.Known() {
		return at
	}
	return t.EndedAt.At(i)
}

func (m *marker) divide(t *trace.Trace, rows []int) *division {
	d := &division{marker: m, Trace: t, rows: rows}
	var shares [math.MaxUint8 + 1]share
	var previous uint8
	d.eachRow(func(i int) {
		code := m.codes[i]
		shares[code].add(code, startOf(t, i), t.RequestID.At(i))
		if code != previous && code != 0 {
			previous = code
			d.blocks++
		}
	})
	values := m.values()
	d.shares, d.blanks = lists.Where(shares[1:], func(s share) bool { return s.count > 0 }), shares[0].count
	slices.SortFunc(d.shares, func(a, b share) int {
		return cmp.Or(cmp.Compare(a.first, b.first), cmp.Compare(values[a.code], values[b.code]))
	})
	return d
}

func (s *share) add(code uint8, at trace.Nanos, id []byte) {
	if s.count == 0 {
		*s = share{code: code, first: at, last: at, lowestID: id}
	}
	s.count++
	switch {
	case !s.first.Known():
		s.first, s.last = at, at
	case at.Known():
		s.first, s.last = min(s.first, at), max(s.last, at)
	}
	if bytes.Compare(id, s.lowestID) < 0 {
		s.lowestID = id
	}
}

// groups gives the rows of each share.
func (d *division) groups() [][]int {
	var byCode [math.MaxUint8 + 1][]int
	d.eachRow(func(i int) { byCode[d.codes[i]] = append(byCode[d.codes[i]], i) })
	groups := make([][]int, len(d.shares))
	for g, s := range d.shares {
		groups[g] = byCode[s.code]
	}
	return groups
}

// inTurn reports whether each value's requests all begin before those of the next.
func (d *division) inTurn() bool {
	for g, s := range d.shares {
		if !s.first.Known() || g > 0 && s.first <= d.shares[g-1].last {
			return false
		}
	}
	return true
}

// idsStartAgain reports whether each value has its ids from the same start, and has each of them once.
func (d *division) idsStartAgain() bool {
	differs := func(s share) bool { return len(s.lowestID) == 0 || !bytes.Equal(s.lowestID, d.shares[0].lowestID) }
	if len(d.shares) < 2 || d.Attempt != nil || slices.ContainsFunc(d.shares, differs) {
		return false
	}
	return !slices.ContainsFunc(d.groups(), func(rows []int) bool {
		ids := map[string]bool{}
		for _, i := range rows {
			ids[string(d.RequestID.At(i))] = true
		}
		return len(ids) < len(rows)
	})
}

// mayBeRuns reports whether anything in the rows suggests that the values are runs.
func (d *division) mayBeRuns() bool {
	small := lists.Count(d.shares, func(s share) bool { return s.count < fewRows/2 })
	if len(d.shares) < 2 || 2*small >= len(d.shares) {
		return false
	}
	if d.inTurn() {
		return !slices.ContainsFunc(d.groups(), d.isPhase)
	}
	inBlocks := d.blocks <= 4*len(d.shares) && d.blocks*fewRows <= d.size()
	return !d.sortsRequests() && (inBlocks || d.idsStartAgain())
}

func (d *division) size() (rows int) {
	for _, s := range d.shares {
		rows += s.count
	}
	return rows
}

// isPhase reports whether the rows are a stretch that their own labels make a part of a run, such as its warm-up.
func (d *division) isPhase(rows []int) bool {
	return d.Phase != nil && !slices.ContainsFunc(rows, func(i int) bool { return d.Phase[i] == 0 || d.Phase[i] == trace.Steady })
}

// runs returns the rows of each value if they are shown to be runs, and else nil. Breaks that an inner marker explains
// don't count as pauses within a run.
func (d *division) runs(inner []*marker) [][]int {
	if d.blanks > 0 || !d.mayBeRuns() || slices.ContainsFunc(d.shares, func(s share) bool { return s.count < fewRows }) {
		return nil
	}
	groups := d.groups()
	spells := make([]spell, len(groups))
	for g, rows := range groups {
		spells[g] = spellOf(d.Trace, rows)
		if _, parts := firstSplit(d.Trace, rows, inner, nil); parts != nil {
			spells[g].longestIdle = 0
			for _, part := range parts {
				spells[g].longestIdle = max(spells[g].longestIdle, spellOf(d.Trace, part).longestIdle)
			}
		}
	}
	anew := !d.sortsRequests() && d.idsStartAgain() && !d.shareSessions(groups) && !d.mayBeRetries(groups)
	var apart bool
	switch {
	case d.inTurn():
		apart = anew && drains(spells) || breaks(spells) && !d.shareSessions(groups)
	case !d.shares[len(d.shares)-1].first.Known():
		apart = anew
	default:
		// Workers that each wait for an answer and count their own requests look the same as runs at a concurrency of 1.
		apart = anew && d.allStartAtZero() && slices.ContainsFunc(spells, func(s spell) bool { return s.concurrent })
	}
	if !apart {
		return nil
	}
	return groups
}

// allStartAtZero reports whether each value's first request comes within a tenth of its time after 0.
func (d *division) allStartAtZero() bool {
	return !slices.ContainsFunc(d.shares, func(s share) bool { return s.first < 0 || s.first > (s.last-s.first)/10 })
}

// shareSessions reports whether a conversation goes on from the first group into the second.
func (d *division) shareSessions(groups [][]int) bool {
	sessions := map[string]bool{}
	for _, i := range groups[0] {
		sessions[string(d.SessionID.At(i))] = true
	}
	delete(sessions, "")
	return slices.ContainsFunc(groups[1], func(i int) bool { return sessions[string(d.SessionID.At(i))] })
}

// mayBeRetries reports whether the second group has only the ids that ended badly in the first, or the other way round.
func (d *division) mayBeRetries(groups [][]int) bool {
	retries := func(earlier, later []int) bool {
		failed := map[string]bool{}
		for _, i := range earlier {
			failed[string(d.RequestID.At(i))] = d.Outcome[i] > trace.Success
		}
		return !slices.ContainsFunc(later, func(i int) bool { return !failed[string(d.RequestID.At(i))] })
	}
	return retries(groups[0], groups[1]) || retries(groups[1], groups[0])
}

// spell is the time over which a group's requests were in flight.
type spell struct {
	start, end trace.Nanos
	// longestIdle is the longest time within it in which none was.
	longestIdle trace.Nanos
	// concurrent means that some request began before another ended, and wave that all began before any ended.
	concurrent, wave bool
	// opensBadly and closesBadly are true where the first and the last request did not succeed.
	opensBadly, closesBadly bool
}

func spellOf(t *trace.Trace, rows []int) (s spell) {
	rows = lists.Where(rows, func(i int) bool { return startOf(t, i).Known() })
	if len(rows) == 0 {
		return s
	}
	slices.SortFunc(rows, func(a, b int) int { return cmp.Compare(startOf(t, a), startOf(t, b)) })
	first, last, firstEnd := startOf(t, rows[0]), startOf(t, rows[len(rows)-1]), trace.MaxTime
	s.start, s.end = first, first
	for _, i := range rows {
		start, end := startOf(t, i), endOf(t, i)
		bad := t.Outcome[i] > trace.Success
		s.opensBadly, s.closesBadly = s.opensBadly || bad && start == first, s.closesBadly || bad && start == last
		s.longestIdle, s.concurrent = max(s.longestIdle, start-s.end), s.concurrent || start < s.end
		s.end, firstEnd = max(s.end, end), min(firstEnd, end)
	}
	s.wave = last < firstEnd
	return s
}

// endOf is the latest time that a row with a start has.
func endOf(t *trace.Trace, i int) trace.Nanos {
	sent, end := t.DispatchedAt.At(i), t.EndedAt.At(i)
	switch {
	case end.Known():
		return max(end, startOf(t, i))
	case sent.Known() && t.E2E.At(i).Known():
		return (sent + t.E2E[i]).Bounded()
	}
	return startOf(t, i)
}

// drains reports whether each spell is over before the next begins.
func drains(spells []spell) bool {
	for g := 1; g < len(spells); g++ {
		if spells[g].start < spells[g-1].end {
			return false
		}
	}
	return true
}

// breaks reports whether the client stopped between the spells. A pause beside a failure may be its wait for the end of
// an outage, and pauses between waves are how some scripts send one run.
func breaks(spells []spell) bool {
	least := shortestBreak
	for _, s := range spells {
		least = max(least, breakRatio*min(s.longestIdle, trace.MaxTime/breakRatio))
	}
	for g := 1; g < len(spells); g++ {
		if before, after := spells[g-1], spells[g]; after.start-before.end < least || before.closesBadly || after.opensBadly {
			return false
		}
	}
	return slices.ContainsFunc(spells, func(s spell) bool { return !s.wave })
}

// firstSplit finds the first marker that divides the rows into runs.
func firstSplit(t *trace.Trace, rows []int, markers, inner []*marker) (*marker, [][]int) {
	for _, m := range markers {
		if groups := m.divide(t, rows).runs(inner); groups != nil {
			return m, groups
		}
	}
	return nil, nil
}

// splitByMarkers divides runs further. It also returns the markers that did so.
func splitByMarkers(t *trace.Trace, runs [][]int, markers []*marker) (finer [][]int, used []*marker) {
	for len(runs) > 0 {
		rows := runs[0]
		runs = runs[1:]
		m, groups := firstSplit(t, rows, markers, markers)
		if groups == nil {
			finer = append(finer, rows)
			continue
		}
		runs, used = append(groups, runs...), append(used, m)
	}
	return finer, lists.Where(markers, func(m *marker) bool { return slices.Contains(used, m) })
}

// pooledNote tells of the markers that may set runs apart within one that was audited whole.
func pooledNote(t *trace.Trace, rows []int, markers []*marker) []string {
	var names []string
	for _, m := range markers {
		if m.divide(t, rows).mayBeRuns() {
			names = append(names, strconv.Quote(m.path))
		}
	}
	if names == nil {
		return nil
	}
	return []string{fmt.Sprintf("The rows fall into groups by %s, and were audited as one run. If the groups are separate runs, %s",
		words.List(words.Abridged(names)), howToSplit)}
}

// countsIDsAnew reports whether the ids start again with each value of some marker.
func (l *layout) countsIDsAnew(ids trace.Texts, rows int) bool {
	return slices.ContainsFunc(l.markers, func(m *marker) bool {
		return m.divide(&trace.Trace{Rows: rows, RequestID: ids}, nil).idsStartAgain()
	})
}
