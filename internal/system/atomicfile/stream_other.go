//go:build !unix

package atomicfile

import (
	"errors"
	"os"
)

// duplicate is never reached, since no path names a descriptor here.
func duplicate(int, string) (*os.File, error) { return nil, errors.ErrUnsupported }
