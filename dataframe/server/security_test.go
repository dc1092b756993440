package server_test

import (
	"bytes"
	"crypto/tls"
	"crypto/x509"
	"log/slog"
	"net/http/httptest"
	"os"
	"runtime"
	"strings"
	"testing"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/emptypb"

	"github.com/shoal-engine/shoal/dataframe"
	"github.com/shoal-engine/shoal/dataframe/dataframetest"
	"github.com/shoal-engine/shoal/dataframe/internal/connect/pb"
	"github.com/shoal-engine/shoal/dataframe/server"
)

func TestEveryCallNeedsTheToken(t *testing.T) {
	s := start(t)
	c := s.connect()
	methods := strings.Fields(`ExecutePlan ReattachExecute ReleaseExecute Interrupt AnalyzePlan Config AddArtifacts
		ArtifactStatus FetchErrorDetails CloneSession ReleaseSession NoSuchMethod`)
	wrong := []string{"", "Bearer", "Bearer wrong", "Bearer " + testToken[1:], "Bearer " + testToken + "x", "Basic " + testToken, testToken}
	for _, method := range methods {
		request := &pb.ConfigRequest{SessionId: c.session} // All requests have their session in the first field.
		for _, c.authorization = range wrong {
			if err := c.call(method, request, new(emptypb.Empty)); status.Code(err) != codes.Unauthenticated {
				t.Errorf("%s with %q: %v", method, c.authorization, err)
			}
		}
	}
	if refused, sessions := s.metric("calls_refused_total"), s.metric("sessions"); refused != int64(len(methods)*len(wrong)) || sessions != 0 {
		t.Errorf("%d calls were refused, and %d sessions opened", refused, sessions)
	}
	c.authorization = "Bearer " + testToken
	c.want("SELECT 1", "1")
}

func TestATokenIsMadeOnceAndKeptPrivate(t *testing.T) {
	for _, name := range []string{"HOME", "XDG_CONFIG_HOME", "AppData"} {
		t.Setenv(name, t.TempDir())
	}
	t.Setenv("SHOAL_SERVE_TOKEN", "")
	var log bytes.Buffer
	logger := slog.New(slog.NewTextHandler(&log, &slog.HandlerOptions{Level: slog.LevelDebug}))
	first := serve(t, dataframetest.Session(t), server.Config{Logger: logger})
	first.connect().want("SELECT 1", "1")
	first.stop()
	check(t, first.wait())

	stored, err := os.ReadFile(first.TokenFile)
	check(t, err)
	if len(first.Token) < 32 || strings.TrimSpace(string(stored)) != first.Token {
		t.Errorf("the token is %q, and its file has %q", first.Token, stored)
	}
	info, err := os.Stat(first.TokenFile)
	check(t, err)
	if runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Errorf("the file's mode is %v", info.Mode())
	}
	if log.Len() == 0 || strings.Contains(log.String()+first.URL, first.Token) {
		t.Errorf("the address is %s, and the log:\n%s", first.URL, &log)
	}
	if second := serve(t, dataframetest.Session(t), server.Config{}); second.Token != first.Token {
		t.Error("a restart has changed the token")
	}
	t.Setenv("SHOAL_SERVE_TOKEN", testToken)
	if chosen := serve(t, dataframetest.Session(t), server.Config{}); chosen.Token != testToken || chosen.TokenFile != "" {
		t.Errorf("the variable was not used: %+v", chosen.Endpoint)
	}
}

// The server refuses these addresses before it listens, so the test opens no port.
func TestBeyondLoopbackNeedsTLSAndALongToken(t *testing.T) {
	for _, bind := range []string{":0", "0.0.0.0:0", "[::]:0"} {
		config := server.Config{Bind: bind, Ready: func(server.Endpoint) { t.Fatalf("it listens at %s", bind) }}
		wantError(t, server.Serve(t.Context(), dataframetest.Session(t, dataframe.Set("serve.token", testToken)), config), "needs TLS")
		config.TLS = new(tls.Config)
		wantError(t, server.Serve(t.Context(), dataframetest.Session(t, dataframe.Set("serve.token", "short")), config), "16 characters")
	}
}

func TestTLS(t *testing.T) {
	issuer := httptest.NewTLSServer(nil) // It has a certificate for 127.0.0.1.
	issuer.Close()
	trusted := x509.NewCertPool()
	trusted.AddCert(issuer.Certificate())
	root := dataframetest.Session(t, dataframe.Set("serve.token", testToken))
	s := serve(t, root, server.Config{TLS: &tls.Config{Certificates: issuer.TLS.Certificates}})
	if !strings.HasSuffix(s.URL, "/;use_ssl=true") {
		t.Errorf("the address is %s", s.URL)
	}
	s.connect(grpc.WithTransportCredentials(credentials.NewTLS(&tls.Config{RootCAs: trusted}))).want("SELECT 1", "1")
	if err := s.connect().set("time_zone", "UTC"); status.Code(err) != codes.Unavailable {
		t.Errorf("without TLS: %v", err)
	}
}

func TestClientsCannotReadSecrets(t *testing.T) {
	const secret = "a-secret-of-at-least-32-characters"
	t.Setenv("SHOAL_CLUSTER_SECRET", secret)
	c := start(t, dataframe.Set("cluster.secret", secret), dataframe.Set("remote.token", secret)).connect()
	wantHidden := func(source string, answer string, err error) {
		if err != nil {
			answer += err.Error()
		}
		if strings.Contains(answer, secret) || strings.Contains(answer, testToken) {
			t.Errorf("%s shows %s", source, answer)
		}
	}
	keys := []string{"serve.token", "cluster.secret", "remote.token", "SERVE.TOKEN", "env:SHOAL_CLUSTER_SECRET", "hiveconf:serve.token"}
	operations := []*pb.ConfigRequest_Operation{{OpType: &pb.ConfigRequest_Operation_GetAll{GetAll: new(pb.ConfigRequest_GetAll)}}}
	statements := []string{"SET", "SET -v"}
	for _, key := range keys {
		operations = append(operations,
			&pb.ConfigRequest_Operation{OpType: &pb.ConfigRequest_Operation_Get{Get: &pb.ConfigRequest_Get{Keys: []string{key}}}},
			&pb.ConfigRequest_Operation{OpType: &pb.ConfigRequest_Operation_GetOption{GetOption: &pb.ConfigRequest_GetOption{Keys: []string{key}}}},
			&pb.ConfigRequest_Operation{OpType: &pb.ConfigRequest_Operation_GetWithDefault{
				GetWithDefault: &pb.ConfigRequest_GetWithDefault{Pairs: []*pb.KeyValue{{Key: key}}},
			}})
		statements = append(statements, "SET "+key, "SELECT '${"+key+"}'")
	}
	for _, operation := range operations {
		response, err := c.config(operation)
		wantHidden(operation.String(), response.String(), err)
	}
	for _, statement := range statements {
		rows, err := c.sql(statement)
		wantHidden(statement, strings.Join(rows, " "), err)
	}
}

func TestClientsCannotChangeTheProcess(t *testing.T) {
	c := start(t).connect()
	for key, value := range map[string]string{
		"memory": "1GB", "warehouse": "elsewhere", "spark.sql.warehouse.dir": "elsewhere", "spill.dir": "elsewhere", "slots.count": "1",
		"slots.max_queries": "1", "slots.reservations": "mine=1", "serve.token": "mine", "serve.session_timeout": "9h", "remote.token": "mine",
	} {
		wantError(t, c.set(key, value), "CANNOT_MODIFY_CONFIG")
		c.wantFailure("SET "+key+" = "+value, "CANNOT_MODIFY_CONFIG")
	}
}

func TestPlansPastTheLimitsAreRefused(t *testing.T) {
	c := start(t).connect()
	run := func(root *pb.Relation) ([]string, error) {
		request := c.request("")
		request.Plan.OpType, request.RequestOptions = &pb.Plan_Root{Root: root}, nil
		return c.execute(request).rest()
	}
	chain := func(steps int) *pb.Relation {
		relation := sqlRelation("SELECT 7")
		for range steps {
			relation = &pb.Relation{RelType: &pb.Relation_Limit{Limit: &pb.Limit{Input: relation, Limit: 1}}}
		}
		return relation
	}
	if rows, err := run(chain(2400)); err != nil || len(rows) != 1 {
		t.Errorf("a long chain gives %v, %v", rows, err)
	}
	_, err := run(chain(2600))
	wantError(t, err, "PLAN_TOO_DEEP")

	wide := new(pb.Project)
	const emptyExpression = "\x1a\x00" // field 3, with no bytes
	wide.ProtoReflect().SetUnknown(bytes.Repeat([]byte(emptyExpression), 5<<20))
	_, err = run(&pb.Relation{RelType: &pb.Relation_Project{Project: wide}})
	wantError(t, err, "PLAN_SIZE_LARGER_THAN_MAX")

	if _, err = run(sqlRelation(strings.Repeat(" ", 129<<20))); status.Code(err) != codes.ResourceExhausted {
		t.Errorf("a request of 129 MB: %v", err)
	}
	c.wantFailure("SELECT "+strings.Repeat("(", 100_000)+"1"+strings.Repeat(")", 100_000), "TOO_COMPLEX")
	c.want("SELECT 1", "1")
}
