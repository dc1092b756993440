package function

import (
	"bytes"
	"crypto/aes"
	"crypto/cipher"
	"crypto/rand"
	"errors"
	"slices"
	"strings"

	"github.com/shoal-engine/shoal/dataframe/types"
)

func init() {
	scalar := family(Encodings)
	str, binary := types.String, types.Binary
	scalar("aes_encrypt", "col, key, ['mode'], ['padding'], [iv], [aad]",
		"encrypts with AES in the mode GCM, which is the default, CBC or ECB; the result starts with the iv, which by default is random",
		typed(binary, withAES(aesEncrypt), binary, binary, str, str, binary), nondeterministic)
	const decryptParams = "col, key, ['mode'], ['padding'], [aad]"
	decrypt := typed(binary, withAES(aesDecrypt), binary, binary, str, str, binary)
	scalar("aes_decrypt", decryptParams, "reverses aes_encrypt", decrypt)
	scalar("try_aes_decrypt", decryptParams, "is aes_decrypt, but NULL where that would fail", try(decrypt))
}

// aesKey is one key, prepared for use. Most calls have the same key in every row.
type aesKey struct {
	key   []byte
	block cipher.Block
	gcm   cipher.AEAD
}

func (k *aesKey) use(key []byte) error {
	if k.block != nil && bytes.Equal(key, k.key) {
		return nil
	}
	block, err := aes.NewCipher(key)
	if err != nil {
		return errors.New("the key must have 16, 24 or 32 bytes")
	}
	gcm, err := cipher.NewGCM(block)
	*k = aesKey{key: slices.Clone(key), block: block, gcm: gcm}
	return err
}

// aesMode is GCM, CBC or ECB.
type aesMode string

// parseAESMode checks that the padding is the mode's own: GCM has none, and the others have PKCS #7.
func parseAESMode(mode, padding string) (aesMode, error) {
	mode, padding = strings.ToUpper(mode), strings.ToUpper(padding)
	switch {
	case mode == "GCM" && (padding == "DEFAULT" || padding == "NONE"):
	case (mode == "CBC" || mode == "ECB") && (padding == "DEFAULT" || padding == "PKCS"):
	default:
		return "", errors.New("the mode must be GCM with the padding NONE, or CBC or ECB with PKCS")
	}
	return aesMode(mode), nil
}

func (m aesMode) ivSize() int {
	switch m {
	case "GCM":
		return 12
	case "CBC":
		return aes.BlockSize
	}
	return 0
}

// withAES makes the step of a cipher, which appends one row's result. No error shows the key or the data.
func withAES(run func(dst []byte, r *row, key *aesKey, mode aesMode) ([]byte, error)) step {
	return perWorker(func() step {
		var key aesKey
		return texts(func(dst []byte, r *row) []byte {
			mode, err := parseAESMode(r.textOr(2, "GCM"), r.textOr(3, "DEFAULT"))
			if err == nil {
				err = key.use(r.bytes(1))
			}
			result := dst
			if err == nil {
				result, err = run(dst, r, &key, mode)
			}
			if err != nil {
				r.fail("INVALID_PARAMETER_VALUE", "AES failed: %v", err)
				return dst
			}
			return result
		})
	})
}

var errNeedlessAAD = errors.New("only the mode GCM takes additional data")

func aesEncrypt(dst []byte, r *row, key *aesKey, mode aesMode) ([]byte, error) {
	plain := r.bytes(0)
	iv := []byte(r.textOr(4, ""))
	aad := []byte(r.textOr(5, ""))
	if len(iv) == 0 {
		iv = make([]byte, mode.ivSize())
		_, _ = rand.Read(iv) // it never fails
	}
	if len(iv) != mode.ivSize() {
		return nil, errors.New("the iv must have 12 bytes for GCM, 16 for CBC, and none for ECB")
	}
	dst = append(dst, iv...)
	if mode == "GCM" {
		return key.gcm.Seal(dst, iv, plain, aad), nil
	}
	if len(aad) > 0 {
		return nil, errNeedlessAAD
	}
	start := len(dst)
	padding := aes.BlockSize - len(plain)%aes.BlockSize
	dst = append(dst, plain...)
	dst = append(dst, bytes.Repeat([]byte{byte(padding)}, padding)...)
	if mode == "CBC" {
		cipher.NewCBCEncrypter(key.block, iv).CryptBlocks(dst[start:], dst[start:])
		return dst, nil
	}
	for block := range slices.Chunk(dst[start:], aes.BlockSize) {
		key.block.Encrypt(block, block)
	}
	return dst, nil
}

var errCannotDecrypt = errors.New("the value was not encrypted with this key, mode and additional data; try_aes_decrypt gives NULL instead")

func aesDecrypt(dst []byte, r *row, key *aesKey, mode aesMode) ([]byte, error) {
	input, aad := r.bytes(0), []byte(r.textOr(4, ""))
	if len(input) < mode.ivSize()+aes.BlockSize {
		return nil, errCannotDecrypt
	}
	iv, sealed := input[:mode.ivSize()], input[mode.ivSize():]
	if mode == "GCM" {
		opened, err := key.gcm.Open(dst, iv, sealed, aad)
		if err != nil {
			return nil, errCannotDecrypt
		}
		return opened, nil
	}
	if len(aad) > 0 {
		return nil, errNeedlessAAD
	}
	if len(sealed)%aes.BlockSize != 0 {
		return nil, errCannotDecrypt
	}
	dst = append(dst, sealed...)
	plain := dst[len(dst)-len(sealed):]
	if mode == "CBC" {
		cipher.NewCBCDecrypter(key.block, iv).CryptBlocks(plain, plain)
	} else {
		for block := range slices.Chunk(plain, aes.BlockSize) {
			key.block.Decrypt(block, block)
		}
	}
	padding := int(plain[len(plain)-1])
	if padding == 0 || padding > aes.BlockSize || !bytes.HasSuffix(plain, bytes.Repeat([]byte{byte(padding)}, padding)) {
		return nil, errCannotDecrypt
	}
	return dst[:len(dst)-padding], nil
}
