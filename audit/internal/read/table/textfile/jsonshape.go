package textfile

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"slices"

	"github.com/traceaudit/traceaudit/audit/internal/read/table"
)

// shape is a row with its values cut out. Nearly every row of a trace has the shape of one before it, so matching
// bytes replaces most parsing. A shape comes only from a row that jsontext accepted, and it takes only values that
// are valid by themselves; any other row goes to jsontext.
type shape struct {
	steps []step
	tail  []byte
}

type step struct {
	before []byte
	key    *key
}

// span is where a key's value lies in a row.
type span struct {
	key        *key
	start, end int
	// plain is the value, where matching a shape has read it as a plain number.
	plain table.Plain
}

// shapeOf returns nil for a row with a span that holds others.
func shapeOf(row []byte, spans []span) *shape {
	s, at := &shape{steps: make([]step, len(spans))}, 0
	for i, value := range spans {
		if value.start < at {
			return nil
		}
		s.steps[i], at = step{bytes.Clone(row[at:value.start]), value.key}, value.end
	}
	s.tail = bytes.Clone(row[at:])
	return s
}

// match gives the spans of a row of this shape, in the memory of others.
func (s *shape) match(row []byte, spans []span) ([]span, bool) {
	spans, at := slices.Grow(spans[:0], len(s.steps))[:len(s.steps)], 0
	for i := range s.steps {
		step, value := &s.steps[i], &spans[i]
		start := at + len(step.before)
		if start >= len(row) || string(row[at:start]) != string(step.before) {
			return spans, false
		}
		value.plain = table.Plain{}
		switch c := row[start]; c {
		case '"':
			at = stringEnd(row, start)
		case '[':
			at = listEnd(row, start)
		default:
			at = start + value.plain.Scan(row[start:])
			// JSON allows no zero before a digit, and a number may go on with an exponent.
			if at == start || c == '0' && value.plain.Whole > 1 || at < len(row) && row[at]|0x20 == 'e' {
				value.plain, at = table.Plain{}, scalarEnd(row, start)
			}
		}
		if at < 0 {
			return spans, false
		}
		value.key, value.start, value.end = step.key, start, at
	}
	return spans, string(row[at:]) == string(s.tail)
}

// The functions below return where the value at start ends, or -1 for one that they don't vouch for.

func listEnd(row []byte, start int) int {
	at := skipSpace(row, start+1)
	if at < len(row) && row[at] == ']' {
		return at + 1
	}
	for at < len(row) {
		at = scalarEnd(row, at)
		if at < 0 {
			return -1
		}
		at = skipSpace(row, at)
		switch {
		case at < len(row) && row[at] == ']':
			return at + 1
		case at == len(row) || row[at] != ',':
			return -1
		}
		at = skipSpace(row, at+1)
	}
	return -1
}

func skipSpace(row []byte, at int) int {
	for at < len(row) && (row[at] == ' ' || row[at] == '\t' || row[at] == '\r') {
		at++
	}
	return at
}

func scalarEnd(row []byte, start int) int {
	if row[start] == '"' {
		return stringEnd(row, start)
	}
	if end := numberEnd(row, start); end >= 0 {
		return end
	}
	for _, word := range bareWords {
		if bytes.HasPrefix(row[start:], []byte(word)) {
			return start + len(word)
		}
	}
	return -1
}

var bareWords = [...]string{"null", "true", "false", nonFinite[0].word, nonFinite[1].word, nonFinite[2].word}

// ones and highs let a word stand for eight bytes, each tested at once.
const ones, highs = 0x0101010101010101, 0x8080808080808080

func stringEnd(row []byte, start int) int {
	for at := start + 1; at < len(row); at++ {
		for ; at+8 < len(row); at += 8 {
			word := binary.LittleEndian.Uint64(row[at:])
			quotes, escapes := word^('"'*ones), word^('\\'*ones)
			if special := ((quotes - ones) | (escapes - ones) | (word - ' '*ones)) &^ word & highs; special != 0 {
				at += bits.TrailingZeros64(special) / 8
				break
			}
		}
		switch c := row[at]; {
		case c == '"':
			return at + 1
		case c < ' ':
			return -1
		case c == '\\':
			at++
			if at == len(row) || bytes.IndexByte([]byte(`"\/bfnrt`), row[at]) < 0 {
				return -1
			}
		}
	}
	return -1
}

func numberEnd(row []byte, start int) int {
	if row[start] == '-' {
		start++
	}
	at := digitsEnd(row, start)
	if at < 0 || row[start] == '0' && at > start+1 {
		return -1
	}
	if at < len(row) && row[at] == '.' {
		at = digitsEnd(row, at+1)
	}
	if at >= 0 && at < len(row) && row[at]|0x20 == 'e' {
		at++
		if at < len(row) && (row[at] == '-' || row[at] == '+') {
			at++
		}
		at = digitsEnd(row, at)
	}
	return at
}

func digitsEnd(row []byte, start int) int {
	at := start
	for ; at+8 <= len(row); at += 8 {
		word := binary.LittleEndian.Uint64(row[at:]) ^ '0'*ones
		if others := (word | (word + (0x80-10)*ones)) & highs; others != 0 {
			at += bits.TrailingZeros64(others) / 8
			break
		}
	}
	for at < len(row) && table.IsDigit(row[at]) {
		at++
	}
	if at == start {
		return -1
	}
	return at
}
