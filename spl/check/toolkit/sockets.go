package toolkit

import "slices"

func init() {
	ports := []string{"uint32", "rstring"}
	name, networkInterface := Param{Name: "name", Types: rstring}, Param{Name: "interface", Types: rstring}
	fixedPlace := []Param{{Name: "address", Types: rstring}, {Name: "port", Types: ports}, name}
	connecting := []Param{
		mandatory(choice("role", "client", "server")), networkInterface, eolMarker,
		choice("reconnectionPolicy", "InfiniteRetry", "NoRetry", "BoundedRetry"),
		{Name: "reconnectionBound", Types: size},
		flag("confirmWireFormat"), choice("sslAuthenticateClient", "none", "request", "require"),
	}
	for _, name := range []string{"sslConfigName", "sslProtocol", "sslCertificateFile", "password", "sslCertificateAuthorityFile", "sslCipherSuites"} {
		connecting = append(connecting, Param{Name: name, Types: rstring})
	}
	received := []string{"rstring RemoteIP()", "uint32 RemotePort()", "uint32 ServerPort()", "int64 TupleNumber()"}
	declare("spl.adapter",
		&Operator{
			Kind: "TCPSource", Outputs: Ports{1, 1}, Assignment: Partial,
			Params: slices.Concat(fixedPlace, connecting, reading, filtering, []Param{
				blockSize, startDelay,
				{Name: "keepAlive", Types: []string{"tuple<int32 time, int32 probes, int32 interval>"}},
				{Name: "receiveBufferSize", Types: size, NoEffect: true},
			}),
			Functions: slices.Concat(received, []string{"uint32 LocalPort()"}),
		},
		&Operator{
			Kind: "TCPSink", Inputs: Ports{1, 1},
			Params: slices.Concat([]Param{{Name: "address", Mode: PerTuple, Types: rstring}, {Name: "port", Mode: PerTuple, Types: ports}, name},
				connecting, writing, filtering, []Param{
					suppress, choice("closeMode", "never", "dynamic"), flag("retryFailedSends"), flag("detectDisconnectsBeforeSends"),
					{Name: "flush", Types: size, NoEffect: true},
					{Name: "flushOnPunctuation", Types: boolean, NoEffect: true},
					{Name: "sendBufferSize", Types: size, NoEffect: true},
				}),
		},
		&Operator{
			Kind: "UDPSource", Outputs: Ports{1, 1}, Assignment: Partial,
			Params:    slices.Concat(fixedPlace, reading, filtering, []Param{networkInterface, startDelay, {Name: "receiveBufferSize", Types: size}}),
			Functions: received,
		},
		&Operator{
			Kind: "UDPSink", Inputs: Ports{1, 1},
			Params: slices.Concat(fixedPlace, writing, filtering, []Param{{Name: "sendBufferSize", Types: size}, {Name: "timeToLive", Types: []string{"uint8"}}}),
		},
	)
}
