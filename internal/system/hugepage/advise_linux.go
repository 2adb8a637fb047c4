package hugepage

import "golang.org/x/sys/unix"

// advise is only a hint, so a kernel that refuses it does no harm.
func advise(memory []byte) { _ = unix.Madvise(memory, unix.MADV_HUGEPAGE) }
