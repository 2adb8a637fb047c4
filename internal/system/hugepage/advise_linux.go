package hugepage

import "golang.org/x/sys/unix"

// Advise asks for huge pages under the bytes. It is only a hint, so a kernel that refuses does no harm.
func Advise(memory []byte) { _ = unix.Madvise(memory, unix.MADV_HUGEPAGE) }
