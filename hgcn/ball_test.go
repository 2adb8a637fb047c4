package hgcn

import (
	"math"
	"testing"
)

func TestPointsNearTheBoundaryKeepTheirRadius(t *testing.T) {
	near, far := Prediction{Embedding: []float32{3, 4}, Dim: 2}, Prediction{Embedding: []float32{6, 8}, Dim: 2}
	near.mapToBall(1, false)
	far.mapToBall(1, false)
	if near.Precise != nil || far.Precise == nil || far.Notices != nil {
		t.Fatalf("%+v, %+v", near, far)
	}
	if radius := math.Atanh(math.Hypot(far.Precise[0], far.Precise[1])); math.Abs(radius-10) > 1e-6 {
		t.Errorf("the radius is %v", radius)
	}
}
