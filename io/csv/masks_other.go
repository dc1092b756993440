//go:build !amd64

package csv

func classify(blocks []block, text []byte, separator, quote byte) {
	classifyWords(blocks, text, separator, quote)
}
