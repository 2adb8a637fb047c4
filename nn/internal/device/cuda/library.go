//go:build linux && (amd64 || arm64) && !nocuda

package cuda

import (
	"fmt"
	"reflect"

	"github.com/ebitengine/purego"
)

// bind fills a struct of functions, by their symbol tags, from a shared library.
func bind(table any, library string) error {
	opened, err := purego.Dlopen(library, purego.RTLD_NOW|purego.RTLD_LOCAL)
	if err != nil {
		return absence{fmt.Errorf("%s cannot be loaded", library)}
	}
	for field, function := range reflect.ValueOf(table).Elem().Fields() {
		symbol, err := purego.Dlsym(opened, field.Tag.Get("symbol"))
		if err != nil {
			return fmt.Errorf("%s is too old to have %s", library, field.Tag.Get("symbol"))
		}
		purego.RegisterFunc(function.Addr().Interface(), symbol)
	}
	return nil
}
