package cpu

import "github.com/hyptool/hyptool/internal/device"

// planImageCall returns nil for a call that it does not know.
func (d *Device[T]) planImageCall(device.Call) func() { return nil }
