package hvgg

import (
	"context"
	"errors"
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

// Prediction is the classes of some images. Its method WriteCSV writes them as a table, with the
// columns id, label, probability and p_CLASS. Its fields are:
//
//	Labels         each image's likeliest class, as a position in the model's Classes
//	Probabilities  a row for each image, and a column for each class
//	Kind, Curvature, IsPartial
//	               those of the model
//	Rows           the number of images
//	Accuracy, BalancedAccuracy, MacroF1, MajorityAccuracy
//	               the scores of so many Scored items of the ScoredSet, "test" or "labelled"
//	Notices        what the user should know, and Caveats: why the scores may mislead
type Prediction = classifier.Prediction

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
	p := classifier.Predict(logits, m.about.Classes, classifier.Items{
		Name:    func(image int) string { return nameOf(images, image) },
		Labels:  images.Labels,
		Classes: images.Classes,
		Test:    options.Test,
	})
	p.Kind, p.Curvature, p.IsPartial = m.Kind(), m.Curvature(), m.IsPartial()
	p.Notices = parameters.Notices()
	return &p, nil
}

// nameOf returns an image's name or, if it has none, its number.
func nameOf(images *dataset.Images, image int) string {
	if images.Names == nil {
		return strconv.Itoa(image)
	}
	return images.Names[image]
}
