package hypgorgonia_test

import (
	"context"
	"fmt"
	"log"
	"math/rand/v2"

	"gorgonia.org/gorgonia"
	"gorgonia.org/tensor"

	"github.com/hyptool/hyptool/generators"
	"github.com/hyptool/hyptool/hypgorgonia"
)

// A HypGCN finds the three communities of a graph, from the labels of a fifth of its nodes.
func Example() {
	const nodes, classes, dim = 150, 3, 8
	network, labels, err := generators.PlantedPartition(context.Background(), nodes, classes, 0.2, 0.01,
		generators.Options{Seed: 1})
	if err != nil {
		log.Fatal(err)
	}
	adjacency := hypgorgonia.NewAdjacency(network)
	isKnown := func(node int) bool { return node%5 == 0 }

	g, rng := gorgonia.NewGraph(), rand.New(rand.NewPCG(1, 2))
	matrix := func(name string, rows, columns int, element func(row, column int) float64) *gorgonia.Node {
		values := make([]float64, rows*columns)
		for i := range values {
			values[i] = element(i/columns, i%columns)
		}
		value := tensor.New(tensor.WithShape(rows, columns), tensor.WithBacking(values))
		return gorgonia.NodeFromAny(g, value, gorgonia.WithName(name))
	}
	small := func(int, int) float64 { return 0.1 * rng.NormFloat64() }
	targets := matrix("targets", nodes, classes, func(node, class int) float64 {
		if isKnown(node) && int(labels[node]) == class {
			return 1
		}
		return 0
	})

	// The nodes have no features, so each learns a tangent vector.
	features := matrix("features", nodes, dim, small)
	ball := hypgorgonia.Ball{Curvature: 1}
	first := hypgorgonia.HypGCNConv{Ball: ball, Weight: matrix("first", dim, dim, small)}
	second := hypgorgonia.HypGCNConv{Ball: ball, Weight: matrix("second", dim, dim, small)}
	head := hypgorgonia.HypMLR{
		Ball:    ball,
		Points:  matrix("points", classes, dim, small),
		Normals: matrix("normals", classes, dim, small),
	}
	parameters := gorgonia.Nodes{features, first.Weight, second.Weight, head.Points, head.Normals}

	must := gorgonia.Must
	x := must(ball.Exp0(features))
	x = must(first.Apply(x, adjacency))
	x = must(second.Apply(x, adjacency))
	logits := must(head.Apply(x))
	logarithms := must(gorgonia.Log(must(gorgonia.SoftMax(logits))))
	loss := must(gorgonia.Neg(must(gorgonia.Sum(must(gorgonia.HadamardProd(logarithms, targets))))))
	if _, err := gorgonia.Grad(loss, parameters...); err != nil {
		log.Fatal(err)
	}

	machine := gorgonia.NewTapeMachine(g, gorgonia.BindDualValues(parameters...))
	defer machine.Close()
	solver := gorgonia.NewAdamSolver(gorgonia.WithLearnRate(0.02))
	for range 50 {
		machine.Reset()
		if err := machine.RunAll(); err != nil {
			log.Fatal(err)
		}
		if err := solver.Step(gorgonia.NodesToValueGrads(parameters)); err != nil {
			log.Fatal(err)
		}
	}

	guesses, err := tensor.Argmax(logits.Value().(tensor.Tensor), 1)
	if err != nil {
		log.Fatal(err)
	}
	right := 0
	for node, guess := range guesses.Data().([]int) {
		if !isKnown(node) && guess == int(labels[node]) {
			right++
		}
	}
	fmt.Println("over 90% of the other 120 nodes are right:", right > 108)
	// Output: over 90% of the other 120 nodes are right: true
}

// The distance from the origin to (0.5, 0) is ln 3, and it grows at the rate λ = 8/3.
func ExampleBall_Distance() {
	g := gorgonia.NewGraph()
	origin := gorgonia.NodeFromAny(g, tensor.New(tensor.WithBacking([]float32{0, 0})), gorgonia.WithName("origin"))
	x := gorgonia.NodeFromAny(g, tensor.New(tensor.WithBacking([]float32{0.5, 0})), gorgonia.WithName("x"))
	distances, err := hypgorgonia.Ball{}.Distance(origin, x)
	if err != nil {
		log.Fatal(err)
	}
	total := gorgonia.Must(gorgonia.Sum(distances))

	machine := gorgonia.NewLispMachine(g)
	defer machine.Close()
	if err := machine.RunAll(); err != nil {
		log.Fatal(err)
	}
	gradient, err := x.Grad()
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.4f %.4f\n", total.Value().Data(), gradient.Data())
	// Output: 1.0986 [2.6667 0.0000]
}
