package picture

import (
	"image"
	"image/draw"
)

// eachOverlap passes on the new pixels that an old one overlaps along an axis, and by how
// much. In its units an old pixel is side long and a new one size, so the sums are exact.
func eachOverlap(old, size, side int, take func(next int, length int64)) {
	start := old * side
	end := (old + 1) * side
	for next := start / size; next*size < end; next++ {
		take(next, int64(min(end, (next+1)*size)-max(start, next*size)))
	}
}

// averageAreas gives each new pixel the mean colour of the area that it covers.
func averageAreas(source image.Image, side int, pixels []uint8) (isTransparent bool) {
	type overlap struct {
		old, next int
		length    int64
	}
	bounds := source.Bounds()
	width := bounds.Dx()
	height := bounds.Dy()
	overlaps := make([]overlap, 0, width+side)
	for x := range width {
		eachOverlap(x, width, side, func(next int, length int64) {
			overlaps = append(overlaps, overlap{x, next, length})
		})
	}
	row := image.NewRGBA(image.Rect(0, 0, width, 1))
	rowSums := make([]int64, 3*side)
	sums := make([]int64, len(pixels))
	for y := range height {
		draw.Draw(row, row.Rect, source, bounds.Min.Add(image.Pt(0, y)), draw.Src)
		clear(rowSums)
		for _, o := range overlaps {
			// The colours are already multiplied by their opacity.
			pixel := row.Pix[4*o.old:][:4]
			sum := rowSums[3*o.next:][:3]
			white := 255 - int64(pixel[3])
			isTransparent = isTransparent || white > 0
			for channel := range sum {
				sum[channel] += o.length * (int64(pixel[channel]) + white)
			}
		}
		eachOverlap(y, height, side, func(next int, length int64) {
			for i, sum := range rowSums {
				sums[3*side*next+i] += length * sum
			}
		})
	}
	area := int64(width) * int64(height)
	for i, sum := range sums {
		pixels[i] = uint8((sum + area/2) / area)
	}
	return isTransparent
}
