//go:build !linux

package hugepage

// Advise asks the system to back the bytes with huge pages, where it can.
func Advise([]byte) {}
