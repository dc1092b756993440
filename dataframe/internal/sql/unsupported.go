package sql

import (
	"slices"
	"strings"
)

// A statement of Spark or Databricks that Shoal lacks must not look like a typing mistake. So before the
// parser reports a syntax error, it looks in these tables for what the user has really written.

// missingStatements are the first words of statements.
var missingStatements = phrases(`
	BEGIN, COMMIT, ROLLBACK, START TRANSACTION, CALL, GRANT, REVOKE, DENY, LOAD DATA, FSCK REPAIR TABLE, GENERATE, SYNC, UNDROP,
	ADD JAR, ADD JARS, ADD FILE, ADD FILES, ADD ARCHIVE, ADD ARCHIVES, LIST, CACHE SELECT, APPLY CHANGES, EXPORT TABLE, IMPORT TABLE,
	LOCK TABLE, UNLOCK TABLE,
	CREATE CATALOG, CREATE CONNECTION, CREATE CREDENTIAL, CREATE FLOW, CREATE FOREIGN CATALOG, CREATE INDEX, CREATE BLOOMFILTER INDEX,
	CREATE LOCATION, CREATE MACRO, CREATE MATERIALIZED VIEW, CREATE POLICY, CREATE PROCEDURE, CREATE RECIPIENT, CREATE ROLE,
	CREATE SHARE, CREATE STREAMING TABLE, CREATE STREAMING LIVE TABLE, CREATE LIVE TABLE, CREATE LIVE VIEW, CREATE VOLUME,
	CREATE WIDGET, CREATE GROUP,
	ALTER CATALOG, ALTER CONNECTION, ALTER GROUP, ALTER INDEX, ALTER LOCATION, ALTER MATERIALIZED VIEW, ALTER SHARE,
	ALTER STREAMING TABLE, ALTER VOLUME,
	DROP CATALOG, DROP CONNECTION, DROP GROUP, DROP INDEX, DROP BLOOMFILTER INDEX, DROP LOCATION, DROP MACRO, DROP MATERIALIZED VIEW,
	DROP POLICY, DROP PROCEDURE, DROP RECIPIENT, DROP ROLE, DROP SHARE, DROP VOLUME,
	REFRESH MATERIALIZED VIEW, REFRESH STREAMING TABLE, REFRESH FOREIGN, EXPLAIN CODEGEN,
	DESCRIBE CATALOG, DESCRIBE CONNECTION, DESCRIBE LOCATION, DESCRIBE PROCEDURE, DESCRIBE SHARE, DESCRIBE VOLUME,
	SHOW TABLE EXTENDED, SHOW TABLES DROPPED, SHOW COLLATIONS, SHOW CONNECTIONS, SHOW GRANT, SHOW GRANTS, SHOW GROUPS, SHOW INDEX,
	SHOW INDEXES, SHOW LOCATIONS, SHOW LOCKS, SHOW PROCEDURES, SHOW ROLES, SHOW SHARES, SHOW USERS, SHOW VOLUMES`)

// missingClauses stand at the place of the error, or have their first word just before it.
var missingClauses = phrases(`
	CLUSTERED BY, SKEWED BY, STORED AS, STORED BY, ROW FORMAT, WITH SERDEPROPERTIES, AS SERDE, CLUSTER BY AUTO, DEFAULT COLLATION,
	COLLATE, WITH ROW FILTER, MASK, UNIQUE, EXPECT, WITH SCHEMA BINDING, WITH SCHEMA EVOLUTION,
	WITH SCHEMA TYPE EVOLUTION, WITH METRICS, WITH CREDENTIAL, WITH ORDINALITY, REPLACE USING, REPLACE ON, USING INVENTORY, LITE,
	MATCH_RECOGNIZE, CONNECT BY, WATERMARK, TIMESERIES, SET TAGS, UNSET TAGS, SET MASK, DROP MASK, SYNC IDENTITY, SYNC METADATA,
	CASCADE, ZONE LOCAL, ZONE INTERVAL`)

// missingTableFunctions stand in FROM.
var missingTableFunctions = strings.Fields(`
	STREAM CLOUD_FILES CLOUD_FILES_STATE READ_KAFKA READ_KINESIS READ_PUBSUB READ_PULSAR READ_STATESTORE READ_STATE_METADATA
	EVENT_LOG LIST_SECRETS VECTOR_SEARCH AI_FORECAST REMOTE_QUERY COLLATIONS SQL_KEYWORDS`)

// IsMissingTableFunction reports whether a name is that of a table function which only Spark or Databricks has.
func IsMissingTableFunction(name string) bool {
	return slices.Contains(missingTableFunctions, strings.ToUpper(name))
}

// creationWords may stand between CREATE, DROP or SHOW and the kind of thing that is meant.
var creationWords = []string{"OR", "REPLACE", "REFRESH", "TEMP", "TEMPORARY", "EXTERNAL", "PRIVATE", "STORAGE"}

func phrases(list string) (all [][]string) {
	for phrase := range strings.SplitSeq(list, ",") {
		all = append(all, strings.Fields(phrase))
	}
	return all
}

// refuseMissingFeature fails if the syntax error at the present token comes from something that Shoal lacks.
func (p *parser) refuseMissingFeature() {
	const longestStart = 8
	var start []string
	for i, t := range p.tokens[:min(len(p.tokens), longestStart)] {
		if i == 0 || !slices.Contains(creationWords, t.key) {
			start = append(start, t.key)
		}
	}
	for _, phrase := range missingStatements {
		if p.isStatement && len(start) >= len(phrase) && slices.Equal(start[:len(phrase)], phrase) {
			p.unsupported("the statement " + strings.Join(phrase, " "))
		}
	}
	errorAt := p.at
	for p.at = errorAt; p.at >= max(0, errorAt-1); p.at-- { // The first word may have been taken for an alias.
		for _, phrase := range missingClauses {
			if p.sees(phrase...) && (p.at == errorAt || len(phrase) > 1 || p.ahead(1).key == "(") {
				p.unsupported(strings.Join(phrase, " "))
			}
		}
	}
	p.at = errorAt
	if p.seesAny("USING", "ROW") && p.followsCallOf("TRANSFORM") {
		p.unsupported("TRANSFORM ... USING")
	}
	if p.seesAny("PARTITION") && p.isStatement {
		p.unsupported("PARTITION in this statement")
	}
}

// followsCallOf reports whether the last tokens were a name and its arguments.
func (p *parser) followsCallOf(name string) bool {
	for open, end := range p.closing {
		if end == p.at-1 && open > 0 && p.tokens[open-1].key == name {
			return true
		}
	}
	return false
}
