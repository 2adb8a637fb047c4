package picture

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"image/jpeg"
	"io"
	"iter"
	"strings"
)

// Markers of ITU-T T.81, table B.1.
const (
	baselineFrame, progressiveFrame = 0xc0, 0xc2
	huffmanTables, restartInterval  = 0xc4, 0xdd
	startOfScan, exifData           = 0xda, 0xe1
)

// jpegSegments yields the marker and the body of each segment before the image data.
func jpegSegments(r *bufio.Reader) iter.Seq2[byte, []byte] {
	return func(yield func(byte, []byte) bool) {
		_, _ = r.Discard(len(jpegMagic))
		for head := make([]byte, 4); ; {
			if _, err := io.ReadFull(r, head); err != nil || head[0] != 0xff {
				return
			}
			// The length counts its own two bytes.
			body, _ := io.ReadAll(io.LimitReader(r, int64(binary.BigEndian.Uint16(head[2:]))-2))
			if !yield(head[1], body) || head[1] == startOfScan {
				return
			}
		}
	}
}

// unreadCodings names the kinds of frame that the standard library lacks, by their markers.
var unreadCodings = map[byte]string{
	0xc9: "arithmetic coding", 0xca: "arithmetic coding", 0xc3: "lossless coding", 0xcb: "lossless coding",
	0xc5: "hierarchical coding", 0xc6: "hierarchical coding", 0xc7: "hierarchical coding", 0xde: "hierarchical coding",
	0xf7: "JPEG-LS coding",
}

// explainJPEG tells a sound file of a kind that the standard library refuses from a damaged one.
func explainJPEG(r *bufio.Reader, err error) error {
	if kind := unreadKind(r, err); kind != "" {
		return fmt.Errorf("it is %s, which cannot be read: save it as PNG, or as an ordinary RGB JPEG", kind)
	}
	return explain(err)
}

func unreadKind(r *bufio.Reader, err error) string {
	// A frame has the precision, height, width and number of channels, and then three bytes for each.
	const channelsAt, firstSamplingAt, noSubsampling = 5, 7, 0x11
	var (
		frame                                          []byte
		isProgressive, hasRestarts, hasTables, hasScan bool
	)
	for marker, body := range jpegSegments(r) {
		switch {
		case unreadCodings[marker] != "":
			return "a JPEG with " + unreadCodings[marker]
		case baselineFrame <= marker && marker <= progressiveFrame:
			frame = body
			isProgressive = marker == progressiveFrame
		}
		hasRestarts = hasRestarts || marker == restartInterval
		hasTables = hasTables || marker == huffmanTables
		hasScan = marker == startOfScan
	}
	if len(frame) <= firstSamplingAt || !hasScan || errors.Is(err, io.ErrUnexpectedEOF) {
		return ""
	}
	name := "a JPEG"
	if frame[channelsAt] == 4 {
		name = "a CMYK JPEG"
	}
	refused, isRefused := errors.AsType[jpeg.UnsupportedError](err)
	switch {
	case frame[0] == 12:
		return name + " with 12-bit samples"
	case strings.Contains(string(refused), "subsampling"):
		return name + " with a rare subsampling of its channels"
	case strings.Contains(string(refused), "Adobe"):
		return name + " without Adobe's marker"
	case isRefused:
		return ""
	case !hasTables:
		return "a frame of Motion JPEG, without Huffman tables"
	case isProgressive && hasRestarts && frame[firstSamplingAt] != noSubsampling:
		return "a progressive JPEG with restart markers and subsampled channels"
	}
	return ""
}
