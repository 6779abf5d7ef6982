package project

import (
	"path/filepath"
	"reflect"
	"testing"
)

var modelFiles = map[string]string{
	"Main.spl": app("Main"),
	"a.b/Scale/Scale.xml": `<operatorModel><cppOperatorModel><context><description> Scales. </description>
		<customLiterals><enumeration><name>Way</name><value>up</value><value>down</value></enumeration></customLiterals>
		<customOutputFunctions><customOutputFunction><function><prototype><![CDATA[<any T> T AsIs(T)]]></prototype></function></customOutputFunction></customOutputFunctions></context>
		<parameters><allowAny>false</allowAny>
		<parameter><name>way</name><optional>true</optional><expressionMode>CustomLiteral</expressionMode><type>Way</type><cardinality>1</cardinality></parameter>
		<parameter><name>by</name><optional>false</optional><expressionMode>Expression</expressionMode><type>float64</type></parameter></parameters>
		<inputPorts><inputPortSet><cardinality>1</cardinality><optional>false</optional></inputPortSet></inputPorts>
		<outputPorts><outputPortOpenSet><autoAssignment>true</autoAssignment></outputPortOpenSet></outputPorts></cppOperatorModel></operatorModel>`,
	"a.b/Torn/Torn.xml": "<operatorModel>\n<cppOperatorModel>",
	"a.b/native.function/function.xml": `<functionModel><functionSet><functions><function><description>Counts.</description>
		<prototype>public list&lt;uint32>count (rstring
		text)</prototype></function></functions></functionSet></functionModel>`,
	"toolkit.xml": `<toolkitModel><toolkit name="kit" version="1.0.0"><namespace name="a.b"><primitiveOp language="Cpp" name="Scale"/>
		<primitiveOp language="Java" name="Indexed"><parameter expressionMode="Constant" name="size" optional="true" type="int32" cardinality="1"/></primitiveOp>
		<function name="inSpl" native="false"><prototype>void inSpl()</prototype></function></namespace></toolkit></toolkitModel>`,
	"impl/java/src/p/package-info.java": `@Namespace("a.b") package p; import com.ibm.streams.operator.model.Namespace;`,
	"impl/java/src/p/Base.java": `package p; public abstract class Base { static final String TOPIC = "topic"; enum Start { First, Last; }
		@Parameter(name = Base.TOPIC) public void setTopics(final java.util.List<String> topics) {} }`,
	"impl/java/src/p/Reader.java": `package p; import com.ibm.streams.operator.model.*;
		// @PrimitiveOperator(name = "Commented")
		@PrimitiveOperator(description = "Reads " + Reader.WHAT) @OutputPorts({@OutputPortSet(cardinality = 1, optional = true)})
		public class Reader extends Base { static final String WHAT = "\"it\".";
		@Parameter(optional = true) @Deprecated public void setStartAt(Start start) {}
		@Parameter public void setKey(TupleAttribute<Tuple, String> key) {}
		@Function(stateful = true) public static long[] parse(String text, int base) { return null; } }`,
}

func TestModels(t *testing.T) {
	root := tree(t, modelFiles)
	for _, path := range []string{root, filepath.Join(root, "Main.spl")} {
		estate := load(t, path)
		n := estate.Program(estate.Toolkits[0]).Namespace("a.b")
		scale, reader := n.Operator("Scale"), n.Operator("Reader")
		for i, pair := range [][2]any{
			{n.NativeNames(), []string{"Indexed", "Reader", "Scale", "count", "parse"}},
			{n.ModelErrors()[0].Pos.Line, 2},
			{scale.Description + scale.Language + scale.Origin.InProject(), "Scales.C++a.b/Scale/Scale.xml"},
			{scale.Parameters, []Parameter{
				{Name: "way", Mode: "CustomLiteral", Words: []string{"up", "down"}, Optional: true},
				{Name: "by", Mode: "Expression", Type: "float64", Many: true},
			}},
			{append(scale.Inputs, scale.Outputs...), []Ports{{Count: 1}, {Count: -1, Optional: true, AutoAssignment: true}}},
			{scale.OutputFunctions[0].Name, "AsIs"},
			{n.Functions("count")[0].Prototype, "public list<uint32>count (rstring text)"},
			{n.Operator("Indexed").Parameters, []Parameter{{Name: "size", Mode: "Constant", Type: "int32", Optional: true}}},
			{reader.Description + reader.Origin.InProject(), `Reads "it".impl/java/src/p/Reader.java:3:1`},
			{reader.Outputs, []Ports{{Count: 1, Optional: true}}},
			{reader.Parameters, []Parameter{
				{Name: "startAt", Mode: "CustomLiteral", Words: []string{"First", "Last"}, Optional: true},
				{Name: "key", Mode: "Attribute"},
				{Name: "topic", Mode: "AttributeFree", Type: "rstring", Many: true},
			}},
			{n.Functions("parse")[0].Prototype, "<string T> public stateful list<int64> parse(T text, int32 base)"},
		} {
			if !reflect.DeepEqual(pair[0], pair[1]) {
				t.Errorf("%s, check %d:\n got %+v\nwant %+v", path, i, pair[0], pair[1])
			}
		}
	}
}

func TestUnfinishedJava(t *testing.T) {
	text := modelFiles["impl/java/src/p/Reader.java"]
	for end := range len(text) {
		if class := parseJava("Reader.java", text[:end]); class.pkg != "" && class.pkg != "p" {
			t.Fatalf("cut at %d: the package is %q", end, class.pkg)
		}
	}
}
