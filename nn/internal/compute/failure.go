package compute

import "github.com/hyptool/hyptool/internal/fault"

// failure carries an error out of an expression, so that expressions can nest.
type failure struct{ error }

// Check gives up the building of a graph if there is an error. Catch returns it.
func Check(err error) {
	if err != nil {
		panic(failure{err})
	}
}

// Require is Check for a condition on what the user gave.
func Require(holds bool, format string, args ...any) {
	if !holds {
		Check(fault.Unusablef(format, args...))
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
