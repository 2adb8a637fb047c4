// Package picture reads a PNG or JPEG file as a small square of red, green and blue.
package picture

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/jpeg"
	"image/png"
	"io"
	"math"
	"os"
	"sync"
)

// The limits admit a photograph of 108 million pixels. docs/data.md states them.
const maxPixels, maxSide = 1 << 27, 1<<16 - 1

const pngMagic, jpegMagic = "\x89PNG\r\n\x1a\n", "\xff\xd8"

// ErrFormat is for a file that starts as neither format does.
var ErrFormat = errors.New("this is neither PNG nor JPEG")

// Original describes a picture as it is stored.
type Original struct {
	Width, Height int
	IsTransparent bool
}

// Decoder is safe for concurrent use.
type Decoder struct {
	Side int
	// CheckMemory may refuse to let a picture take so many bytes.
	CheckMemory func(bytes int64) error
	// large lets one large picture be in memory at a time.
	large sync.Mutex
}

// Read fills pixels with the picture as a viewer shows it: upright, and on white. Its
// errors do not name the file.
func (d *Decoder) Read(path string, pixels []uint8) (Original, error) {
	// Opening a pipe would wait for a writer.
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return Original{}, ErrFormat
	}
	file, err := os.Open(path)
	if err != nil {
		return Original{}, errors.Unwrap(err)
	}
	defer file.Close()
	return d.decode(file, pixels)
}

func (d *Decoder) decode(file io.ReaderAt, pixels []uint8) (Original, error) {
	fromStart := func() *bufio.Reader { return bufio.NewReader(io.NewSectionReader(file, 0, math.MaxInt64)) }
	decodeConfig := png.DecodeConfig
	decode := png.Decode
	findExif := pngExif
	why := explain
	if start, _ := fromStart().Peek(len(pngMagic)); bytes.HasPrefix(start, []byte(jpegMagic)) {
		decodeConfig = jpeg.DecodeConfig
		decode = jpeg.Decode
		findExif = jpegExif
		why = func(err error) error { return explainJPEG(fromStart(), err) }
	} else if string(start) != pngMagic {
		return Original{}, ErrFormat
	}
	size, err := decodeConfig(fromStart())
	if err != nil {
		return Original{}, why(err)
	}
	count := int64(size.Width) * int64(size.Height)
	if count < 1 || count > maxPixels || max(size.Width, size.Height) > maxSide {
		return Original{}, fmt.Errorf("it declares %d by %d pixels, and the limits are 1 to %d in all and %d a side",
			size.Width, size.Height, maxPixels, maxSide)
	}
	// A progressive JPEG holds four bytes for each of up to four channels, beside the picture.
	const bytesPerPixel, largePixels = 24, 1 << 24
	if err := d.CheckMemory(bytesPerPixel * count); err != nil {
		return Original{}, err
	}
	if count > largePixels {
		d.large.Lock()
		defer d.large.Unlock()
	}
	var decoded image.Image
	decoded, err = decode(fromStart())
	if err != nil {
		return Original{}, why(err)
	}
	isTransparent := averageAreas(decoded, d.Side, pixels)
	turnUpright(pixels, d.Side, orientation(findExif(fromStart())))
	return Original{size.Width, size.Height, isTransparent}, nil
}

func explain(err error) error {
	return fmt.Errorf("it is damaged, cut short or of a rare kind (%w)", err)
}
