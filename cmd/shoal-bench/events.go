package main

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"
)

const (
	playsAtScaleOne = 5_000_000
	playFiles       = 8
)

// eventMacros give repeatable random values. Each takes a row's number and a name that tells its draws apart.
const eventMacros = `
CREATE MACRO chance(i, draw) AS (hash(draw || i) % 1000000007) / 1000000007;
CREATE MACRO any_of(i, draw, n) AS (hash(draw || i) % n::UBIGINT)::BIGINT;
CREATE MACRO popular(i, draw, n) AS floor(n * pow(chance(i, draw), 5))::BIGINT;
CREATE MACRO name(n) AS translate(md5('name' || n)[:5 + n % 6], '0123456789', 'ghiklmnors');
CREATE MACRO listener_id(n) AS (hash('listener' || n) // 2)::BIGINT;
CREATE MACRO track_uri(n) AS 'music://' || name(n // 400) || '/' || name(n // 12) || '/' || name(n) || '.' || n;
`

// eventTables are the log of a music service. Unlike TPC-H's, their keys are scattered integers and long strings in
// no order, a few values are far more common than the rest, and there are NULLs, floats, lists, structs and JSON.
var eventTables = []struct{ name, query string }{
	{"plays", `
		SELECT (hash('play' || i) // 2)::BIGINT AS play_id, listener_id(who) AS listener, md5(who || '/' || i * 20 // {plays}) AS visit,
		  TIMESTAMP '2025-06-01' + to_milliseconds(i * 28 * 86400000 // {plays} + any_of(i, 'late', 90000)) AS started,
		  ['finish', 'skip', 'pause', 'seek', 'like', 'share'][1 + popular(i, 'outcome', 6)] AS outcome,
		  track_uri(popular(i, 'track', {tracks})) AS track,
		  if(chance(i, 'searched') < 0.3, name(popular(i, 'first', 20000)) || ' ' || name(popular(i, 'second', 3000)), NULL) AS search,
		  name(popular(i, 'city', 300)) AS city, any_of(i, 'address', 4000000000) AS address,
		  any_of(i, 'seconds', 76800) / 128 AS seconds, if(chance(i, 'paid') < 0.25, any_of(i, 'fee', 4096) / 1024, NULL) AS fee,
		  [name(popular(i * 4 + n, 'mood', 200)) FOR n IN range(any_of(i, 'moods', 4))] AS moods,
		  {system: name(popular(i, 'system', 8)), offline: chance(i, 'offline') < 0.1} AS player,
		  json_object('request', any_of(i, 'request', 1e9), 'codec', name(popular(i, 'codec', 5)),
		    'buffer', json_object('stalls', popular(i, 'stalls', 6)))::VARCHAR AS details
		FROM (SELECT i, if(i % 4 = 0, popular(i, 'who', {listeners}), any_of(i, 'who', {listeners})) AS who FROM range({from}, {to}) t(i))`},
	{"listeners", `SELECT listener_id(i) AS listener, name(any_of(i, 'plan', 25)) AS plan FROM range({listeners}) t(i)`},
	{"tracks", `SELECT track_uri(i) AS track, name(any_of(i, 'genre', 150)) AS genre FROM range({tracks}) t(i) ORDER BY hash(i)`},
	{"providers", `
		SELECT i * 100000 AS lowest, i * 100000 + any_of(i, 'size', 100000) AS highest, name(popular(i, 'provider', 700)) AS provider
		FROM range(40000) t(i) ORDER BY hash(i)`},
}

// eventQueries have DuckDB's text only where it differs from Shoal's.
var eventQueries = []struct{ name, shoal, duckDB string }{
	{name: "count distinct", shoal: "SELECT count(DISTINCT listener), count(DISTINCT visit) FROM plays"},
	{name: "group by text", shoal: "SELECT track, count(*) AS n FROM plays GROUP BY 1 ORDER BY n DESC, track LIMIT 25"},
	{name: "group by unique keys", shoal: "SELECT play_id, address, sum(seconds) AS s FROM plays GROUP BY 1, 2 ORDER BY s DESC, 1 LIMIT 25"},
	{name: "like", shoal: "SELECT city, count(*) FROM plays WHERE search LIKE '%ab%' AND track NOT LIKE '%/de%' GROUP BY 1 ORDER BY 1"},
	{
		name:  "regular expression",
		shoal: "SELECT regexp_extract(track, '//([a-z]+)/', 1) AS artist, count(*) AS n FROM plays GROUP BY 1 ORDER BY n DESC, 1 LIMIT 25",
	},
	{name: "newest rows", shoal: "SELECT play_id, visit, track, details FROM plays WHERE outcome = 'share' ORDER BY started DESC, 1 LIMIT 50"},
	{
		name:   "percentiles",
		shoal:  "SELECT city, percentile(seconds, 0.5), percentile(seconds, 0.95) FROM plays GROUP BY 1 ORDER BY 1",
		duckDB: "SELECT city, quantile_cont(seconds, 0.5), quantile_cont(seconds, 0.95) FROM plays GROUP BY 1 ORDER BY 1",
	},
	{name: "gaps between rows", shoal: `
		SELECT count(*) FROM (SELECT started, lead(started) OVER (PARTITION BY listener ORDER BY started) AS later FROM plays)
		WHERE later < started + INTERVAL 1 HOUR`},
	{name: "sliding window", shoal: `
		SELECT count(*) FROM (
		  SELECT seconds, max(seconds) OVER (PARTITION BY city ORDER BY started, play_id ROWS 50 PRECEDING) AS longest FROM plays
		) WHERE seconds = longest`},
	{name: "join on integers", shoal: "SELECT plan, count(*), sum(fee) FROM plays JOIN listeners USING (listener) GROUP BY 1 ORDER BY 1"},
	{name: "join on text", shoal: "SELECT genre, sum(seconds) FROM plays LEFT JOIN tracks USING (track) GROUP BY 1 ORDER BY 1"},
	{name: "join on ranges", shoal: `
		SELECT provider, count(*) FROM plays JOIN providers ON address BETWEEN lowest AND highest
		WHERE outcome = 'like' GROUP BY 1 ORDER BY 1`},
	{name: "self join", shoal: `
		SELECT count(DISTINCT liked.visit) FROM plays liked JOIN plays shared ON liked.visit = shared.visit AND liked.started < shared.started
		WHERE liked.outcome = 'like' AND shared.outcome = 'share'`},
	{
		name:   "explode",
		shoal:  "SELECT mood, system, count(*) FROM (SELECT explode(moods) AS mood, player.system FROM plays) GROUP BY 1, 2 ORDER BY 1, 2",
		duckDB: "SELECT mood, system, count(*) FROM (SELECT unnest(moods) AS mood, player.system FROM plays) GROUP BY 1, 2 ORDER BY 1, 2",
	},
	{
		name: "JSON paths",
		shoal: `SELECT get_json_object(details, '$.codec'), sum(get_json_object(details, '$.buffer.stalls')::INT) FROM plays
			GROUP BY 1 ORDER BY 1`,
		duckDB: "SELECT details ->> '$.codec', sum((details ->> '$.buffer.stalls')::INT) FROM plays GROUP BY 1 ORDER BY 1",
	},
	{
		name:   "sets for each key",
		shoal:  "SELECT size(s), count(*) FROM (SELECT collect_set(outcome) AS s FROM plays GROUP BY listener) GROUP BY 1 ORDER BY 1",
		duckDB: "SELECT len(s), count(*) FROM (SELECT list(DISTINCT outcome) AS s FROM plays GROUP BY listener) GROUP BY 1 ORDER BY 1",
	},
	{name: "cube", shoal: `
		SELECT day(started) AS d, outcome, player.offline AS offline, count(*), avg(seconds) FROM plays
		GROUP BY CUBE (day(started), outcome, player.offline) ORDER BY 1 NULLS FIRST, 2 NULLS FIRST, 3 NULLS FIRST`},
}

// eventWorks are queries on generated event data, which is compressed with zstd.
func (*race) eventWorks() ([]work, error) {
	dir := filepath.Join(*data, fmt.Sprint("plays", *scale))
	if err := generate(dir, eventScript); err != nil {
		return nil, err
	}
	var works []work
	for _, query := range eventQueries {
		w := work{name: query.name}
		for _, table := range eventTables {
			if strings.Contains(query.shoal, " "+table.name) {
				w.addView(table.name, filepath.Join(dir, table.name+"-*.parquet"))
			}
		}
		w.shoal += query.shoal
		w.duckDB += cmp.Or(query.duckDB, query.shoal)
		works = append(works, w)
	}
	return works, nil
}

func eventScript(dir string) string {
	plays := int(playsAtScaleOne * *scale)
	script := eventMacros
	for _, table := range eventTables {
		files := 1
		if table.name == "plays" {
			files = playFiles
		}
		for file := range files {
			sizes := strings.NewReplacer(
				"{plays}", fmt.Sprint(plays), "{listeners}", fmt.Sprint(plays/6+1), "{tracks}", fmt.Sprint(plays/10+1),
				"{from}", fmt.Sprint(plays*file/files), "{to}", fmt.Sprint(plays*(file+1)/files),
			)
			path := filepath.Join(dir, fmt.Sprintf("%s-%d.parquet", table.name, file))
			script += fmt.Sprintf("COPY (%s) TO %s (COMPRESSION zstd);", sizes.Replace(table.query), quoted(path))
		}
	}
	return script
}
