package server

import (
	"strings"

	"github.com/shoal-engine/shoal/internal/fault"
)

// exception is an error as Spark would throw it.
type exception struct {
	hierarchy []string // its Java class and the superclasses that clients know, by which they choose their own type
	class     string
	sqlState  string // may be empty
	message   string
}

// The hierarchies of Spark's exceptions.
var (
	analysisException        = []string{"org.apache.spark.sql.AnalysisException"}
	parseException           = []string{"org.apache.spark.sql.catalyst.parser.ParseException", analysisException[0]}
	arithmeticException      = []string{"org.apache.spark.SparkArithmeticException", "java.lang.ArithmeticException"}
	arrayIndexException      = []string{"org.apache.spark.SparkArrayIndexOutOfBoundsException", "java.lang.ArrayIndexOutOfBoundsException"}
	dateTimeException        = []string{"org.apache.spark.SparkDateTimeException", "java.time.DateTimeException"}
	illegalArgumentException = []string{"org.apache.spark.SparkIllegalArgumentException", "java.lang.IllegalArgumentException"}
	numberFormatException    = []string{"org.apache.spark.SparkNumberFormatException", "java.lang.NumberFormatException"}
	unsupportedException     = []string{"org.apache.spark.SparkUnsupportedOperationException", "java.lang.UnsupportedOperationException"}
	noSuchElementException   = []string{"org.apache.spark.SparkNoSuchElementException", "java.util.NoSuchElementException"}
	runtimeException         = []string{"org.apache.spark.SparkRuntimeException"}
	upgradeException         = []string{"org.apache.spark.SparkUpgradeException"}
	sparkException           = []string{"org.apache.spark.SparkException"}
	pythonException          = []string{"org.apache.spark.api.python.PythonException"}
	invalidPlanException     = []string{"org.apache.spark.sql.connect.common.InvalidPlanInput"}
)

// exceptionKinds lists the error classes of each exception, by how their names begin. The first match counts.
// All other classes are faults that analysis finds.
var exceptionKinds = []struct {
	hierarchy []string
	classes   string
}{
	{pythonException, `PYTHON_EXCEPTION`},
	{parseException, `PARSE_SYNTAX_ERROR PARSE_EMPTY_STATEMENT INVALID_SQL_SYNTAX FAILED_TO_PARSE_TOO_COMPLEX DUPLICATE_CLAUSES
		DUPLICATED_CTE_NAMES INVALID_TYPED_LITERAL INVALID_NUMERIC_LITERAL_RANGE UNCLOSED_BRACKETED_COMMENT UNSUPPORTED_DATATYPE
		NON_LAST_ INVALID_LATERAL_JOIN_TYPE`},
	{arithmeticException, `DIVIDE_BY_ZERO REMAINDER_BY_ZERO ARITHMETIC_OVERFLOW BINARY_ARITHMETIC_OVERFLOW CAST_OVERFLOW
		DATETIME_OVERFLOW INTERVAL_ARITHMETIC_OVERFLOW INTERVAL_DIVIDED_BY_ZERO NUMERIC_VALUE_OUT_OF_RANGE
		NUMERIC_OUT_OF_SUPPORTED_RANGE DECIMAL_PRECISION_EXCEEDS_MAX_PRECISION`},
	{arrayIndexException, `INVALID_ARRAY_INDEX INVALID_BITMAP_POSITION`},
	{dateTimeException, `CANNOT_PARSE_TIMESTAMP DATETIME_FIELD_OUT_OF_BOUNDS INVALID_FRACTION_OF_SECOND INVALID_TIMEZONE`},
	{numberFormatException, `CAST_INVALID_INPUT`},
	{illegalArgumentException, `INVALID_CONF_VALUE CONVERSION_INVALID_INPUT INVALID_URL CANNOT_DECODE_URL ILLEGAL_DAY_OF_WEEK
		ILLEGAL_SEQUENCE_BOUNDARIES INVALID_INTERVAL_FORMAT CODEC_NOT_AVAILABLE INVALID_ARTIFACT INVALID_CLONE_SESSION_REQUEST`},
	{noSuchElementException, `SQL_CONF_NOT_FOUND`},
	{unsupportedException, `PYTHON_NOT_AVAILABLE`},
	{upgradeException, `INCONSISTENT_BEHAVIOR_CROSS_VERSION`},
	{invalidPlanException, `CONNECT_INVALID_PLAN INVALID_PLAN_INPUT`},
	{runtimeException, `USER_RAISED_EXCEPTION DUPLICATED_MAP_KEY NULL_MAP_KEY MAP_KEY_VALUE_DIFF_SIZES INVALID_INDEX_OF_ZERO
		COLLECTION_SIZE_LIMIT_EXCEEDED EXCEED_LIMIT_LENGTH NOT_NULL_ASSERT_VIOLATION MALFORMED_CHARACTER_CODING INVALID_PARAMETER_VALUE
		INVALID_DATETIME_PATTERN INVALID_REGEXP_REPLACE SCALAR_SUBQUERY_TOO_MANY_ROWS INVALID_VARIANT VARIANT_ MALFORMED_VARIANT
		LOCATION_ALREADY_EXISTS`},
	{sparkException, `EXECUTION_FAILED INTERNAL_ERROR OPERATION_CANCELED INVALID_HANDLE INVALID_CURSOR TOO_MANY_SESSIONS
		TOO_MANY_OPERATIONS SESSION_CLOSED FAILED_READ_FILE FAILED_EXECUTE_UDF MALFORMED_RECORD_IN_PARSING COMPARATOR_RETURNS_NULL
		RECURSION_LEVEL_LIMIT_EXCEEDED CANNOT_MERGE_SCHEMAS MEMORY_LIMIT_EXCEEDED SPILL_FAILED TASK_ FETCH_FAILED SHUFFLE_OUTPUT_LOST
		CLUSTER_ NO_EXECUTORS EXECUTORS_KEEP_FAILING COMMIT_ CONCURRENT_WRITE PYTHON_ DELTA_CONCURRENT_ DELTA_METADATA_CHANGED
		DELTA_COMMIT_FAILED DELTA_VIOLATE_CONSTRAINT DELTA_NOT_NULL_CONSTRAINT_VIOLATED DELTA_MULTIPLE_SOURCE_ROW`},
}

// sqlStates has the SQLSTATE of the classes that programs and JDBC tools most often test for.
var sqlStates = map[string]string{
	"PARSE_SYNTAX_ERROR": "42601", "UNRESOLVED_COLUMN": "42703", "UNRESOLVED_ROUTINE": "42883", "AMBIGUOUS_REFERENCE": "42704",
	"TABLE_OR_VIEW_NOT_FOUND": "42P01", "TABLE_OR_VIEW_ALREADY_EXISTS": "42P07", "TEMP_TABLE_OR_VIEW_ALREADY_EXISTS": "42P07",
	"SCHEMA_NOT_FOUND": "42704", "SCHEMA_ALREADY_EXISTS": "42P06", "COLUMN_ALREADY_EXISTS": "42711",
	"PATH_NOT_FOUND": "42K03", "PATH_ALREADY_EXISTS": "42K04", "DATATYPE_MISMATCH": "42K09", "MISSING_AGGREGATION": "42803",
	"DIVIDE_BY_ZERO": "22012", "REMAINDER_BY_ZERO": "22012", "ARITHMETIC_OVERFLOW": "22003", "CAST_OVERFLOW": "22003",
	"NUMERIC_VALUE_OUT_OF_RANGE": "22003", "INVALID_ARRAY_INDEX": "22003", "CAST_INVALID_INPUT": "22018",
	"CANNOT_PARSE_TIMESTAMP": "22007", "USER_RAISED_EXCEPTION": "P0001", "UNSUPPORTED_FEATURE": "0A000",
	"OPERATION_CANCELED": "HY008", "INTERNAL_ERROR": "XX000",
}

func exceptionOf(failure *fault.Error) exception {
	named := *failure
	if named.Class == "UNRESOLVED_COLUMN" {
		named.Class += ".WITH_SUGGESTION" // Programs compare this class by its full name.
	}
	mainClass, _, _ := strings.Cut(named.Class, ".")
	return exception{
		hierarchy: hierarchyOf(failure), class: named.Class, sqlState: sqlStates[mainClass],
		message: strings.ToValidUTF8(named.Error(), "\uFFFD"),
	}
}

func hierarchyOf(failure *fault.Error) []string {
	if failure.Class == "CAST_INVALID_INPUT" { // Spark chooses by the type that was wanted.
		_, wanted, _ := strings.Cut(strings.ToLower(failure.Message), " cannot be cast to ")
		if strings.HasPrefix(wanted, "date") || strings.HasPrefix(wanted, "timestamp") {
			return dateTimeException
		} else if strings.HasPrefix(wanted, "boolean") {
			return runtimeException
		}
	}
	for _, kind := range exceptionKinds {
		for prefix := range strings.FieldsSeq(kind.classes) {
			if strings.HasPrefix(failure.Class, prefix) {
				return kind.hierarchy
			}
		}
	}
	return analysisException
}
