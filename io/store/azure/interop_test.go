//go:build interop

package azure

import (
	"net"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/shoal-engine/shoal/io/store"
	"github.com/shoal-engine/shoal/io/store/storetest"
)

func TestAzurite(t *testing.T) {
	if _, err := exec.LookPath("azurite-blob"); err != nil {
		t.Skip("needs Microsoft's emulator: npm install -g azurite")
	}
	free, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	address := free.Addr().String()
	_ = free.Close()
	t.Setenv("AZURITE_ACCOUNTS", "dummy:ZHVtbXk=")
	t.Setenv("AZURE_STORAGE_CONNECTION_STRING",
		"DefaultEndpointsProtocol=http;AccountName=dummy;AccountKey=ZHVtbXk=;BlobEndpoint=http://"+address+"/dummy")
	azurite := exec.Command("azurite-blob", "--blobHost", "127.0.0.1", "--blobPort", strings.TrimPrefix(address, "127.0.0.1:"),
		"--inMemoryPersistence", "--disableTelemetry", "--skipApiVersionCheck", "--silent")
	azurite.Dir = t.TempDir()
	if err := azurite.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = azurite.Process.Kill(); _ = azurite.Wait() })
	client, err := newClient("lake")
	if err != nil {
		t.Fatal(err)
	}
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(100 * time.Millisecond) {
		if _, err := client.Create(t.Context(), nil); err == nil {
			break
		} else if time.Now().After(deadline) {
			t.Fatal(err)
		}
	}
	storetest.Conformance(t, store.Default, "azblob://lake")

	if err := store.WriteFile(t.Context(), store.Default, "az://lake/p=a%3Ab/f", []byte("x"), store.Replace); err != nil {
		t.Fatal(err)
	}
	if _, err := client.NewBlobClient("p=a%3Ab/f").GetProperties(t.Context(), nil); err != nil {
		t.Error("other engines would not find the partition: ", err)
	}
}
