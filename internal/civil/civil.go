// Package civil is the proleptic Gregorian calendar, on days and microseconds since 1970.
package civil

// Lengths of time, in microseconds.
const (
	Milli  = 1000
	Second = 1000 * Milli
	Minute = 60 * Second
	Hour   = 60 * Minute
	Day    = 24 * Hour
)

// FloorDiv divides by a positive y, and rounds down.
func FloorDiv(x, y int64) int64 { return x/y + (x%y)>>63 }

// FloorMod is the remainder of FloorDiv, which is never negative.
func FloorMod(x, y int64) int64 { return x%y + (x%y)>>63&y }

// The calendar repeats every era of 400 years. Years are counted from March, so that the leap day
// comes last, and from so many eras ago that every 32-bit date is positive.
const (
	eraDays   = 146097
	erasBack  = 1 << 15
	epochDays = 719468 + erasBack*eraDays
)

// Date splits a count of days into year, month and day.
func Date(days int64) (year, month, day int64) {
	quarters := 4*uint64(days+epochDays) + 3
	century, rest := quarters/eraDays, uint32(quarters%eraDays)|3
	years, dayOfYear := rest/1461, rest%1461/4
	packed := 2141*dayOfYear + 197913
	year = int64(100*century) + int64(years) - 400*erasBack
	month = int64(packed >> 16)
	day = int64(packed&0xffff/2141) + 1
	nextYear := (12 - month) >> 63
	return year - nextYear, month - 12&nextYear, day
}

// Days undoes Date.
func Days(year, month, day int64) int64 {
	early := (month - 3) >> 63
	y, m := uint64(year+early+400*erasBack), month+12&early
	return int64(y*1461/4-y/100+y/400) + (979*m-2919)>>5 + day - 1 - epochDays
}

// MonthDays is the length of a month.
func MonthDays(year, month int64) int64 {
	switch {
	case month != 2:
		return 30 + (month+month>>3)&1
	case year%4 == 0 && (year%100 != 0 || year%400 == 0):
		return 29
	default:
		return 28
	}
}

// ValidDays is Days for a date that may not exist, or may not fit 32 bits.
func ValidDays(year, month, day int64) (int64, bool) {
	if year < -6e6 || year > 6e6 || month < 1 || month > 12 || day < 1 || day > 28 && day > MonthDays(year, month) {
		return 0, false
	}
	days := Days(year, month, day)
	return days, days == int64(int32(days))
}

// Micros joins a day and the microseconds since its start, if the sum fits 64 bits.
func Micros(days, clock int64) (int64, bool) {
	micros := days*Day + clock
	return micros, FloorDiv(micros, Day) == days+FloorDiv(clock, Day)
}

// AddMonths keeps the day of the month, or takes the last one of a shorter month.
func AddMonths(days, months int64) int64 {
	year, month, day := Date(days)
	months += year*12 + month - 1
	year, month = FloorDiv(months, 12), FloorMod(months, 12)+1
	return Days(year, month, min(day, MonthDays(year, month)))
}

// Weekday counts from 0 for Monday.
func Weekday(days int64) int64 { return FloorMod(days+3, 7) }

// YearDay counts from 1 for the first of January.
func YearDay(days int64) int64 {
	year, _, _ := Date(days)
	return days - Days(year, 1, 1) + 1
}

// Week gives the ISO week, which belongs to the year of its Thursday.
func Week(days int64) (year, week int64) {
	thursday := days - Weekday(days) + 3
	year, _, _ = Date(thursday)
	return year, (thursday-Days(year, 1, 1))/7 + 1
}
