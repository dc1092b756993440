package csv

import "golang.org/x/sys/cpu"

func classify(blocks []block, text []byte, separator, quote byte) {
	if !cpu.X86.HasAVX2 {
		classifyWords(blocks, text, separator, quote)
		return
	}
	_ = text[len(blocks)*64-1]
	classifyAVX2(&blocks[0], len(blocks), &text[0], uint32(separator)|uint32(quote)<<8|'\n'<<16|'\r'<<24)
}

//go:noescape
func classifyAVX2(blocks *block, n int, text *byte, characters uint32)
