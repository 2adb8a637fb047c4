package manifold_test

import (
	"fmt"
	"log"
	"math/big"

	"gonum.org/v1/gonum/mat"

	"github.com/hyptool/hyptool/manifold"
)

func ExamplePoincare() {
	ball := manifold.Poincare{C: 1}
	x, y := []float64{0.5, 0}, []float64{0, 0.5}
	fmt.Printf("%.4f\n", ball.Distance(x, y))
	// Geodesics bend towards the origin.
	fmt.Printf("%.4f\n", ball.Geodesic(nil, x, y, 0.5))
	fmt.Println(ball.Contains([]float64{3, 4}), ball.Contains(ball.Project(nil, []float64{3, 4})))
	// Output:
	// 1.6807
	// [0.2192 0.2192]
	// false true
}

func ExamplePoincare_Add() {
	ball := manifold.Poincare{C: 1}
	x, y := []float64{0.5, 0}, []float64{0, 0.5}
	fmt.Printf("%.4f %.4f\n", ball.Add(nil, x, x), ball.Scale(nil, 2, x))
	// The order matters, by a rotation.
	fmt.Printf("%.4f %.4f\n", ball.Add(nil, x, y), ball.Gyrate(nil, x, y, ball.Add(nil, y, x)))
	fmt.Printf("%.4f\n", ball.MulVec(nil, mat.NewDense(1, 2, []float64{2, 0}), x))
	// Output:
	// [0.8000 0.0000] [0.8000 0.0000]
	// [0.5882 0.3529] [0.5882 0.3529]
	// [0.8000]
}

func ExamplePoincare_Exp() {
	ball := manifold.Poincare{C: 1}
	x, y := ball.Exp0(nil, []float64{1, 0}), []float64{0.1, 0.5}
	step := ball.Log(nil, x, y)
	fmt.Printf("%.4f %.4f\n", ball.Log0(nil, x), ball.Exp(nil, x, step))
	// Carried to its end, a step points away from its start.
	fmt.Printf("%.4f %.4f\n", ball.Transport(nil, x, y, step), ball.Log(nil, y, x))
	// Output:
	// [1.0000 0.0000] [0.1000 0.5000]
	// [-0.4464 0.7572] [0.4464 -0.7572]
}

func ExamplePoincare_FrechetMean() {
	ball := manifold.Poincare{C: 1}
	// These lie on one line, at 0, 0 and 6 from the origin.
	points := [][]float64{{0}, {0}, ball.Exp0(nil, []float64{3})}
	mean, variance := ball.FrechetMean(nil, points, nil)
	fmt.Printf("%.4f %.4f\n", ball.Distance(points[0], mean), variance)
	fmt.Printf("%.4f\n", ball.Distance(points[0], ball.Midpoint(nil, points, nil)))
	// Output:
	// 2.0000 8.0000
	// 2.6553
}

func ExampleLorentz() {
	var model manifold.Lorentz
	x := model.FromPoincare(nil, []float64{0.5, 0})
	y := model.Exp(nil, x, []float64{0, 0, 2})
	fmt.Printf("%.4f %.4f\n", model.Distance(x, y), model.ToHalfSpace(nil, x))
	// Output: 2.0000 [0.8000 0.6000]
}

func ExampleHalfSpace() {
	var model manifold.HalfSpace
	x := []float64{0, 1}
	y := model.Exp(nil, x, []float64{0, 3})
	atX, atY := make([]float64, 2), make([]float64, 2)
	distance := model.Gradient(atX, atY, x, y)
	fmt.Printf("%.4f %.4f %.4f\n", distance, y, atY[1])
	// Output: 3.0000 [0.0000 20.0855] 1.0000
}

func ExampleHPoint() {
	// Two points some 3,500 units from the origin.
	column := new(big.Int).Lsh(big.NewInt(1), 4999)
	p := manifold.NewHPoint(-5000, []*big.Int{column}, []float64{0.5, 1})
	q := manifold.NewHPoint(p.Parts())
	q.Move([]float64{0.6, 0.8})
	fmt.Printf("%.12f %.12f\n", p.Distance(q), p.LPoint().Distance(q.LPoint()))
	// Output: 1.000000000000 1.000000000000
}

func ExampleLPoint() {
	p := manifold.NewLPoint(big.NewFloat(3e200), big.NewFloat(4e200))
	q := p
	q.Move([]float64{0, 1e-3, 0})
	fmt.Printf("%.3f %.3f\n", p.Distance(manifold.LPoint{}), p.Distance(q))
	// Output: 462.820 0.001
}

func ExampleLTile() {
	tile, err := manifold.NewLTile("aaaaab")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(tile.Word(), tile.Inverse().Word(), tile.Mul(tile.Inverse()).Matrix())
	// Output: Ab Ba [[1 0 0] [0 1 0] [0 0 1]]
}
