package compute

import "fmt"

// failure carries an error out of an expression, so that expressions can nest.
type failure struct{ error }

// Check gives up the building of a graph if there is an error. Catch returns it.
func Check(err error) {
	if err != nil {
		panic(failure{err})
	}
}

// Require is Check for a condition.
func Require(holds bool, format string, args ...any) {
	if !holds {
		Check(fmt.Errorf(format, args...))
	}
}

// Catch runs a function that builds a graph, and returns the error that stopped it.
func Catch(build func()) (err error) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case failure:
			err = cause.error
		default:
			panic(cause)
		}
	}()
	build()
	return nil
}
