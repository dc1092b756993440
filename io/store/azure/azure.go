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
	"time"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/policy"
	"github.com/Azure/azure-sdk-for-go/sdk/azidentity"
	"github.com/Azure/azure-sdk-for-go/sdk/storage/azblob/blob"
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
	return &objects.Bucket{Bucket: bucket, VersionOf: etagOf, BeforeList: includeMetadata, IsFolder: isFolder, IsDenied: isDenied}, err
}

func etagOf(as func(any) bool) string {
	var etag *azcore.ETag
	if listed := (container.BlobItem{}); as(&listed) {
		etag = listed.Properties.ETag
	} else if head := (blob.GetPropertiesResponse{}); as(&head) {
		etag = head.ETag
	} else if download := (blob.DownloadStreamResponse{}); as(&download) {
		etag = download.ETag
	}
	if etag == nil {
		return ""
	}
	return objects.TrimETag(string(*etag))
}

// includeMetadata asks a listing for what isFolder needs.
func includeMetadata(as func(any) bool, _ string) {
	if options := (*container.ListBlobsHierarchyOptions)(nil); as(&options) {
		options.Include.Metadata = true
	}
}

// isFolder recognizes the folders of an account with a hierarchical namespace (ADLS Gen2).
// The blob service shows each of them as an empty blob with the metadata hdi_isfolder.
func isFolder(as func(any) bool) bool {
	var metadata map[string]*string
	if listed := (container.BlobItem{}); as(&listed) {
		if kind := listed.Properties.ResourceType; kind != nil && *kind == "directory" {
			return true
		}
		metadata = listed.Metadata
	} else if head := (blob.GetPropertiesResponse{}); as(&head) {
		metadata = head.Metadata
	}
	for key, value := range metadata {
		if strings.EqualFold(key, "hdi_isfolder") && value != nil && strings.EqualFold(*value, "true") {
			return true
		}
	}
	return false
}

// isDenied recognizes a missing role or ACL entry, which gocloud.dev's driver reports as an unknown error.
func isDenied(err error) bool {
	refusal, ok := errors.AsType[*azcore.ResponseError](err)
	return ok && refusal.StatusCode == http.StatusForbidden
}

func newClient(bucket string) (*container.Client, error) {
	options := &container.ClientOptions{}
	options.PerCallPolicies = []policy.Policy{plainNames{}}
	options.Retry.MaxRetries = 6
	transport := &http.Transport{
		Proxy: http.ProxyFromEnvironment, ForceAttemptHTTP2: true, MaxIdleConnsPerHost: 100, IdleConnTimeout: 90 * time.Second,
	}
	options.Transport = objects.WatchedClient((&http.Client{Transport: transport}).Do)
	service := azureblob.NewDefaultServiceURLOptions()
	connection := os.Getenv("AZURE_STORAGE_CONNECTION_STRING")
	key := os.Getenv("AZURE_STORAGE_KEY")
	// A path picks only the account, never the domain, or it could have a token sent anywhere.
	name, host, _ := strings.Cut(bucket, "@")
	if account, _, _ := strings.Cut(host, "."); account != "" && account != service.AccountName {
		if strings.Trim(account, "abcdefghijklmnopqrstuvwxyz0123456789") != "" {
			return nil, errors.New("an account's name has only lower-case letters and digits")
		}
		connection = ""
		if service.AccountName != "" {
			// The secrets in the environment belong to another account.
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
	r.URL.RawPath = strings.ReplaceAll(r.URL.RawPath, escaped, "%25")
	r.URL.RawQuery = strings.ReplaceAll(r.URL.RawQuery, escaped, "%25")
	for name, values := range r.Header { // the SDK's names are not in canonical form
		if strings.EqualFold(name, "x-ms-copy-source") {
			values[0] = strings.ReplaceAll(values[0], escaped, "%25")
		}
	}
	return request.Next()
}
