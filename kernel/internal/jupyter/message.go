package jupyter

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"slices"
	"time"

	"github.com/go-zeromq/zmq4"
)

const (
	protocolVersion = "5.3"
	delimiter       = "<IDS|MSG>"
)

type header struct {
	ID       string `json:"msg_id"`
	Session  string `json:"session"`
	Username string `json:"username"`
	Date     string `json:"date"`
	Type     string `json:"msg_type"`
	Version  string `json:"version"`
}

// request is a message from a client.
type request struct {
	socket  zmq4.Socket
	route   [][]byte // back to the sender
	kind    string
	header  []byte // as it came, to be the parent of what it causes
	content []byte
}

// codec signs and checks messages. An empty key turns that off, by the protocol.
type codec struct {
	key     []byte
	session string
}

func (c codec) sign(parts [][]byte) []byte {
	if len(c.key) == 0 {
		return nil
	}
	mac := hmac.New(sha256.New, c.key)
	for _, p := range parts {
		mac.Write(p)
	}
	return hex.AppendEncode(nil, mac.Sum(nil))
}

// decode reports false for a message that is malformed or wrongly signed.
func (c codec) decode(frames [][]byte) (request, bool) {
	at := slices.IndexFunc(frames, func(f []byte) bool { return string(f) == delimiter })
	if at < 0 || len(frames) < at+6 {
		return request{}, false
	}
	parts := frames[at+2 : at+6] // header, parent, metadata, content
	var h header
	if len(c.key) > 0 && !hmac.Equal(frames[at+1], c.sign(parts)) || json.Unmarshal(parts[0], &h) != nil {
		return request{}, false
	}
	return request{route: frames[:at], kind: h.Type, header: parts[0], content: parts[3]}, true
}

// object is a message's content. Each type of message has its own keys, and
// they are written once, where it is sent.
type object = map[string]any

func (c codec) encode(route [][]byte, parent []byte, kind string, content object) zmq4.Msg {
	// Both hold only strings, numbers and JSON that was checked.
	h, _ := json.Marshal(header{rand.Text(), c.session, "ulplab", time.Now().UTC().Format("2006-01-02T15:04:05.000000Z"), kind, protocolVersion})
	body, _ := json.Marshal(content)
	parts := [][]byte{h, parent, []byte("{}"), body}
	return zmq4.NewMsgFrom(slices.Concat(route, [][]byte{[]byte(delimiter), c.sign(parts)}, parts)...)
}
