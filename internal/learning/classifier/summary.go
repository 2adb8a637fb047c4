package classifier

import (
	"fmt"
	"slices"

	"github.com/hyptool/hyptool/internal/learning/scores"
	"github.com/hyptool/hyptool/internal/render/record"
)

// Summary says which model made a prediction, and how well that agrees with the data's labels.
type Summary struct {
	// Kind names the model, such as "hypgcn". Its curvature is −Curvature.
	Kind      string  `json:"model"`
	Curvature float64 `json:"curvature"`
	// Rows counts the nodes, images or pairs that were judged.
	Rows int `json:"rows"`
	// Scored counts the items that the scores are of. ScoredSet is "test" or, for data without a
	// test set, "labelled".
	Scored    int    `json:"scored"`
	ScoredSet string `json:"scored_set"`
	scores.Classification
	// IsPartial says that the model's training was cut short.
	IsPartial bool `json:"partial"`
	// Caveats say why the scores may mislead.
	Caveats []string `json:"-"`
}

// JSON returns a summary as an object, whose notices are the given ones and then its caveats.
func JSON(s Summary, notices []string) ([]byte, error) {
	object := record.Of(s)
	all := slices.Concat(notices, s.Caveats)
	if len(all) > 0 {
		object = object.With("notices", all)
	}
	return object.MarshalJSON()
}

// Labelling gives each item a position in Classes, or -1.
type Labelling struct {
	Labels  []int32
	Classes []string
}

// mostNamed keeps a notice about classes to one line.
const mostNamed = 5

// Score fills in the scores of the test items or, if there are none, of all with a true label.
// It matches classes by name, so one that the model does not know is always missed.
func Score(s *Summary, guessed, truth Labelling, test []int32) {
	// The classes that only the truth has are numbered after the model's.
	position := map[string]int32{}
	for _, class := range slices.Concat(guessed.Classes, truth.Classes) {
		if _, isKnown := position[class]; !isKnown {
			position[class] = int32(len(position))
		}
	}
	isTest := map[int32]bool{}
	for _, item := range test {
		isTest[item] = true
	}
	var wanted, got []int32
	for item, label := range truth.Labels {
		if label >= 0 && (len(test) == 0 || isTest[int32(item)]) {
			wanted = append(wanted, position[truth.Classes[label]])
			got = append(got, position[guessed.Classes[guessed.Labels[item]]])
		}
	}
	s.Classification = scores.OfClasses(wanted, got, len(position))
	s.Scored = len(wanted)
	s.ScoredSet = "test"
	if len(test) == 0 {
		s.ScoredSet = "labelled"
	}

	if len(test) == 0 && s.Scored > 0 {
		s.Caveats = append(s.Caveats, "there is no test set, so the scores include any items that the model was trained on")
	}
	isKnown := func(class string) bool { return int(position[class]) < len(guessed.Classes) }
	unknown := slices.DeleteFunc(slices.Clone(truth.Classes), isKnown)
	if len(unknown) > 0 {
		named := unknown[:min(len(unknown), mostNamed)]
		s.Caveats = append(s.Caveats, fmt.Sprintf("the model has no class %.40q, so such items count as misses", named))
	}
}
