package settings

import (
	"errors"
	"io/fs"
	"strings"

	"github.com/spf13/viper"

	"github.com/shoal-engine/shoal/internal/fault"
)

// Load reads shoal.yaml in the folder dir, if it is there, and SHOAL_* variables, which come first.
// An unknown key in the file is an error; an unknown variable is ignored.
func Load(dir string) (Values, error) {
	file := viper.New()
	file.SetConfigFile(dir + "/shoal.yaml")
	if err := file.ReadInConfig(); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fault.New("INVALID_CONF_VALUE", "cannot read shoal.yaml: %w", err)
	}
	environment := viper.New()
	environment.SetEnvPrefix("shoal")
	environment.SetEnvKeyReplacer(strings.NewReplacer(".", "_"))
	environment.AutomaticEnv()

	var values Values
	var err error
	for _, name := range file.AllKeys() {
		if values, err = values.With(name, file.GetString(name)); err != nil {
			return nil, at("shoal.yaml", err)
		}
	}
	for _, d := range declared {
		if !environment.IsSet(d.Name) {
			continue
		}
		if values, err = values.With(d.Name, environment.GetString(d.Name)); err != nil {
			return nil, at("SHOAL_"+strings.ToUpper(strings.ReplaceAll(d.Name, ".", "_")), err)
		}
	}
	return values, nil
}

func at(site string, err error) error {
	located := fault.From(err, "INVALID_CONF_VALUE")
	located.Site = site
	return located
}
