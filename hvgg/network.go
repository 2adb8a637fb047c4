package hvgg

import (
	"cmp"
	"fmt"

	"github.com/hyptool/hyptool/internal/fault"
	"github.com/hyptool/hyptool/internal/learning/verbatim"
	"github.com/hyptool/hyptool/nn"
)

// stages has the channels of VGG11's convolutions (Simonyan and Zisserman, 2015,
// configuration A). Each stage ends in max pooling.
var stages = [][]int{{64}, {128}, {256, 256}, {512, 512}, {512, 512}}

const (
	colors          = 3
	classifierWidth = 512
	// mostDivisor, the largest in the thesis, leaves the first convolution two channels.
	mostDivisor = 32
	// leastSide leaves one pixel after the last stage.
	leastSide = 32
	// mostSide keeps a stored size from overflowing.
	mostSide = 1 << 14

	euclidean, hyperbolic = "vgg", "hypvgg"
)

// architecture is the part of a network that does not depend on the data.
type architecture struct {
	Model        string  `json:"model"`
	WidthDivisor int     `json:"width_divisor"`
	BatchNorm    bool    `json:"batch_norm"`
	Curvature    float64 `json:"curvature"`
}

func (o Options) architecture() architecture {
	a := architecture{
		Model:        cmp.Or(o.Model, hyperbolic),
		WidthDivisor: cmp.Or(o.WidthDivisor, 1),
		BatchNorm:    !o.NoBatchNorm,
	}
	if a.Model == hyperbolic {
		a.Curvature = cmp.Or(o.Curvature, 1)
	}
	return a
}

func (a architecture) validate() error {
	switch {
	case a.Model != euclidean && a.Model != hyperbolic:
		return fault.Unusablef("the model is %.20q, and must be vgg or hypvgg", a.Model)
	case a.WidthDivisor < 1 || a.WidthDivisor > mostDivisor:
		return fault.Unusablef("the width divisor is %d, and must be from 1 to %d", a.WidthDivisor, mostDivisor)
	case a.Model == hyperbolic && !(a.Curvature >= 1e-12 && a.Curvature <= 1e12): // The range of nn.Ball.
		return fault.Unusablef("the curvature is %v, and must lie between 1e-12 and 1e12", a.Curvature)
	}
	return nil
}

// network is all that a pass needs besides the parameters.
type network struct {
	architecture
	Height  int            `json:"height"`
	Width   int            `json:"width"`
	Classes verbatim.Names `json:"classes"`
}

func (n network) validate() error {
	if err := n.architecture.validate(); err != nil {
		return err
	}
	switch {
	case min(n.Height, n.Width) < leastSide || max(n.Height, n.Width) > mostSide:
		return fault.Unusablef("the images are %d by %d pixels, and each side must have from %d to %d",
			n.Width, n.Height, leastSide, mostSide)
	case len(n.Classes) < 2:
		return fault.Unusablef("there must be two classes or more, not %d", len(n.Classes))
	}
	return nil
}

func (n network) ball() nn.Ball { return nn.Ball{Curvature: n.Curvature} }

func (n network) hiddenWidth() int { return classifierWidth / n.WidthDivisor }

// features returns the input of the last layer, a row for each image.
func (n network) features(x nn.Tensor) nn.Tensor {
	size := nn.ImageSize{Height: n.Height, Width: n.Width}
	layer := 0
	for _, stage := range stages {
		for i, channels := range stage {
			layer++
			x = nn.Conv{Name: fmt.Sprint("conv", layer), Out: channels / n.WidthDivisor}.Apply(x, size)
			x = n.normalize(layer, x)
			// Pooling and ReLU commute, and this order has a quarter of the elements to rectify.
			if i == len(stage)-1 {
				x = nn.MaxPool(x, size)
				size = size.Pooled()
			}
			x = nn.ReLU(x)
		}
	}
	x = nn.Flatten(x, size)
	for _, name := range []string{"hidden1", "hidden2"} {
		if n.Model == hyperbolic {
			x = nn.ReLU(nn.HypLinear{Name: name, Out: n.hiddenWidth(), Ball: n.ball()}.Apply(x))
		} else {
			x = nn.ReLU(nn.Linear{Name: name, Out: n.hiddenWidth()}.Apply(x))
		}
	}
	return x
}

// normalize follows a convolution with its batch norm, or else with its bias.
func (n network) normalize(layer int, x nn.Tensor) nn.Tensor {
	conv, norm := fmt.Sprint("conv", layer), fmt.Sprint("norm", layer)
	switch {
	case n.Model == hyperbolic && n.BatchNorm:
		return nn.HypBatchNorm{Name: norm, Ball: n.ball()}.Apply(x)
	case n.Model == hyperbolic:
		return nn.MobiusBias{Name: conv, Ball: n.ball()}.Apply(x)
	case n.BatchNorm:
		return nn.BatchNorm{Name: norm}.Apply(x)
	default:
		return nn.Bias{Name: conv}.Apply(x)
	}
}

func (n network) logits(x nn.Tensor) nn.Tensor {
	if n.Model == hyperbolic {
		return nn.HypMLR{Name: "head", Classes: len(n.Classes), Ball: n.ball()}.Apply(n.features(x))
	}
	return nn.Linear{Name: "head", Out: len(n.Classes)}.Apply(n.features(x))
}
