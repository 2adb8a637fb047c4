package nn

import "testing"

func TestViewsByHand(t *testing.T) {
	// With these means and deviations, the channels are the byte, and 1 less than twice the byte.
	pictures := Pictures{
		Size:       ImageSize{2, 3},
		Pixels:     make([]uint8, 12),
		Means:      []float64{0, 0.5 / 255},
		Deviations: []float64{1.0 / 255, 0.5 / 255},
	}
	for pixel := range uint8(6) {
		pictures.Pixels = append(pictures.Pixels, pixel+1, pixel+1)
	}
	views := []View{
		{Picture: 1},
		{Picture: 1, IsMirrored: true},
		{Picture: 1, Down: 1, Right: -1},
		{Picture: 1, Down: -1, Right: 1, IsMirrored: true},
		{},
	}
	var want []float64
	for _, value := range []float64{
		1, 2, 3, 4, 5, 6,
		3, 2, 1, 6, 5, 4,
		0, 4, 5, 0, 0, 0,
		0, 0, 0, 0, 3, 2,
		0, 0, 0, 0, 0, 0,
	} {
		want = append(want, value, 2*value-1)
	}
	m := testModel(t)
	expectClose(t, "views", evaluate(t, m, func(p *Pass) Tensor { return p.FeedViews(pictures, views) }), want, 1e-6)

	f, err := m.Compile(func(p *Pass) []Tensor { return []Tensor{p.FeedViews(pictures, []View{{Picture: 2}})} })
	if err != nil {
		t.Fatal(err)
	}
	if _, err := f.Run(); err == nil {
		t.Error("a view of a third picture runs")
	}
}
