//go:build linux || darwin

package harness

import "syscall"

// A limit on processor time is inherited, so it also ends a spinning program whose parent or whose test
// was killed. The tests themselves go on, because Go ignores the signal of a soft limit.
func init() {
	lower(syscall.RLIMIT_CPU, uint64(patience.Seconds()))
	lower(syscall.RLIMIT_CORE, 0)
}

func lower(resource int, most uint64) {
	var limit syscall.Rlimit
	err := syscall.Getrlimit(resource, &limit)
	if err == nil {
		limit.Cur = min(limit.Cur, most)
		err = syscall.Setrlimit(resource, &limit)
	}
	if err != nil {
		panic(err)
	}
}
