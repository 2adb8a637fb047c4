//go:build !linux || !(amd64 || arm64) || nocuda

package cuda

import "errors"

func bind(any, string) error {
	return absence{errors.New("this build cannot load one, since CUDA needs 64-bit Linux and no nocuda tag")}
}
