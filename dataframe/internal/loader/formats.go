package loader

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/shoal-engine/shoal/dataframe/internal/session"
	"github.com/shoal-engine/shoal/dataframe/internal/table"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/io/folder"
	"github.com/shoal-engine/shoal/io/format"
	"github.com/shoal-engine/shoal/io/store"
)

// temporaryEndings are those that uploaders, browsers and editors give a file until they rename it.
var temporaryEndings = []string{
	".tmp", ".temp", ".part", ".partial", ".filepart", ".crdownload", ".download", ".inprogress", "._copying_", ".swp",
}

func isTemporary(name string) bool {
	return slices.Contains(temporaryEndings, strings.ToLower(path.Ext(name))) || strings.HasSuffix(name, "~")
}

// formatOf says how to read a file, or why it is not to be loaded.
func (l *loader) formatOf(file store.Entry) (string, error) {
	given, named := l.Format, folder.FormatOf(file.Path)
	switch {
	case isTemporary(file.Path):
		return "", errors.New("its name is a temporary one, and it would be loaded again once renamed")
	case given == "" && named == "":
		return "", errors.New("its name does not say its format; give that, if it is data")
	case given != "" && named != "" && named != given && l.Pattern == "" && !format.CapabilitiesOf(given).AnyFile:
		return "", fmt.Errorf("its name says %s, not %s; give a pattern that matches it, if the name is wrong", named, given)
	}
	return cmp.Or(given, named), nil
}

// findFormat chooses the format of the first batch. Unless the options say, it is the one that most
// of the files' names give. It is empty while there are no files. It also checks that each
// format option fits one of the formats that the load may meet.
func (l *loader) findFormat() (chosen string, err error) {
	if given := cmp.Or(l.Format, folder.FormatOf(l.Pattern), folder.FormatOf(l.Source)); given != "" {
		return given, table.CheckLoadOptions([]string{given}, l.FormatOptions)
	}
	if err := table.CheckLoadOptions(format.Names(), l.FormatOptions); err != nil {
		return "", err
	}
	var files []folder.File
	err = l.run(func(st *session.Statement) error {
		in := st.Files
		in.Options = format.Options{}
		maps.Copy(in.Options, l.FormatOptions)
		if l.Pattern != "" { // A pattern may lead into subfolders.
			in.Options[folder.RecursiveFileLookup.Key()] = "true"
		}
		listing, err := folder.List(st.Context, in, []string{l.Source}, nil)
		if err == nil {
			files = slices.DeleteFunc(listing.Files, func(file folder.File) bool { return isTemporary(file.Path) })
		}
		return err
	})
	votes := map[string]int{}
	for _, file := range files {
		if name := folder.FormatOf(file.Path); name != "" {
			votes[name]++
			if votes[name] > votes[chosen] {
				chosen = name
			}
		}
	}
	if chosen == "" && len(files) > 0 {
		return "", fault.New("INVALID_PARAMETER_VALUE", "the names of the files in %s do not say their format; give it", l.Source)
	}
	if chosen == "" || l.Watch { // A watcher may yet meet files of any format.
		return chosen, err
	}
	return chosen, table.CheckLoadOptions(slices.Sorted(maps.Keys(votes)), l.FormatOptions)
}
