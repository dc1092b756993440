// Package azure makes paths in Azure Blob Storage work: azblob://container/key, or az://, for the
// account in AZURE_STORAGE_ACCOUNT, and abfss://container@account.dfs.core.windows.net/key.
//
//	import _ "github.com/shoal-engine/shoal/io/store/azure"
//
// It signs in with the first there is of AZURE_STORAGE_CONNECTION_STRING, AZURE_STORAGE_KEY,
// AZURE_STORAGE_SAS_TOKEN and the SDK's default credential.
package azure

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"os"
	"strings"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore/policy"
	"github.com/Azure/azure-sdk-for-go/sdk/azidentity"
	"github.com/Azure/azure-sdk-for-go/sdk/storage/azblob/container"
	"gocloud.dev/blob/azureblob"

	"github.com/shoal-engine/shoal/io/store"
	"github.com/shoal-engine/shoal/io/store/internal/objects"
)

func init() {
	s := objects.New(open)
	for _, scheme := range []string{"azblob", "az", "abfs", "abfss"} {
		store.Register(scheme, s)
	}
}

func open(ctx context.Context, name string) (*objects.Bucket, error) {
	client, err := newClient(name)
	if err != nil {
		return nil, err
	}
	bucket, err := azureblob.OpenBucket(ctx, client, nil)
	return &objects.Bucket{Bucket: bucket}, err
}

func newClient(bucket string) (*container.Client, error) {
	options := &container.ClientOptions{}
	options.PerCallPolicies, options.Retry.MaxRetries = []policy.Policy{plainNames{}}, 6
	service, connection, key := azureblob.NewDefaultServiceURLOptions(), os.Getenv("AZURE_STORAGE_CONNECTION_STRING"), os.Getenv("AZURE_STORAGE_KEY")
	// A path picks only the account, never the domain, or it could have a token sent anywhere.
	name, host, _ := strings.Cut(bucket, "@")
	if account, _, _ := strings.Cut(host, "."); account != "" && account != service.AccountName {
		if strings.Trim(account, "abcdefghijklmnopqrstuvwxyz0123456789") != "" {
			return nil, errors.New("an account's name has only lower-case letters and digits")
		}
		if connection = ""; service.AccountName != "" { // the environment's secrets are another account's
			key, service.SASToken = "", ""
		}
		service.AccountName = account
	}
	if connection != "" {
		return container.NewClientFromConnectionString(connection, name, options)
	}
	base, err := azureblob.NewServiceURL(service)
	if err != nil {
		return nil, errors.New("set AZURE_STORAGE_ACCOUNT or AZURE_STORAGE_CONNECTION_STRING")
	}
	address, err := url.JoinPath(string(base), name)
	switch {
	case err != nil:
		return nil, err
	case key != "":
		credential, err := container.NewSharedKeyCredential(service.AccountName, key)
		if err != nil {
			return nil, err
		}
		return container.NewClientWithSharedKeyCredential(address, credential, options)
	case service.SASToken != "":
		return container.NewClientWithNoCredential(address, options)
	}
	credential, err := azidentity.NewDefaultAzureCredential(nil)
	if err != nil {
		return nil, err
	}
	return container.NewClient(address, credential, options)
}

// plainNames undoes the driver's private escape of %. Partition folders have that
// character, and must have the same names for Shoal as for other engines.
type plainNames struct{}

func (plainNames) Do(request *policy.Request) (*http.Response, error) {
	const escaped = "__0x25__"
	r := request.Raw()
	r.URL.Path = strings.ReplaceAll(r.URL.Path, escaped, "%")
	r.URL.RawPath, r.URL.RawQuery = strings.ReplaceAll(r.URL.RawPath, escaped, "%25"), strings.ReplaceAll(r.URL.RawQuery, escaped, "%25")
	for name, values := range r.Header { // the SDK's names are not in canonical form
		if strings.EqualFold(name, "x-ms-copy-source") {
			values[0] = strings.ReplaceAll(values[0], escaped, "%25")
		}
	}
	return request.Next()
}
