package nn

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"math"
	"slices"
	"strings"
	"testing"
)

// fitting pulls the bias of one row towards a target.
func fitting(target []float32) func(p *Pass) Tensor {
	return func(p *Pass) Tensor {
		return SquaredDistance(
			Bias{"l"}.Apply(p.Constant(len(target), make([]float32, len(target)))),
			p.Feed(len(target), target),
		)
	}
}

func TestAdamFollowsThePaper(t *testing.T) {
	const rate, decay, steps = 0.05, 0.1, 30
	m, target := testModel(t), []float32{1, -0.3, 0}
	adam := Adam{LearningRate: rate, WeightDecay: decay}
	training := Training{Loss: fitting(target), Optimizer: adam, Epochs: steps / 3, Steps: 3}
	if _, err := m.Train(t.Context(), training); err != nil {
		t.Fatal(err)
	}
	want := make([]float64, len(target))
	for i := range want {
		var mean, square float64
		for step := 1.0; step <= steps; step++ {
			g := 2*(want[i]-float64(target[i])) + decay*want[i]
			mean, square = 0.9*mean+0.1*g, 0.999*square+0.001*g*g
			want[i] -= rate * mean / (1 - math.Pow(0.9, step)) / (math.Sqrt(square/(1-math.Pow(0.999, step))) + 1e-8)
		}
	}
	got, _ := m.Parameter("l.bias")
	expectClose(t, "bias", got, want, 1e-5)
}

func TestTrainingEndsWithTheBestEpoch(t *testing.T) {
	stop := errors.New("stop")
	for _, c := range []struct {
		scores         []float64
		patience, last int
		want           error
	}{
		{[]float64{5, 3, 4, 3, 9, 1}, 3, 5, nil},
		{[]float64{5, 3, 4, 3, 9, 8}, 0, 6, nil},
		{[]float64{5, 3, 4, math.NaN(), 1}, 0, 3, ErrNotFinite},
		{[]float64{5, 3, 4, -1, 1}, 0, 3, stop},
	} {
		m, history := testModel(t), [][]float32{}
		progress, err := m.Train(t.Context(), Training{
			Loss: fitting([]float32{1}), Epochs: len(c.scores), Patience: c.patience,
			Validate: func() (float64, error) {
				bias, err := m.Parameter("l.bias")
				history = append(history, bias)
				if c.scores[len(history)-1] < 0 {
					err = stop
				}
				return c.scores[len(history)-1], err
			},
		})
		bias, _ := m.Parameter("l.bias")
		if !errors.Is(err, c.want) || progress.Epoch != c.last || progress.BestEpoch != 2 ||
			!slices.Equal(bias, history[1]) {
			t.Errorf("%v: got %+v, %v, and the bias %v of %v", c.scores, progress, err, bias, history)
		}
	}
}

func TestTrainingStopsOnALossThatIsNotFiniteOrWhenCancelled(t *testing.T) {
	target := []float32{1}
	training := Training{Loss: fitting(target), Epochs: 9, BeforeStep: func(epoch, _ int) error {
		target[0] = float32(1 / float64(4-epoch))
		return nil
	}}
	if _, err := testModel(t).Train(t.Context(), training); !errors.Is(err, ErrNotFinite) ||
		!strings.Contains(err.Error(), "in epoch 4") {
		t.Errorf("got %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	training.AfterEpoch = func(Progress) error { cancel(); return nil }
	if progress, err := testModel(t).Train(ctx, training); !errors.Is(err, context.Canceled) || progress.Epoch != 1 {
		t.Errorf("got %+v, %v", progress, err)
	}
}

func TestWithoutValidationAStopKeepsTheLastWholeEpoch(t *testing.T) {
	m, stop := testModel(t), errors.New("stop")
	var want []float32
	_, err := m.Train(
		t.Context(),
		Training{Loss: fitting([]float32{1}), Epochs: 5, Steps: 3, BeforeStep: func(epoch, step int) (err error) {
			if epoch == 3 && step == 1 {
				want, err = m.Parameter("l.bias")
			} else if epoch == 3 && step == 3 {
				err = stop
			}
			return err
		}},
	)
	if got, _ := m.Parameter("l.bias"); !errors.Is(err, stop) || !slices.Equal(got, want) {
		t.Errorf("got %v and %v, want %v", got, err, want)
	}
}

func noisyTraining() Training {
	return Training{
		Optimizer: Adam{LearningRate: 0.1, WeightDecay: 0.01},
		Epochs:    6,
		Steps:     2,
		Loss: func(p *Pass) Tensor {
			x := Dropout(p.Constant(3, []float32{1, 2, 3, -1, 0, 1}), 0.3)
			return CrossEntropy(
				HypMLR{"head", 2, learnedBall}.Apply(HypLinear{"l", 4, learnedBall}.Apply(x)),
				FixedIndices([]int32{0, 1}),
			)
		},
	}
}

func saved(t *testing.T, m *Model) []byte {
	t.Helper()
	var file bytes.Buffer
	if err := m.Save(&file, "notes"); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

func TestACheckpointResumesToTheSameBytes(t *testing.T) {
	for best := 2; best <= 5; best += 3 {
		var checkpoint bytes.Buffer
		train := func(m *Model, epoch int) []byte {
			training := noisyTraining()
			training.Validate = func() (float64, error) { epoch++; return math.Abs(float64(epoch - best)), nil }
			training.AfterEpoch = func(p Progress) error {
				if p.Epoch == 3 {
					return m.SaveCheckpoint(&checkpoint, "notes")
				}
				return nil
			}
			if progress, err := m.Train(t.Context(), training); err != nil || progress.BestEpoch != best {
				t.Fatal(progress, err)
			}
			return saved(t, m)
		}
		unbroken, notes := train(testModel(t), 0), ""
		resumed, err := Load(&checkpoint, &notes, Options{Seed: 1, Threads: 1, Device: "cpu"})
		if err != nil || notes != "notes" {
			t.Fatal(notes, err)
		}
		defer resumed.Close()
		if !bytes.Equal(train(resumed, 3), unbroken) {
			t.Errorf("with the best epoch %d, the resumed run ends elsewhere", best)
		}
	}
}

func TestDamagedModelsAreRefused(t *testing.T) {
	m := testModel(t)
	if _, err := m.Train(t.Context(), noisyTraining()); err != nil {
		t.Fatal(err)
	}
	whole := saved(t, m)
	load := func(file []byte) error {
		loaded, err := Load(bytes.NewReader(file), new(string), Options{Threads: 1})
		if err == nil {
			defer loaded.Close()
			if !bytes.Equal(saved(t, loaded), whole) {
				t.Fatalf("%q loads as another model", file)
			}
			_, err = loaded.Compile(func(p *Pass) []Tensor { return []Tensor{fitting([]float32{1, 2})(p)} })
		}
		return err
	}
	for at := range whole {
		if err := load(whole[:at]); !errors.Is(err, ErrNotAModel) {
			t.Fatalf("cut at %d: got %v", at, err)
		}
		for _, bit := range []byte{1, 0x20} {
			damaged := slices.Clone(whole)
			damaged[at] ^= bit
			_ = load(damaged)
		}
	}
	newer := bytes.Replace(whole, []byte(`"format_version":"2"`), []byte(`"format_version":"3"`), 1)
	if err := load(newer); err == nil || !strings.Contains(err.Error(), "upgrade") {
		t.Errorf("a later version: got %v", err)
	}
}

func TestALoadedModelInventsNoParameters(t *testing.T) {
	m, err := Load(bytes.NewReader(saved(t, testModel(t))), new(string), Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer m.Close()
	if _, err := m.Train(t.Context(), noisyTraining()); err == nil ||
		!strings.Contains(err.Error(), `no parameter "l.weight"`) {
		t.Errorf("got %v", err)
	}
}

func TestATrainedModelEvaluatesNoRandomParameters(t *testing.T) {
	m := testModel(t)
	if _, err := m.Train(t.Context(), Training{Loss: fitting([]float32{1}), Epochs: 1}); err != nil {
		t.Fatal(err)
	}
	_, err := m.Compile(func(p *Pass) []Tensor { return []Tensor{Bias{"mistyped"}.Apply(p.Constant(1, []float32{1}))} })
	if err == nil || !strings.Contains(err.Error(), `no parameter "mistyped.bias"`) {
		t.Errorf("got %v", err)
	}
}

func TestALongDescriptionComesBack(t *testing.T) {
	var (
		file bytes.Buffer
		got  string
	)
	long := strings.Repeat("name ", longDescription/4)
	if err := testModel(t).Save(&file, long); err != nil || binary.LittleEndian.Uint64(file.Bytes()) > 1000 {
		t.Fatalf("the header has %d bytes (%v)", binary.LittleEndian.Uint64(file.Bytes()), err)
	}
	m, err := Load(&file, &got, Options{})
	if err != nil || got != long {
		t.Fatalf("got %d bytes (%v)", len(got), err)
	}
	m.Close()
}

func TestAnEpochAllocatesNothing(t *testing.T) {
	allocations := func(epochs int) float64 {
		m, training := testModel(t), noisyTraining()
		training.Epochs, training.Validate = epochs, func() (float64, error) { return 0, nil }
		return testing.AllocsPerRun(1, func() {
			if _, err := m.Train(t.Context(), training); err != nil {
				t.Fatal(err)
			}
		})
	}
	// Compiling allocates, and not quite the same each time.
	if short, long := allocations(1), allocations(2001); long > short+1000 {
		t.Errorf("2,000 more epochs allocate %v more times", long-short)
	}
}
