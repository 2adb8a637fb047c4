package hvgg

import (
	"cmp"
	"context"
	"io"
	"math"
	"slices"

	"github.com/hyptool/hyptool/dataset"
	"github.com/hyptool/hyptool/internal/fault"
	"github.com/hyptool/hyptool/internal/render/record"
	"github.com/hyptool/hyptool/nn"
)

// DiskOptions has a zero value that works.
type DiskOptions struct {
	// Epochs is 100 if 0.
	Epochs int
	// Seed fixes the new layers' initial parameters, and the batches.
	Seed uint64
	// Threads, Device and Memory are those of nn.Options.
	Threads int
	Device  string
	Memory  int64
}

// Disk places images in the Poincaré disk of the model's curvature.
type Disk struct {
	// Curvature is c, for curvature −c.
	Curvature float64 `json:"curvature"`
	// Items are the images that are placed: the test images or, if there are none, all that are in
	// the split. Rows is their number.
	Items []int32 `json:"-"`
	Rows  int     `json:"rows"`
	// Points has their coordinates, scaled so that the disk has the radius 1.
	Points [][2]float64 `json:"-"`
	// Test has the scores of the two-dimensional head.
	Test    Scores   `record:"inline"`
	Notices []string `json:"notices,omitempty"`
	images  *dataset.Images
}

// MarshalJSON implements json.Marshaler.
func (d Disk) MarshalJSON() ([]byte, error) { return record.JSON(d) }

// WritePoints writes CSV with the columns id, label, x and y, and a row for each image that is placed.
func (d *Disk) WritePoints(w io.Writer) error {
	type row struct {
		ID    string  `json:"id"`
		Label string  `json:"label"`
		X     float64 `json:"x"`
		Y     float64 `json:"y"`
	}
	rows := make([]row, len(d.Items))
	for i, image := range d.Items {
		label := d.images.Classes[d.images.Labels[image]]
		rows[i] = row{ID: nameOf(d.images, int(image)), Label: label, X: d.Points[i][0], Y: d.Points[i][1]}
	}
	return record.WriteCSV(w, rows)
}

// The new head is small and sees fixed features, so it can take long strides.
const (
	diskEpochs       = 100
	diskLearningRate = 0.01
	diskBatch        = 128
)

// Disk makes Figure 6.4 of the thesis. It replaces HypVGG's last layer by a HypLinear
// layer of two dimensions and a HypMLR, trains those two alone, and returns what the first
// gives. The model does not change. The split is completed as Train completed it.
func (m *Model) Disk(ctx context.Context, images *dataset.Images, split dataset.Split, options DiskOptions) (*Disk, error) {
	if m.about.Model != hyperbolic {
		return nil, fault.Unusablef("the disk is for a hypvgg, and this model is a %s", m.about.Model)
	}
	where := nn.Options{Seed: options.Seed, Threads: options.Threads, Device: options.Device, Memory: options.Memory}
	trunk, err := m.open(images, where)
	if err != nil {
		return nil, err
	}
	defer trunk.Close()
	data, err := divide(images, split, m.about.Recipe.Seed)
	if err != nil {
		return nil, err
	}
	if len(split.Test) == 0 && data.checksum() != m.about.Recipe.Data {
		data.notices = append(data.notices, "these are not the images that the model was trained on, "+
			"so the split is another, and its test images may include some that were")
	}
	head := diskHead{ball: m.about.ball(), width: m.about.hiddenWidth(), classes: len(images.Classes)}
	head.features, err = evaluate(ctx, trunk, whole(images), m.about.features)
	if err != nil {
		return nil, err
	}
	head.Model, err = nn.NewModel(where)
	if err != nil {
		return nil, err
	}
	defer head.Close()
	if err := head.fit(ctx, data, options); err != nil {
		return nil, err
	}
	return head.place(data)
}

// place puts the test images in the disk or, if there are none, the others.
func (h diskHead) place(data parts) (*Disk, error) {
	items := slices.Clone(data.test.items)
	if len(items) == 0 {
		items = slices.Concat(data.train.items, data.validation.items)
		slices.Sort(items)
	}
	f, err := h.compile(items)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	results, err := f.Run()
	if err != nil {
		return nil, err
	}
	tangents, logits := results[0], results[1]
	disk := &Disk{
		Curvature: h.ball.Curvature,
		Items:     items,
		Rows:      len(items),
		Test:      data.test.rate(logits),
		Notices:   data.notices,
		images:    data.test.Images,
	}
	for u := range slices.Chunk(tangents, 2) {
		disk.Points = append(disk.Points, inUnitDisk(float64(u[0]), float64(u[1]), disk.Curvature))
	}
	return disk, nil
}

// inUnitDisk is √c·exp₀(u).
func inUnitDisk(x, y, c float64) [2]float64 {
	length := math.Hypot(x, y)
	if length == 0 {
		return [2]float64{}
	}
	ratio := math.Tanh(math.Sqrt(c)*length) / length
	return [2]float64{x * ratio, y * ratio}
}

// diskHead is the two new layers.
type diskHead struct {
	*nn.Model
	ball           nn.Ball
	width, classes int
	// features has a row of the width for each image.
	features []float32
}

func (h diskHead) apply(features nn.Tensor) (points, logits nn.Tensor) {
	points = nn.HypLinear{Name: "disk", Out: 2, Ball: h.ball}.Apply(features)
	return points, nn.HypMLR{Name: "head", Classes: h.classes, Ball: h.ball}.Apply(points)
}

// gather fills rows with the features of some images.
func (h diskHead) gather(rows []float32, items []int32) []float32 {
	for i, item := range items {
		copy(rows[i*h.width:][:h.width], h.features[int(item)*h.width:])
	}
	return rows
}

// compile returns a function that gives the points and the logits of some images.
func (h diskHead) compile(items []int32) (*nn.Function, error) {
	return h.Compile(func(p *nn.Pass) []nn.Tensor {
		points, logits := h.apply(p.Constant(h.width, h.gather(make([]float32, len(items)*h.width), items)))
		return []nn.Tensor{points, logits}
	})
}

func (h diskHead) fit(ctx context.Context, data parts, options DiskOptions) error {
	dealer := newBatches(data.train.items, diskBatch, options.Seed)
	inputs := make([]float32, dealer.size*h.width)
	labels := make([]int32, dealer.size)
	training := nn.Training{
		Loss: func(p *nn.Pass) nn.Tensor {
			_, logits := h.apply(p.Feed(h.width, inputs))
			return nn.CrossEntropy(logits, nn.FedIndices(labels))
		},
		Optimizer: nn.Adam{LearningRate: diskLearningRate},
		Epochs:    cmp.Or(options.Epochs, diskEpochs),
		Steps:     dealer.steps(),
		BeforeStep: func(epoch, step int) error {
			batch := dealer.next(epoch, step)
			h.gather(inputs, batch)
			for place, image := range batch {
				labels[place] = data.train.Labels[image]
			}
			return nil
		},
	}
	if len(data.validation.items) > 0 {
		validator, err := h.compile(data.validation.items)
		if err != nil {
			return err
		}
		defer validator.Close()
		training.Validate = func() (score float64, err error) {
			results, err := validator.Run()
			if err == nil {
				_, score = data.validation.judge(results[1])
			}
			return score, err
		}
	}
	_, err := h.Train(ctx, training)
	return err
}
