package dataset

import "fmt"

// LinkSplit divides pairs of nodes for predicting links. The order of a pair's two nodes does not matter.
// The folders of comparisons hold its JSON, so the keys must stay.
type LinkSplit struct {
	Train      LinkPart `json:"train,omitzero"`
	Validation LinkPart `json:"validation,omitzero"`
	Test       LinkPart `json:"test,omitzero"`
}

// LinkPart has pairs that are edges, and negatives: pairs that are not.
type LinkPart struct {
	Edges     [][2]int32 `json:"edges,omitempty"`
	Negatives [][2]int32 `json:"negatives,omitempty"`
}

// Parts returns the parts for training, validation and testing.
func (s *LinkSplit) Parts() [3]*LinkPart { return [3]*LinkPart{&s.Train, &s.Validation, &s.Test} }

// LinkSplitNotice tells if so many runs do not have one of several splits each. Otherwise it is empty.
func LinkSplitNotice(splits []LinkSplit, runs int) string {
	if len(splits) < 2 || len(splits) == runs {
		return ""
	}
	return fmt.Sprintf("there are %d splits of links, and the runs take them in turn", len(splits))
}

// OrderedPair puts the lesser node first, so that equal pairs compare equal.
func OrderedPair(pair [2]int32) [2]int32 {
	return [2]int32{min(pair[0], pair[1]), max(pair[0], pair[1])}
}

// Validate refuses a pair that is not of two different nodes of the data, one that is listed
// twice, and a negative that is an edge of the graph. An edge need not be one of the graph's.
func (s *LinkSplit) Validate(data *Nodes) error {
	g := data.Graph
	isListed := map[[2]int32]bool{}
	check := func(pair [2]int32, isEdge bool) error {
		pair = OrderedPair(pair)
		u, v := int64(pair[0]), int64(pair[1])
		switch {
		case u < 0 || v >= int64(g.NodeCount()):
			return fmt.Errorf("the split of links has the pair %d, and there are %d nodes", pair, g.NodeCount())
		case u == v:
			return fmt.Errorf("the split of links pairs the node %.60q with itself", g.Name(u))
		case isListed[pair]:
			return fmt.Errorf("the split of links has the pair of %.60q and %.60q twice", g.Name(u), g.Name(v))
		case !isEdge && g.HasEdgeBetween(u, v):
			return fmt.Errorf("the split of links has %.60q and %.60q as a negative, and the graph has that edge",
				g.Name(u), g.Name(v))
		}
		isListed[pair] = true
		return nil
	}
	for _, part := range s.Parts() {
		for _, pair := range part.Edges {
			if err := check(pair, true); err != nil {
				return err
			}
		}
		for _, pair := range part.Negatives {
			if err := check(pair, false); err != nil {
				return err
			}
		}
	}
	return nil
}
