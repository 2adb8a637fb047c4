package picture

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"image"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const pictures = "../../../testdata/pictures/"

func newDecoder() *Decoder { return &Decoder{Side: 32, CheckMemory: func(int64) error { return nil }} }

func TestEveryKindLooksAsInAViewer(t *testing.T) {
	grey := [3]int{100, 100, 100}
	for folder, quarters := range map[string][4][3]int{"colour": {{200, 40, 40}, {40, 200, 40}, {40, 40, 200}, {255, 255, 255}}, "grey": {grey, grey, grey, grey}} {
		paths, _ := filepath.Glob(pictures + folder + "/*")
		if len(paths) == 0 {
			t.Fatal("no pictures in", folder)
		}
		for _, path := range paths {
			pixels := make([]uint8, 32*32*3)
			original, err := newDecoder().Read(path, pixels)
			if err != nil || original.IsTransparent != strings.Contains(path, "alpha") {
				t.Fatal(path, original, err)
			}
			for quarter, want := range quarters {
				got := pixels[3*(32*(8+quarter/2*16)+8+quarter%2*16):][:3]
				for channel := range got {
					// JPEG rounds.
					if gap := math.Abs(float64(int(got[channel]) - want[channel])); gap > 3 || gap > 0 && filepath.Ext(path) == ".png" {
						t.Errorf("%s: quarter %d is %v, want %v", path, quarter, got, want)
					}
				}
			}
		}
	}
}

// Cutting every pixel into side by side parts makes each new pixel a whole number of them.
func TestAveragingEqualsTheMeanOfParts(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 100 {
		width, height, side := 1+random.IntN(20), 1+random.IntN(20), 1+random.IntN(8)
		source := image.NewGray(image.Rect(3, 5, 3+width, 5+height))
		for i := range source.Pix {
			source.Pix[i] = uint8(random.IntN(256))
		}
		got, sums := make([]uint8, 3*side*side), make([]float64, side*side)
		averageAreas(source, side, got)
		for y := range height * side {
			for x := range width * side {
				sums[y/height*side+x/width] += float64(source.Pix[y/side*width+x/side])
			}
		}
		for i, value := range got {
			if want := sums[i/3] / float64(width*height); math.Abs(float64(value)-want) > 0.5 {
				t.Fatalf("%d by %d to %d: got %d, want %v", width, height, side, value, want)
			}
		}
	}
}

func TestAbsurdSizesAreRefusedBeforeDecoding(t *testing.T) {
	for _, size := range [][2]uint32{{60_000, 60_000}, {1, 100_000_000}} {
		file, err := os.ReadFile(pictures + "grey/16bit.png")
		if err != nil {
			t.Fatal(err)
		}
		binary.BigEndian.PutUint32(file[16:], size[0])
		binary.BigEndian.PutUint32(file[20:], size[1])
		binary.BigEndian.PutUint32(file[29:], crc32.ChecksumIEEE(file[12:29]))
		if _, err := newDecoder().decode(bytes.NewReader(file), nil); err == nil || !strings.Contains(err.Error(), "the limits are") {
			t.Error(size, err)
		}
	}
}

func FuzzPicture(f *testing.F) {
	paths, _ := filepath.Glob(pictures + "*/*")
	for _, path := range paths {
		file, _ := os.ReadFile(path)
		f.Add(file)
	}
	decoder := &Decoder{Side: 4, CheckMemory: func(bytes int64) error {
		if bytes > 1<<22 {
			return os.ErrInvalid
		}
		return nil
	}}
	f.Fuzz(func(t *testing.T, file []byte) {
		if original, err := decoder.decode(bytes.NewReader(file), make([]uint8, 4*4*3)); err == nil && original.Width*original.Height < 1 {
			t.Fatalf("read %+v", original)
		}
		// The checksums of PNG keep most changes away from this.
		orientation(file)
	})
}
