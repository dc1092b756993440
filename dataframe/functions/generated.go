// Code generated from the table of functions by go generate. DO NOT EDIT.

package functions

// Abs drops the sign of a number or an interval.
func Abs(col any) Column { return Call("abs", col) }

// Acos is the inverse cosine.
func Acos(col any) Column { return Call("acos", col) }

// Acosh is the inverse hyperbolic cosine.
func Acosh(col any) Column { return Call("acosh", col) }

// AddMonths adds months, and stops at the end of a shorter month.
func AddMonths(date, months any) Column { return Call("add_months", date, months) }

// AesDecrypt reverses aes_encrypt. The optional arguments are mode, padding and aad. A string for mode or
// padding is a literal.
func AesDecrypt(col, key any, optional ...any) Column {
	return call("aes_decrypt", literalsFrom(0, optional), col, key)
}

// AesEncrypt encrypts with AES in the mode GCM, which is the default, CBC or ECB; the result starts with the
// iv, which by default is random. The optional arguments are mode, padding, iv and aad. A string for mode or
// padding is a literal.
func AesEncrypt(col, key any, optional ...any) Column {
	return call("aes_encrypt", literalsFrom(0, optional), col, key)
}

// Aggregate folds an array: merge takes the result so far and an element, and finish converts the last
// result.
func Aggregate(array, start any, merge func(Column, Column) Column, finish ...any) Column {
	return call("aggregate", finish, array, start, merge)
}

// Any tells whether some value is true.
func Any(col any) Column { return Call("any", col) }

// AnyValue is the value in some row.
func AnyValue(col any, ignoreNulls ...any) Column { return call("any_value", ignoreNulls, col) }

// ApproxCountDistinct estimates the number of distinct values, by default with a standard error of 5%.
func ApproxCountDistinct(col any, relativeError ...any) Column {
	return call("approx_count_distinct", relativeError, col)
}

// ApproxPercentile is the value at about a fraction from 0 to 1, or at each of an array of them, with its
// rank within about 1/accuracy.
func ApproxPercentile(col, fraction any, accuracy ...any) Column {
	return call("approx_percentile", accuracy, col, fraction)
}

// Array makes an array.
func Array(cols ...any) Column { return call("array", cols) }

// ArrayAgg gathers the values that are not NULL in an array.
func ArrayAgg(col any) Column { return Call("array_agg", col) }

// ArrayAppend adds an element at the end. A string for value is a literal.
func ArrayAppend(array, value any) Column { return Call("array_append", array, Lit(value)) }

// ArrayCompact drops the NULL elements.
func ArrayCompact(array any) Column { return Call("array_compact", array) }

// ArrayContains tells whether an array holds a value; it is NULL if a NULL element might be the one. A string
// for value is a literal.
func ArrayContains(array, value any) Column { return Call("array_contains", array, Lit(value)) }

// ArrayDistinct drops repeated elements.
func ArrayDistinct(array any) Column { return Call("array_distinct", array) }

// ArrayExcept gives the distinct elements of left that are not in right.
func ArrayExcept(left, right any) Column { return Call("array_except", left, right) }

// ArrayInsert inserts an element at pos, which counts from 1, or from the end if negative; gaps are NULL. A
// string for value is a literal.
func ArrayInsert(array, pos, value any) Column { return Call("array_insert", array, pos, Lit(value)) }

// ArrayIntersect gives the distinct elements that are in both arrays.
func ArrayIntersect(left, right any) Column { return Call("array_intersect", left, right) }

// ArrayJoin joins the elements as text, and skips NULLs unless nullText is given. A string for separator or
// nullText is a literal.
func ArrayJoin(array, separator any, nullText ...any) Column {
	return call("array_join", literalsFrom(0, nullText), array, Lit(separator))
}

// ArrayMax is the largest element that is not NULL.
func ArrayMax(array any) Column { return Call("array_max", array) }

// ArrayMin is the smallest element that is not NULL.
func ArrayMin(array any) Column { return Call("array_min", array) }

// ArrayPosition is where a value first occurs, counting from 1, or 0. A string for value is a literal.
func ArrayPosition(array, value any) Column { return Call("array_position", array, Lit(value)) }

// ArrayPrepend adds an element at the start. A string for value is a literal.
func ArrayPrepend(array, value any) Column { return Call("array_prepend", array, Lit(value)) }

// ArrayRemove drops the elements that equal a value. A string for value is a literal.
func ArrayRemove(array, value any) Column { return Call("array_remove", array, Lit(value)) }

// ArrayRepeat makes an array of so many copies.
func ArrayRepeat(col, count any) Column { return Call("array_repeat", col, count) }

// ArraySize counts an array's elements.
func ArraySize(array any) Column { return Call("array_size", array) }

// ArraySort sorts an array with NULLs last, or by a function of two elements that is negative, zero or
// positive.
func ArraySort(array any, comparator ...any) Column { return call("array_sort", comparator, array) }

// ArrayUnion gives the distinct elements that are in either array.
func ArrayUnion(left, right any) Column { return Call("array_union", left, right) }

// ArraysOverlap tells whether two arrays share an element; it is NULL if a NULL element might be one.
func ArraysOverlap(left, right any) Column { return Call("arrays_overlap", left, right) }

// ArraysZip pairs up the arrays' elements in structs, with NULL where one is shorter.
func ArraysZip(arrays ...any) Column { return call("arrays_zip", arrays) }

// ASCII is the code point of the first character, or 0.
func ASCII(str any) Column { return Call("ascii", str) }

// Asin is the inverse sine.
func Asin(col any) Column { return Call("asin", col) }

// Asinh is the inverse hyperbolic sine.
func Asinh(col any) Column { return Call("asinh", col) }

// AssertTrue fails the statement unless a condition is true. A string for message is a literal.
func AssertTrue(condition any, message ...any) Column {
	return call("assert_true", literalsFrom(0, message), condition)
}

// Atan is the inverse tangent.
func Atan(col any) Column { return Call("atan", col) }

// Atan2 is the angle of the point (x, y).
func Atan2(y, x any) Column { return Call("atan2", y, x) }

// Atanh is the inverse hyperbolic tangent.
func Atanh(col any) Column { return Call("atanh", col) }

// Avg is the mean of numbers or intervals.
func Avg(col any) Column { return Call("avg", col) }

// Base64 writes bytes in Base64, in lines of 76 characters.
func Base64(col any) Column { return Call("base64", col) }

// Bigint casts a value to bigint.
func Bigint(col any) Column { return Call("bigint", col) }

// Bin writes a bigint in binary digits.
func Bin(col any) Column { return Call("bin", col) }

// Binary casts a value to binary.
func Binary(col any) Column { return Call("binary", col) }

// BitAnd is the bitwise AND of all values.
func BitAnd(col any) Column { return Call("bit_and", col) }

// BitCount counts the bits that are set.
func BitCount(col any) Column { return Call("bit_count", col) }

// BitGet is one bit, counting from 0 for the lowest.
func BitGet(col, pos any) Column { return Call("bit_get", col, pos) }

// BitLength counts bits.
func BitLength(str any) Column { return Call("bit_length", str) }

// BitOr is the bitwise OR of all values.
func BitOr(col any) Column { return Call("bit_or", col) }

// BitXor is the bitwise XOR of all values.
func BitXor(col any) Column { return Call("bit_xor", col) }

// BitmapAndAgg is the intersection of bitmaps.
func BitmapAndAgg(bitmap any) Column { return Call("bitmap_and_agg", bitmap) }

// BitmapBitPosition is an integer's place within its bitmap.
func BitmapBitPosition(col any) Column { return Call("bitmap_bit_position", col) }

// BitmapBucketNumber is the number of the bitmap that holds an integer.
func BitmapBucketNumber(col any) Column { return Call("bitmap_bucket_number", col) }

// BitmapConstructAgg is the bitmap with the given bits set.
func BitmapConstructAgg(position any) Column { return Call("bitmap_construct_agg", position) }

// BitmapCount counts the bits that are set.
func BitmapCount(bitmap any) Column { return Call("bitmap_count", bitmap) }

// BitmapOrAgg is the union of bitmaps.
func BitmapOrAgg(bitmap any) Column { return Call("bitmap_or_agg", bitmap) }

// BoolAnd tells whether all values are true.
func BoolAnd(col any) Column { return Call("bool_and", col) }

// BoolOr tells whether some value is true.
func BoolOr(col any) Column { return Call("bool_or", col) }

// Boolean casts a value to boolean.
func Boolean(col any) Column { return Call("boolean", col) }

// Bround rounds to so many places after the point, and a half to the even digit.
func Bround(col any, places ...any) Column { return call("bround", places, col) }

// Btrim drops spaces, or the given characters, from both ends. A string for characters is a literal.
func Btrim(str any, characters ...any) Column { return call("btrim", literalsFrom(0, characters), str) }

// Cardinality counts the elements of an array or the entries of a map.
func Cardinality(col any) Column { return Call("cardinality", col) }

// Cbrt is the cube root.
func Cbrt(col any) Column { return Call("cbrt", col) }

// Ceil rounds up.
func Ceil(col any, places ...any) Column { return call("ceil", places, col) }

// Ceiling rounds up.
func Ceiling(col any, places ...any) Column { return call("ceiling", places, col) }

// Char is the character whose code is the argument modulo 256.
func Char(code any) Column { return Call("char", code) }

// CharLength counts the characters of a string, or the bytes of a binary.
func CharLength(str any) Column { return Call("char_length", str) }

// CharacterLength counts the characters of a string, or the bytes of a binary.
func CharacterLength(str any) Column { return Call("character_length", str) }

// Chr is the character whose code is the argument modulo 256.
func Chr(code any) Column { return Call("chr", code) }

// Coalesce is the first argument that is not NULL.
func Coalesce(cols ...any) Column { return call("coalesce", cols) }

// CollectList gathers the values that are not NULL in an array.
func CollectList(col any) Column { return Call("collect_list", col) }

// CollectSet gathers the distinct values that are not NULL in an array.
func CollectSet(col any) Column { return Call("collect_set", col) }

// Concat joins strings, binaries or arrays.
func Concat(cols ...any) Column { return call("concat", cols) }

// ConcatWs joins strings and arrays of strings with a separator, and skips NULLs. A string for separator is a
// literal.
func ConcatWs(separator any, cols ...any) Column { return call("concat_ws", cols, Lit(separator)) }

// Contains tells whether str contains part. A string for part is a literal.
func Contains(str, part any) Column { return Call("contains", str, Lit(part)) }

// Conv rewrites a number in another base, as signed if toBase is negative.
func Conv(number, fromBase, toBase any) Column { return Call("conv", number, fromBase, toBase) }

// Corr is Pearson's correlation, or NULL if either side is constant.
func Corr(y, x any) Column { return Call("corr", y, x) }

// Cos is the cosine.
func Cos(radians any) Column { return Call("cos", radians) }

// Cosh is the hyperbolic cosine.
func Cosh(col any) Column { return Call("cosh", col) }

// Cot is the cotangent.
func Cot(radians any) Column { return Call("cot", radians) }

// CountIf counts the rows in which a condition is true.
func CountIf(condition any) Column { return Call("count_if", condition) }

// CovarPop is the covariance of a whole population.
func CovarPop(y, x any) Column { return Call("covar_pop", y, x) }

// CovarSamp is the covariance of a sample.
func CovarSamp(y, x any) Column { return Call("covar_samp", y, x) }

// CRC32 is the CRC-32 checksum.
func CRC32(col any) Column { return Call("crc32", col) }

// Csc is the cosecant.
func Csc(radians any) Column { return Call("csc", radians) }

// CumeDist is the share of rows that sort before this one or tie with it.
func CumeDist() Column { return Call("cume_dist") }

// Curdate is the date on which the statement began.
func Curdate() Column { return Call("curdate") }

// CurrentCatalog names the catalog.
func CurrentCatalog() Column { return Call("current_catalog") }

// CurrentDatabase names the current schema.
func CurrentDatabase() Column { return Call("current_database") }

// CurrentDate is the date on which the statement began.
func CurrentDate() Column { return Call("current_date") }

// CurrentSchema names the current schema.
func CurrentSchema() Column { return Call("current_schema") }

// CurrentTimestamp is the time at which the statement began.
func CurrentTimestamp() Column { return Call("current_timestamp") }

// CurrentTimezone is the session's time zone.
func CurrentTimezone() Column { return Call("current_timezone") }

// CurrentUser names the account that runs the process.
func CurrentUser() Column { return Call("current_user") }

// Date casts a value to date.
func Date(col any) Column { return Call("date", col) }

// DateAdd adds days to a date.
func DateAdd(date, days any) Column { return Call("date_add", date, days) }

// DateDiff counts the days from start to end.
func DateDiff(end, start any) Column { return Call("date_diff", end, start) }

// DateFormat writes a timestamp by a pattern such as yyyy-MM-dd HH:mm. A string for pattern is a literal.
func DateFormat(timestamp, pattern any) Column { return Call("date_format", timestamp, Lit(pattern)) }

// DateFromUnixDate is the date so many days after the start of 1970.
func DateFromUnixDate(days any) Column { return Call("date_from_unix_date", days) }

// DatePart takes a field, such as YEAR, DOW or SECOND, from a date, a timestamp or an interval. A string for
// field is a literal.
func DatePart(field, source any) Column { return Call("date_part", Lit(field), source) }

// DateSub subtracts days from a date.
func DateSub(date, days any) Column { return Call("date_sub", date, days) }

// DateTrunc cuts a timestamp back to the start of a unit, from YEAR down to MICROSECOND. A string for unit is
// a literal.
func DateTrunc(unit, timestamp any) Column { return Call("date_trunc", Lit(unit), timestamp) }

// Day is the day of the month.
func Day(date any) Column { return Call("day", date) }

// DayName names the day of the week in three letters.
func DayName(date any) Column { return Call("dayname", date) }

// DayOfMonth is the day of the month.
func DayOfMonth(date any) Column { return Call("dayofmonth", date) }

// DayOfWeek is the day of the week, from 1 for Sunday.
func DayOfWeek(date any) Column { return Call("dayofweek", date) }

// DayOfYear is the day of the year, from 1.
func DayOfYear(date any) Column { return Call("dayofyear", date) }

// Decimal casts a value to decimal(10,0).
func Decimal(col any) Column { return Call("decimal", col) }

// Decode reads bytes in a charset; or, given pairs of a search and a result and perhaps a default, picks the
// result whose search equals col. A string for args is a literal.
func Decode(col any, args ...any) Column { return call("decode", literalsFrom(0, args), col) }

// Degrees converts radians to degrees.
func Degrees(radians any) Column { return Call("degrees", radians) }

// DenseRank is rank without gaps after ties.
func DenseRank() Column { return Call("dense_rank") }

// Div divides and drops the fraction, giving a bigint.
func Div(left, right any) Column { return Call("div", left, right) }

// Double casts a value to double.
func Double(col any) Column { return Call("double", col) }

// E is Euler's number.
func E() Column { return Call("e") }

// ElementAt is an array's element, counting from 1, or from the end if negative, or a map's value. A string
// for key is a literal.
func ElementAt(col, key any) Column { return Call("element_at", col, Lit(key)) }

// Elt is the argument at index, counting from 1.
func Elt(index any, cols ...any) Column { return call("elt", cols, index) }

// Encode gives a string's bytes in US-ASCII, ISO-8859-1, UTF-8, UTF-16, UTF-16BE, UTF-16LE or UTF-32. A
// string for charset is a literal.
func Encode(str, charset any) Column { return Call("encode", str, Lit(charset)) }

// EndsWith tells whether str ends with suffix. A string for suffix is a literal.
func EndsWith(str, suffix any) Column { return Call("endswith", str, Lit(suffix)) }

// EqualNull is like =, but NULL equals NULL and differs from all else.
func EqualNull(left, right any) Column { return Call("equal_null", left, right) }

// Every tells whether all values are true.
func Every(col any) Column { return Call("every", col) }

// Exists tells whether a function is true for some element.
func Exists(array any, lambda func(Column) Column) Column { return Call("exists", array, lambda) }

// Exp is e to the given power.
func Exp(col any) Column { return Call("exp", col) }

// Explode makes a row of each element of an array, or each entry of a map.
func Explode(col any) Column { return Call("explode", col) }

// ExplodeOuter is explode, but with a row of NULLs where there would be none.
func ExplodeOuter(col any) Column { return Call("explode_outer", col) }

// Expm1 is exp(col) - 1, exact near zero.
func Expm1(col any) Column { return Call("expm1", col) }

// Extract takes a field, such as YEAR, DOW or SECOND, from a date, a timestamp or an interval. A string for
// field is a literal.
func Extract(field, source any) Column { return Call("extract", Lit(field), source) }

// Factorial is the factorial of 0 to 20, and otherwise NULL.
func Factorial(col any) Column { return Call("factorial", col) }

// Filter keeps the elements for which a function of the element, and perhaps its index, is true.
func Filter(array, lambda any) Column { return Call("filter", array, lambda) }

// FindInSet is the place of item in a comma-separated list, counting from 1, or 0. A string for item is a
// literal.
func FindInSet(item, list any) Column { return Call("find_in_set", Lit(item), list) }

// First is the value in the first row.
func First(col any, ignoreNulls ...any) Column { return call("first", ignoreNulls, col) }

// FirstValue is the value in the first row.
func FirstValue(col any, ignoreNulls ...any) Column { return call("first_value", ignoreNulls, col) }

// Flatten joins an array of arrays into one.
func Flatten(arrays any) Column { return Call("flatten", arrays) }

// Float casts a value to float.
func Float(col any) Column { return Call("float", col) }

// Floor rounds down.
func Floor(col any, places ...any) Column { return call("floor", places, col) }

// ForAll tells whether a function is true for every element.
func ForAll(array any, lambda func(Column) Column) Column { return Call("forall", array, lambda) }

// FormatNumber writes a number with commas and so many places, or by a pattern such as #,##0.00. A string for
// format is a literal.
func FormatNumber(col, format any) Column { return Call("format_number", col, Lit(format)) }

// FormatString fills in a format with Java's %s, %d, %f, %e, %g, %x, %o, %c and %b. A string for format is a
// literal.
func FormatString(format any, cols ...any) Column { return call("format_string", cols, Lit(format)) }

// FromCSV reads one row of CSV as a struct; what does not fit is NULL unless the option mode is FAILFAST. A
// string for schema is a literal.
func FromCSV(csv, schema any, options ...any) Column {
	return call("from_csv", options, csv, Lit(schema))
}

// FromJSON reads JSON as a struct, an array, a map or a variant; what does not fit is NULL unless the option
// mode is FAILFAST. A string for schema is a literal.
func FromJSON(json, schema any, options ...any) Column {
	return call("from_json", options, json, Lit(schema))
}

// FromUnixtime writes the time so many seconds after the start of 1970. A string for pattern is a literal.
func FromUnixtime(seconds any, pattern ...any) Column {
	return call("from_unixtime", literalsFrom(0, pattern), seconds)
}

// FromUTCTimestamp moves a time in UTC to what the zone's clock then shows. A string for zone is a literal.
func FromUTCTimestamp(timestamp, zone any) Column {
	return Call("from_utc_timestamp", timestamp, Lit(zone))
}

// Get is the element at index, counting from 0, or NULL if there is none.
func Get(array, index any) Column { return Call("get", array, index) }

// GetJSONObject takes what a path such as $.items[0].sku or $.items[*] leads to, as text. A string for path
// is a literal.
func GetJSONObject(json, path any) Column { return Call("get_json_object", json, Lit(path)) }

// Getbit is one bit, counting from 0 for the lowest.
func Getbit(col, pos any) Column { return Call("getbit", col, pos) }

// Greatest is the largest argument that is not NULL.
func Greatest(first any, others ...any) Column { return call("greatest", others, first) }

// Grouping is 1 where a ROLLUP, CUBE or GROUPING SETS has left a column out, and else 0.
func Grouping(col any) Column { return Call("grouping", col) }

// GroupingID has a bit for each grouping column, set as by grouping.
func GroupingID(cols ...any) Column { return call("grouping_id", cols) }

// Hash is Spark's 32-bit Murmur3 hash of the arguments.
func Hash(cols ...any) Column { return call("hash", cols) }

// Hex writes a bigint, or the bytes of a string, in hexadecimal.
func Hex(col any) Column { return Call("hex", col) }

// HistogramNumeric estimates a histogram, as an array of each bin's centre x and height y.
func HistogramNumeric(col, bins any) Column { return Call("histogram_numeric", col, bins) }

// Hour is the hour of a timestamp.
func Hour(timestamp any) Column { return Call("hour", timestamp) }

// Hypot is the square root of x*x + y*y.
func Hypot(x, y any) Column { return Call("hypot", x, y) }

// If is then if the condition is true, and else otherwise. A string for then or otherwise is a literal.
func If(condition, then, otherwise any) Column {
	return Call("if", condition, Lit(then), Lit(otherwise))
}

// Iff is then if the condition is true, and else otherwise. A string for then or otherwise is a literal.
func Iff(condition, then, otherwise any) Column {
	return Call("iff", condition, Lit(then), Lit(otherwise))
}

// IfNull replaces NULL.
func IfNull(col, otherwise any) Column { return Call("ifnull", col, otherwise) }

// ILike is like without regard to letter case. A string for pattern or escape is a literal.
func ILike(str, pattern any, escape ...any) Column {
	return call("ilike", literalsFrom(0, escape), str, Lit(pattern))
}

// Initcap capitalises each word and lowers the rest.
func Initcap(str any) Column { return Call("initcap", str) }

// Inline makes a row of each struct in an array.
func Inline(array any) Column { return Call("inline", array) }

// InlineOuter is inline, but with a row of NULLs where there would be none.
func InlineOuter(array any) Column { return Call("inline_outer", array) }

// InputFileBlockLength is the size of the file that the row came from, or -1.
func InputFileBlockLength() Column { return Call("input_file_block_length") }

// InputFileBlockStart is 0 for a row of a file, since a file counts as one block, and else -1.
func InputFileBlockStart() Column { return Call("input_file_block_start") }

// InputFileName is the path of the file that the row came from.
func InputFileName() Column { return Call("input_file_name") }

// Instr is where part first occurs, counting from 1, or 0. A string for part is a literal.
func Instr(str, part any) Column { return Call("instr", str, Lit(part)) }

// Int casts a value to int.
func Int(col any) Column { return Call("int", col) }

// IsValidUtf8 tells whether a string is valid UTF-8.
func IsValidUtf8(str any) Column { return Call("is_valid_utf8", str) }

// IsVariantNull is true of JSON's null in a variant, and false of all else, including NULL.
func IsVariantNull(v any) Column { return Call("is_variant_null", v) }

// IsNaN tells whether a value is NaN; NULL is not.
func IsNaN(col any) Column { return Call("isnan", col) }

// IsNotNull tells whether a value is not NULL.
func IsNotNull(col any) Column { return Call("isnotnull", col) }

// IsNull tells whether a value is NULL.
func IsNull(col any) Column { return Call("isnull", col) }

// JSONArrayLength counts the elements of a JSON array, and is NULL for other text.
func JSONArrayLength(json any) Column { return Call("json_array_length", json) }

// JSONObjectKeys lists the keys of a JSON object, and is NULL for other text.
func JSONObjectKeys(json any) Column { return Call("json_object_keys", json) }

// JSONTuple makes a row of the values of some keys of a JSON object. A string for keys is a literal.
func JSONTuple(json any, keys ...any) Column { return call("json_tuple", literalsFrom(0, keys), json) }

// Kurtosis measures how much heavier the tails are than a normal distribution's.
func Kurtosis(col any) Column { return Call("kurtosis", col) }

// Lag is the value so many rows, by default one, before this one. The optional arguments are offset and
// otherwise. A string for otherwise is a literal.
func Lag(col any, optional ...any) Column { return call("lag", literalsFrom(1, optional), col) }

// Last is the value in the last row.
func Last(col any, ignoreNulls ...any) Column { return call("last", ignoreNulls, col) }

// LastDay is the last day of a date's month.
func LastDay(date any) Column { return Call("last_day", date) }

// LastValue is the value in the last row.
func LastValue(col any, ignoreNulls ...any) Column { return call("last_value", ignoreNulls, col) }

// Lcase converts to lower case.
func Lcase(str any) Column { return Call("lcase", str) }

// Lead is the value so many rows, by default one, after this one. The optional arguments are offset and
// otherwise. A string for otherwise is a literal.
func Lead(col any, optional ...any) Column { return call("lead", literalsFrom(1, optional), col) }

// Least is the smallest argument that is not NULL.
func Least(first any, others ...any) Column { return call("least", others, first) }

// Left takes the first characters.
func Left(str, length any) Column { return Call("left", str, length) }

// Len counts the characters of a string, or the bytes of a binary.
func Len(str any) Column { return Call("len", str) }

// Length counts the characters of a string, or the bytes of a binary.
func Length(str any) Column { return Call("length", str) }

// Levenshtein is the edit distance, or -1 if that is above threshold.
func Levenshtein(left, right any, threshold ...any) Column {
	return call("levenshtein", threshold, left, right)
}

// Like matches a pattern in which % is any text and _ is any character. A string for pattern or escape is a
// literal.
func Like(str, pattern any, escape ...any) Column {
	return call("like", literalsFrom(0, escape), str, Lit(pattern))
}

// Listagg joins the values that are not NULL; WITHIN GROUP (ORDER BY ...) orders them. A string for separator
// is a literal.
func Listagg(col any, separator ...any) Column {
	return call("listagg", literalsFrom(0, separator), col)
}

// Ln is the natural logarithm, or NULL unless col is positive.
func Ln(col any) Column { return Call("ln", col) }

// LocalTimestamp is the wall-clock time at which the statement began.
func LocalTimestamp() Column { return Call("localtimestamp") }

// Locate is where part first occurs at or after pos, counting from 1, or 0. A string for part is a literal.
func Locate(part, str any, pos ...any) Column { return call("locate", pos, Lit(part), str) }

// Log10 is the logarithm to base 10, or NULL unless col is positive.
func Log10(col any) Column { return Call("log10", col) }

// Log1p is ln(1 + col), exact near zero.
func Log1p(col any) Column { return Call("log1p", col) }

// Log2 is the logarithm to base 2, or NULL unless col is positive.
func Log2(col any) Column { return Call("log2", col) }

// Lower converts to lower case.
func Lower(str any) Column { return Call("lower", str) }

// Lpad pads at the start, or cuts, to a length. A string for pad is a literal.
func Lpad(str, length any, pad ...any) Column { return call("lpad", literalsFrom(0, pad), str, length) }

// LuhnCheck tells whether a string of digits passes Luhn's check.
func LuhnCheck(str any) Column { return Call("luhn_check", str) }

// MakeDate makes a date from its fields.
func MakeDate(year, month, day any) Column { return Call("make_date", year, month, day) }

// MakeDTInterval makes a day-time interval. The optional arguments are days, hours, minutes and seconds.
func MakeDTInterval(optional ...any) Column { return call("make_dt_interval", optional) }

// MakeInterval makes an interval of months, days and time. The optional arguments are years, months, weeks,
// days, hours, minutes and seconds.
func MakeInterval(optional ...any) Column { return call("make_interval", optional) }

// MakeTimestamp makes a timestamp from its fields. A string for zone is a literal.
func MakeTimestamp(year, month, day, hour, minute, second any, zone ...any) Column {
	return call("make_timestamp", literalsFrom(0, zone), year, month, day, hour, minute, second)
}

// MakeTimestampLTZ makes a timestamp from its fields. A string for zone is a literal.
func MakeTimestampLTZ(year, month, day, hour, minute, second any, zone ...any) Column {
	return call("make_timestamp_ltz", literalsFrom(0, zone), year, month, day, hour, minute, second)
}

// MakeTimestampNTZ makes a timestamp without a zone from its fields.
func MakeTimestampNTZ(year, month, day, hour, minute, second any) Column {
	return Call("make_timestamp_ntz", year, month, day, hour, minute, second)
}

// MakeValidUtf8 puts U+FFFD in place of each broken sequence of UTF-8.
func MakeValidUtf8(str any) Column { return Call("make_valid_utf8", str) }

// MakeYMInterval makes a year-month interval. The optional arguments are years and months.
func MakeYMInterval(optional ...any) Column { return call("make_ym_interval", optional) }

// Map makes a map from keys and values in turn.
func Map(keysAndValues ...any) Column { return call("map", keysAndValues) }

// MapConcat joins maps.
func MapConcat(maps ...any) Column { return call("map_concat", maps) }

// MapContainsKey tells whether a map has a key. A string for key is a literal.
func MapContainsKey(col, key any) Column { return Call("map_contains_key", col, Lit(key)) }

// MapEntries lists a map's entries as structs of key and value.
func MapEntries(col any) Column { return Call("map_entries", col) }

// MapFilter keeps the entries for which a function of key and value is true.
func MapFilter(col any, lambda func(Column, Column) Column) Column {
	return Call("map_filter", col, lambda)
}

// MapFromArrays makes a map from an array of keys and one of values.
func MapFromArrays(keys, values any) Column { return Call("map_from_arrays", keys, values) }

// MapFromEntries makes a map from an array of structs of key and value.
func MapFromEntries(entries any) Column { return Call("map_from_entries", entries) }

// MapKeys lists a map's keys.
func MapKeys(col any) Column { return Call("map_keys", col) }

// MapValues lists a map's values.
func MapValues(col any) Column { return Call("map_values", col) }

// MapZipWith merges two maps by a function of a key and its two values.
func MapZipWith(left, right any, lambda func(Column, Column, Column) Column) Column {
	return Call("map_zip_with", left, right, lambda)
}

// Mask hides letters and digits behind X, x and n, or the given characters; NULL keeps a kind. The optional
// arguments are upper, lower, digit and other. A string for upper, lower, digit or other is a literal.
func Mask(str any, optional ...any) Column { return call("mask", literalsFrom(0, optional), str) }

// Max is the largest value.
func Max(col any) Column { return Call("max", col) }

// MaxBy is the value of col in the row with the largest key.
func MaxBy(col, key any) Column { return Call("max_by", col, key) }

// MD5 is the MD5 digest, in hexadecimal.
func MD5(col any) Column { return Call("md5", col) }

// Mean is the mean of numbers or intervals.
func Mean(col any) Column { return Call("mean", col) }

// Median is the middle value, or the mean of the two in the middle.
func Median(col any) Column { return Call("median", col) }

// Min is the smallest value.
func Min(col any) Column { return Call("min", col) }

// MinBy is the value of col in the row with the smallest key.
func MinBy(col, key any) Column { return Call("min_by", col, key) }

// Minute is the minute of a timestamp.
func Minute(timestamp any) Column { return Call("minute", timestamp) }

// Mod is the remainder of left / right, with the sign of left.
func Mod(left, right any) Column { return Call("mod", left, right) }

// Mode is the most frequent value, and the smallest of those that tie.
func Mode(col any, deterministic ...any) Column { return call("mode", deterministic, col) }

// MonotonicallyIncreasingID is an id that is unique and increasing, but not consecutive.
func MonotonicallyIncreasingID() Column { return Call("monotonically_increasing_id") }

// Month is the month of a date, from 1 to 12.
func Month(date any) Column { return Call("month", date) }

// MonthName names the month in three letters.
func MonthName(date any) Column { return Call("monthname", date) }

// MonthsBetween counts months, with a fraction in months of 31 days, rounded to 8 places unless roundOff is
// false.
func MonthsBetween(end, start any, roundOff ...any) Column {
	return call("months_between", roundOff, end, start)
}

// Nanvl replaces NaN.
func Nanvl(col, otherwise any) Column { return Call("nanvl", col, otherwise) }

// Negative changes the sign of a number or an interval.
func Negative(col any) Column { return Call("negative", col) }

// NextDay is the first later date that falls on a weekday such as Mon. A string for weekday is a literal.
func NextDay(date, weekday any) Column { return Call("next_day", date, Lit(weekday)) }

// Now is the time at which the statement began.
func Now() Column { return Call("now") }

// NthValue is the value in the frame's nth row.
func NthValue(col, n any) Column { return Call("nth_value", col, n) }

// Ntile divides a partition's rows into buckets of equal size, numbered from 1.
func Ntile(buckets any) Column { return Call("ntile", buckets) }

// NullIf is col, or NULL if that equals other.
func NullIf(col, other any) Column { return Call("nullif", col, other) }

// NullIfZero replaces zero with NULL.
func NullIfZero(col any) Column { return Call("nullifzero", col) }

// Nvl replaces NULL.
func Nvl(col, otherwise any) Column { return Call("nvl", col, otherwise) }

// Nvl2 is then unless col is NULL, and else otherwise.
func Nvl2(col, then, otherwise any) Column { return Call("nvl2", col, then, otherwise) }

// OctetLength counts bytes.
func OctetLength(str any) Column { return Call("octet_length", str) }

// Overlay writes replacement over the characters from pos. A string for replacement is a literal.
func Overlay(str, replacement, pos any, length ...any) Column {
	return call("overlay", length, str, Lit(replacement), pos)
}

// ParseJSON reads JSON text as a variant.
func ParseJSON(json any) Column { return Call("parse_json", json) }

// ParseURL takes the PROTOCOL, AUTHORITY, USERINFO, HOST, PATH, QUERY, FILE or REF of a URL, or one key of
// its QUERY. A string for part or key is a literal.
func ParseURL(url, part any, key ...any) Column {
	return call("parse_url", literalsFrom(0, key), url, Lit(part))
}

// PercentRank is (rank - 1) / (rows - 1).
func PercentRank() Column { return Call("percent_rank") }

// Percentile is the exact percentile, interpolated, at a fraction from 0 to 1 or at each of an array of them.
func Percentile(col, fraction any, frequency ...any) Column {
	return call("percentile", frequency, col, fraction)
}

// PercentileApprox is the value at about a fraction from 0 to 1, or at each of an array of them, with its
// rank within about 1/accuracy.
func PercentileApprox(col, fraction any, accuracy ...any) Column {
	return call("percentile_approx", accuracy, col, fraction)
}

// PercentileCont is the interpolated percentile of the key in WITHIN GROUP (ORDER BY key).
func PercentileCont(fraction any) Column { return Call("percentile_cont", fraction) }

// PercentileDisc is the first key in WITHIN GROUP (ORDER BY key) that reaches a fraction of the rows.
func PercentileDisc(fraction any) Column { return Call("percentile_disc", fraction) }

// Pi is the number pi.
func Pi() Column { return Call("pi") }

// Pmod is the remainder of left / right, made positive by adding right.
func Pmod(left, right any) Column { return Call("pmod", left, right) }

// PosExplode is explode with each element's position, from 0.
func PosExplode(col any) Column { return Call("posexplode", col) }

// PosExplodeOuter is posexplode, but with a row of NULLs where there would be none.
func PosExplodeOuter(col any) Column { return Call("posexplode_outer", col) }

// Position is where part first occurs at or after pos, counting from 1, or 0. A string for part is a literal.
func Position(part, str any, pos ...any) Column { return call("position", pos, Lit(part), str) }

// Positive gives a number or an interval unchanged.
func Positive(col any) Column { return Call("positive", col) }

// Pow raises base to a power.
func Pow(base, exponent any) Column { return Call("pow", base, exponent) }

// Power raises base to a power.
func Power(base, exponent any) Column { return Call("power", base, exponent) }

// Printf fills in a format with Java's %s, %d, %f, %e, %g, %x, %o, %c and %b. A string for format is a
// literal.
func Printf(format any, cols ...any) Column { return call("printf", cols, Lit(format)) }

// Product multiplies numbers, as doubles.
func Product(col any) Column { return Call("product", col) }

// Quarter is the quarter of a date, from 1 to 4.
func Quarter(date any) Column { return Call("quarter", date) }

// Quote wraps a string in single quotes, with a backslash before each one inside.
func Quote(str any) Column { return Call("quote", str) }

// Radians converts degrees to radians.
func Radians(degrees any) Column { return Call("radians", degrees) }

// RaiseError fails the statement with a message. A string for message is a literal.
func RaiseError(message any) Column { return Call("raise_error", Lit(message)) }

// Rand is a random double from 0 up to 1.
func Rand(seed ...any) Column { return call("rand", seed) }

// Randn is a random double from the standard normal distribution.
func Randn(seed ...any) Column { return call("randn", seed) }

// Random is a random double from 0 up to 1.
func Random(seed ...any) Column { return call("random", seed) }

// Randstr is a random string of letters and digits.
func Randstr(length any, seed ...any) Column { return call("randstr", seed, length) }

// Rank is 1 plus the number of rows that sort before this one.
func Rank() Column { return Call("rank") }

// Reduce folds an array: merge takes the result so far and an element, and finish converts the last result.
func Reduce(array, start any, merge func(Column, Column) Column, finish ...any) Column {
	return call("reduce", finish, array, start, merge)
}

// Regexp tells whether a regular expression matches some part of str. A string for pattern is a literal.
func Regexp(str, pattern any) Column { return Call("regexp", str, Lit(pattern)) }

// RegexpCount counts the matches of a regular expression. A string for pattern is a literal.
func RegexpCount(str, pattern any) Column { return Call("regexp_count", str, Lit(pattern)) }

// RegexpExtract is a group, by default the first, of the first match, or an empty string. A string for
// pattern is a literal.
func RegexpExtract(str, pattern any, group ...any) Column {
	return call("regexp_extract", group, str, Lit(pattern))
}

// RegexpExtractAll lists a group, by default the first, of every match. A string for pattern is a literal.
func RegexpExtractAll(str, pattern any, group ...any) Column {
	return call("regexp_extract_all", group, str, Lit(pattern))
}

// RegexpInstr is where the first match starts, counting from 1, or 0. A string for pattern is a literal.
func RegexpInstr(str, pattern any, group ...any) Column {
	return call("regexp_instr", group, str, Lit(pattern))
}

// RegexpLike tells whether a regular expression matches some part of str. A string for pattern is a literal.
func RegexpLike(str, pattern any) Column { return Call("regexp_like", str, Lit(pattern)) }

// RegexpReplace replaces every match from pos on; in the replacement, $1 is the first group. A string for
// pattern or replacement is a literal.
func RegexpReplace(str, pattern, replacement any, pos ...any) Column {
	return call("regexp_replace", pos, str, Lit(pattern), Lit(replacement))
}

// RegexpSubstr is the first match, or NULL. A string for pattern is a literal.
func RegexpSubstr(str, pattern any) Column { return Call("regexp_substr", str, Lit(pattern)) }

// RegrAvgx is the mean of x where neither is NULL.
func RegrAvgx(y, x any) Column { return Call("regr_avgx", y, x) }

// RegrAvgy is the mean of y where neither is NULL.
func RegrAvgy(y, x any) Column { return Call("regr_avgy", y, x) }

// RegrCount counts the rows in which neither is NULL.
func RegrCount(y, x any) Column { return Call("regr_count", y, x) }

// RegrIntercept is where the least-squares line meets the y axis.
func RegrIntercept(y, x any) Column { return Call("regr_intercept", y, x) }

// RegrR2 is the share of y's variance that the least-squares line explains.
func RegrR2(y, x any) Column { return Call("regr_r2", y, x) }

// RegrSlope is the slope of the least-squares line.
func RegrSlope(y, x any) Column { return Call("regr_slope", y, x) }

// RegrSxx adds up the squares of x's distance from its mean.
func RegrSxx(y, x any) Column { return Call("regr_sxx", y, x) }

// RegrSxy adds up the products of x's and y's distances from their means.
func RegrSxy(y, x any) Column { return Call("regr_sxy", y, x) }

// RegrSyy adds up the squares of y's distance from its mean.
func RegrSyy(y, x any) Column { return Call("regr_syy", y, x) }

// Repeat repeats a string.
func Repeat(str, count any) Column { return Call("repeat", str, count) }

// Replace replaces every occurrence of search. A string for search or replacement is a literal.
func Replace(str, search any, replacement ...any) Column {
	return call("replace", literalsFrom(0, replacement), str, Lit(search))
}

// Reverse reverses a string or an array.
func Reverse(col any) Column { return Call("reverse", col) }

// Right takes the last characters.
func Right(str, length any) Column { return Call("right", str, length) }

// Rint is the nearest whole double, and the even one at a half.
func Rint(col any) Column { return Call("rint", col) }

// RLike tells whether a regular expression matches some part of str. A string for pattern is a literal.
func RLike(str, pattern any) Column { return Call("rlike", str, Lit(pattern)) }

// Round rounds to so many places after the point, and a half away from zero.
func Round(col any, places ...any) Column { return call("round", places, col) }

// RowNumber numbers the rows of a partition from 1.
func RowNumber() Column { return Call("row_number") }

// Rpad pads at the end, or cuts, to a length. A string for pad is a literal.
func Rpad(str, length any, pad ...any) Column { return call("rpad", literalsFrom(0, pad), str, length) }

// SchemaOfCSV infers the struct type of a constant row of CSV. A string for csv is a literal.
func SchemaOfCSV(csv any, options ...any) Column { return call("schema_of_csv", options, Lit(csv)) }

// SchemaOfJSON infers the type of a constant JSON text. A string for json is a literal.
func SchemaOfJSON(json any, options ...any) Column { return call("schema_of_json", options, Lit(json)) }

// SchemaOfVariant describes the shape of a variant, as in OBJECT<id: BIGINT>.
func SchemaOfVariant(v any) Column { return Call("schema_of_variant", v) }

// SchemaOfVariantAgg describes the shape that all variants fit, with VARIANT where they disagree.
func SchemaOfVariantAgg(v any) Column { return Call("schema_of_variant_agg", v) }

// Sec is the secant.
func Sec(radians any) Column { return Call("sec", radians) }

// Second is the whole second of a timestamp.
func Second(timestamp any) Column { return Call("second", timestamp) }

// Sentences splits text into sentences of words, by Unicode's rules for any language. The optional arguments
// are language and country. A string for language or country is a literal.
func Sentences(str any, optional ...any) Column {
	return call("sentences", literalsFrom(0, optional), str)
}

// Sequence lists the integers, dates or timestamps from start to stop, by default 1 or a day apart.
func Sequence(start, stop any, step ...any) Column { return call("sequence", step, start, stop) }

// SessionUser names the account that runs the process.
func SessionUser() Column { return Call("session_user") }

// SessionWindow as a grouping key, is the struct of start and end of a run of rows that each follow within a
// gap. A string for gap is a literal.
func SessionWindow(timestamp, gap any) Column { return Call("session_window", timestamp, Lit(gap)) }

// SHA is the SHA-1 digest, in hexadecimal.
func SHA(col any) Column { return Call("sha", col) }

// SHA1 is the SHA-1 digest, in hexadecimal.
func SHA1(col any) Column { return Call("sha1", col) }

// SHA2 is the SHA-2 digest of 224, 256, 384 or 512 bits, in hexadecimal; 0 means 256.
func SHA2(col, bits any) Column { return Call("sha2", col, bits) }

// ShiftLeft shifts bits to the left.
func ShiftLeft(col, bits any) Column { return Call("shiftleft", col, bits) }

// ShiftRight shifts bits to the right, and keeps the sign.
func ShiftRight(col, bits any) Column { return Call("shiftright", col, bits) }

// ShiftRightUnsigned shifts bits to the right, and fills with zeros.
func ShiftRightUnsigned(col, bits any) Column { return Call("shiftrightunsigned", col, bits) }

// Shuffle puts an array in a random order.
func Shuffle(array any, seed ...any) Column { return call("shuffle", seed, array) }

// Sign is -1.0, 0.0 or 1.0.
func Sign(col any) Column { return Call("sign", col) }

// Signum is -1.0, 0.0 or 1.0.
func Signum(col any) Column { return Call("signum", col) }

// Sin is the sine.
func Sin(radians any) Column { return Call("sin", radians) }

// Sinh is the hyperbolic sine.
func Sinh(col any) Column { return Call("sinh", col) }

// Size counts the elements of an array or the entries of a map.
func Size(col any) Column { return Call("size", col) }

// Skewness measures how lopsided the values are.
func Skewness(col any) Column { return Call("skewness", col) }

// Slice takes elements from start, which counts from 1, or from the end if negative.
func Slice(array, start, length any) Column { return Call("slice", array, start, length) }

// Smallint casts a value to smallint.
func Smallint(col any) Column { return Call("smallint", col) }

// Some tells whether some value is true.
func Some(col any) Column { return Call("some", col) }

// SortArray sorts an array, with NULLs as the smallest.
func SortArray(array any, ascending ...any) Column { return call("sort_array", ascending, array) }

// Soundex is the Soundex code of a name.
func Soundex(str any) Column { return Call("soundex", str) }

// Space is so many spaces.
func Space(count any) Column { return Call("space", count) }

// SparkPartitionID is the number of the piece of work that holds the row.
func SparkPartitionID() Column { return Call("spark_partition_id") }

// Split splits around the matches of a regular expression, into at most limit parts if that is positive. A
// string for pattern is a literal.
func Split(str, pattern any, limit ...any) Column { return call("split", limit, str, Lit(pattern)) }

// SplitPart takes one of the parts between delimiters, counting from 1, or from the end if negative. A string
// for delimiter is a literal.
func SplitPart(str, delimiter, part any) Column { return Call("split_part", str, Lit(delimiter), part) }

// Sqrt is the square root.
func Sqrt(col any) Column { return Call("sqrt", col) }

// StartsWith tells whether str starts with prefix. A string for prefix is a literal.
func StartsWith(str, prefix any) Column { return Call("startswith", str, Lit(prefix)) }

// Std is the standard deviation of a sample.
func Std(col any) Column { return Call("std", col) }

// Stddev is the standard deviation of a sample.
func Stddev(col any) Column { return Call("stddev", col) }

// StddevPop is the standard deviation of a whole population.
func StddevPop(col any) Column { return Call("stddev_pop", col) }

// StddevSamp is the standard deviation of a sample.
func StddevSamp(col any) Column { return Call("stddev_samp", col) }

// StrToMap splits text such as a:1,b:2 into a map, at regular expressions. The optional arguments are
// pairPattern and keyPattern. A string for pairPattern or keyPattern is a literal.
func StrToMap(str any, optional ...any) Column {
	return call("str_to_map", literalsFrom(0, optional), str)
}

// String casts a value to string.
func String(col any) Column { return Call("string", col) }

// StringAgg joins the values that are not NULL; WITHIN GROUP (ORDER BY ...) orders them. A string for
// separator is a literal.
func StringAgg(col any, separator ...any) Column {
	return call("string_agg", literalsFrom(0, separator), col)
}

// Struct makes a struct whose fields are named after the columns.
func Struct(cols ...any) Column { return call("struct", cols) }

// Substr takes characters from pos, which counts from 1, or from the end if negative.
func Substr(str, pos any, length ...any) Column { return call("substr", length, str, pos) }

// Substring takes characters from pos, which counts from 1, or from the end if negative.
func Substring(str, pos any, length ...any) Column { return call("substring", length, str, pos) }

// SubstringIndex takes what comes before the count-th delimiter, or after it, counting from the end, if count
// is negative. A string for delimiter is a literal.
func SubstringIndex(str, delimiter, count any) Column {
	return Call("substring_index", str, Lit(delimiter), count)
}

// Sum adds up numbers or intervals.
func Sum(col any) Column { return Call("sum", col) }

// Tan is the tangent.
func Tan(radians any) Column { return Call("tan", radians) }

// Tanh is the hyperbolic tangent.
func Tanh(col any) Column { return Call("tanh", col) }

// TimeDiff counts the whole units from start to end. A string for unit is a literal.
func TimeDiff(unit, start, end any) Column { return Call("timediff", Lit(unit), start, end) }

// Timestamp casts a value to timestamp.
func Timestamp(col any) Column { return Call("timestamp", col) }

// TimestampMicros is the time so many microseconds after the start of 1970.
func TimestampMicros(microseconds any) Column { return Call("timestamp_micros", microseconds) }

// TimestampMillis is the time so many milliseconds after the start of 1970.
func TimestampMillis(milliseconds any) Column { return Call("timestamp_millis", milliseconds) }

// TimestampSeconds is the time so many seconds after the start of 1970.
func TimestampSeconds(seconds any) Column { return Call("timestamp_seconds", seconds) }

// TimestampAdd adds so many units, from YEAR down to MICROSECOND. A string for unit is a literal.
func TimestampAdd(unit, count, timestamp any) Column {
	return Call("timestampadd", Lit(unit), count, timestamp)
}

// TimestampDiff counts the whole units from start to end. A string for unit is a literal.
func TimestampDiff(unit, start, end any) Column { return Call("timestampdiff", Lit(unit), start, end) }

// Tinyint casts a value to tinyint.
func Tinyint(col any) Column { return Call("tinyint", col) }

// ToBinary reads hex, which is the default, base64 or utf-8 as bytes. A string for format is a literal.
func ToBinary(str any, format ...any) Column { return call("to_binary", literalsFrom(0, format), str) }

// ToChar writes a number by a format such as $9,990.00, a time by a date pattern, or bytes as base64, hex or
// utf-8. A string for format is a literal.
func ToChar(col, format any) Column { return Call("to_char", col, Lit(format)) }

// ToCSV writes a struct as one row of CSV.
func ToCSV(col any, options ...any) Column { return call("to_csv", options, col) }

// ToDate reads a date, by a pattern or as a cast does. A string for pattern is a literal.
func ToDate(col any, pattern ...any) Column { return call("to_date", literalsFrom(0, pattern), col) }

// ToJSON writes a struct, an array, a map or a variant as JSON.
func ToJSON(col any, options ...any) Column { return call("to_json", options, col) }

// ToNumber reads a decimal by a format such as $9,990.00. A string for format is a literal.
func ToNumber(str, format any) Column { return Call("to_number", str, Lit(format)) }

// ToTimestamp reads a timestamp, by a pattern or as a cast does. A string for pattern is a literal.
func ToTimestamp(col any, pattern ...any) Column {
	return call("to_timestamp", literalsFrom(0, pattern), col)
}

// ToTimestampLTZ reads a timestamp, by a pattern or as a cast does. A string for pattern is a literal.
func ToTimestampLTZ(col any, pattern ...any) Column {
	return call("to_timestamp_ltz", literalsFrom(0, pattern), col)
}

// ToTimestampNTZ reads a timestamp without a zone, by a pattern or as a cast does. A string for pattern is a
// literal.
func ToTimestampNTZ(col any, pattern ...any) Column {
	return call("to_timestamp_ntz", literalsFrom(0, pattern), col)
}

// ToUnixTimestamp reads a time as seconds since 1970. A string for pattern is a literal.
func ToUnixTimestamp(col any, pattern ...any) Column {
	return call("to_unix_timestamp", literalsFrom(0, pattern), col)
}

// ToUTCTimestamp moves a time on the zone's clock to what it then is in UTC. A string for zone is a literal.
func ToUTCTimestamp(timestamp, zone any) Column {
	return Call("to_utc_timestamp", timestamp, Lit(zone))
}

// ToVarchar writes a number by a format such as $9,990.00, a time by a date pattern, or bytes as base64, hex
// or utf-8. A string for format is a literal.
func ToVarchar(col, format any) Column { return Call("to_varchar", col, Lit(format)) }

// ToVariantObject makes a variant of a struct, a map or an array, in which structs and maps become objects.
func ToVariantObject(col any) Column { return Call("to_variant_object", col) }

// Transform applies a function of an element, and perhaps its index, to each element.
func Transform(array, lambda any) Column { return Call("transform", array, lambda) }

// TransformKeys replaces each key with a function of key and value.
func TransformKeys(col any, lambda func(Column, Column) Column) Column {
	return Call("transform_keys", col, lambda)
}

// TransformValues replaces each value with a function of key and value.
func TransformValues(col any, lambda func(Column, Column) Column) Column {
	return Call("transform_values", col, lambda)
}

// Translate replaces each character of from with the one at its place in to, or drops it. A string for from
// or to is a literal.
func Translate(str, from, to any) Column { return Call("translate", str, Lit(from), Lit(to)) }

// Trunc cuts a date back to the start of its YEAR, QUARTER, MONTH or WEEK. A string for unit is a literal.
func Trunc(date, unit any) Column { return Call("trunc", date, Lit(unit)) }

// TryAdd is left + right, or NULL on overflow.
func TryAdd(left, right any) Column { return Call("try_add", left, right) }

// TryAesDecrypt is aes_decrypt, but NULL where that would fail. The optional arguments are mode, padding and
// aad. A string for mode or padding is a literal.
func TryAesDecrypt(col, key any, optional ...any) Column {
	return call("try_aes_decrypt", literalsFrom(0, optional), col, key)
}

// TryAvg is avg, but NULL on overflow.
func TryAvg(col any) Column { return Call("try_avg", col) }

// TryDivide is left / right, or NULL if right is zero.
func TryDivide(left, right any) Column { return Call("try_divide", left, right) }

// TryElementAt is element_at, but NULL for an index past the end. A string for key is a literal.
func TryElementAt(col, key any) Column { return Call("try_element_at", col, Lit(key)) }

// TryMakeInterval is make_interval, but NULL on overflow. The optional arguments are years, months, weeks,
// days, hours, minutes and seconds.
func TryMakeInterval(optional ...any) Column { return call("try_make_interval", optional) }

// TryMakeTimestamp is make_timestamp, but NULL for a time that does not exist. A string for zone is a
// literal.
func TryMakeTimestamp(year, month, day, hour, minute, second any, zone ...any) Column {
	return call("try_make_timestamp", literalsFrom(0, zone), year, month, day, hour, minute, second)
}

// TryMakeTimestampLTZ is make_timestamp, but NULL for a time that does not exist. A string for zone is a
// literal.
func TryMakeTimestampLTZ(year, month, day, hour, minute, second any, zone ...any) Column {
	return call("try_make_timestamp_ltz", literalsFrom(0, zone), year, month, day, hour, minute, second)
}

// TryMakeTimestampNTZ is make_timestamp_ntz, but NULL for a time that does not exist.
func TryMakeTimestampNTZ(year, month, day, hour, minute, second any) Column {
	return Call("try_make_timestamp_ntz", year, month, day, hour, minute, second)
}

// TryMod is left % right, or NULL if right is zero.
func TryMod(left, right any) Column { return Call("try_mod", left, right) }

// TryMultiply is left * right, or NULL on overflow.
func TryMultiply(left, right any) Column { return Call("try_multiply", left, right) }

// TryParseJSON is parse_json, but NULL for text that is not JSON.
func TryParseJSON(json any) Column { return Call("try_parse_json", json) }

// TryParseURL is parse_url, but NULL for text that is not a URL. A string for part or key is a literal.
func TryParseURL(url, part any, key ...any) Column {
	return call("try_parse_url", literalsFrom(0, key), url, Lit(part))
}

// TrySubtract is left - right, or NULL on overflow.
func TrySubtract(left, right any) Column { return Call("try_subtract", left, right) }

// TrySum is sum, but NULL on overflow.
func TrySum(col any) Column { return Call("try_sum", col) }

// TryToBinary is to_binary, but NULL for text that is not in the format. A string for format is a literal.
func TryToBinary(str any, format ...any) Column {
	return call("try_to_binary", literalsFrom(0, format), str)
}

// TryToDate is to_date, but NULL for text that does not match. A string for pattern is a literal.
func TryToDate(col any, pattern ...any) Column {
	return call("try_to_date", literalsFrom(0, pattern), col)
}

// TryToNumber is to_number, but NULL for text that does not match. A string for format is a literal.
func TryToNumber(str, format any) Column { return Call("try_to_number", str, Lit(format)) }

// TryToTimestamp is to_timestamp, but NULL for text that does not match. A string for pattern is a literal.
func TryToTimestamp(col any, pattern ...any) Column {
	return call("try_to_timestamp", literalsFrom(0, pattern), col)
}

// TryURLDecode is url_decode, but NULL for a broken escape.
func TryURLDecode(str any) Column { return Call("try_url_decode", str) }

// TryValidateUtf8 is validate_utf8, but NULL for a string that is not valid.
func TryValidateUtf8(str any) Column { return Call("try_validate_utf8", str) }

// TryVariantGet is variant_get, but NULL for a value that cannot be cast. A string for path or targetType is
// a literal.
func TryVariantGet(v, path any, targetType ...any) Column {
	return call("try_variant_get", literalsFrom(0, targetType), v, Lit(path))
}

// TypeOf names the type of a value.
func TypeOf(col any) Column { return Call("typeof", col) }

// Ucase converts to upper case.
func Ucase(str any) Column { return Call("ucase", str) }

// Unbase64 reads Base64 as bytes, and skips other characters.
func Unbase64(str any) Column { return Call("unbase64", str) }

// Unhex reads hexadecimal digits as bytes, or gives NULL.
func Unhex(str any) Column { return Call("unhex", str) }

// Uniform is a random number from low up to high, which is whole if both are.
func Uniform(low, high any, seed ...any) Column { return call("uniform", seed, low, high) }

// UnixDate counts the days since 1970.
func UnixDate(date any) Column { return Call("unix_date", date) }

// UnixMicros counts the microseconds since 1970.
func UnixMicros(timestamp any) Column { return Call("unix_micros", timestamp) }

// UnixMillis counts the milliseconds since 1970.
func UnixMillis(timestamp any) Column { return Call("unix_millis", timestamp) }

// UnixSeconds counts the seconds since 1970.
func UnixSeconds(timestamp any) Column { return Call("unix_seconds", timestamp) }

// UnixTimestamp reads a time, by default the present, as seconds since 1970. The optional arguments are col
// and pattern. A string for pattern is a literal.
func UnixTimestamp(optional ...any) Column { return call("unix_timestamp", literalsFrom(1, optional)) }

// Upper converts to upper case.
func Upper(str any) Column { return Call("upper", str) }

// URLDecode undoes url_encode.
func URLDecode(str any) Column { return Call("url_decode", str) }

// URLEncode escapes a string as an HTML form does.
func URLEncode(str any) Column { return Call("url_encode", str) }

// User names the account that runs the process.
func User() Column { return Call("user") }

// UUID is a random UUID.
func UUID(seed ...any) Column { return call("uuid", seed) }

// ValidateUtf8 gives a string unchanged, and fails if it is not valid UTF-8.
func ValidateUtf8(str any) Column { return Call("validate_utf8", str) }

// VarPop is the variance of a whole population.
func VarPop(col any) Column { return Call("var_pop", col) }

// VarSamp is the variance of a sample.
func VarSamp(col any) Column { return Call("var_samp", col) }

// Variance is the variance of a sample.
func Variance(col any) Column { return Call("variance", col) }

// VariantGet takes what a path such as $.items[0].sku leads to, cast to a type if one is named; it is NULL if
// nothing is there. A string for path or targetType is a literal.
func VariantGet(v, path any, targetType ...any) Column {
	return call("variant_get", literalsFrom(0, targetType), v, Lit(path))
}

// Version is Shoal's version.
func Version() Column { return Call("version") }

// Weekday is the day of the week, from 0 for Monday.
func Weekday(date any) Column { return Call("weekday", date) }

// WeekOfYear is the ISO week.
func WeekOfYear(date any) Column { return Call("weekofyear", date) }

// WidthBucket is the bucket, from 1, of a value among equal buckets; 0 and buckets+1 are outside.
func WidthBucket(col, low, high, buckets any) Column {
	return Call("width_bucket", col, low, high, buckets)
}

// Window is the struct of start and end of each window of time, such as 15 minutes, that holds a timestamp.
// The optional arguments are slide and offset. A string for length, slide or offset is a literal.
func Window(timestamp, length any, optional ...any) Column {
	return call("window", literalsFrom(0, optional), timestamp, Lit(length))
}

// WindowTime is the last microsecond of a window.
func WindowTime(window any) Column { return Call("window_time", window) }

// XXHash64 is Spark's 64-bit xxHash of the arguments.
func XXHash64(cols ...any) Column { return call("xxhash64", cols) }

// Year is the year of a date.
func Year(date any) Column { return Call("year", date) }

// ZeroIfNull replaces NULL with zero.
func ZeroIfNull(col any) Column { return Call("zeroifnull", col) }

// ZipWith combines the elements of two arrays in pairs, with NULL where one is shorter.
func ZipWith(left, right any, lambda func(Column, Column) Column) Column {
	return Call("zip_with", left, right, lambda)
}
