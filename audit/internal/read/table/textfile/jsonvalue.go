package textfile

import (
	"bytes"
	"errors"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/traceaudit/traceaudit/audit/internal/read/table"
)

// text returns the content of a JSON string, and any other value as it is written. It is valid until the next call.
func (p *rowParser) text(value []byte) []byte {
	if value[0] != '"' {
		return value
	}
	if bytes.IndexByte(value, '\\') < 0 {
		return value[1 : len(value)-1]
	}
	p.unquoted, _ = jsontext.AppendUnquote(p.unquoted[:0], value) // Only bad Unicode is left to fail, and it is replaced.
	return p.unquoted
}

// describe lists and samples a leaf that the table doesn't know yet.
func (p *rowParser) describe(k *key, value []byte) {
	if value[0] == '{' {
		return
	}
	if !k.listed {
		k.listed, k.sampled, p.found = true, true, append(p.found, k)
	}
	if value[0] == '[' {
		k.List = true
		_ = eachEntry(value, k.SampleEntry) // A list of other things than scalars has no sample.
	} else {
		k.AddSample(p.text(value))
	}
	k.sampled = len(k.Sample) < table.SampleValues
}

var errSetTwice = errors.New("two keys of this row stand for this field. Keep one of them.")

func (p *rowParser) setValue(column int, value []byte) error {
	nested := value[0] == '{' || value[0] == '['
	switch kind := p.wants[column].Kind; {
	case kind == table.Durations && value[0] != '{':
		return eachEntry(p.text(value), func(entry []byte) error { return p.Set(column, entry) })
	case !nested:
		return p.Set(column, p.text(value))
	case kind != table.Word:
		return table.Misplaced(jsontext.Kind(value[0]))
	case len(table.Trim(value[1:len(value)-1])) == 0:
		return nil
	}
	return p.Set(column, value)
}

var errNestedList = errors.New("the list holds lists or objects. Write a flat list of numbers.")

// eachEntry splits a list as JSON, Python, NumPy or a spreadsheet writes it: "[1, 2]", "[1 2]", "1;2" or "1".
func eachEntry(list []byte, yield func(entry []byte) error) error {
	list = table.Trim(list)
	if n := len(list); n >= 2 {
		switch string([]byte{list[0], list[n-1]}) {
		case "[]", "()", "{}":
			list = table.Trim(list[1 : n-1])
		}
	}
	if bytes.IndexByte(list, '[') >= 0 || bytes.IndexByte(list, '{') >= 0 {
		return errNestedList
	}
	separator := listSeparator(list)
	for more := true; more; {
		var entry []byte
		entry, list, more = bytes.Cut(list, []byte(separator))
		entry = table.Trim(entry)
		if len(entry) >= 2 && (entry[0] == '"' || entry[0] == '\'') {
			entry = bytes.Trim(entry, `"'`)
		}
		if err := yield(entry); err != nil {
			return err
		}
	}
	return nil
}

func listSeparator(list []byte) string {
	for _, separator := range [...]string{";", "|", ","} {
		if bytes.IndexByte(list, separator[0]) >= 0 {
			return separator
		}
	}
	if n := len(list); n > 0 && (table.IsDigit(list[n-1]) || list[n-1] == '.') { // The space of "12 ms" separates nothing.
		return " "
	}
	return ","
}
