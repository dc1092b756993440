package text

import "github.com/shoal-engine/shoal/internal/civil"

// namedZones gives the long names and offsets of common abbreviations, which tzdata lacks.
// Where two share an abbreviation, the first is the one that is parsed.
var namedZones = [...]struct {
	short, long string
	minutes     int64
}{
	{"UTC", "Coordinated Universal Time", 0}, {"GMT", "Greenwich Mean Time", 0},
	{"EST", "Eastern Standard Time", -300}, {"EDT", "Eastern Daylight Time", -240},
	{"CST", "Central Standard Time", -360}, {"CDT", "Central Daylight Time", -300},
	{"MST", "Mountain Standard Time", -420}, {"MDT", "Mountain Daylight Time", -360},
	{"PST", "Pacific Standard Time", -480}, {"PDT", "Pacific Daylight Time", -420},
	{"AKST", "Alaska Standard Time", -540}, {"AKDT", "Alaska Daylight Time", -480},
	{"HST", "Hawaii-Aleutian Standard Time", -600}, {"BST", "British Summer Time", 60},
	{"WET", "Western European Standard Time", 0}, {"WEST", "Western European Summer Time", 60},
	{"CET", "Central European Standard Time", 60}, {"CEST", "Central European Summer Time", 120},
	{"EET", "Eastern European Standard Time", 120}, {"EEST", "Eastern European Summer Time", 180},
	{"MSK", "Moscow Standard Time", 180}, {"IST", "India Standard Time", 330},
	{"CST", "China Standard Time", 480}, {"HKT", "Hong Kong Standard Time", 480},
	{"JST", "Japan Standard Time", 540}, {"KST", "Korean Standard Time", 540},
	{"AEST", "Australian Eastern Standard Time", 600}, {"AEDT", "Australian Eastern Daylight Time", 660},
	{"NZST", "New Zealand Standard Time", 720}, {"NZDT", "New Zealand Daylight Time", 780},
}

func zoneName(abbreviation string, offset int64, long bool) string {
	for _, z := range namedZones {
		if long && z.short == abbreviation && z.minutes*civil.Minute == offset {
			return z.long
		}
	}
	return abbreviation
}
