package plot

import (
	"encoding/xml"
	"fmt"
	"maps"
	"strings"
	"testing"
)

// labelsOf returns the names in a figure, with where each stands.
func labelsOf(t *testing.T, p Phylogram) map[string]string {
	t.Helper()
	text, err := p.SVG()
	var parsed struct {
		Texts []struct {
			Transform string `xml:"transform,attr"`
			Text      string `xml:",chardata"`
		} `xml:"g>text"`
	}
	if err != nil || xml.Unmarshal([]byte(text), &parsed) != nil || strings.Contains(string(text), "NaN") {
		t.Fatalf("%v in %s", err, text)
	}
	labels := map[string]string{}
	for _, label := range parsed.Texts {
		if label.Transform != "" {
			labels[label.Text] = label.Transform
		}
	}
	return labels
}

func TestAPhylogramIsToScale(t *testing.T) {
	const hostile = `</text><script>&"`
	got := labelsOf(t, Phylogram{Nodes: []TreeNode{
		{Parent: -1},
		{Parent: 0, Length: 4, Name: hostile, IsNamed: true},
		{Parent: 0, Length: 1, Name: "inside", IsNamed: true},
		{Parent: 2, Length: 1, Name: "tip", IsNamed: true},
		{Parent: -1, Name: "alone", IsNamed: true},
	}})
	want := map[string]string{
		"inside": "translate(140 0) rotate(0)",
		"tip":    "translate(280 16) rotate(0)",
		hostile:  "translate(560 32) rotate(0)",
		"alone":  "translate(0 48) rotate(0)",
	}
	if !maps.Equal(got, want) {
		t.Errorf("%q, want %q", got, want)
	}
}

func TestALargePhylogramNamesWhatFits(t *testing.T) {
	for leaves, want := range map[int][2]int{150: {151, 151}, 3000: {110, 221}} {
		nodes := []TreeNode{{Parent: -1, Name: "hub", IsNamed: true}}
		for leaf := range leaves {
			nodes = append(nodes, TreeNode{Name: fmt.Sprint(leaf), IsNamed: true})
		}
		labels := labelsOf(t, Phylogram{Nodes: nodes})
		if labels["hub"] == "" || len(labels) < want[0] || len(labels) > want[1] {
			t.Errorf("of %d leaves, %d are named, and the hub is at %q", leaves, len(labels), labels["hub"])
		}
	}
}
