package blocks

import (
	"slices"
	"strings"

	"github.com/spl2js/spl2js/compiler"
	"github.com/spl2js/spl2js/compiler/codec"
	"github.com/spl2js/spl2js/compiler/js"
	"github.com/spl2js/spl2js/pipes/schema"
)

func init() {
	for prefix, toolkit := range map[string]kafkaToolkit{
		"com.ibm.streamsx.kafka::Kafka":           "",
		"com.ibm.streamsx.messaging.kafka::Kafka": messaging,
		"com.ibm.streamsx.messagehub::MessageHub": "messagehub",
	} {
		register(prefix+"Consumer", toolkit.consumer)
		register(prefix+"Producer", toolkit.producer)
	}
}

// kafkaToolkit is the runtime's name for a toolkit, or empty for the Kafka toolkit itself.
type kafkaToolkit string

// messaging is the oldest toolkit, which knows only a message, a key and a topic.
const messaging kafkaToolkit = "messaging"

// kafkaField is a part of a Kafka record, and how an attribute is chosen for it.
type kafkaField struct {
	// name is the runtime's, and attribute the default.
	name, attribute string
	role            attributeRole
}

func (toolkit kafkaToolkit) fields() []kafkaField {
	topic := kafkaField{"topic", "topic", attributeRole{"a string", []schema.Kind{schema.Rstring, schema.Ustring}}}
	payload := attributeRole{"a string or a blob", []schema.Kind{schema.Rstring, schema.Ustring, schema.Blob}}
	if toolkit == messaging {
		return []kafkaField{{"message", "message", payload}, {"key", "key", payload}, topic}
	}
	payload = attributeRole{"a string, a blob or a number of 32 or 64 bits", append(payload.kinds,
		schema.Int32, schema.Uint32, schema.Int64, schema.Uint64, schema.Float32, schema.Float64)}
	long := attributeRole{"an int64", []schema.Kind{schema.Int64, schema.Uint64}}
	return []kafkaField{
		{"message", "message", payload}, {"key", "key", payload}, topic,
		{"partition", "partition", attributeRole{"an int32", []schema.Kind{schema.Int32, schema.Uint32}}},
		{"timestamp", "messageTimestamp", long}, {"offset", "offset", long},
	}
}

// find gives the field's attribute, which has no type if there is none. Only the message is required.
func (f kafkaField) find(op *compiler.Operator, t *schema.Type, param string) schema.Attribute {
	if f.name != "message" && t.Attribute(f.attribute) == nil {
		return f.role.find(op, t, "", param)
	}
	return f.role.find(op, t, f.attribute, param)
}

// options gives what says where the client's properties are, and the formats of the key and the message.
func (toolkit kafkaToolkit) options(op *compiler.Operator, attributes map[string]schema.Attribute) []js.Field {
	var fields []js.Field
	if toolkit != "" {
		fields = append(fields, option("toolkit", js.Quote(string(toolkit))))
	}
	fields = slices.Concat(fields,
		kafkaSettings(op, "applicationDir", "propertiesFile", "appConfigName", "jaasFile", "jaasFilePropName", "credentials", "credentialsFile", "clientId"),
		kafkaLists(op, "kafkaProperty", "appConfigPropertyName", "topic"))
	if op.Param("credentialsFile") == nil {
		fields = append(fields, kafkaSetting(op, "credentialsFile", "messageHubCredentialsFile")...)
	}
	for _, name := range []string{"message", "key"} {
		if t := attributes[name].Type; t != nil {
			fields = append(fields, option(name, js.Quote(t.Kind.String())))
		}
	}
	return fields
}

func kafkaSetting(op *compiler.Operator, name, param string) []js.Field {
	if e := op.Param(param); e != nil {
		return []js.Field{option(name, op.Setup.Expr(e))}
	}
	return nil
}

func kafkaSettings(op *compiler.Operator, names ...string) (fields []js.Field) {
	for _, name := range names {
		fields = append(fields, kafkaSetting(op, name, name)...)
	}
	return fields
}

func kafkaLists(op *compiler.Operator, names ...string) (fields []js.Field) {
	for _, name := range names {
		var values []js.Expr
		for _, e := range op.ParamValues(name) {
			values = append(values, op.Setup.Expr(e))
		}
		if values != nil {
			fields = append(fields, option(name, js.Array(values...)))
		}
	}
	return fields
}

func (toolkit kafkaToolkit) consumer(op *compiler.Operator) {
	t, attributes := op.Outputs[0].Type, map[string]schema.Attribute{}
	for _, field := range toolkit.fields() {
		param := "output" + strings.ToUpper(field.name[:1]) + field.name[1:] + "AttributeName"
		if toolkit == messaging {
			param = field.name + "Attribute"
		}
		attributes[field.name] = field.find(op, t, param)
	}
	checkKafkaSelection(op)
	options := slices.Concat(toolkit.options(op, attributes),
		kafkaSettings(op, "pattern", "groupId", "startTime", "commitCount", "commitPeriod"), kafkaLists(op, "partition", "startOffset"),
		kafkaSetting(op, "startPosition", "startPositionStr"))
	if position := op.Word("startPosition", "Default"); position != "Default" {
		options = append(options, option("startPosition", js.Quote(position)))
	}
	if e := op.Param("triggerCount"); e != nil && !op.InConsistentRegion() {
		op.Warnf(e.Pos, "unused-parameter", "`triggerCount` has no effect outside a consistent region")
	}
	op.Acknowledges(js.Quote(op.Name))
	consumer := op.Const("consumer", js.F("@kafkaReading.consumer(app, $0, $1)", op.Record(), js.Object(options...)))
	op.Keep(consumer)
	op.Rewinds()
	op.Task("read", func(b *compiler.Body) {
		record := b.Const("record", js.Property(consumer, "record"))
		b.Open("while ($0)", b.Wait(js.F("$0.poll()", consumer)))
		b.Open("while ($0.advance())", consumer)
		// Advancing counts the last message as submitted, so this is where the position is exact.
		b.BetweenTuples()
		b.GiveWay()
		b.Submit(0, kafkaTuple(op, toolkit.fields(), attributes, record))
		b.Close()
		b.Close()
	})
	if len(op.Inputs) > 0 {
		controlKafka(op, consumer)
	}
}

func kafkaTuple(op *compiler.Operator, fields []kafkaField, attributes map[string]schema.Attribute, record js.Expr) js.Expr {
	t := op.Outputs[0].Type
	values := make([]js.Expr, len(t.Attributes))
	for i, attribute := range t.Attributes {
		if f := slices.IndexFunc(fields, func(f kafkaField) bool { return attributes[f.name].Name == attribute.Name }); f >= 0 {
			values[i] = codec.Truncate(attribute.Type, js.Property(record, fields[f].name))
		} else {
			values[i] = op.Codec.Zero(attribute.Type)
		}
	}
	return codec.Tuple(t, values)
}

func controlKafka(op *compiler.Operator, consumer js.Expr) {
	command := op.Inputs[0].Type.Attributes[0]
	if command.Type.Kind != schema.Rstring {
		op.Errorf(op.Pos, "bad-schema", "the first attribute of the control port must be an rstring, but `%s` is %s", command.Name, command.Type)
	}
	op.Shared()
	op.Control(0)
	op.HoldFinal()
	op.OnTuple(0, func(b *compiler.Body, tuple js.Expr) {
		b.Line("$0.control($1)", consumer, js.Property(tuple, command.Name))
	})
	op.OnFinalMarker(0, func(b *compiler.Body) { b.Line("$0.end()", consumer) })
}

// checkKafkaSelection reports parameters that do not agree on what a consumer is to read.
func checkKafkaSelection(op *compiler.Operator) {
	has := func(name string) bool { return op.Params.Get(name) != nil }
	for _, pair := range [][2]string{{"pattern", "topic"}, {"pattern", "partition"}, {"startPosition", "startPositionStr"}, {"commitCount", "commitPeriod"}} {
		if has(pair[0]) && has(pair[1]) {
			op.Errorf(op.Params.Get(pair[1]).Pos, "bad-parameters", "a consumer takes `%s` or `%s`, not both", pair[0], pair[1])
		}
	}
	for _, name := range []string{"topic", "pattern", "partition", "startPosition", "startPositionStr"} {
		if has(name) && len(op.Inputs) > 0 {
			op.Errorf(op.Params.Get(name).Pos, "bad-parameters", "`%s` has no meaning with a control port, which says what to read", name)
		}
	}
	if len(op.Inputs) == 0 && !has("topic") && !has("pattern") {
		op.Errorf(op.Pos, "missing-parameter", "a consumer needs the parameter `topic` or `pattern`, or a control port")
	}
	for _, word := range []string{"Time", "Offset"} {
		switch param, chosen := "start"+word, op.Word("startPosition", "") == word; {
		case chosen && !has(param):
			op.Errorf(op.Params.Get("startPosition").Pos, "missing-parameter", "`startPosition: %s` needs the parameter `%s`", word, param)
		case !chosen && has(param) && !has("startPositionStr"):
			op.Warnf(op.Params.Get(param).Pos, "unused-parameter", "`%s` has no effect without `startPosition: %s`", param, word)
		}
	}
	if has("startOffset") && len(op.ParamValues("startOffset")) != len(op.ParamValues("partition")) {
		op.Errorf(op.Params.Get("startOffset").Pos, "bad-parameters", "`startOffset` needs one value for each value of `partition`")
	}
}

func (toolkit kafkaToolkit) producer(op *compiler.Operator) {
	t, attributes := op.Inputs[0].Type, map[string]schema.Attribute{}
	fields := slices.DeleteFunc(toolkit.fields(), func(f kafkaField) bool { return f.name == "offset" || f.name == "topic" && op.Param("topic") != nil })
	for _, field := range fields {
		attributes[field.name] = field.find(op, t, field.name+"Attribute")
	}
	if op.Param("topic") == nil && op.Param("topicAttribute") == nil && t.Attribute("topic") == nil {
		op.Errorf(op.Pos, "missing-parameter", "a producer needs the parameter `topic` or `topicAttribute`, or an attribute `topic`")
	}
	if op.Param("topic") != nil && op.Param("topicAttribute") != nil {
		op.Warnf(op.Params.Get("topicAttribute").Pos, "unused-parameter", "`topicAttribute` has no effect, since `topic` is given")
	}
	options := append(toolkit.options(op, attributes), kafkaSettings(op, "guaranteeOrdering", "outputErrorsOnly")...)
	if op.Word("consistentRegionPolicy", "") == "Transactional" {
		if op.InConsistentRegion() {
			options = append(options, option("transactional", js.Bool(true)))
		} else {
			op.Warnf(op.Params.Get("consistentRegionPolicy").Pos, "unused-parameter", "`consistentRegionPolicy` has no effect outside a consistent region")
		}
	}
	var outcomes *compiler.Queue
	if len(op.Outputs) > 0 {
		outcomes = op.Queue(compiler.QueueOptions{Capacity: js.Integer(defaultBufferSize), Room: op.Signal("room")})
		options = append(options, option("report", kafkaReport(op, outcomes)))
	}
	producer := op.Const("producer", js.F("@kafkaWriting.producer(app, $0, $1)", op.Record(), js.Object(options...)))
	op.Keep(producer)
	op.HoldFinal()
	op.OnTuple(0, func(b *compiler.Body, tuple js.Expr) {
		var parts []js.Field
		for _, field := range fields {
			if attribute := attributes[field.name]; attribute.Type != nil {
				value := js.Property(tuple, attribute.Name)
				if field.name == "topic" {
					value = op.Codec.Cast(attribute.Type, schema.Of(schema.Rstring), value)
				}
				parts = append(parts, option(field.name, value))
			}
		}
		if outcomes != nil {
			parts = append(parts, option("tuple", tuple))
		}
		b.If(js.F("!$0.add($1)", producer, js.Object(parts...)), func() { b.Do(b.Wait(js.F("$0.waitForRoom()", producer))) })
	})
	if outcomes != nil {
		op.OnFinalMarker(0, func(b *compiler.Body) {
			b.Do(b.Wait(js.F("$0.finish()", producer)))
			outcomes.Put(b, compiler.FinalMarker)
		})
	}
}

// kafkaReport declares the function that tells a producer's output port what became of a tuple.
func kafkaReport(op *compiler.Operator, outcomes *compiler.Queue) js.Expr {
	t, rstring := op.Outputs[0].Type, schema.Of(schema.Rstring)
	report := op.Func(op.Named("report"), []string{"tuple", "failure"}, func(b *compiler.Body, params []js.Expr) {
		values := make([]js.Expr, len(t.Attributes))
		for i, attribute := range t.Attributes {
			switch kind := attribute.Type; {
			case kind == op.Inputs[0].Type:
				values[i] = params[0]
			case kind.IsString():
				values[i] = op.Codec.Cast(rstring, kind, js.F(`$0 ?? ""`, params[1]))
			case kind.Kind == schema.Optional && kind.Elem.IsString():
				values[i] = js.F("$0 === null ? null : $1", params[1], op.Codec.Cast(rstring, kind.Elem, params[1]))
			default:
				values[i] = op.Codec.Zero(kind)
				op.Errorf(op.Pos, "bad-schema", "a producer's output holds the input tuple and a string that describes the failure, but `%s` is %s", attribute.Name, kind)
			}
		}
		outcomes.Put(b, codec.Tuple(t, values))
	})
	report.MayWait()
	return js.Name(report.Name)
}
