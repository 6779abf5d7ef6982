package toolkit

import "slices"

func init() {
	text := func(name string) Param { return Param{Name: name, Types: rstring} }
	texts := func(name string) Param { return Param{Name: name, Types: rstring, Many: true} }
	name := func(param string) Param { return Param{Name: param, Mode: Constant, Types: rstring} }
	attribute := func(param string) Param { return Param{Name: param, Mode: Attribute} }
	// These steer the Java machine, or the timing of its client.
	tuning := func(param string) Param { return Param{Name: param, Many: true, NoEffect: true} }
	int32s, int64s := []string{"int32"}, []string{"int64"}
	common := []Param{text("propertiesFile"), text("appConfigName"), tuning("vmArg")}
	client := slices.Concat(common, []Param{text("clientId"), texts("topic"), tuning("userLib"), tuning("sslDebug"), tuning("krb5Debug")})
	partition, triggerCount := Param{Name: "partition", Types: int32s, Many: true}, Param{Name: "triggerCount", Types: int32s}

	consumer := slices.Concat(client, []Param{
		text("pattern"), text("groupId"), partition, triggerCount, tuning("staticGroupMember"),
		{Name: "startPosition", Mode: Word, Words: []string{"Default", "Beginning", "End", "Time", "Offset"}}, text("startPositionStr"),
		{Name: "startTime", Types: int64s}, {Name: "startOffset", Types: int64s, Many: true},
		{Name: "commitCount", Types: int32s}, {Name: "commitPeriod", Types: seconds},
		name("outputMessageAttributeName"), name("outputKeyAttributeName"), name("outputTopicAttributeName"),
		name("outputPartitionAttributeName"), name("outputOffsetAttributeName"), name("outputTimestampAttributeName"),
	})
	producer := slices.Concat(client, []Param{
		attribute("messageAttribute"), attribute("keyAttribute"), attribute("topicAttribute"),
		attribute("partitionAttribute"), attribute("timestampAttribute"),
		{Name: "guaranteeOrdering", Types: boolean}, {Name: "outputErrorsOnly", Types: boolean}, tuning("flush"),
		{Name: "consistentRegionPolicy", Mode: Word, Words: []string{"NonTransactional", "AtLeastOnce", "Transactional"}},
	})
	pair := func(namespace, prefix string, more ...Param) {
		declare(namespace,
			&Operator{Kind: prefix + "Consumer", Inputs: Ports{0, 1}, Outputs: Ports{1, 1}, Params: slices.Concat(consumer, more), Located: true},
			&Operator{Kind: prefix + "Producer", Inputs: Ports{1, 1}, Outputs: Ports{0, 1}, Params: slices.Concat(producer, more), Located: true},
		)
	}
	pair("com.ibm.streamsx.kafka", "Kafka")
	pair("com.ibm.streamsx.messagehub", "MessageHub", text("credentials"), text("credentialsFile"), text("messageHubCredentialsFile"))

	messaging := slices.Concat(common, []Param{
		texts("kafkaProperty"), texts("appConfigPropertyName"), text("jaasFile"), text("jaasFilePropName"),
		name("messageAttribute"), name("keyAttribute"), texts("topic"),
	})
	declare("com.ibm.streamsx.messaging.kafka",
		&Operator{Kind: "KafkaConsumer", Outputs: Ports{1, 1}, Params: slices.Concat(messaging, []Param{partition, triggerCount, tuning("consumerPollTimeout")}), Located: true},
		&Operator{Kind: "KafkaProducer", Inputs: Ports{1, 1}, Params: slices.Concat(messaging, []Param{name("topicAttribute")}), Located: true},
	)
}
