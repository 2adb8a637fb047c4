package hvgg

import (
	"context"
	"errors"
	"io"
	"strconv"

	"github.com/hyptool/hyptool/dataset"
	"github.com/hyptool/hyptool/internal/learning/classifier"
	"github.com/hyptool/hyptool/internal/learning/scores"
	"github.com/hyptool/hyptool/nn"
)

// PredictOptions has a zero value that works.
type PredictOptions struct {
	// Test lists the images to score. If it is empty, all with a label are.
	Test []int32
	// Threads, Device and Memory are those of nn.Options.
	Threads int
	Device  string
	Memory  int64
}

// PredictionSummary has the model's Kind, Curvature and IsPartial, the number of Rows, and the
// Scores of so many Scored images of the ScoredSet. Caveats say why they may mislead.
type PredictionSummary = classifier.Summary

// Prediction is the classes of some images. As JSON it is its summary and notices.
type Prediction struct {
	PredictionSummary
	// Labels has the likeliest class of each image, as a position in the model's Classes.
	Labels []int32
	// Probabilities has a row for each image, and a column for each class.
	Probabilities []float32
	Notices       []string

	images  *dataset.Images
	classes []string
}

// MarshalJSON implements json.Marshaler.
func (p Prediction) MarshalJSON() ([]byte, error) {
	return classifier.JSON(p.PredictionSummary, p.Notices)
}

// Predict classifies images of the size that the model was trained on. Their labels, if they
// have any, serve only to score the prediction.
func (m *Model) Predict(ctx context.Context, images *dataset.Images, options PredictOptions) (*Prediction, error) {
	parameters, err := m.open(images, nn.Options{Threads: options.Threads, Device: options.Device, Memory: options.Memory})
	if err != nil {
		return nil, err
	}
	defer parameters.Close()
	logits, err := evaluate(ctx, parameters, whole(images), m.about.logits)
	if err != nil {
		return nil, err
	}
	if !scores.AreFinite(logits) {
		return nil, errors.New("the model's output is not finite: its training had diverged")
	}
	classes := m.about.Classes
	labels := scores.Guesses(logits, len(classes))
	scores.Softmax(logits, len(classes))
	p := &Prediction{
		PredictionSummary: PredictionSummary{Kind: m.Kind(), Curvature: m.Curvature(), IsPartial: m.IsPartial()},
		Labels:            labels,
		Probabilities:     logits,
		Notices:           parameters.Notices(),
		images:            images,
		classes:           classes,
	}
	p.Rows = len(labels)
	truth := classifier.Labelling{Labels: images.Labels, Classes: images.Classes}
	classifier.Score(&p.PredictionSummary, p.labelling(), truth, options.Test)
	return p, nil
}

func (p *Prediction) labelling() classifier.Labelling {
	return classifier.Labelling{Labels: p.Labels, Classes: p.classes}
}

// WriteCSV writes a row for each image, with the columns id, label, probability, and p_CLASS for each class.
func (p *Prediction) WriteCSV(w io.Writer) error {
	return p.labelling().WriteCSV(w, p.Probabilities, func(image int) string { return nameOf(p.images, image) })
}

// nameOf returns an image's name or, if it has none, its number.
func nameOf(images *dataset.Images, image int) string {
	if images.Names == nil {
		return strconv.Itoa(image)
	}
	return images.Names[image]
}
