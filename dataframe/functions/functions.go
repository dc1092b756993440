// Package functions has Spark's functions, for building columns in Go:
//
//	import fn "github.com/shoal-engine/shoal/dataframe/functions"
//
//	orders.GroupBy(fn.ToDate("ordered_at").As("day")).Agg(fn.Sum("amount"), fn.Count("*"))
//
// An argument is a Column, a Go value, which is a literal, or a string. A string names a column,
// except where a function expects text such as a pattern, a separator or a key: there it is a
// literal, and the function's comment says so. Col and Lit make either meaning explicit.
package functions

//go:generate go run ./internal/generate

import "github.com/shoal-engine/shoal/dataframe"

// Column is an expression over a frame's rows.
type Column = dataframe.Column

// Col refers to a column: "amount", "o.amount", "address.city", "`a.b`", "*" or "o.*".
func Col(name string) Column { return dataframe.Col(name) }

// Lit is a constant of the type that fits a Go value; nil is NULL.
func Lit(value any) Column { return dataframe.Lit(value) }

// Expr reads a SQL expression, such as "price * (1 - discount) AS net".
func Expr(text string) Column { return dataframe.Expr(text) }

// Call applies any function by name, such as one that the session has registered.
func Call(name string, args ...any) Column { return dataframe.Call(name, args...) }

// When starts a CASE, which Column.When and Column.Otherwise continue. A string result is a literal.
func When(condition Column, result any) Column { return dataframe.When(condition, result) }

// Cast converts a value to a types.Type, or to one written as in SQL: "decimal(18,2)".
func Cast(col, to any) Column { return column(col).Cast(to) }

// Not negates a condition.
func Not(condition any) Column { return column(condition).Not() }

// Asc sorts upward, with NULLs first.
func Asc(col any) Column { return column(col).Asc() }

// AscNullsLast sorts upward, with NULLs last.
func AscNullsLast(col any) Column { return column(col).AscNullsLast() }

// Desc sorts downward, with NULLs last.
func Desc(col any) Column { return column(col).Desc() }

// DescNullsFirst sorts downward, with NULLs first.
func DescNullsFirst(col any) Column { return column(col).DescNullsFirst() }

// Count counts the rows in which no argument is NULL. Count("*") counts all rows.
func Count(col any, more ...any) Column { return call("count", more, col) }

// CountDistinct counts the distinct values, or combinations of them, that have no NULL.
func CountDistinct(col any, more ...any) Column { return Count(col, more...).Distinct() }

// SumDistinct adds up the distinct values.
func SumDistinct(col any) Column { return Sum(col).Distinct() }

// CreateMap is Map, under PySpark's name.
func CreateMap(keysAndValues ...any) Column { return Map(keysAndValues...) }

// NamedStruct makes a struct from names, which are literals, and columns in turn.
func NamedStruct(namesAndValues ...any) Column {
	args := literalsFrom(len(namesAndValues), namesAndValues)
	for i := 0; i < len(args); i += 2 {
		args[i] = Lit(args[i])
	}
	return Call("named_struct", args...)
}

// Trim drops spaces, or the given literal characters, from both ends.
func Trim(str any, characters ...any) Column { return trim("trim", str, characters) }

// Ltrim drops spaces, or the given literal characters, from the start.
func Ltrim(str any, characters ...any) Column { return trim("ltrim", str, characters) }

// Rtrim drops spaces, or the given literal characters, from the end.
func Rtrim(str any, characters ...any) Column { return trim("rtrim", str, characters) }

func trim(name string, str any, characters []any) Column {
	return Call(name, append(literalsFrom(0, characters), str)...)
}

// Log is the natural logarithm of one argument; of two, it is that of the second to the base of the first.
func Log(first any, second ...any) Column { return call("log", second, first) }

// ConvertTimezone moves a wall-clock time from one zone to another. The zones are literals, and
// a nil fromZone is the session's.
func ConvertTimezone(fromZone, toZone, timestamp any) Column {
	if fromZone == nil {
		fromZone = CurrentTimezone()
	}
	return Call("convert_timezone", Lit(fromZone), Lit(toZone), timestamp)
}

// Stack spreads values over so many rows. Strings among the values name columns.
func Stack(rows int32, values ...any) Column { return call("stack", values, rows) }

func column(col any) Column {
	if name, ok := col.(string); ok {
		return Col(name)
	}
	return Lit(col)
}

func call(name string, rest []any, first ...any) Column { return Call(name, append(first, rest...)...) }

// literalsFrom copies args, and makes literals of those from first on.
func literalsFrom(first int, args []any) []any {
	all := make([]any, len(args))
	for i, arg := range args {
		all[i] = arg
		if i >= first {
			all[i] = Lit(arg)
		}
	}
	return all
}
