package table

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"

	flatbuffers "github.com/google/flatbuffers/go"

	"github.com/traceaudit/traceaudit/audit/internal/trace"
)

// This file looks at Arrow's metadata before the library does. The library keeps its own view of it private,
// allocates whatever a count claims, and can't tell the rows of a file without decoding them all.

// The places of the members that we read, from the format's Message.fbs, File.fbs and Schema.fbs.
const (
	messageKind, messageHeader, messageBodyLength           = 1, 2, 3
	footerSchema, footerDictionaries, footerBatches         = 1, 2, 3
	batchLength, batchBuffers, batchVariadicCounts          = 0, 2, 4
	dictionaryBatch                                         = 1
	schemaFields, schemaMetadata                            = 1, 2
	fieldName, fieldKind, fieldType, fieldKids, fieldExtras = 0, 2, 3, 5, 6
	durationUnit                                            = 0
)

// The members of the MessageHeader and Type unions that we tell apart.
const (
	kindSchema, kindDictionary, kindBatch                                   = 1, 2, 3
	kindList, kindFixedList, kindLargeList, kindListView, kindLargeListView = 12, 16, 21, 25, 26
	kindDuration                                                            = 18
)

// flatTable is a FlatBuffers table. Its methods panic on an offset that leads outside the buffer.
type flatTable struct{ *flatbuffers.Table }

func flatRoot(buffer []byte) flatTable {
	return flatTable{&flatbuffers.Table{Bytes: buffer[:len(buffer):len(buffer)], Pos: flatbuffers.GetUOffsetT(buffer)}}
}

func flatSlot(member int) flatbuffers.VOffsetT { return flatbuffers.VOffsetT(4 + 2*member) }

func (t flatTable) place(member int) flatbuffers.UOffsetT {
	return flatbuffers.UOffsetT(t.Offset(flatSlot(member)))
}

func (t flatTable) at(pointer flatbuffers.UOffsetT) flatTable {
	return flatTable{&flatbuffers.Table{Bytes: t.Bytes, Pos: t.Indirect(pointer)}}
}

func (t flatTable) table(member int) flatTable { return t.at(t.Pos + t.place(member)) }

// elements returns where each element of a vector stands.
func (t flatTable) elements(member, size int) []flatbuffers.UOffsetT {
	place := t.place(member)
	if place == 0 {
		return nil
	}
	if t.VectorLen(place) > len(t.Bytes)/size {
		panic(errOverclaims)
	}
	elements := make([]flatbuffers.UOffsetT, t.VectorLen(place))
	for i := range elements {
		elements[i] = t.Vector(place) + flatbuffers.UOffsetT(i*size)
	}
	return elements
}

const continuationMark = "\xff\xff\xff\xff"

// unframed drops the length before a message, and the mark that writers since Arrow 0.15 put before that.
func unframed(message []byte) []byte {
	if bytes.HasPrefix(message, []byte(continuationMark)) {
		return message[8:]
	}
	return message[4:]
}

// scanArrowSchema checks that a schema is no larger than its bytes, and returns the unit of each duration by its path.
func scanArrowSchema(schema flatTable) (map[string]trace.Nanos, error) {
	scan := arrowSchemaScan{budget: len(schema.Bytes), durations: map[string]trace.Nanos{}}
	schema.elements(schemaMetadata, flatbuffers.SizeUOffsetT)
	return scan.durations, scan.fields(schema, schemaFields, "", true, 0)
}

type arrowSchemaScan struct {
	// budget ends the walk of a schema whose fields share their children.
	budget    int
	durations map[string]trace.Nanos
}

func (s *arrowSchemaScan) fields(parent flatTable, member int, prefix string, named bool, depth int) error {
	for _, pointer := range parent.elements(member, flatbuffers.SizeUOffsetT) {
		field, path := parent.at(pointer), prefix
		if s.budget -= 1 + len(field.elements(fieldExtras, flatbuffers.SizeUOffsetT)); s.budget < 0 || depth > maxSchemaDepth {
			return errOverclaims
		}
		if name := field.place(fieldName); named && name != 0 {
			path = dottedPath(prefix, string(field.ByteVector(field.Pos+name)))
		}
		list := false
		switch field.GetByteSlot(flatSlot(fieldKind), 0) {
		case kindDuration:
			const defaultUnit = 1
			units := [...]trace.Nanos{trace.Second, trace.Millisecond, trace.Microsecond, 1}
			s.durations[path] = units[field.table(fieldType).GetInt16Slot(flatSlot(durationUnit), defaultUnit)]
		case kindList, kindFixedList, kindLargeList, kindListView, kindLargeListView:
			list = true
		}
		if err := s.fields(field, fieldKids, path, !list, depth+1); err != nil {
			return err
		}
	}
	return nil
}

// arrowScan checks the messages of a file or stream, and counts their rows.
type arrowScan struct {
	file    *io.SectionReader
	addRows func(n int64) error
}

// footer scans the file format, whose footer lists its messages.
func (s *arrowScan) footer() error {
	const tailSize, blockSize = int64(4 + len(arrowFileMark)), 24
	tail, err := readRange(s.file, nil, s.file.Size()-tailSize, tailSize)
	if err != nil || !bytes.HasSuffix(tail, []byte(arrowFileMark)) {
		return errors.New("it has no footer")
	}
	size := int64(binary.LittleEndian.Uint32(tail))
	encoded, err := readRange(s.file, nil, s.file.Size()-tailSize-size, size)
	if err != nil {
		return err
	}
	footer := flatRoot(encoded)
	if _, err := scanArrowSchema(footer.table(footerSchema)); err != nil {
		return err
	}
	for _, block := range append(footer.elements(footerDictionaries, blockSize), footer.elements(footerBatches, blockSize)...) {
		if _, err := s.message(footer.GetInt64(block)); err != nil {
			return err
		}
	}
	return nil
}

// stream scans the stream format. It insists on the end mark, which every writer puts when it is closed: without
// it, a stream that lost its last batches would pass for whole.
func (s *arrowScan) stream() (err error) {
	var offset int64
	for err == nil {
		offset, err = s.message(offset)
	}
	switch {
	case !errors.Is(err, errStreamEnd):
		return err
	case offset != s.file.Size():
		return errors.New("more data follows its end mark")
	}
	return nil
}

var errStreamEnd = errors.New("its end mark comes too soon")

// message scans one message and returns where the next begins.
func (s *arrowScan) message(offset int64) (int64, error) {
	word, err := readRange(s.file, nil, offset, 4)
	if err == nil && string(word) == continuationMark {
		offset += 4
		word, err = readRange(s.file, word, offset, 4)
	}
	if err != nil {
		return 0, err
	}
	offset += 4
	size := int64(binary.LittleEndian.Uint32(word))
	if size == 0 {
		return offset, errStreamEnd
	}
	encoded, err := readRange(s.file, nil, offset, size)
	if err != nil {
		return 0, err
	}
	message := flatRoot(encoded)
	body := message.GetInt64Slot(flatSlot(messageBodyLength), 0)
	if body < 0 || body > s.file.Size()-offset-size {
		return 0, errEndsEarly
	}
	return offset + size + body, s.header(message.GetByteSlot(flatSlot(messageKind), 0), message.table(messageHeader))
}

func (s *arrowScan) header(kind byte, header flatTable) error {
	switch kind {
	case kindSchema:
		_, err := scanArrowSchema(header)
		return err
	case kindDictionary:
		return checkVariadicCounts(header.table(dictionaryBatch))
	case kindBatch:
		if err := s.addRows(header.GetInt64Slot(flatSlot(batchLength), 0)); err != nil {
			return err
		}
		return checkVariadicCounts(header)
	}
	return errMalformed
}

func checkVariadicCounts(batch flatTable) error {
	const bufferSize = 16
	buffers := int64(len(batch.elements(batchBuffers, bufferSize)))
	for _, count := range batch.elements(batchVariadicCounts, flatbuffers.SizeInt64) {
		if batch.GetInt64(count) > buffers {
			return errOverclaims
		}
	}
	return nil
}
