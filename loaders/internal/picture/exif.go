package picture

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"io"
	"slices"
)

// A camera stores the sensor's rows, and says in an Exif tag how it was held. The standard
// library skips that tag. These functions return nil or upright for anything damaged.

// jpegExif looks through the segments before the image data for APP1.
func jpegExif(r *bufio.Reader) []byte {
	for marker, body := range jpegSegments(r) {
		if exif, ok := bytes.CutPrefix(body, []byte("Exif\x00\x00")); ok && marker == exifData {
			return exif
		}
	}
	return nil
}

// pngExif looks through the chunks before the image data for eXIf.
func pngExif(r *bufio.Reader) []byte {
	const checksumBytes, mostExifBytes = 4, 1 << 16
	_, _ = r.Discard(len(pngMagic))
	for head := make([]byte, 8); ; {
		if _, err := io.ReadFull(r, head); err != nil || string(head[4:]) == "IDAT" {
			return nil
		}
		size := int64(binary.BigEndian.Uint32(head))
		if string(head[4:]) == "eXIf" {
			exif, _ := io.ReadAll(io.LimitReader(r, min(size, mostExifBytes)))
			return exif
		}
		_, _ = io.CopyN(io.Discard, r, size+checksumBytes)
	}
}

// orientation finds the tag in the first directory of Exif data, which is laid out as TIFF.
func orientation(exif []byte) int {
	const upright, tag, entryBytes = 1, 0x0112, 12
	if len(exif) < 8 {
		return upright
	}
	var order binary.ByteOrder = binary.BigEndian
	if exif[0] == 'I' {
		order = binary.LittleEndian
	}
	directory := exif[min(uint64(order.Uint32(exif[4:])), uint64(len(exif))):]
	for i := 0; 2+(i+1)*entryBytes <= len(directory) && i < int(order.Uint16(directory)); i++ {
		if entry := directory[2+i*entryBytes:]; order.Uint16(entry) == tag {
			return int(order.Uint16(entry[8:]))
		}
	}
	return upright
}

// turnUpright undoes the orientations 2 to 8. Averaging to a square treats all sides
// alike, so it may come first.
func turnUpright(pixels []uint8, side, orientation int) {
	if orientation < 2 || orientation > 8 {
		return
	}
	stored := slices.Clone(pixels)
	for at := range side * side {
		x := at % side
		y := at / side
		if orientation >= 5 {
			x, y = y, x
		}
		if slices.Contains([]int{2, 3, 7, 8}, orientation) {
			x = side - 1 - x
		}
		if slices.Contains([]int{3, 4, 6, 7}, orientation) {
			y = side - 1 - y
		}
		copy(pixels[3*at:][:3], stored[3*(y*side+x):])
	}
}
