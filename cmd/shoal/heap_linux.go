package main

import "syscall"

func adviseHugePages(region []byte) bool {
	return syscall.Madvise(region, syscall.MADV_HUGEPAGE) == nil
}
