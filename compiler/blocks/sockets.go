package blocks

import (
	"slices"
	"strings"

	"github.com/spl2js/spl2js/compiler"
	"github.com/spl2js/spl2js/compiler/js"
)

func init() {
	register("spl.adapter::TCPSource", tcpSource)
	register("spl.adapter::TCPSink", tcpSink)
	register("spl.adapter::UDPSource", udpSource)
	register("spl.adapter::UDPSink", udpSink)
}

// settingsOf evaluates parameters as options of the same names.
func settingsOf(op *compiler.Operator, names ...string) []js.Field {
	var fields []js.Field
	for _, name := range names {
		if e := op.Param(name); e != nil && len(op.Inputs) > 0 {
			if pos, found := tupleUse(op, e); found {
				op.Errorf(pos, "misplaced", "`%s` can depend on the tuple only with `closeMode: dynamic`", name)
				continue
			}
		}
		fields = append(fields, option(name, op.Setting(name)))
	}
	return fields
}

// serverPlace says where an operator listens.
func serverPlace(op *compiler.Operator) []js.Field {
	if op.Param("port") == nil && op.Param("name") == nil {
		op.Errorf(op.Pos, "missing-parameter", "a server needs the parameter `port` or `name`")
	}
	return settingsOf(op, "port", "name", "interface")
}

// clientPlace says where an operator's server is.
func clientPlace(op *compiler.Operator) []js.Field {
	if op.Param("name") != nil {
		return settingsOf(op, "name")
	}
	requireAddress(op)
	return settingsOf(op, "address", "port")
}

func requireAddress(op *compiler.Operator) bool {
	given := op.Param("address") != nil && op.Param("port") != nil
	if !given {
		op.Errorf(op.Pos, "missing-parameter", "a client needs the parameters `address` and `port`, or else `name`")
	}
	return given
}

func tcpPlace(op *compiler.Operator) []js.Field {
	if op.Word("role", "") == "server" {
		return append(serverPlace(op), option("server", js.Bool(true)))
	}
	return clientPlace(op)
}

// connections says how many a TCP operator may make. IBM's sink counts only those after the first.
func connections(op *compiler.Operator) js.Field {
	var limit js.Expr
	switch op.Word("reconnectionPolicy", "InfiniteRetry") {
	case "NoRetry":
		limit = js.Integer(1)
	case "BoundedRetry":
		if limit = neededSetting(op, "reconnectionBound", "`BoundedRetry`"); len(op.Inputs) > 0 {
			limit = js.F("$0 + 1", limit)
		}
	}
	return option("connections", limit)
}

func refuseHandshakes(op *compiler.Operator) {
	secure := false
	for _, param := range op.Params {
		if strings.HasPrefix(param.Name, "ssl") || param.Name == "password" {
			if op.Param(param.Name); !secure {
				op.Errorf(param.Pos, "unsupported", "TLS connections cannot be converted").Hint("put a TLS proxy in front of a plain connection")
			}
			secure = true
		}
	}
	if compiler.Constant(op, "confirmWireFormat", false) {
		op.Errorf(op.Params.Get("confirmWireFormat").Pos, "unsupported", "the wire format handshake cannot be converted").Hint("remove the parameter at both ends")
	}
}

func peerFunctions(socket js.Expr) map[string]js.Expr {
	return map[string]js.Expr{
		"RemoteIP": js.Property(socket, "remoteIP"), "RemotePort": js.Property(socket, "remotePort"),
		"LocalPort": js.Property(socket, "localPort"), "ServerPort": js.Property(socket, "serverPort"),
	}
}

func tcpSource(op *compiler.Operator) {
	refuseHandshakes(op)
	r, delay := newRecordReader(op, false), op.Setting("initDelay")
	r.requireBlockSize()
	socket := op.Const("socket", construct("@tcp.TcpInput", append(tcpPlace(op), connections(op), option("keepAlive", op.Setting("keepAlive")))...))
	op.Task("read", func(b *compiler.Body) {
		sleep(b, delay)
		b.Open("while ($0)", r.goesOn(b.Wait(js.F("$0.connect()", socket))))
		r.readAll(b, socket, peerFunctions(socket), false)
		b.Line("$0.close()", socket)
		r.returnIfSuspended(b)
		r.endStream(b)
		b.Line("if (app.stopping) return")
		b.Close()
		b.FinishSource(false)
	})
}

func tcpSink(op *compiler.Operator) {
	refuseHandshakes(op)
	w, dynamic := newRecordWriter(op), op.Word("closeMode", "never") == "dynamic"
	waits := compiler.Constant(op, "retryFailedSends", false)
	options := []js.Field{
		connections(op), option("filter", w.filter()), option("waits", js.Bool(waits)),
		option("watches", js.Bool(compiler.Constant(op, "detectDisconnectsBeforeSends", false) || waits)),
	}
	switch {
	case !dynamic:
		options = slices.Concat(tcpPlace(op), options)
		op.Timer("connect", func(b *compiler.Body) { b.Do(b.Wait(js.F("$0.stayConnected()", w.output))) })
	case op.Word("role", "") != "client" || !waits:
		op.Errorf(op.Params.Get("closeMode").Pos, "bad-argument", "`closeMode: dynamic` needs `role: client` and `retryFailedSends: true`")
		fallthrough
	default:
		if !requireAddress(op) {
			return
		}
	}
	op.Exclusive()
	w.output = op.Const("socket", construct("@tcp.TcpOutput", options...))
	if op.Keep(w.output); op.Param("compression") != nil {
		op.CannotRecover("a new connection cannot go on with a compressed stream")
	}
	ready := func(b *compiler.Body) js.Expr {
		return js.F("$0.ready || $1", w.output, b.Wait(js.F("$0.waitUntilReady()", w.output)))
	}
	op.OnTuple(0, func(b *compiler.Body, tuple js.Expr) {
		condition := ready(b)
		if dynamic {
			condition = b.Wait(js.F("$0.redirect($1, $2)", w.output, b.Expr(op.Param("address")), b.Expr(op.Param("port"))))
		}
		b.If(condition, func() { w.writeTuple(b, tuple) })
	})
	w.onMarkers(func(b *compiler.Body, write func()) {
		if dynamic {
			b.If(js.Property(w.output, "connected"), write)
		} else {
			b.If(ready(b), write)
		}
	})
	op.OnFinish(func(b *compiler.Body) { b.Do(b.Wait(js.F("$0.end()", w.output))) })
}

func udpSource(op *compiler.Operator) {
	r, delay := newRecordReader(op, true), op.Setting("initDelay")
	options := append(serverPlace(op), option("address", op.Setting("address")), option("bufferSize", op.Setting("receiveBufferSize")))
	socket := op.Const("socket", construct("@udp.UdpInput", options...))
	op.Task("read", func(b *compiler.Body) {
		sleep(b, delay)
		b.Open("while ($0)", r.goesOn(js.F("!app.stopping")))
		b.Do(b.Wait(js.F("$0.receive()", socket)))
		r.readAll(b, socket, peerFunctions(socket), true)
		b.Close()
		b.FinishSource(false)
	})
}

func udpSink(op *compiler.Operator) {
	w := newRecordWriter(op)
	w.recordEnd = ""
	options := append(clientPlace(op), option("filter", w.filter()), option("bufferSize", op.Setting("sendBufferSize")), option("timeToLive", op.Setting("timeToLive")))
	op.Exclusive()
	w.output = op.Const("socket", construct("@udp.UdpOutput", options...))
	send := func(b *compiler.Body, write func()) {
		write()
		b.Do(b.Wait(js.F("$0.send()", w.output)))
	}
	op.OnTuple(0, func(b *compiler.Body, tuple js.Expr) { send(b, func() { w.writeTuple(b, tuple) }) })
	w.onMarkers(send)
}
