package table

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"

	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"
)

func readParquetFooter(file *io.SectionReader) (*format.FileMetaData, error) {
	const tailSize = 8
	tail, err := readRange(file, nil, file.Size()-tailSize, tailSize)
	switch {
	case err != nil:
		return nil, err
	case bytes.HasSuffix(tail, []byte("PARE")):
		return nil, errEncrypted
	case !bytes.HasSuffix(tail, []byte("PAR1")):
		return nil, errors.New("it has no footer")
	}
	size := int64(binary.LittleEndian.Uint32(tail))
	encoded, err := readRange(file, nil, file.Size()-tailSize-size, size)
	if err != nil {
		return nil, err
	}
	footer := new(format.FileMetaData)
	if _, err := decodeThrift(encoded, footer); err != nil {
		return nil, errors.New("its footer is malformed")
	}
	return footer, nil
}

const errEncrypted = unsupportedError("the data is encrypted. Ask for a copy that is not.")

// decodeThrift returns how many bytes the value took.
func decodeThrift[T any](encoded []byte, into *T) (int, error) {
	// A struct takes up to some hundred bytes of memory. No writer stores its structs in fewer than these, on average.
	const leastStructSize, spareStructs = 6, 1024
	reader := &boundedThrift{new(thrift.CompactProtocol).NewReaderFromBytes(encoded), len(encoded), len(encoded)/leastStructSize + spareStructs}
	err := thrift.NewDecoder(reader).Decode(into)
	return reader.BytesRead(), err
}

// thriftReader lets the interface be embedded although it has a method of its own name.
type thriftReader = thrift.Reader

// boundedThrift refuses a list that is longer than its input, which the decoder would allocate unseen.
type boundedThrift struct {
	thriftReader
	size, structsLeft int
}

func (r *boundedThrift) ReadList() (thrift.List, error) {
	list, err := r.thriftReader.ReadList()
	if list.Type == thrift.STRUCT {
		r.structsLeft -= max(int(list.Size), 0)
	}
	if err == nil && (int(list.Size) > r.size-r.BytesRead() || r.structsLeft < 0) {
		return thrift.List{}, errOverclaims
	}
	return list, err
}
