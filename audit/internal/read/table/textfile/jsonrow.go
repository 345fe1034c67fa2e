package textfile

import (
	"bufio"
	"bytes"
	"errors"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/traceaudit/traceaudit/audit/internal/read/store"
	"github.com/traceaudit/traceaudit/audit/internal/read/table"
	"github.com/traceaudit/traceaudit/internal/fault"
)

// maxShapes bounds the shapes that are learnt from one chunk.
const maxShapes = 8

// key is a member of the rows, at any depth.
type key struct {
	table.Field
	children map[string]*key
	// columns are the wants that ask for it.
	columns []int
	// respelt is true when one of them has another letter case.
	respelt bool
	// parse is the last parse that met it.
	parse int
	// listed is true once the key is among the table's fields or the parser's found; only the latter are sampled.
	listed, sampled bool
}

// rowParser decodes chunks of JSON rows into a batch.
type rowParser struct {
	*Batch
	path     string
	mostKeys int
	known    *table.FieldSet
	// found holds the chunk's leaves that aren't known.
	found []*key

	root   *key
	shapes []*shape
	spans  []span
	parses int
	// keys counts those of the row being parsed.
	keys int
	// setIn holds the last row in which each column was set.
	setIn []int

	decoder         jsontext.Decoder
	input, filtered bytes.Buffer
	filterInput     bufio.Reader
	unquoted        []byte
}

func newRowParser(f *store.File, wants []table.Want, known *table.FieldSet) *rowParser {
	return &rowParser{Batch: NewBatch(wants), path: f.Path, mostKeys: f.Keys(), known: known, setIn: make([]int, len(wants))}
}

var errTooManyKeys = errors.New("too many keys")

// syntaxError marks a line that isn't one JSON value.
type syntaxError struct{ error }

// decode stops at the first faulty row. It starts afresh, so that its result depends on nothing but the chunk.
func (p *rowParser) decode(c *chunk) error {
	p.reset()
	clear(p.setIn)
	p.root, p.found, p.shapes = &key{}, p.found[:0], p.shapes[:0]
	for i, rest := 0, c.text; len(rest) > 0; i++ {
		row := rest
		if end := bytes.IndexByte(rest, '\n'); end >= 0 {
			row = rest[:end+1]
		}
		rest = rest[len(row):]
		line := c.first + i
		if len(c.lines) > 0 {
			line = c.lines[i]
		}
		// Files that were joined end to end can have a byte order mark on any line.
		if row = table.Trim(bytes.TrimSuffix(bytes.TrimPrefix(row, []byte("\ufeff")), []byte{'\n'})); len(row) == 0 {
			continue
		}
		if err := p.decodeRow(row, line); err != nil {
			return err
		}
	}
	return nil
}

func (p *rowParser) decodeRow(row []byte, line int) error {
	row, err := p.locate(row)
	if errors.Is(err, errTooManyKeys) {
		return store.TooWide(p.path, line, p.mostKeys, "keys")
	}
	if err != nil {
		cause := syntaxCause(err)
		err = fault.At(p.path, line).Wrap(cause)
		if errors.Is(err, ErrCutOff) || errors.Is(err, errNotJSON) {
			return syntaxError{err}
		}
		return err
	}
	p.AddRow(line)
	for i := range p.spans {
		s := &p.spans[i]
		if !s.key.listed || s.key.sampled {
			p.describe(s.key, row[s.start:s.end])
		}
		for _, column := range s.key.columns {
			if s.key.respelt && p.outranked(s.key, p.wants[column].Path) {
				continue
			}
			if p.setIn[column] == len(p.lines) {
				return table.FieldError(fault.At(p.path, line), s.key.Path, errSetTwice)
			}
			p.setIn[column] = len(p.lines)
			if s.plain.Whole > 0 && p.setPlain(column, s.plain) {
				continue
			}
			if err := p.setValue(column, row[s.start:s.end]); err != nil {
				return table.FieldError(fault.At(p.path, line), s.key.Path, err)
			}
		}
	}
	return nil
}

// outranked reports whether the row has another key than k with the very spelling of path.
func (p *rowParser) outranked(k *key, path string) bool {
	return k.Path != path && slices.ContainsFunc(p.spans, func(s span) bool { return s.key.Path == path })
}

// locate fills spans, and returns the text that they point into.
func (p *rowParser) locate(row []byte) ([]byte, error) {
	for _, s := range p.shapes {
		var ok bool
		p.spans, ok = s.match(row, p.spans)
		if ok {
			return row, nil
		}
	}
	err := p.parse(row)
	if _, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		row = p.finite(row)
		err = p.parse(row)
	}
	if err == nil && len(p.shapes) < maxShapes {
		if s := shapeOf(row, p.spans); s != nil {
			p.shapes = append(p.shapes, s)
		}
	}
	return row, err
}

func (p *rowParser) finite(row []byte) []byte {
	p.filterInput.Reset(bytes.NewReader(row))
	p.filtered.Reset()
	_, _ = p.filtered.ReadFrom(&finiteFilter{source: &p.filterInput}) // Reading memory can't fail.
	return p.filtered.Bytes()
}

// Each row's keys are checked for doubles here, at less cost than in the decoder.
var rowOptions = []jsontext.Options{jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true)}

func (p *rowParser) start(text []byte) {
	p.input = *bytes.NewBuffer(text)
	p.decoder.Reset(&p.input, rowOptions...)
}

func (p *rowParser) parse(row []byte) error {
	p.start(row)
	p.spans, p.keys = p.spans[:0], 0
	p.parses++
	if p.decoder.PeekKind() != '{' {
		if err := p.decoder.SkipValue(); err != nil {
			return err
		}
		return errNotObject
	}
	if err := p.parseObject(p.root); err != nil {
		return err
	}
	if p.decoder.InputOffset() != int64(len(row)) {
		return errNotJSON
	}
	return nil
}

func (p *rowParser) parseObject(parent *key) error {
	if _, err := p.decoder.ReadToken(); err != nil {
		return err
	}
	if p.decoder.StackDepth() > store.MaxDepth {
		return errTooDeep
	}
	start := int(p.decoder.InputOffset()) - 1
	for p.decoder.PeekKind() != '}' {
		if err := p.parseMember(parent); err != nil {
			return err
		}
	}
	_, err := p.decoder.ReadToken()
	if len(parent.columns) > 0 {
		p.spans = append(p.spans, span{key: parent, start: start, end: int(p.decoder.InputOffset())})
	}
	return err
}

func (p *rowParser) parseMember(parent *key) error {
	name, err := p.decoder.ReadValue()
	if err != nil {
		return err
	}
	p.keys++
	if p.keys > p.mostKeys {
		return errTooManyKeys
	}
	k := p.child(parent, p.text(name))
	if k.parse == p.parses {
		return twice(k.Path)
	}
	k.parse = p.parses
	if p.decoder.PeekKind() == '{' {
		return p.parseObject(k)
	}
	value, err := p.decoder.ReadValue()
	end := int(p.decoder.InputOffset())
	p.spans = append(p.spans, span{key: k, start: end - len(value), end: end})
	return err
}

func (p *rowParser) child(parent *key, name []byte) *key {
	if k := parent.children[string(name)]; k != nil {
		return k
	}
	k := &key{Field: table.Field{Path: string(name)}}
	if parent != p.root {
		k.Path = table.Under(parent.Path) + k.Path
	}
	k.columns, k.listed = table.Wanting(p.wants, k.Path), p.known.Has(k.Path)
	k.respelt = slices.ContainsFunc(k.columns, func(column int) bool { return p.wants[column].Path != k.Path })
	if parent.children == nil {
		parent.children = map[string]*key{}
	}
	parent.children[string(name)] = k
	return k
}
