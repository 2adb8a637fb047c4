package classifier

import (
	"fmt"
	"math"
	"slices"

	"github.com/hyptool/hyptool/internal/learning/scores"
	"github.com/hyptool/hyptool/internal/render/record"
)

// Prediction is what a model says of some items, and how well that agrees with their labels.
type Prediction struct {
	// Labels has each item's likeliest class, as a position in the model's classes.
	Labels []int32 `json:"-"`
	// Probabilities has a row for each item, and a column for each class.
	Probabilities []float32 `json:"-"`

	// Kind names the model, such as "hypgcn". Its curvature is −Curvature.
	Kind      string  `json:"model"`
	Curvature float64 `json:"curvature"`
	// Rows counts the items.
	Rows int `json:"rows"`
	// Scored counts those that the scores are of. ScoredSet is "test" or, for data without a
	// test set, "labelled".
	Scored    int    `json:"scored"`
	ScoredSet string `json:"scored_set"`
	scores.Classification
	// ROCAUC is NaN unless there are two classes.
	ROCAUC float64 `json:"roc_auc"`
	// IsPartial says that the model's training was cut short.
	IsPartial bool `json:"partial"`
	// Notices are about the prediction, and Caveats say why its scores may mislead.
	Notices []string `json:"notices,omitempty"`
	Caveats []string `json:"-"`

	classes []string
	name    func(item int) string
}

// MarshalJSON gives the caveats as notices too.
func (p Prediction) MarshalJSON() ([]byte, error) {
	p.Notices = slices.Concat(p.Notices, p.Caveats)
	return record.JSON(p)
}

// Items are what a model has classified.
type Items struct {
	Name func(item int) string
	// Labels, if there are any, gives each item a position in Classes, or -1.
	Labels  []int32
	Classes []string
	// Test lists the items to score. If it is empty, all with a label are.
	Test []int32
}

// Unscored returns a prediction whose scores are NaN.
func Unscored() Prediction {
	return Prediction{ScoredSet: "labelled", Classification: scores.OfClasses(nil, nil, 0), ROCAUC: math.NaN()}
}

// Predict turns the logits of a model's classes into probabilities, in place, and scores them.
func Predict(logits []float32, classes []string, items Items) Prediction {
	p := Prediction{Labels: scores.Guesses(logits, len(classes)), classes: classes, name: items.Name}
	p.Rows = len(p.Labels)
	p.score(items, logits)
	scores.Softmax(logits, len(classes))
	p.Probabilities = logits
	return p
}

// mostNamed keeps a notice about classes to one line.
const mostNamed = 5

// score matches classes by name, so one that the model does not know is always missed.
func (p *Prediction) score(items Items, logits []float32) {
	// The classes that only the items have are numbered after the model's.
	position := map[string]int32{}
	for i, class := range p.classes {
		position[class] = int32(i)
	}
	var unknown []string
	for _, class := range items.Classes {
		if _, isKnown := position[class]; !isKnown {
			position[class] = int32(len(p.classes) + len(unknown))
			unknown = append(unknown, class)
		}
	}
	test := slices.Sorted(slices.Values(items.Test))
	var (
		truth, guesses []int32
		scoredLogits   []float32
	)
	for item, label := range items.Labels {
		_, isTest := slices.BinarySearch(test, int32(item))
		if label >= 0 && (isTest || len(test) == 0) {
			truth = append(truth, position[items.Classes[label]])
			guesses = append(guesses, p.Labels[item])
			scoredLogits = append(scoredLogits, logits[item*len(p.classes):][:len(p.classes)]...)
		}
	}
	p.Classification = scores.OfClasses(truth, guesses, len(p.classes)+len(unknown))
	p.ROCAUC, _ = scores.OfTwoClasses(truth, scoredLogits, len(p.classes))
	p.Scored = len(truth)
	p.ScoredSet = "test"
	if len(test) == 0 {
		p.ScoredSet = "labelled"
	}

	if len(test) == 0 && p.Scored > 0 {
		p.Caveats = append(p.Caveats, "there is no test set, so the scores include any items that the model was trained on")
	}
	if len(unknown) > 0 {
		named := unknown[:min(len(unknown), mostNamed)]
		p.Caveats = append(p.Caveats, fmt.Sprintf("the model has no class %.40q, so such items count as misses", named))
	}
}
