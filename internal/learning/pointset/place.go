package pointset

// Place puts a where a vector from the origin leads. The vector has the set's dimension, and its Euclidean
// length is the distance. The same vectors give the same points in every model, but for a product of planes.
func Place(c Set, a int32, vector []float64) {
	shape := c.Shape()
	v := make([]float64, shape.Width())
	dim, width := shape.Dim/shape.Factors(), shape.Width()/shape.Factors()
	for i, x := range vector {
		// At the origin of the ball, a tangent vector is twice as long as its coordinates.
		if shape.Space == Poincare {
			x /= 2
		}
		// On the hyperboloid the first coordinate of each factor stays 0.
		v[i/dim*width+width-dim+i%dim] = x
	}
	c.reset(a)
	c.Move(a, v)
}
