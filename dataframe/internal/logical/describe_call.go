package logical

import (
	"slices"
	"strings"

	"github.com/shoal-engine/shoal/dataframe/types"
)

// call describes the result of a scalar function.
func (f fields) call(e *Expr) types.Field {
	f.bindParameters(e)
	args := f.all(e.Args)
	field := nullable(e.Type)
	field.NotNull = callIsNotNull(e.Name, args)
	if keepsElements[e.Name] {
		field.Type = narrowed(e.Type, slices.DeleteFunc(args, func(arg types.Field) bool { return arg.Type.Kind != e.Type.Kind }))
	} else if e.Type.IsNested() {
		f.describeParts(e, field.Type.Fields, args)
	}
	return field
}

func callIsNotNull(name string, args []types.Field) bool {
	switch name {
	case "greatest", "least":
		return slices.ContainsFunc(args, func(arg types.Field) bool { return arg.NotNull })
	case "array_repeat":
		return args[1].NotNull
	case "array_insert", "zip_with", "map_zip_with":
		return allNotNull(args[:2])
	case "to_date", "to_timestamp", "to_timestamp_ltz", "to_timestamp_ntz":
		return allNotNull(args) && (len(args) > 1 || args[0].Type.IsDatetime())
	case "array_contains", "arrays_overlap", "flatten", "map_from_entries":
		holdsNulls := func(arg types.Field) bool { return arg.Type.Kind == types.KindArray && !arg.Type.Fields[0].NotNull }
		return allNotNull(args) && !slices.ContainsFunc(args, holdsNulls)
	}
	return neverNull[name] || nullOnlyForNull[name] && allNotNull(args) || nullOnlyForFirst[name] && args[0].NotNull
}

// describeParts describes the elements, the keys and values, or the fields of a function's result.
func (f fields) describeParts(call *Expr, parts, args []types.Field) {
	switch call.Name {
	case "array":
		setPart(&parts[0], f.choices(call.Args)...)
	case "named_struct":
		for i := range parts {
			setPart(&parts[i], args[2*i+1])
		}
	case "map":
		var values []types.Field
		for i := 1; i < len(args); i += 2 {
			values = append(values, args[i])
		}
		setPart(&parts[1], values...)
	case "array_repeat":
		setPart(&parts[0], args[0])
	case "transform", "zip_with", "transform_values", "map_zip_with":
		setPart(&parts[len(parts)-1], args[len(args)-1])
	case "transform_keys":
		setPart(&parts[1], args[0].Type.Fields[1])
	case "map_from_arrays":
		setPart(&parts[1], args[1].Type.Fields[0])
	case "map_from_entries":
		setPart(&parts[1], args[0].Type.Element().Fields[1])
	case "map_entries":
		setPart(&parts[0], types.Field{Type: types.Struct(args[0].Type.Fields...), NotNull: true})
	case "flatten":
		setPart(&parts[0], args[0].Type.Element().Fields[0])
	case "sentences":
		parts[0].NotNull, parts[0].Type.Fields[0].NotNull = true, true
	case "split", "sequence", "array_compact", "named_arrays_zip":
		parts[0].NotNull = true
	}
}

// bindParameters describes the parameters of a lambda that is applied to each element of an array and its index,
// or to each key and value of a map.
func (f fields) bindParameters(call *Expr) {
	if !visitsEach[call.Name] || call.Args[1].Kind != Lambda {
		return
	}
	parts := append(slices.Clip(f.of(call.Args[0]).Type.Fields), types.Field{Type: types.Int, NotNull: true})
	for i, parameter := range call.Args[1].Args[1:] {
		f[parameter.ID] = parts[i]
	}
}

// setPart describes a part of a nested value, which holds one of the given values.
func setPart(part *types.Field, values ...types.Field) {
	described := either(part.Type, values...)
	part.Type, part.NotNull = described.Type, described.NotNull
}

func (f fields) aggregate(call AggregateCall, result types.Type) types.Field {
	field, args := nullable(result), f.all(call.Args)
	field.NotNull = neverNull[call.Name]
	switch call.Name {
	case "lag", "lead":
		return either(result, args[0], args[2])
	case "collect_list", "collect_set", "array_agg":
		element := &field.Type.Fields[0]
		element.Type, element.NotNull = narrowed(element.Type, args[:1]), true
	case "percentile", "percentile_approx", "approx_percentile":
		if result.Kind == types.KindArray {
			field.Type.Fields[0].NotNull = true
		}
	case "min", "max", "first", "last", "first_value", "last_value", "any_value", "min_by", "max_by", "nth_value":
		field.Type = narrowed(result, args[:1])
	}
	return field
}

func nameSet(names string) map[string]bool {
	set := map[string]bool{}
	for name := range strings.FieldsSeq(names) {
		set[name] = true
	}
	return set
}

var (
	// neverNull lists the functions whose result is never NULL.
	neverNull = nameSet(`isnull isnotnull isnan <=> equal_null zeroifnull array map named_struct hash xxhash64 e pi version
		rand random randn uuid spark_partition_id monotonically_increasing_id schema_of_csv schema_of_json
		curdate current_date current_timestamp current_timezone localtimestamp now
		count count_if approx_count_distinct regr_count collect_list collect_set array_agg
		row_number rank dense_rank percent_rank cume_dist ntile`)

	// nullOnlyForNull lists the functions whose result Spark calls nullable only if an argument is.
	nullOnlyForNull = nameSet(`+ - * negative positive = != < <= > >= not & | ^ ~ abs atan2 hypot pow power nanvl uniform
		shiftleft shiftright shiftrightunsigned bit_count bit_get getbit bitmap_bit_position bitmap_bucket_number bitmap_count

		ascii base64 bin bit_length btrim char char_length character_length chr concat contains crc32 endswith find_in_set hex initcap
		instr lcase left len length levenshtein locate lower lpad ltrim md5 octet_length overlay position randstr repeat replace rpad
		rtrim sha sha1 soundex space startswith substr substring substring_index to_char to_number to_varchar translate trim ucase
		unbase64 upper like ilike rlike regexp regexp_like regexp_count regexp_extract regexp_extract_all regexp_instr regexp_replace

		year quarter month day dayofmonth dayofweek dayofyear weekday weekofyear dayname monthname hour minute second last_day
		add_months date_add dateadd date_sub datediff date_diff months_between timestampadd timestampdiff date_format date_part datepart
		extract unix_date unix_seconds unix_millis unix_micros unix_timestamp to_unix_timestamp date_from_unix_date timestamp_millis
		timestamp_micros from_utc_timestamp to_utc_timestamp convert_timezone make_date make_timestamp make_timestamp_ltz
		make_timestamp_ntz make_interval make_dt_interval make_ym_interval

		size cardinality array_size array_position array_join array_compact array_distinct array_except array_intersect array_union
		array_remove named_arrays_zip reverse sequence shuffle slice sort_array split exists forall
		map_concat map_entries map_from_arrays map_keys map_values str_to_map from_csv`)

	// nullOnlyForFirst lists the functions whose result is NULL only if their first argument is.
	nullOnlyForFirst = nameSet(`concat_ws format_string printf array_append array_prepend array_sort
		transform filter map_filter transform_keys transform_values`)

	// keepsElements lists the functions whose result has only parts of their arguments of the same kind.
	keepsElements = nameSet(`concat sort_array array_sort array_distinct array_except array_intersect array_union array_remove
		reverse slice shuffle filter map_concat map_filter`)

	// visitsEach lists the functions whose second argument is a lambda of each element or entry of the first.
	visitsEach = nameSet(`transform filter exists forall map_filter transform_keys transform_values`)
)
