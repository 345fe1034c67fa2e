package table

import (
	"bytes"
	"time"

	"github.com/traceaudit/traceaudit/audit/internal/lazy"
	"github.com/traceaudit/traceaudit/audit/internal/trace"
)

const (
	minute = 60 * trace.Second
	hour   = 60 * minute
	day    = 24 * hour
)

func unitOf(word []byte) trace.Nanos {
	var buffer [12]byte
	switch string(lower(&buffer, word)) {
	case "ns", "nsec", "nanosecond", "nanoseconds":
		return 1
	case "us", "µs", "μs", "usec", "microsecond", "microseconds":
		return trace.Microsecond
	case "ms", "msec", "millisecond", "milliseconds":
		return trace.Millisecond
	case "s", "sec", "secs", "second", "seconds":
		return trace.Second
	case "m", "min", "mins", "minute", "minutes":
		return minute
	case "h", "hr", "hour", "hours":
		return hour
	case "day", "days":
		return day
	}
	return 0
}

// scanUnits reads "12ms", "1.5 s", "1m30s" and ISO 8601's "PT1M30S". A sum out of range is NoTime.
func scanUnits(text []byte) (trace.Nanos, bool) {
	text, negative := bytes.CutPrefix(text, []byte("-"))
	text = bytes.TrimPrefix(text, []byte("PT"))
	var sum trace.Nanos
	for {
		n, size := scanNumber(text)
		end := size
		for end < len(text) && !isDigit(text[end]) && text[end] != '.' && text[end] != '-' {
			end++
		}
		unit := unitOf(trim(text[size:end]))
		if size == 0 || unit == 0 || n.is(negativeMark) {
			return 0, false
		}
		part := n.Nanos(unit)
		if sum += part; !part.Known() || sum > trace.MaxTime {
			return trace.NoTime, true
		}
		if text = text[end:]; len(text) == 0 {
			break
		}
	}
	if negative {
		sum = -sum
	}
	return sum, true
}

// scanElapsed reads "0:00:01.5", and pandas' "0 days 00:00:01.5".
func scanElapsed(text []byte) (trace.Nanos, bool) {
	var days trace.Nanos
	if space := bytes.LastIndexByte(text, ' '); space >= 0 {
		var ok bool
		if days, ok = scanUnits(bytes.TrimSuffix(text[:space], []byte(","))); !ok || !days.Known() {
			return days, ok
		}
		text = text[space+1:]
	}
	c := cursor{rest: text}
	elapsed := c.timeOfDay()
	// With one colon, "1:30" could be hours or minutes.
	return days + elapsed, !c.failed && len(c.rest) == 0 && bytes.Count(text, []byte(":")) == 2
}

// cursor reads the parts of a date. The time package needs a layout for each spelling, and a string for each cell.
type cursor struct {
	rest   []byte
	failed bool
}

// skip passes one byte, if it is among choices.
func (c *cursor) skip(choices string) bool {
	for i := 0; i < len(choices) && len(c.rest) > 0; i++ {
		if c.rest[0] == choices[i] {
			c.rest = c.rest[1:]
			return true
		}
	}
	return false
}

func (c *cursor) need(choices string) { c.failed = !c.skip(choices) || c.failed }

// number reads from fewest to most digits, with a value up to limit.
func (c *cursor) number(fewest, most, limit int) int {
	v, i := 0, 0
	for ; i < most && i < len(c.rest) && isDigit(c.rest[i]); i++ {
		v = v*10 + int(c.rest[i]-'0')
	}
	c.rest, c.failed = c.rest[i:], c.failed || i < fewest || v > limit
	return v
}

func (c *cursor) date() time.Time {
	var year, month, dayOfMonth int
	if dot := bytes.IndexByte(c.rest, '.'); dot == 1 || dot == 2 { // With dots the day always comes first.
		dayOfMonth = c.number(1, 2, 31)
		c.need(".")
		month = c.number(1, 2, 12)
		c.need(".")
		year = c.number(4, 4, 9999)
	} else {
		year = c.number(4, 4, 9999)
		c.need("-/.")
		month = c.number(1, 2, 12)
		c.need("-/.")
		dayOfMonth = c.number(1, 2, 31)
	}
	date := time.Date(year, time.Month(month), dayOfMonth, 0, 0, 0, 0, time.UTC)
	c.failed = c.failed || month == 0 || date.Day() != dayOfMonth
	return date
}

func (c *cursor) timeOfDay() trace.Nanos {
	t := trace.Nanos(c.number(1, 2, 23)) * hour
	c.need(":")
	t += trace.Nanos(c.number(2, 2, 59)) * minute
	if !c.skip(":") {
		return t
	}
	t += trace.Nanos(c.number(2, 2, 60)) * trace.Second
	if c.skip(".,") {
		before := len(c.rest)
		fraction := c.number(1, 9, 1e9)
		t += trace.Nanos(fraction) * trace.Nanos(powersOfTen[9-(before-len(c.rest))])
		for len(c.rest) > 0 && isDigit(c.rest[0]) {
			c.rest = c.rest[1:]
		}
	}
	return t
}

// zoneNote is what Go and Java print after an offset: " CEST", " m=+0.25" or "[Europe/Paris]".
var zoneNote = lazy.Regexp(`^( [A-Z]{3,5}| [-+]\d+)?( m=[-+][\d.]+)?(\[[\w/+-]+\])?$`)

// zone reads the rest of the text as an offset from UTC.
func (c *cursor) zone() trace.Nanos {
	c.skip(" ")
	c.rest = bytes.TrimPrefix(bytes.TrimPrefix(c.rest, []byte("UTC")), []byte("GMT"))
	if len(c.rest) == 0 {
		return 0
	}
	var offset trace.Nanos
	if west := c.rest[0] == '-'; !c.skip("Zz") {
		c.need("+-")
		offset = trace.Nanos(c.number(1, 2, 23)) * hour
		if c.skip(":") || len(c.rest) > 0 && isDigit(c.rest[0]) {
			offset += trace.Nanos(c.number(2, 2, 59)) * minute
		}
		if west {
			offset = -offset
		}
	}
	c.failed = c.failed || len(c.rest) > 0 && !zoneNote().Match(c.rest)
	return offset
}

var dayOrMonthFirst = lazy.Regexp(`^\d\d?[-/]\d\d?[-/]\d\d`)

// parseDate reads a date with a time of day. One with no zone is in UTC.
func parseDate(text []byte) (trace.Nanos, error) {
	c := cursor{rest: text}
	date := c.date()
	c.need("Tt _")
	t := date.Add(time.Duration(c.timeOfDay() - c.zone()))
	switch {
	case c.failed && dayOrMonthFirst().Match(text):
		return trace.NoTime, badCell(text, "is ambiguous: the day or the month may come first. Write it as 2024-01-31T12:00:00Z.")
	case c.failed:
		return trace.NoTime, badCell(text, "is not a time. Write a number, or a date and time such as 2024-01-31T12:00:00Z.")
	case t.IsZero(): // Go programs write this for a time that was never set.
		return trace.NoTime, nil
	}
	return bounded(trace.Nanos(t.Sub(time.Unix(0, 0))), text)
}
