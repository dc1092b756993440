package server

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/shoal-engine/shoal/dataframe/internal/connect/pb"
	"github.com/shoal-engine/shoal/internal/fault"
	"github.com/shoal-engine/shoal/internal/settings"
)

// A client's conf has two kinds of key. Some name one of Shoal's settings. All others are the session's variables, as
// SET makes them, so SQL sees them as it does in Spark.

const (
	progressIntervalKey     = "spark.connect.progress.reportInterval"
	compressionThresholdKey = "spark.connect.session.planCompression.threshold"
	compressionAlgorithmKey = "spark.connect.session.planCompression.defaultAlgorithm"
	catalogKindKey          = "spark.sql.catalogImplementation" // which enableHiveSupport sets
)

// clientDefaults has the keys that clients read to decide how they behave themselves. The values are Spark's,
// apart from the interval of progress reports and the size of a batch of chunks, which are smaller.
var clientDefaults = map[string]string{
	progressIntervalKey: "500ms",

	"spark.sql.execution.arrow.pyspark.enabled":                       "false",
	"spark.sql.execution.arrow.pyspark.selfDestruct.enabled":          "false",
	"spark.sql.execution.arrow.useLargeVarTypes":                      "false",
	"spark.sql.execution.pandas.convertToArrowArraySafely":            "true",
	"spark.sql.execution.pandas.inferPandasDictAsMap":                 "false",
	"spark.sql.execution.pandas.structHandlingMode":                   "legacy",
	"spark.sql.execution.pyspark.binaryAsBytes":                       "true",
	"spark.sql.execution.pythonUDF.arrow.enabled":                     "false",
	"spark.sql.execution.pythonUDTF.arrow.enabled":                    "false",
	"spark.sql.pyspark.inferNestedDictAsStruct.enabled":               "false",
	"spark.sql.pyspark.legacy.inferArrayTypeFromFirstElement.enabled": "false",
	"spark.sql.pyspark.legacy.inferMapTypeFromFirstPair.enabled":      "false",
	"spark.sql.repl.eagerEval.enabled":                                "false",
	"spark.sql.repl.eagerEval.maxNumRows":                             "20",
	"spark.sql.repl.eagerEval.truncate":                               "20",
	"spark.sql.session.localRelationCacheThreshold":                   "1048576",
	"spark.sql.session.localRelationChunkSizeRows":                    "10000",
	"spark.sql.session.localRelationChunkSizeBytes":                   "16777216",
	"spark.sql.session.localRelationBatchOfChunksSizeBytes":           "268435456",
}

// fixedConf has the keys by which the server tells clients what it cannot do.
var fixedConf = map[string]string{
	compressionThresholdKey:                      "-1",
	compressionAlgorithmKey:                      "NONE",
	"spark.sql.connect.serverStacktrace.enabled": "false",
	"spark.sql.pyspark.jvmStacktrace.enabled":    "false",
}

// lookUp gives a key's value, which is nil if it has none, and whether that value was set rather than a default.
func (c *clientSession) lookUp(key string) (value *string, isSet bool) {
	if text, found := fixedConf[key]; found {
		return &text, true
	}
	declared, _ := settings.Find(key) // An unknown key has no default.
	if declared.Secret {
		return nil, false
	}
	if text, found := c.state.Settings()[declared.Name]; found {
		return &text, true
	}
	if text, found := c.state.Variables()[key]; found {
		return &text, true
	}
	if text, found := clientDefaults[key]; found {
		return &text, false
	}
	if declared.Default == "" {
		return nil, false
	}
	return &declared.Default, false
}

// conf gives a key's value or default.
func (c *clientSession) conf(key string) (string, bool) {
	if value, _ := c.lookUp(key); value != nil {
		return *value, true
	}
	return "", false
}

func (c *clientSession) setConf(key, value string) error {
	if key == catalogKindKey {
		return fault.New("CANNOT_MODIFY_CONFIG", "%s cannot be changed: tables are kept in the server's warehouse, and not in a Hive metastore", key)
	}
	if key == progressIntervalKey {
		if _, err := time.ParseDuration(value); err != nil {
			return fault.New("INVALID_CONF_VALUE", "%s cannot be %q: want a time such as 2s", key, value)
		}
	}
	err := c.state.Set(key, value)
	if fault.HasClass(err, "SQL_CONF_NOT_FOUND") && isClientsOwn(key) {
		c.state.SetVariable(key, value)
		return nil
	}
	return err
}

// isClientsOwn reports whether a key that is no setting is meant for the client or its program. To store a key that is
// meant for the engine would silently ignore it.
func isClientsOwn(key string) bool {
	hasPrefix := func(prefixes ...string) bool {
		return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(key, prefix) })
	}
	if _, known := clientDefaults[key]; known || hasPrefix("spark.sql.execution.", "spark.sql.pyspark.", "spark.sql.connect.") {
		return true
	}
	if hasPrefix("spark.") {
		return !hasPrefix("spark.sql.", "spark.databricks.", "spark.hadoop.")
	}
	return settings.MayNameVariable(key)
}

// allConf lists the keys that have been set, under Spark's names where there are any.
func (c *clientSession) allConf(prefix string) (pairs []*pb.KeyValue) {
	all := map[string]string{}
	maps.Copy(all, c.state.Variables())
	for name, value := range c.state.Settings().Public() {
		declared, _ := settings.Find(name)
		all[cmp.Or(declared.Spark, name)] = value
	}
	for _, key := range slices.Sorted(maps.Keys(all)) {
		if rest, matches := strings.CutPrefix(key, prefix); matches {
			pairs = append(pairs, &pb.KeyValue{Key: rest, Value: new(all[key])})
		}
	}
	return pairs
}

// config answers a Config call. Of its operations only one is set, so the other loops are empty.
func (c *clientSession) config(_ context.Context, r *pb.ConfigRequest) (*pb.ConfigResponse, error) {
	response := &pb.ConfigResponse{SessionId: c.key.id, ServerSideSessionId: c.serverID}
	answer := func(key string, value *string) {
		response.Pairs = append(response.Pairs, &pb.KeyValue{Key: key, Value: value})
	}
	operation := r.GetOperation()
	for _, pair := range operation.GetSet().GetPairs() {
		// A builder's options come as a silent Set. As in Spark, those that are fixed for the process only give a warning.
		// Any other mistake is an error, since the program would go on to compute something else than it asked for.
		err := c.setConf(pair.GetKey(), pair.GetValue())
		isFixed := !c.state.MaySet(pair.GetKey()) || pair.GetKey() == catalogKindKey
		if err != nil && operation.GetSet().GetSilent() && isFixed {
			response.Warnings = append(response.Warnings, err.Error())
		} else if err != nil {
			return nil, err
		}
	}
	for _, key := range operation.GetUnset().GetKeys() {
		if err := c.unsetConf(key); err != nil {
			return nil, err
		}
	}
	for _, key := range operation.GetGet().GetKeys() {
		value, _ := c.lookUp(key)
		if value == nil {
			return nil, fault.New("SQL_CONF_NOT_FOUND", "no setting %q", key)
		}
		answer(key, value)
	}
	for _, key := range operation.GetGetOption().GetKeys() {
		value, _ := c.lookUp(key)
		answer(key, value)
	}
	for _, pair := range operation.GetGetWithDefault().GetPairs() {
		value, isSet := c.lookUp(pair.GetKey())
		if !isSet {
			value = pair.Value
		}
		answer(pair.GetKey(), value)
	}
	for _, key := range operation.GetIsModifiable().GetKeys() {
		_, err := settings.Find(key)
		_, isForClient := clientDefaults[key]
		answer(key, new(strconv.FormatBool(isForClient || err == nil && c.state.MaySet(key))))
	}
	if all := operation.GetGetAll(); all != nil {
		response.Pairs = c.allConf(all.GetPrefix())
	}
	if isPySparksFirstQuestion(r) {
		response.Pairs = append(response.Pairs, emptyPairs...)
	}
	return response, nil
}

func (c *clientSession) unsetConf(key string) error {
	c.state.DropVariable(key)
	if _, err := settings.Find(key); err != nil {
		return nil
	}
	return c.state.Reset(key)
}
