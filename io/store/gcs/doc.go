// Package gcs makes gs:// paths work, with Google's application default credentials:
//
//	import _ "github.com/shoal-engine/shoal/io/store/gcs"
//
// Google's SDK is large and slow to start, so the package is empty unless the program is built with -tags gcs.
package gcs
