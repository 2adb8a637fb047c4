package stream

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"encoding/binary"
	"errors"
	"io"
	"math"
	"math/bits"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/snappy"
	"github.com/klauspost/compress/zstd"
	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"
	"github.com/pierrec/lz4/v4"

	"github.com/hyptool/hyptool/loaders/internal/problem"
)

// The Parquet library makes room for whatever size a file declares or unpacks to, and no program
// recovers from asking for too much. So the sizes are checked before it sees the file.

var errParquetSize = errors.New("a size in the Parquet file does not fit its content")

// boundedThrift refuses the lists and strings that are longer than the data, and what Parquet's metadata never has.
type boundedThrift struct {
	thriftReader
	unread *bytes.Reader
}

// thriftReader can be embedded without hiding its method Reader.
type thriftReader = thrift.Reader

func (b boundedThrift) ReadList() (thrift.List, error) {
	list, err := b.thriftReader.ReadList()
	if err == nil && (int(list.Size) > b.unread.Len() || list.Type == thrift.LIST) {
		err = errParquetSize
	}
	// No item takes more once it is decoded.
	const itemBytes = 512
	if err == nil && list.Type == thrift.STRUCT {
		err = CheckMemory(itemBytes * int64(list.Size))
	}
	return list, err
}

func (b boundedThrift) ReadBytes() ([]byte, error) {
	size, err := b.ReadLength()
	if err != nil || size > b.unread.Len() {
		return nil, cmp.Or(err, errParquetSize)
	}
	data := make([]byte, size)
	_, err = io.ReadFull(b.unread, data)
	return data, err
}

func (b boundedThrift) ReadString() (string, error) {
	data, err := b.ReadBytes()
	return string(data), err
}

// decodeThrift returns the data that follow the value.
func decodeThrift(data []byte, value any) ([]byte, error) {
	unread := bytes.NewReader(data)
	err := thrift.NewDecoder(boundedThrift{new(thrift.CompactProtocol).NewReader(unread), unread}).Decode(value)
	return data[len(data)-unread.Len():], err
}

// orZero reads an optional field.
func orZero[T any](field *T) (value T) {
	if field != nil {
		value = *field
	}
	return value
}

func readSpan(whole *io.SectionReader, start, size int64) ([]byte, error) {
	if start < 0 || size < 0 || size > whole.Size()-start {
		return nil, errParquetSize
	}
	if err := CheckMemory(size); err != nil {
		return nil, err
	}
	data := make([]byte, size)
	_, err := io.ReadFull(io.NewSectionReader(whole, start, size), data)
	return data, err
}

func readParquetFooter(whole *io.SectionReader) (footer format.FileMetaData, err error) {
	const tailBytes = 8
	tail, err := readSpan(whole, whole.Size()-tailBytes, tailBytes)
	switch {
	case err == nil && bytes.HasSuffix(tail, []byte("PARE")):
		return footer, problem.At(0, "this Parquet file is encrypted: save it without encryption")
	case err != nil || !bytes.HasSuffix(tail, []byte("PAR1")):
		return footer, problem.CutShort(0, "the footer that ends a Parquet file")
	}
	size := int64(binary.LittleEndian.Uint32(tail))
	data, err := readSpan(whole, whole.Size()-tailBytes-size, size)
	if err == nil {
		_, err = decodeThrift(data, &footer)
	}
	return footer, err
}

func checkParquetFooter(whole *io.SectionReader) error {
	footer, err := readParquetFooter(whole)
	if err != nil {
		return err
	}
	if len(footer.Schema) > MaxFields {
		return problem.At(0, "%v", ErrFields)
	}
	for _, element := range footer.Schema {
		if int(element.NumChildren) > len(footer.Schema) || orZero(element.TypeLength) > maxLineBytes {
			return errParquetSize
		}
	}
	return nil
}

func checkParquetPages(s Source, whole *io.SectionReader, groups []format.RowGroup, columns []*parquetColumn) error {
	c := pageChecker{meter: &Meter{Ctx: s.Meter.Ctx}, zstd: newZstdDecoder(nil)}
	c.meter.packed.Store(whole.Size())
	defer c.zstd.Close()
	for _, group := range groups {
		// A page of each column is open at a time.
		c.held = 0
		for _, column := range columns {
			c.leaf = column.leaf
			if err := c.checkChunk(whole, group.Columns[c.leaf.Index()].MetaData); err != nil {
				return err
			}
		}
	}
	return nil
}

type pageChecker struct {
	meter *Meter
	held  int64
	zstd  *zstd.Decoder
	leaf  *parquet.Column
}

func (c *pageChecker) checkChunk(whole *io.SectionReader, chunk format.ColumnMetaData) error {
	start := chunk.DataPageOffset
	if chunk.DictionaryPageOffset != 0 {
		start = chunk.DictionaryPageOffset
	}
	data, err := readSpan(whole, start, chunk.TotalCompressedSize)
	largest := int64(0)
	for err == nil && len(data) > 0 {
		var header format.PageHeader
		data, err = decodeThrift(data, &header)
		if err != nil {
			return err
		}
		if min(header.CompressedPageSize, header.UncompressedPageSize) < 0 || int(header.CompressedPageSize) > len(data) {
			return errParquetSize
		}
		// A value takes up to 12 bytes and its levels, however few bits the file spends on it.
		const valueBytes = 16
		values := max(orZero(header.DataPageHeader).NumValues, orZero(header.DataPageHeaderV2).NumValues,
			orZero(header.DictionaryPageHeader).NumValues)
		largest = max(largest, 2*int64(header.UncompressedPageSize)+valueBytes*int64(values))
		c.meter.unpacked.Add(max(int64(header.UncompressedPageSize), int64(values)))
		if err := cmp.Or(c.meter.check(), CheckMemory(c.held+largest)); err != nil {
			return err
		}
		err = c.checkPage(chunk.Codec, header, data[:header.CompressedPageSize])
		data = data[header.CompressedPageSize:]
	}
	c.held += largest
	return err
}

// checkPage wants a page to unpack to no more bytes and values than it says. A length that
// points outside the page makes this panic, which the caller reports as damage.
func (c *pageChecker) checkPage(codec format.CompressionCodec, header format.PageHeader, page []byte) error {
	values, encoding := orZero(header.DataPageHeader).NumValues, orZero(header.DataPageHeader).Encoding
	var levels [2][]byte
	if second := orZero(header.DataPageHeaderV2); header.Type == format.DataPageV2 {
		// In this version the levels come first, and are never compressed.
		values, encoding = second.NumValues, second.Encoding
		for i, size := range [2]int32{second.RepetitionLevelsByteLength, second.DefinitionLevelsByteLength} {
			levels[i], page = page[:size], page[size:]
		}
		if second.IsCompressed != nil && !*second.IsCompressed {
			codec = format.Uncompressed
		}
	}
	page, err := c.unpack(codec, page, int(header.UncompressedPageSize))
	if err != nil || header.Type == format.DictionaryPage {
		return err
	}
	for i, highest := range [2]int{c.leaf.MaxRepetitionLevel(), c.leaf.MaxDefinitionLevel()} {
		if highest > 0 && header.Type == format.DataPage {
			end := 4 + binary.LittleEndian.Uint32(page)
			levels[i], page = page[4:end], page[end:]
		}
		if !runsFit(levels[i], bits.Len(uint(highest)), values) {
			return errParquetSize
		}
	}
	if len(page) > 0 && !valuesFit(page, encoding, values) {
		return errParquetSize
	}
	return nil
}

// valuesFit looks at the encodings in which a few bytes can stand for any number of values.
func valuesFit(data []byte, encoding format.Encoding, values int32) bool {
	switch encoding {
	case format.RLEDictionary, format.PlainDictionary: //nolint:staticcheck // Older files have it.
		return runsFit(data[1:], int(data[0]), values)
	case format.RLE:
		return runsFit(data[4:], 1, values)
	case format.DeltaBinaryPacked, format.DeltaLengthByteArray, format.DeltaByteArray:
		// The count of values comes after two sizes of blocks.
		var count uint64
		for r, i := bytes.NewReader(data), 0; i < 3; i++ {
			count, _ = binary.ReadUvarint(r)
		}
		return count <= uint64(values)
	}
	return true
}

// runsFit counts the values of Parquet's runs, each of which repeats one value or packs groups of eight.
func runsFit(data []byte, bitWidth int, values int32) bool {
	// DuckDB pads the last run to 256 values.
	const padding = 1 << 10
	for left := int(values) + padding; len(data) > 0; {
		head, size := binary.Uvarint(data)
		count := int(min(head>>1, math.MaxInt32))
		runBytes := (bitWidth + 7) / 8
		if head&1 == 1 {
			runBytes = count * bitWidth
			count *= 8
		}
		left -= count
		if size <= 0 || left < 0 {
			return false
		}
		data = data[min(size+runBytes, len(data)):]
	}
	return true
}

func (c *pageChecker) unpack(codec format.CompressionCodec, page []byte, limit int) (_ []byte, err error) {
	var content io.Reader
	switch {
	case codec == format.Uncompressed || len(page) == 0:
		return page, nil
	case codec == format.Snappy:
		if size, _ := snappy.DecodedLen(page); size > limit {
			return nil, errParquetSize
		}
		return snappy.Decode(nil, page)
	case codec == format.Lz4Raw:
		unpacked := make([]byte, limit)
		size, err := lz4.UncompressBlock(page, unpacked)
		return unpacked[:size], err
	case codec == format.Gzip:
		content, err = gzip.NewReader(bytes.NewReader(page))
	case codec == format.Brotli:
		content = brotli.NewReader(bytes.NewReader(page))
	case codec == format.Zstd:
		content = windowed{io.NopCloser(c.zstd)}
		err = c.zstd.Reset(bytes.NewReader(page))
	default:
		return nil, problem.At(0, "Parquet's compression %v is not read: save the table with snappy or zstd", codec)
	}
	if err != nil {
		return nil, err
	}
	page, err = io.ReadAll(io.LimitReader(content, int64(limit)+1))
	if len(page) > limit {
		return nil, errParquetSize
	}
	return page, err
}
