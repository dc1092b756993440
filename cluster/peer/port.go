package peer

import (
	"bytes"
	"errors"
	"io"
	"net"
	"strconv"
	"sync"
	"time"

	"github.com/hashicorp/memberlist"

	"github.com/shoal-engine/shoal/internal/fault"
)

// tlsHandshake is the first byte of a TLS connection, and of no gossip stream.
const tlsHandshake = 0x16

// Port carries an executor's gossip and its calls under one number. It is memberlist's transport.
type Port struct {
	tcp        net.Listener
	udp        net.PacketConn
	advertised *net.TCPAddr

	packets        chan *memberlist.Packet
	streams, calls chan net.Conn
	closed         chan struct{}
	closing        sync.Once
}

// Listen opens a port. Others are told the address advertise, or if that is empty the one that was bound.
func Listen(bind, advertise string) (*Port, error) {
	p := &Port{
		packets: make(chan *memberlist.Packet), streams: make(chan net.Conn), calls: make(chan net.Conn), closed: make(chan struct{}),
	}
	bind = withPort(bind, DefaultPort)
	err := p.bind(bind)
	for tries := 0; err != nil && tries < 10 && portOf(bind) == "0"; tries++ { // the number may be free for TCP alone
		err = p.bind(bind)
	}
	if err != nil {
		return nil, fault.New("CLUSTER_CANNOT_LISTEN", "cannot listen on %s: %w", bind, err)
	}
	if err := p.advertise(advertise); err != nil {
		p.Close()
		return nil, fault.New("CLUSTER_CANNOT_LISTEN", "cannot tell others how to reach %s: %w", bind, err)
	}
	go p.readPackets()
	go p.acceptAll()
	return p, nil
}

// Facing finds this machine's address on the way to another.
func Facing(address string) (host string, err error) {
	route, err := net.Dial("udp", withPort(address, DefaultPort)) // this sends nothing
	if err != nil {
		return "", Explain(address, err)
	}
	defer route.Close()
	host, _, err = net.SplitHostPort(route.LocalAddr().String())
	return host, err
}

// DefaultBind is the address of an executor that was given none. It is always on loopback, where other machines cannot answer it.
func DefaultBind(seeds []string) (string, error) {
	for _, seed := range seeds {
		address, err := net.ResolveTCPAddr("tcp", withPort(seed, DefaultPort))
		if err != nil {
			return "", Explain(seed, err)
		}
		if !address.IP.IsLoopback() {
			return "", fault.New("CLUSTER_CANNOT_LISTEN",
				"an executor listens only on loopback unless told otherwise, and %s could not reach it there; "+
					"give this machine's address with --bind", seed)
		}
	}
	if len(seeds) == 0 {
		return "127.0.0.1", nil
	}
	return "127.0.0.1:0", nil // the usual port is the seed's, even if it is yet to start
}

func portOf(address string) string {
	_, port, _ := net.SplitHostPort(address) // empty if there is none
	return port
}

func (p *Port) bind(address string) (err error) {
	if p.tcp, err = net.Listen("tcp", address); err != nil {
		return err
	}
	if p.udp, err = net.ListenPacket("udp", p.tcp.Addr().String()); err != nil {
		p.tcp.Close()
	}
	return err
}

func (p *Port) advertise(address string) (err error) {
	p.advertised = p.tcp.Addr().(*net.TCPAddr)
	if address != "" {
		p.advertised, err = net.ResolveTCPAddr("tcp", withPort(address, strconv.Itoa(p.advertised.Port)))
	}
	if err == nil && (p.advertised.IP == nil || p.advertised.IP.IsUnspecified()) {
		return errors.New("bind one of this machine's addresses, or name one to advertise")
	}
	return err
}

func withPort(address, port string) string {
	if portOf(address) == "" {
		return net.JoinHostPort(address, port)
	}
	return address
}

func (p *Port) readPackets() {
	buffer := make([]byte, 1<<16)
	for {
		n, from, err := p.udp.ReadFrom(buffer)
		if errors.Is(err, net.ErrClosed) {
			return
		}
		if n > 0 {
			select {
			case p.packets <- &memberlist.Packet{Buf: bytes.Clone(buffer[:n]), From: from, Timestamp: time.Now()}:
			case <-p.closed:
			}
		}
	}
}

func (p *Port) acceptAll() {
	for {
		connection, err := p.tcp.Accept()
		switch {
		case err == nil:
			go p.route(connection)
		case errors.Is(err, net.ErrClosed):
			return
		default:
			time.Sleep(100 * time.Millisecond) // out of file descriptors, perhaps
		}
	}
}

// route hands a connection to gossip or to the RPC server, by its first byte.
func (p *Port) route(connection net.Conn) {
	first := make([]byte, 1)
	timeout := time.AfterFunc(handshakeTimeout, func() { connection.Close() })
	if _, err := connection.Read(first); !timeout.Stop() || err != nil {
		connection.Close()
		return
	}
	to := p.streams
	if first[0] == tlsHandshake {
		to = p.calls
	}
	select {
	case to <- &peeked{connection, io.MultiReader(bytes.NewReader(first), connection)}:
	case <-p.closed:
		connection.Close()
	}
}

type peeked struct {
	net.Conn
	reader io.Reader
}

func (c *peeked) Read(b []byte) (int, error) { return c.reader.Read(b) }

// Accept gives the next connection for calls.
func (p *Port) Accept() (net.Conn, error) {
	select {
	case connection := <-p.calls:
		return connection, nil
	case <-p.closed:
		return nil, net.ErrClosed
	}
}

// Addr is where others reach the port.
func (p *Port) Addr() net.Addr { return p.advertised }

// Close stops listening.
func (p *Port) Close() (err error) {
	p.closing.Do(func() {
		close(p.closed)
		err = errors.Join(p.tcp.Close(), p.udp.Close())
	})
	return err
}

// Shutdown implements memberlist.Transport.
func (p *Port) Shutdown() error { return p.Close() }

// FinalAdvertiseAddr implements memberlist.Transport.
func (p *Port) FinalAdvertiseAddr(string, int) (net.IP, int, error) {
	return p.advertised.IP, p.advertised.Port, nil
}

// WriteTo implements memberlist.Transport.
func (p *Port) WriteTo(packet []byte, address string) (time.Time, error) {
	to, err := net.ResolveUDPAddr("udp", address)
	if err == nil {
		_, err = p.udp.WriteTo(packet, to)
	}
	return time.Now(), err
}

// DialTimeout implements memberlist.Transport.
func (*Port) DialTimeout(address string, timeout time.Duration) (net.Conn, error) {
	return net.DialTimeout("tcp", address, timeout)
}

// PacketCh implements memberlist.Transport.
func (p *Port) PacketCh() <-chan *memberlist.Packet { return p.packets }

// StreamCh implements memberlist.Transport.
func (p *Port) StreamCh() <-chan net.Conn { return p.streams }
