package report_test

import (
	"context"
	"fmt"
	"log"

	"github.com/hyptool/hyptool/generators"
	"github.com/hyptool/hyptool/report"
)

func ExampleOfGraph() {
	ctx := context.Background()
	tree, err := generators.RandomTree(ctx, 100, 2, generators.Options{Seed: 1})
	if err != nil {
		log.Fatal(err)
	}
	r, err := report.OfGraph(ctx, tree, report.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("δ = %v; %s, %s\n", r.Measurement.Delta, r.Geometry, r.Verdict)
	for _, fit := range r.Fits[:2] {
		fmt.Printf("a %s is off by %.0f%%\n", fit.Model, 100*fit.Error)
	}
	// Output:
	// δ = 4; tree, more tree-like
	// a star is off by 36%
	// a tree is off by 14%
}
