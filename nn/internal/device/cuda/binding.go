//go:build !cu

package cuda

// bindDriver opens the driver at run time, so that the program also runs without one.
func bindDriver(d *driver) error { return bind(d, "libcuda.so.1") }
