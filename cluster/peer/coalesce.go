package peer

import (
	"net"
	"sync"

	"google.golang.org/grpc/credentials"
)

// coalescingTLS makes a server send each of gRPC's writes in one system call. crypto/tls makes a call for every record
// of 16 KB, and each wakes the reader, which together cost more than the encryption. Only servers send shuffles.
type coalescingTLS struct {
	credentials.TransportCredentials
}

func (t coalescingTLS) ServerHandshake(raw net.Conn) (net.Conn, credentials.AuthInfo, error) {
	socket := &corkedConn{Conn: raw}
	secure, info, err := t.TransportCredentials.ServerHandshake(socket)
	if err != nil {
		return nil, nil, err
	}
	return coalescingConn{secure, socket}, info, nil
}

// coalescingConn is a TLS connection, together with the socket below it.
type coalescingConn struct {
	net.Conn
	socket *corkedConn
}

func (c coalescingConn) Write(data []byte) (int, error) {
	c.socket.cork(len(data))
	n, err := c.Conn.Write(data)
	if flushErr := c.socket.flush(); flushErr != nil {
		return 0, flushErr
	}
	return n, err
}

// corkedConn holds back what is written between cork and flush.
type corkedConn struct {
	net.Conn
	mutex sync.Mutex // TLS may also write while it reads or closes
	held  *[]byte
}

func (c *corkedConn) cork(expected int) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.held = buffers.Get(expected + expected/8 + 64) // TLS adds a little to each record.
	*c.held = (*c.held)[:0]
}

func (c *corkedConn) Write(data []byte) (int, error) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.held == nil {
		return c.Conn.Write(data)
	}
	*c.held = append(*c.held, data...)
	return len(data), nil
}

func (c *corkedConn) flush() error {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	_, err := c.Conn.Write(*c.held)
	buffers.Put(c.held)
	c.held = nil
	return err
}
