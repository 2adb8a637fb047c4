package hvgg

import (
	"bytes"
	"encoding/xml"
	"math"
	"slices"
	"testing"

	"github.com/hyptool/hyptool/dataset"
	"github.com/hyptool/hyptool/internal/testkit/imagetest"
)

func TestTheDiskKeepsClassesTogetherAndNamesAsText(t *testing.T) {
	images := imagetest.Tints(storedImages)
	images.Classes = []string{"<script>&", "bell\a", "\xff"}
	disk, err := storedModel(t, "hypvgg").Disk(t.Context(), images, dataset.Split{}, DiskOptions{Epochs: 300})
	if err != nil || len(disk.Points) != storedImages/10 || disk.Test.Accuracy != 1 {
		t.Fatalf("%+v, %v", disk, err)
	}
	var farthestWithin, nearestBetween = 0.0, math.Inf(1)
	for i, p := range disk.Points {
		if math.Hypot(p[0], p[1]) >= 1 {
			t.Errorf("%v is outside the disk", p)
		}
		for j, q := range disk.Points {
			if apart := math.Hypot(p[0]-q[0], p[1]-q[1]); images.Labels[disk.Items[i]] == images.Labels[disk.Items[j]] {
				farthestWithin = max(farthestWithin, apart)
			} else {
				nearestBetween = min(nearestBetween, apart)
			}
		}
	}
	if farthestWithin >= nearestBetween {
		t.Errorf("the classes mix: %v", disk.Points)
	}

	var svg bytes.Buffer
	var picture struct {
		Dots   []string `xml:"g>circle>title"`
		Legend []string `xml:"g>text"`
	}
	if err = disk.WriteSVG(&svg); err == nil {
		err = xml.Unmarshal(svg.Bytes(), &picture)
	}
	if err != nil || len(picture.Dots) != len(disk.Points) || !slices.Equal(picture.Legend, []string{"<script>&", "bell\ufffd", "\ufffd"}) {
		t.Errorf("%q, %v", picture, err)
	}
}

func TestTheDiskIsTheUnitDisk(t *testing.T) {
	// At c = 4, a tangent vector of length ½ gives the radius tanh 1.
	if p := inUnitDisk(0.3, -0.4, 4); math.Hypot(p[0]-0.6*math.Tanh(1), p[1]+0.8*math.Tanh(1)) > 1e-15 {
		t.Errorf("got %v", p)
	}
}
