package folder

import "github.com/shoal-engine/shoal/io/format"

// The options that choose a folder's files.
var (
	BasePath = &format.Option{
		Name: "basePath", Use: format.Reading,
		Doc: "The folder below which `key=value` folders become columns, for paths that lie inside some of them.",
	}
	RecursiveFileLookup = &format.Option{
		Name: "recursiveFileLookup", Use: format.Reading, Default: "false", Values: format.Boolean,
		Doc: "Reads all subfolders, and makes no columns of their names.",
	}
	pathGlobFilter = &format.Option{
		Name: "pathGlobFilter", Use: format.Reading, Default: "*",
		Doc: "Reads only the files whose names match this glob.",
	}
	modifiedAfter = &format.Option{
		Name: "modifiedAfter", Use: format.Reading,
		Doc: "Reads only the files that last changed after this time, such as `2024-06-01T13:00:00`.",
	}
	modifiedBefore = &format.Option{
		Name: "modifiedBefore", Use: format.Reading,
		Doc: "Reads only the files that last changed before this time.",
	}
)

// ListOptions are the options that List obeys, whatever the format of the files.
var ListOptions = format.OptionList{BasePath, RecursiveFileLookup, pathGlobFilter, modifiedAfter, modifiedBefore}
