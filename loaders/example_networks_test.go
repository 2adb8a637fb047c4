package loaders_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/hyptool/hyptool/gromov"
	"github.com/hyptool/hyptool/loaders"
)

func ExampleRead() {
	const contacts = "day,from,to\n" +
		"2024-05-01,a,b\n2024-05-01,b,c\n2024-05-01,c,d\n2024-05-01,d,a\n" +
		"2024-05-02,a,b\n"
	ctx := context.Background()
	contents, err := loaders.Read(ctx, strings.NewReader(contacts), loaders.Options{Window: "1d", TimeColumn: "day"})
	if err != nil {
		log.Fatal(err)
	}
	for _, group := range contents.Groups {
		if group.Err != nil {
			log.Fatal(group.Err)
		}
		result, err := gromov.Delta(ctx, group.Graph, gromov.Options{})
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(group.Name, result.Delta)
	}
	// Output:
	// 2024-05-01 1
	// 2024-05-02 0
}

func ExampleReadGraph_strengths() {
	loaded, err := loaders.ReadGraph(context.Background(), strings.NewReader("a b 4\n"), loaders.Options{Length: "inverse"})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(loaded.Graph.Weight(0, 1))
	// Output: 0.25 true
}

func ExampleReadGraph_threshold() {
	const correlations = "1 0.8 0.1\n0.8 1 0.3\n0.1 0.3 1\n"
	options := loaders.Options{As: "correlations", Threshold: new(0.5)}
	loaded, err := loaders.ReadGraph(context.Background(), strings.NewReader(correlations), options)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(loaded.Notices[0])
	// Output: joined the pairs at correlation 0.5 or more, which gives 1 edge among 3 nodes, in 2 components
}

func ExampleMatrix_InTermsOfCorrelations() {
	const correlations = "1 0.9 0.9\n0.9 1 -0.5\n0.9 -0.5 1\n"
	ctx := context.Background()
	m, err := loaders.ReadMatrix(ctx, strings.NewReader(correlations), loaders.Options{As: "correlations"})
	if err != nil {
		log.Fatal(err)
	}
	_, err = gromov.DeltaOfDistances(ctx, m.Values, gromov.Options{})
	cause, _, _ := strings.Cut(m.InTermsOfCorrelations(err).Error(), ":")
	fmt.Println(cause)
	// Output: these correlations give no metric, since no real series could have them
}
