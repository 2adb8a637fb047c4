// Package dataset holds what models learn from: the nodes of a graph with their
// features and labels, labelled images, and their division into training, validation
// and test items. Package loaders reads them from files.
//
// Items are numbered from 0. A label is a position in a list of class names, or -1
// for an item without one.
package dataset

import (
	"errors"
	"fmt"

	"github.com/hyptool/hyptool/csr"
)

// Nodes is a graph and what is known of its nodes, in the order of their IDs.
type Nodes struct {
	Graph *csr.Graph
	// Features has a row for each node, or is nil.
	Features *Features
	// Labels has each node's position in Classes, or -1. It is nil if no node has a label.
	Labels  []int32
	Classes []string
	// Split is empty if the data comes without one.
	Split Split
	// MoreSplits follow Split in a data set that has several fixed splits.
	MoreSplits []Split
}

// Splits returns Split and then MoreSplits, or nothing if the data comes without a split.
func (n *Nodes) Splits() []Split {
	if n.Split.IsEmpty() {
		return nil
	}
	return append([]Split{n.Split}, n.MoreSplits...)
}

// ForRun returns the data with only the split of one run, and shares its memory with n. Runs and
// splits count from 0: run k uses split k, and after the last split the first has its turn again.
func (n *Nodes) ForRun(run int) *Nodes {
	one := *n
	one.MoreSplits = nil
	if number := run % (1 + len(n.MoreSplits)); number > 0 {
		one.Split = n.MoreSplits[number-1]
	}
	return &one
}

// SplitNotice tells a user which splits so many runs use. It is empty unless there are several.
func (n *Nodes) SplitNotice(runs int) string {
	splits := 1 + len(n.MoreSplits)
	notice := fmt.Sprintf("the data has %d fixed splits, and run k uses split k", splits)
	switch {
	case splits == 1:
		return ""
	case runs < splits:
		return fmt.Sprintf("%s: it takes %d runs to use them all", notice, splits)
	case runs > splits:
		return fmt.Sprintf("%s: from run %d on they are used again, with other seeds", notice, splits+1)
	}
	return notice
}

// Validate reports the first way in which the parts do not fit together. Features
// must be finite. If there are labels, every node of a split must have one.
func (n *Nodes) Validate() error {
	if n.Graph == nil || n.Graph.NodeCount() == 0 {
		return errors.New("dataset: there are no nodes")
	}
	nodes := n.Graph.NodeCount()
	if n.Features != nil {
		if err := n.Features.validate(nodes); err != nil {
			return err
		}
	}
	if err := validateLabels(n.Labels, n.Classes, nodes); err != nil {
		return err
	}
	for _, split := range n.MoreSplits {
		if split.IsEmpty() || n.Split.IsEmpty() {
			return errors.New("dataset: one of several splits is empty")
		}
		if err := split.validate(nodes, n.Labels); err != nil {
			return err
		}
	}
	return n.Split.validate(nodes, n.Labels)
}

func validateLabels(labels []int32, classes []string, items int) error {
	if labels != nil && len(labels) != items {
		return fmt.Errorf("dataset: there are %d labels for %d items", len(labels), items)
	}
	isNamed := make(map[string]bool, len(classes))
	for _, class := range classes {
		if isNamed[class] {
			return fmt.Errorf("dataset: two classes are named %.60q", class)
		}
		isNamed[class] = true
	}
	for item, label := range labels {
		if label < -1 || int(label) >= len(classes) {
			return fmt.Errorf("dataset: item %d has the label %d, and there are %d classes", item, label, len(classes))
		}
	}
	return nil
}
