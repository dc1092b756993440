package kernel

import (
	"bytes"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/go-zeromq/zmq4"
)

const (
	protocolVersion = "5.3"
	delimiter       = "<IDS|MSG>"
)

// fields is the content of a message.
type fields = map[string]any

// request is a message from a client.
type request struct {
	identities [][]byte
	header     json.RawMessage
	kind       string
	client     string    // its session
	made       time.Time // by the client's clock; zero if it did not say
	arrived    time.Time
	content    struct {
		Code         string `json:"code"`
		Cursor       int    `json:"cursor_pos"` // in code points
		Silent       bool   `json:"silent"`
		StoreHistory *bool  `json:"store_history"`
		StopOnError  *bool  `json:"stop_on_error"`
		Restart      bool   `json:"restart"`
	}
}

// wire signs, checks and frames messages.
type wire struct {
	key     []byte
	session string

	mutex sync.Mutex
	seen  map[string]bool // signatures, so that a message that was overheard cannot be sent again
}

func (w *wire) sign(parts [][]byte) []byte {
	mac := hmac.New(sha256.New, w.key)
	for _, part := range parts {
		mac.Write(part)
	}
	return hex.AppendEncode(nil, mac.Sum(nil))
}

func (w *wire) decode(frames [][]byte) (*request, error) {
	at := slices.IndexFunc(frames, func(frame []byte) bool { return bytes.Equal(frame, []byte(delimiter)) })
	if at < 0 || len(frames) < at+6 {
		return nil, errors.New("it lacks parts")
	}
	signature, parts := frames[at+1], frames[at+2:at+6]
	if !hmac.Equal(signature, w.sign(parts)) {
		return nil, errors.New("its signature is wrong")
	}
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if w.seen[string(signature)] {
		return nil, errors.New("it has come before")
	}
	w.seen[string(signature)] = true
	r := &request{identities: frames[:at], header: parts[0], arrived: time.Now()}
	var header struct {
		Kind    string `json:"msg_type"`
		Session string `json:"session"`
		Date    string `json:"date"`
	}
	err := errors.Join(json.Unmarshal(parts[0], &header), json.Unmarshal(parts[3], &r.content))
	r.kind = header.Kind
	r.client = header.Session
	r.made, _ = time.Parse(time.RFC3339Nano, header.Date) // old clients send no date
	return r, err
}

// send sends a message that answers, or comes of, parent. A client that has left is no error of the kernel's.
func (w *wire) send(socket zmq4.Socket, route [][]byte, parent *request, kind string, content fields) {
	header, _ := json.Marshal(map[string]string{ // text and numbers always encode
		"msg_id": rand.Text(), "msg_type": kind, "session": w.session, "username": "shoal",
		"date": time.Now().UTC().Format("2006-01-02T15:04:05.000000Z"), "version": protocolVersion,
	})
	body, _ := json.Marshal(content)
	parts := [][]byte{header, parent.header, []byte("{}"), body}
	_ = socket.SendMulti(zmq4.NewMsgFrom(slices.Concat(route, [][]byte{[]byte(delimiter), w.sign(parts)}, parts)...))
}
