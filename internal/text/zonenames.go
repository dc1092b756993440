package text

import "github.com/shoal-engine/shoal/internal/civil"

// namedZones gives the long names of common abbreviations, which tzdata lacks. As in Java, a name
// is read as a region, whatever the season. Where two share an abbreviation, the first is read.
// The pattern letter z reads these before Java's three-letter ids, in which AST, ART and others mean other places.
var namedZones = [...]struct {
	short, long string
	minutes     int64
	region      string
}{
	{"UTC", "Coordinated Universal Time", 0, "UTC"},
	{"GMT", "Greenwich Mean Time", 0, "UTC"},
	{"EST", "Eastern Standard Time", -300, "America/New_York"},
	{"EDT", "Eastern Daylight Time", -240, "America/New_York"},
	{"CST", "Central Standard Time", -360, "America/Chicago"},
	{"CDT", "Central Daylight Time", -300, "America/Chicago"},
	{"MST", "Mountain Standard Time", -420, "America/Denver"},
	{"MDT", "Mountain Daylight Time", -360, "America/Denver"},
	{"PST", "Pacific Standard Time", -480, "America/Los_Angeles"},
	{"PDT", "Pacific Daylight Time", -420, "America/Los_Angeles"},
	{"AKST", "Alaska Standard Time", -540, "America/Anchorage"},
	{"AKDT", "Alaska Daylight Time", -480, "America/Anchorage"},
	{"AEST", "Australian Eastern Standard Time", 600, "Australia/Sydney"},
	{"AEDT", "Australian Eastern Daylight Time", 660, "Australia/Sydney"},
	{"NZST", "New Zealand Standard Time", 720, "Pacific/Auckland"},
	{"NZDT", "New Zealand Daylight Time", 780, "Pacific/Auckland"},
	{"WET", "Western European Standard Time", 0, "Europe/Lisbon"},
	{"WEST", "Western European Summer Time", 60, "Europe/Lisbon"},
	{"CET", "Central European Standard Time", 60, "Europe/Paris"},
	{"CEST", "Central European Summer Time", 120, "Europe/Paris"},
	{"EET", "Eastern European Standard Time", 120, "Europe/Bucharest"},
	{"EEST", "Eastern European Summer Time", 180, "Europe/Bucharest"},
	{"HST", "Hawaii Standard Time", -600, "Pacific/Honolulu"},
	{"BST", "British Summer Time", 60, "Europe/London"},
	{"MSK", "Moscow Standard Time", 180, "Europe/Moscow"},
	{"IST", "India Standard Time", 330, "Asia/Kolkata"},
	{"CST", "China Standard Time", 480, "Asia/Shanghai"},
	{"HKT", "Hong Kong Standard Time", 480, "Asia/Hong_Kong"},
	{"JST", "Japan Standard Time", 540, "Asia/Tokyo"},
	{"KST", "Korean Standard Time", 540, "Asia/Seoul"},
	{"AST", "Atlantic Standard Time", -240, "America/Halifax"},
	{"ADT", "Atlantic Daylight Time", -180, "America/Halifax"},
	{"NST", "Newfoundland Standard Time", -210, "America/St_Johns"},
	{"NDT", "Newfoundland Daylight Time", -150, "America/St_Johns"},
	{"SST", "Samoa Standard Time", -660, "Pacific/Pago_Pago"},
	{"ACT", "Acre Standard Time", -300, "America/Rio_Branco"},
	{"ART", "Argentina Standard Time", -180, "America/Argentina/Buenos_Aires"},
	{"BRT", "Brasilia Standard Time", -180, "America/Sao_Paulo"},
	{"COT", "Colombia Standard Time", -300, "America/Bogota"},
	{"ECT", "Ecuador Time", -300, "America/Guayaquil"}, //nolint:misspell // a zone
	{"PET", "Peru Standard Time", -300, "America/Lima"},
	{"WAT", "West Africa Standard Time", 60, "Africa/Lagos"},
	{"CAT", "Central Africa Time", 120, "Africa/Maputo"},
	{"EAT", "East Africa Time", 180, "Africa/Nairobi"},
	{"SAST", "South Africa Standard Time", 120, "Africa/Johannesburg"},
	{"TRT", "Turkey Time", 180, "Europe/Istanbul"},
	{"PKT", "Pakistan Standard Time", 300, "Asia/Karachi"},
	{"NPT", "Nepal Time", 345, "Asia/Kathmandu"},
	{"ICT", "Indochina Time", 420, "Asia/Bangkok"},
	{"WIB", "Western Indonesia Time", 420, "Asia/Jakarta"},
	{"MYT", "Malaysia Time", 480, "Asia/Kuching"},
	{"SGT", "Singapore Standard Time", 480, "Asia/Singapore"},
	{"AWST", "Australian Western Standard Time", 480, "Australia/Perth"},
	{"ACDT", "Australian Central Daylight Time", 630, "Australia/Adelaide"},
}

func zoneName(abbreviation string, offset int64, long bool) string {
	for _, z := range namedZones {
		if long && z.short == abbreviation && z.minutes*civil.Minute == offset {
			return z.long
		}
	}
	return abbreviation
}
