package columnar

import (
	"bytes"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"
	"math/bits"
	"slices"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/encoding/rle"
	"github.com/parquet-go/parquet-go/format"
)

// chunkReader decodes column chunks page by page, and keeps its buffers from one to the next.
//
// It drives parquet-go's header, codec and value decoders itself. The library's own page reader allocates whatever
// a header claims, takes every chunk's codec from the first, and never returns from a damaged LZ4 page.
type chunkReader struct {
	file *io.SectionReader
	// mostRows is the limit on rows. A page of nulls or of one value can hold them all in a few bytes.
	mostRows int

	column *parquetColumn
	codec  format.CompressionCodec
	// held is what has been read of the chunk and not yet used; the rest lies from offset to end.
	held        []byte
	offset, end int64

	window, expanded, repeats, levels []byte
	picks, indexes, counting          []int32
	decoder                           valueDecoder
	values, dictionary                vector
	// dictionaries counts those read so far, and so tells one from the next.
	dictionaries int
}

var errRowsDiffer = errors.New("its pages don't hold the rows that its footer states")

// read passes each data page of a chunk to fill.
func (r *chunkReader) read(column *parquetColumn, chunk *parquetChunk, firstRow, rows int, fill filler) error {
	if err := r.start(column, chunk); err != nil {
		return err
	}
	row, endRow := firstRow, firstRow+rows
	for left := chunk.MetaData.NumValues; left > 0; {
		run, err := r.nextRun(left)
		if err != nil {
			return err
		}
		opened := len(run.picks)
		if column.list {
			opened = bytes.Count(run.repeats, []byte{0})
		}
		if opened > endRow-row || row == firstRow && len(run.repeats) > 0 && run.repeats[0] != 0 {
			return errRowsDiffer
		}
		if err := fill(&run, row); err != nil {
			return err
		}
		row += opened
		left -= int64(len(run.picks))
	}
	if row != endRow {
		return errRowsDiffer
	}
	return nil
}

func (r *chunkReader) start(column *parquetColumn, chunk *parquetChunk) error {
	meta := &chunk.MetaData
	switch {
	case len(chunk.EncryptedMetaData) > 0:
		return errEncrypted
	case chunk.FilePath != "":
		return unsupportedError("its data lies in another file. Name the data files, not their summary.")
	case meta.Type != column.physical:
		return errMalformed
	}
	r.column, r.codec, r.held = column, meta.Codec, nil
	r.offset = meta.DataPageOffset
	if meta.DictionaryPageOffset > 0 {
		r.offset = min(r.offset, meta.DictionaryPageOffset)
	}
	r.end = r.offset + meta.TotalCompressedSize
	r.dictionary.reset(column.valueType)
	return nil
}

// peek returns at least the chunk's next n bytes, or all that is left of it.
func (r *chunkReader) peek(n int) ([]byte, error) {
	const readAhead = 64 << 10
	if len(r.held) >= n || r.offset >= r.end {
		return r.held, nil
	}
	from := r.offset - int64(len(r.held))
	window, err := readRange(r.file, r.window, from, min(int64(n)+readAhead, r.end-from))
	if err != nil {
		return nil, err
	}
	r.window, r.held, r.offset = window, window, from+int64(len(window))
	return r.held, nil
}

// nextPage returns a page as it is stored.
func (r *chunkReader) nextPage() (*format.PageHeader, []byte, error) {
	header, err := r.nextHeader()
	if err != nil {
		return nil, nil, err
	}
	size := int(header.CompressedPageSize)
	held, err := r.peek(size)
	switch {
	case err != nil:
		return nil, nil, err
	case size < 0 || size > len(held):
		return nil, nil, errEndsEarly
	case header.CRC != 0 && uint32(header.CRC) != crc32.ChecksumIEEE(held[:size]):
		return nil, nil, errors.New("a page fails its checksum")
	}
	r.held = held[size:]
	return header, held[:size:size], nil
}

// nextHeader tries a second, larger look, since a header's length isn't stored and its statistics can hold long texts.
func (r *chunkReader) nextHeader() (*format.PageHeader, error) {
	for _, look := range [...]int{4 << 10, 16 << 20} {
		held, err := r.peek(look)
		if err != nil {
			return nil, err
		}
		header := new(format.PageHeader)
		if n, err := decodeThrift(held, header); err == nil {
			r.held = held[n:]
			return header, nil
		}
	}
	return nil, errors.New("a page header is malformed")
}

// nextRun decodes the next data page, which may have up to limit slots.
func (r *chunkReader) nextRun(limit int64) (valueRun, error) {
	for {
		header, stored, err := r.nextPage()
		if err != nil {
			return valueRun{}, err
		}
		var page dataPage
		switch header.Type {
		case format.DataPage:
			page, err = r.splitV1(header, stored)
		case format.DataPageV2:
			page, err = r.splitV2(header, stored)
		case format.DictionaryPage:
			if err := r.readDictionary(header, stored); err != nil {
				return valueRun{}, err
			}
			continue
		default:
			continue
		}
		if err != nil {
			return valueRun{}, err
		}
		if page.slots < 0 || int64(page.slots) > min(limit, max(plausibleCount(int64(len(stored))), int64(r.mostRows))) {
			return valueRun{}, errOverclaims
		}
		return r.decode(page)
	}
}

func (r *chunkReader) readDictionary(header *format.PageHeader, stored []byte) error {
	data, err := r.expand(stored, header.UncompressedPageSize)
	if err != nil {
		return err
	}
	r.dictionaries++
	return r.decoder.decode(&r.dictionary, r.column, &parquet.Plain, data, int(header.DictionaryPageHeader.V.NumValues))
}

// dataPage is a page of either version, decompressed and in its parts.
type dataPage struct {
	slots                   int
	encoding                format.Encoding
	repeats, levels, values []byte
}

func (r *chunkReader) splitV1(header *format.PageHeader, stored []byte) (dataPage, error) {
	h := &header.DataPageHeader.V
	data, err := r.expand(stored, header.UncompressedPageSize)
	if err != nil {
		return dataPage{}, err
	}
	if r.column.maxRepetition > 0 && h.RepetitionLevelEncoding != format.RLE ||
		r.column.maxDefinition > 0 && h.DefinitionLevelEncoding != format.RLE {
		return dataPage{}, unsupportedError("its nulls are in an obsolete encoding. Write the file again with a current library.")
	}
	page := dataPage{slots: int(h.NumValues), encoding: h.Encoding}
	if r.column.maxRepetition > 0 {
		page.repeats, data = cutPrefixed(data)
	}
	if r.column.maxDefinition > 0 {
		page.levels, data = cutPrefixed(data)
	}
	page.values = data
	return page, nil
}

// cutPrefixed splits off a part that begins with its length.
func cutPrefixed(data []byte) (part, rest []byte) {
	end := 4 + int64(binary.LittleEndian.Uint32(data))
	return data[4:end], data[end:]
}

func (r *chunkReader) splitV2(header *format.PageHeader, stored []byte) (page dataPage, err error) {
	h := &header.DataPageHeaderV2.V
	middle, end := h.RepetitionLevelsByteLength, h.RepetitionLevelsByteLength+h.DefinitionLevelsByteLength
	page = dataPage{int(h.NumValues), h.Encoding, stored[:middle], stored[middle:end], stored[end:]}
	if h.IsCompressed.V || !h.IsCompressed.Valid {
		page.values, err = r.expand(page.values, header.UncompressedPageSize-end)
	}
	return page, err
}

func (r *chunkReader) decode(page dataPage) (run valueRun, err error) {
	present := page.slots
	if r.column.maxDefinition > 0 {
		r.levels, err = decodeLevels(r.levels, page.levels, r.column.maxDefinition, page.slots)
		if err != nil {
			return run, err
		}
		present = bytes.Count(r.levels, []byte{r.column.maxDefinition})
	}
	if r.column.list {
		r.repeats, err = decodeLevels(r.repeats, page.repeats, r.column.maxRepetition, page.slots)
		if err != nil {
			return run, err
		}
		run.repeats = r.repeats
	}
	if page.encoding == format.RLEDictionary || page.encoding == format.PlainDictionary { //nolint:staticcheck // Older writers use it.
		run.values, run.dictionary = &r.dictionary, r.dictionaries
		r.indexes, err = decodeIndexes(r.indexes, page.values, present, r.dictionary.len())
		run.picks = r.indexes
	} else {
		err = r.decoder.decode(&r.values, r.column, parquet.LookupEncoding(page.encoding), page.values, present)
		run.values, run.picks = &r.values, r.inOrder(present)
	}
	if err == nil && present < page.slots {
		run.picks = r.spread(run.picks)
	}
	return run, err
}

// inOrder returns the numbers below n.
func (r *chunkReader) inOrder(n int) []int32 {
	r.counting = slices.Grow(r.counting, max(n-len(r.counting), 0))
	for len(r.counting) < n {
		r.counting = append(r.counting, int32(len(r.counting)))
	}
	return r.counting[:n]
}

// spread puts the nulls, which a page leaves out, among its values.
func (r *chunkReader) spread(present []int32) []int32 {
	r.picks = resized(r.picks, len(r.levels))
	picks, defined, next := r.picks, r.column.maxDefinition, 0
	for i, level := range r.levels {
		pick := int32(noPick)
		if level == defined {
			pick = present[next]
			next++
		}
		picks[i] = pick
	}
	return picks
}

func decodeLevels(levels, encoded []byte, highest byte, slots int) ([]byte, error) {
	width := bits.Len8(highest)
	encoded, err := leadingRuns(encoded, width, slots)
	if err != nil {
		return nil, err
	}
	levels, err = (&rle.Encoding{BitWidth: width}).DecodeLevels(levels, encoded)
	if err != nil {
		return nil, errMalformed
	}
	return levels[:slots], nil
}
