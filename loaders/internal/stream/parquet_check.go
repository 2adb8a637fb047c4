package stream

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"encoding/binary"
	"errors"
	"io"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/snappy"
	"github.com/klauspost/compress/zstd"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"
	"github.com/pierrec/lz4/v4"

	"github.com/hyptool/hyptool/loaders/internal/problem"
)

// The Parquet library makes room for whatever size a file declares or unpacks to, and no program
// recovers from asking for too much. So the sizes are checked before it sees the file.

var errParquetSize = errors.New("a size in the Parquet file does not fit its content")

// boundedThrift refuses the lists that are longer than the data, and what Parquet's metadata never has.
type boundedThrift struct {
	thriftReader
	size int
}

// thriftReader can be embedded without hiding its method Reader.
type thriftReader = thrift.Reader

func (b boundedThrift) ReadList() (thrift.List, error) {
	list, err := b.thriftReader.ReadList()
	if err == nil && (int(list.Size) > b.size-b.BytesRead() || list.Type == thrift.LIST) {
		err = errParquetSize
	}
	// No item takes more once it is decoded.
	const itemBytes = 512
	if err == nil && list.Type == thrift.STRUCT {
		err = CheckMemory(itemBytes * int64(list.Size))
	}
	return list, err
}

// decodeThrift returns the data that follow the value.
func decodeThrift(data []byte, value any) ([]byte, error) {
	reader := boundedThrift{new(thrift.CompactProtocol).NewReaderFromBytes(data), len(data)}
	err := thrift.NewDecoder(reader).Decode(value)
	return data[reader.BytesRead():], err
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

func checkParquet(s Source, whole *io.SectionReader) error {
	footer, err := readParquetFooter(whole)
	if err != nil {
		return err
	}
	if len(footer.Schema) > MaxFields {
		return problem.At(0, "%v", ErrFields)
	}
	for _, element := range footer.Schema {
		if int(element.NumChildren.V) > len(footer.Schema) || element.TypeLength.V > maxLineBytes {
			return errParquetSize
		}
	}
	c := pageChecker{meter: &Meter{Ctx: s.Meter.Ctx}}
	c.meter.packed.Store(whole.Size())
	defer c.close()
	for _, group := range footer.RowGroups {
		// A page of each column is open at a time.
		c.held = 0
		for _, chunk := range group.Columns {
			if err := c.checkChunk(whole, chunk.MetaData); err != nil {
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
}

func (c *pageChecker) close() {
	if c.zstd != nil {
		c.zstd.Close()
	}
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
		if header.CompressedPageSize < 0 || int(header.CompressedPageSize) > len(data) || header.UncompressedPageSize < 0 {
			return errParquetSize
		}
		// A value takes up to 12 bytes and its levels, however few bits the file spends on it.
		const valueBytes = 16
		values := max(header.DataPageHeader.V.NumValues, header.DataPageHeaderV2.V.NumValues,
			header.DictionaryPageHeader.V.NumValues)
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

// checkPage wants a page to unpack to no more than it says.
func (c *pageChecker) checkPage(codec format.CompressionCodec, header format.PageHeader, page []byte) error {
	size := int(header.UncompressedPageSize)
	if second := header.DataPageHeaderV2; second.Valid {
		// In this version, the levels come first and are never compressed.
		page = page[second.V.RepetitionLevelsByteLength+second.V.DefinitionLevelsByteLength:]
		if second.V.IsCompressed.Valid && !second.V.IsCompressed.V {
			return nil
		}
	}
	found, err := c.unpackedSize(codec, page, size)
	if err == nil && found > size {
		return errParquetSize
	}
	return err
}

// unpackedSize stops counting past the limit.
func (c *pageChecker) unpackedSize(codec format.CompressionCodec, page []byte, limit int) (size int, err error) {
	var content io.Reader
	switch {
	case codec == format.Uncompressed || len(page) == 0:
		return 0, nil
	case codec == format.Snappy:
		return snappy.DecodedLen(page)
	case codec == format.Lz4Raw:
		return lz4.UncompressBlock(page, make([]byte, limit))
	case codec == format.Gzip:
		content, err = gzip.NewReader(bytes.NewReader(page))
	case codec == format.Brotli:
		content = brotli.NewReader(bytes.NewReader(page))
	case codec == format.Zstd:
		if c.zstd == nil {
			c.zstd = newZstdDecoder(nil)
		}
		content = c.zstd
		err = c.zstd.Reset(bytes.NewReader(page))
	default:
		return 0, problem.At(0, "Parquet's compression %v is not read: save the table with snappy or zstd", codec)
	}
	if err != nil {
		return 0, err
	}
	found, err := io.Copy(io.Discard, io.LimitReader(content, int64(limit)+1))
	return int(found), err
}
