package cuda

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/hyptool/hyptool/nn/internal/device"
	"github.com/hyptool/hyptool/nn/internal/device/cpu"
	"github.com/hyptool/hyptool/nn/internal/formula"
)

// NeedGPU skips a test unless HYPTOOL_GPU says that there must be a GPU, real or "emulated".
func NeedGPU(t *testing.T) *Card {
	t.Helper()
	if os.Getenv("HYPTOOL_GPU") == "" {
		t.Skip("needs a GPU: see make test-cuda-emulated and make gpu-check")
	}
	cards, err := Cards()
	if err == nil {
		err = cards[0].start()
	}
	if err != nil {
		t.Fatal(err)
	}
	return cards[0]
}

// bench makes the same random operands on any device.
type bench struct {
	t       *testing.T
	device  device.Device
	rng     *rand.Rand
	outputs []device.Floats
	sizes   []int
}

func (b *bench) check(err error) {
	b.t.Helper()
	if err != nil {
		b.t.Fatal(err)
	}
}

func (b *bench) floats(n int, draw func() float32) device.Floats {
	values := make([]float32, n)
	for i := range values {
		values[i] = draw()
	}
	buffer, err := b.device.NewFloats(n)
	b.check(err)
	b.check(buffer.Write(values))
	return buffer
}

func (b *bench) in(n int) device.Floats {
	return b.floats(n, func() float32 { return float32(b.rng.NormFloat64()) })
}

// out starts with values that the call must overwrite.
func (b *bench) out(n int) device.Floats { return b.watch(b.in(n), n) }

func (b *bench) watch(buffer device.Floats, n int) device.Floats {
	b.outputs, b.sizes = append(b.outputs, buffer), append(b.sizes, n)
	return buffer
}

func (b *bench) ints(values ...int32) device.Ints {
	buffer, err := b.device.NewInts(len(values))
	b.check(err)
	b.check(buffer.Write(values))
	return buffer
}

func (b *bench) draw(n, least, limit int) device.Ints {
	values := make([]int32, n)
	for i := range values {
		values[i] = int32(least + b.rng.IntN(limit-least))
	}
	return b.ints(values...)
}

// results runs a call twice, so that nothing may depend on what the scratch space held.
func results(t *testing.T, d device.Device, build func(b *bench) device.Call) (outputs [][]float32) {
	t.Helper()
	defer d.Close()
	b := &bench{t: t, device: d, rng: rand.New(rand.NewPCG(1, 2))}
	call := build(b)
	if gpu, isGPU := d.(*Device); isGPU {
		checkArguments(t, gpu, call)
	}
	program, err := d.Record([]device.Call{call})
	b.check(err)
	b.check(program.Run())
	b.check(program.Run())
	for i, buffer := range b.outputs {
		outputs = append(outputs, make([]float32, b.sizes[i]))
		b.check(buffer.Read(outputs[i]))
	}
	return outputs
}

// parameters has, for each kernel, its number of parameters in the PTX, all of which must have 64 bits.
var parameters = func() map[string]int {
	counts := map[string]int{}
	files, _ := modules.ReadDir("kernels")
	for _, file := range files {
		ptx, _ := modules.ReadFile("kernels/" + file.Name())
		for _, entry := range regexp.MustCompile(`\.entry (\w+)\(([^)]*)\)`).FindAllStringSubmatch(string(ptx), -1) {
			counts[entry[1]] = strings.Count(entry[2], ".param .u64")
			if counts[entry[1]] != strings.Count(entry[2], ".param ") {
				counts[entry[1]] = -1
			}
		}
	}
	return counts
}()

// checkArguments makes a check that the driver cannot: it reads as many arguments as the kernel has parameters.
func checkArguments(t *testing.T, d *Device, call device.Call) {
	t.Helper()
	p, err := d.plan([]device.Call{call}, 0)
	if err != nil {
		t.Fatal(err)
	}
	for _, l := range p.launches {
		if l.blas == nil && len(l.arguments) != parameters[l.name] {
			t.Fatalf("%s is given %d arguments, and has %d parameters", l.name, len(l.arguments), parameters[l.name])
		}
	}
}

// expectParity holds the GPU to the CPU in float64, within a share of the largest value.
func expectParity(t *testing.T, withBLAS bool, tolerance float64, name string, build func(b *bench) device.Call) {
	t.Helper()
	gpu, err := NeedGPU(t).open(withBLAS)
	if err != nil {
		t.Fatal(err)
	}
	got, want := results(t, gpu, build), results(t, cpu.New[float64](1, 1<<32), build)
	if gpu.avoidsBLAS {
		t.Errorf("%s: cuBLAS failed", name)
	}
	for output := range want {
		size := 1.0
		for _, x := range want[output] {
			size = max(size, math.Abs(float64(x)))
		}
		for i, x := range want[output] {
			if !(math.Abs(float64(got[output][i]-x)) <= tolerance*size) {
				t.Fatalf("%s: element %d of output %d is %v, want %v", name, i, output, got[output][i], x)
			}
		}
	}
}

func blasChoices(t *testing.T) []bool {
	d, err := NeedGPU(t).open(true)
	if err != nil {
		t.Fatal(err)
	}
	defer d.Close()
	if !d.UsesBLAS() {
		t.Log("cuBLAS is not at hand")
		if os.Getenv("HYPTOOL_GPU") == "emulated" {
			t.Fail()
		}
		return []bool{false}
	}
	return []bool{false, true}
}

func TestProducts(t *testing.T) {
	for _, withBLAS := range blasChoices(t) {
		for _, size := range [][3]int{
			{1, 1, 1}, {3, 5, 0}, {0, 4, 4}, {67, 3, 50}, {65, 129, 17}, {7, 16, 1031}, {3, 33, 40001},
		} {
			for layout := range 4 {
				c := device.Product{
					M:          size[0],
					N:          size[1],
					K:          size[2],
					TransposeA: layout&1 != 0,
					TransposeB: layout&2 != 0,
				}
				expectParity(t, withBLAS, 1e-5, fmt.Sprintf("%+v, cuBLAS %v", c, withBLAS), func(b *bench) device.Call {
					c.A, c.B, c.Out = b.in(c.M*c.K), b.in(c.K*c.N), b.out(c.M*c.N)
					return c
				})
			}
		}
	}
}

func TestSparseProductsWithEmptyRowsAndHubs(t *testing.T) {
	for _, lengths := range [][]int32{
		nil, {0}, {0, 3, 0, 64, 65, 1, 3001, 0}, {700, 0, 90},
		slices.Concat([]int32{100, 200}, slices.Repeat([]int32{2, 0, 5}, 100), []int32{500}),
	} {
		offsets := []int32{0}
		for row, length := range lengths {
			offsets = append(offsets, offsets[row]+length)
		}
		for _, width := range []int{1, 3, 16, 70} {
			expectParity(t, false, 1e-5, fmt.Sprint(len(lengths), " rows, width ", width), func(b *bench) device.Call {
				entries := int(offsets[len(lengths)])
				pattern := device.Pattern{
					Rows:    len(lengths),
					Entries: entries,
					Offsets: b.ints(offsets...),
					Indices: b.draw(entries, 0, 37),
				}
				return device.SparseProduct{
					Pattern: pattern,
					Width:   width,
					Values:  b.in(entries),
					Dense:   b.in(37 * width),
					Out:     b.out(len(lengths) * width),
				}
			})
		}
	}
}

func TestCallsOnRows(t *testing.T) {
	for _, size := range [][2]int{{0, 2}, {1, 1}, {257, 3}, {31, 45}} {
		rows, width := size[0], size[1]
		expectParity(t, false, 0, fmt.Sprint("gather ", size), func(b *bench) device.Call {
			return device.Gather{
				Rows:    rows,
				Width:   width,
				Indices: b.draw(rows, 0, 9),
				In:      b.in(9 * width),
				Out:     b.out(rows * width),
			}
		})
		for _, isDistance := range []bool{false, true} {
			expectParity(t, false, 1e-6, fmt.Sprint("pair sums ", size, isDistance), func(b *bench) device.Call {
				return device.PairSums{
					Pairs: rows, Width: width, IsDistance: isDistance,
					First: b.draw(rows, 0, 9), Second: b.draw(rows, 0, 5),
					A: b.in(9 * width), B: b.in(5 * width), Out: b.out(rows),
				}
			})
		}
		expectParity(t, false, 1e-5, fmt.Sprint("midpoint gap ", size), func(b *bench) device.Call {
			offsets := []int32{0}
			for row := range int32(rows) {
				offsets = append(offsets, offsets[row]+(row+2)%5)
			}
			entries := int(offsets[rows])
			// The times are such that some rows are safe, and others not.
			return device.MidpointGap{
				Pattern: device.Pattern{Rows: rows, Entries: entries, Offsets: b.ints(offsets...), Indices: b.draw(entries, 0, 9)},
				Width:   width, Weights: b.in(entries), Points: b.in(9 * width), N: b.in(rows * width), Gaps: b.out(rows),
				T: b.floats(rows, func() float32 { return []float32{0.01, 100, 1e12}[b.rng.IntN(3)] }),
			}
		})
		expectParity(t, false, 1e-6, fmt.Sprint("dropout ", size), func(b *bench) device.Call {
			return device.Dropout{
				Count: rows * width,
				Rate:  0.3,
				Key:   b.ints(-5, 1234567),
				Salt:  0xfedcba98,
				In:    b.in(rows * width),
				Out:   b.out(rows * width),
			}
		})
		expectParity(t, false, 1e-6, fmt.Sprint("dropout at positions ", size), func(b *bench) device.Call {
			return device.Dropout{
				Count:     rows,
				Rate:      0.5,
				Key:       b.ints(7, 8),
				Positions: b.draw(rows, 0, 1<<30),
				In:        b.in(rows),
				Out:       b.out(rows),
			}
		})
		expectParity(t, false, 1e-5, fmt.Sprint("cross-entropy ", size), func(b *bench) device.Call {
			logits := b.floats(rows*width, func() float32 { return float32(500 + 30*b.rng.NormFloat64()) })
			return device.CrossEntropy{
				Rows: rows, Classes: width, Labels: b.draw(rows, -1, width),
				Logits: logits, Losses: b.out(rows), Counted: b.out(rows), Slopes: b.out(rows * width),
			}
		})
	}
}

func TestCallsOnImages(t *testing.T) {
	for _, images := range []device.Images{
		{Count: 1, Height: 2, Width: 2, Channels: 1},
		{Count: 3, Height: 5, Width: 7, Channels: 3},
		{Count: 2, Height: 8, Width: 3, Channels: 17},
	} {
		const out = 5
		pixels, taps := patchShape(images)
		pooled := images.Count * (images.Height / 2) * (images.Width / 2) * images.Channels
		for _, withBLAS := range blasChoices(t) {
			convolution := func(in, filter, result func(int) device.Floats) device.Convolution {
				return device.Convolution{
					Images:      images,
					OutChannels: out,
					In:          in(pixels * images.Channels),
					Filter:      filter(taps * out),
					Out:         result(pixels * out),
				}
			}
			expectParity(
				t,
				withBLAS,
				1e-5,
				fmt.Sprint("convolution ", images),
				func(b *bench) device.Call { return convolution(b.in, b.in, b.out) },
			)
			expectParity(t, withBLAS, 1e-5, fmt.Sprint("input gradient ", images), func(b *bench) device.Call {
				return device.ConvolutionInputGradient(convolution(b.out, b.in, b.in))
			})
			expectParity(t, withBLAS, 1e-5, fmt.Sprint("filter gradient ", images), func(b *bench) device.Call {
				return device.ConvolutionFilterGradient(convolution(b.in, b.out, b.in))
			})
		}
		expectParity(t, false, 0, fmt.Sprint("crop ", images), func(b *bench) device.Call {
			var views []int32
			for image := range int32(images.Count) {
				views = append(views, image%2, b.rng.Int32N(5)-2, b.rng.Int32N(5)-2, (image+1)%2)
			}
			bytes := make([]byte, 2*images.Height*images.Width*images.Channels)
			for i := range bytes {
				bytes[i] = byte(b.rng.Uint32())
			}
			pictures, err := b.device.NewBytes(bytes)
			b.check(err)
			return device.Crop{
				Images:   images,
				Pictures: pictures,
				Views:    b.ints(views...),
				Levels:   b.in(256 * images.Channels),
				Out:      b.out(pixels * images.Channels),
			}
		})
		for _, mean := range []bool{false, true} {
			pooling := func(b *bench, result func(int) device.Floats) device.Pooling {
				withTies := b.floats(pixels*images.Channels, func() float32 { return float32(b.rng.IntN(4)) })
				return device.Pooling{Images: images, Mean: mean, In: withTies, Out: result(pooled)}
			}
			expectParity(
				t,
				false,
				0,
				fmt.Sprint("pooling ", images, mean),
				func(b *bench) device.Call { return pooling(b, b.out) },
			)
			expectParity(t, false, 0, fmt.Sprint("pooling gradient ", images, mean), func(b *bench) device.Call {
				return device.PoolingGradient{Pooling: pooling(b, b.in), Gradient: b.out(pixels * images.Channels)}
			})
		}
	}
}

// rowMapOf shares the inputs, and sums the outputs, whose bits are set in oneRow. Scalars
// are positive, as the formulas' are, and vectors have a length below 1.
func rowMapOf(b *bench, f *formula.Formula, rows, width int, oneRow uint64) device.RowMap {
	c := device.RowMap{Formula: f, Rows: rows, Width: width}
	for i, at := range slices.Concat(f.Inputs, f.Outputs) {
		operand, size, scale := device.Operand{OneRow: oneRow>>i&1 != 0}, rows, 1.0
		if operand.OneRow {
			size = 1
		}
		if f.Steps[at].IsVector {
			size, scale = size*width, 0.5/math.Sqrt(float64(width))
		}
		if i < len(f.Inputs) {
			operand.Floats = b.floats(size, func() float32 { return float32(scale * (0.5 + b.rng.Float64())) })
			c.Inputs = append(c.Inputs, operand)
		} else {
			operand.Floats = b.out(size)
			c.Outputs = append(c.Outputs, operand)
		}
	}
	return c
}

func TestEveryFormulaAndItsGradients(t *testing.T) {
	NeedGPU(t)
	rng := rand.New(rand.NewPCG(3, 4))
	some := func(n int, all bool) []bool {
		chosen := make([]bool, n)
		for i := range chosen {
			chosen[i] = all || rng.IntN(2) == 0
		}
		chosen[rng.IntN(n)] = true
		return chosen
	}
	if len(formula.All()) < 30 {
		t.Fatalf("only %d formulas are linked in", len(formula.All()))
	}
	for _, forward := range formula.All() {
		hasVectors := slices.ContainsFunc(forward.Steps, func(s formula.Step) bool { return s.IsVector })
		for i, size := range [][2]int{{5, 3}, {0, 2}, {1, 1}, {259, 7}, {9, 16}, {3, 75}} {
			if !hasVectors {
				size[1] = 1
			}
			backward := forward.Gradient(some(len(forward.Outputs), i == 0), some(len(forward.Inputs), i == 0))
			for _, f := range []*formula.Formula{forward, backward} {
				oneRow := rng.Uint64() & rng.Uint64()
				expectParity(
					t,
					false,
					1e-3,
					fmt.Sprintf("%s %v, one row %b", f.Name, size, oneRow),
					func(b *bench) device.Call {
						return rowMapOf(b, f, size[0], size[1], oneRow)
					},
				)
			}
		}
	}
}

func formulaNamed(name string) *formula.Formula {
	all := formula.All()
	return all[slices.IndexFunc(all, func(f *formula.Formula) bool { return f.Name == name })]
}

func TestFormulasOnMoreRowsThanGroups(t *testing.T) {
	for _, size := range [][2]int{{140_001, 1}, {70_001, 5}, {4099, 130}} {
		expectParity(t, false, 1e-5, fmt.Sprint(size), func(b *bench) device.Call {
			return rowMapOf(b, formulaNamed("lift"), size[0], size[1], 0b1110)
		})
	}
}

func TestFormulasInPlace(t *testing.T) {
	expectParity(t, false, 1e-5, "Adam", func(b *bench) device.Call {
		c := rowMapOf(b, formulaNamed("Adam"), 777, 1, 0b1110000)
		for i := range c.Outputs {
			c.Outputs[i].Floats = b.watch(c.Inputs[i].Floats, c.Rows)
		}
		c.InPlace = true
		return c
	})
}
