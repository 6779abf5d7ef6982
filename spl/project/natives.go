package project

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spl2js/spl2js/pipes/diag"
)

// natives are primitive operators and native functions. The keys are names within one namespace's
// part, and qualified names in what Java sources or toolkit.xml describe.
type natives struct {
	operators map[string]*Operator
	functions map[string][]Function
	errors    []*diag.Diagnostic
}

func newNatives() *natives {
	return &natives{operators: map[string]*Operator{}, functions: map[string][]Function{}}
}

func (n *natives) addOperator(operator *Operator) {
	n.operators[qualify(operator.Namespace, operator.Name)] = operator
}

func (n *natives) addFunction(function Function) {
	key := qualify(function.Namespace, function.Name)
	n.functions[key] = append(n.functions[key], function)
}

func (n *natives) namespaces() []string {
	found := map[string]bool{}
	for _, operator := range n.operators {
		found[operator.Namespace] = true
	}
	for _, overloads := range n.functions {
		found[overloads[0].Namespace] = true
	}
	return slices.Collect(maps.Keys(found))
}

// readNatives reads a namespace's XML models, and fills the gaps from what else describes the toolkit.
func (t *Toolkit) readNatives(namespace string, models []string) *natives {
	modelled, merged := newNatives(), newNatives()
	for _, path := range models {
		var model xmlModel
		if d := readXML(path, &model); d != nil {
			merged.errors = append(merged.errors, warning(d))
			continue
		}
		model.addTo(modelled, namespace, path, t)
	}
	for _, source := range slices.Backward(append([]*natives{modelled}, t.described...)) {
		for _, operator := range source.operators {
			if operator.Namespace == namespace {
				merged.operators[operator.Name] = operator
			}
		}
		for _, overloads := range source.functions {
			if overloads[0].Namespace == namespace {
				merged.functions[overloads[0].Name] = overloads
			}
		}
	}
	return merged
}

func wholeFile(path string, t *Toolkit) diag.Pos {
	return diag.Pos{Source: &diag.Source{Path: path, Name: Relative(t.Root, path)}}
}

// xmlModel is an operator model or a function model.
type xmlModel struct {
	Cpp       *xmlOperator  `xml:"cppOperatorModel"`
	Java      *xmlOperator  `xml:"javaOperatorModel"`
	Functions []xmlFunction `xml:"functionSet>functions>function"`
}

type xmlFunction struct {
	Description string `xml:"description"`
	Prototype   string `xml:"prototype"`
	JavaName    string `xml:"javaFunctionName"`
	Native      bool   `xml:"native,attr"`
}

type xmlOperator struct {
	Description     string           `xml:"context>description"`
	Literals        []xmlEnumeration `xml:"context>customLiterals>enumeration"`
	JavaLiterals    []xmlEnumeration `xml:"context>enumerations>enumeration"`
	OutputFunctions []xmlFunction    `xml:"context>customOutputFunctions>customOutputFunction>function"`
	AllowAny        bool             `xml:"parameters>allowAny"`
	Parameters      []struct {
		Name        string `xml:"name"`
		Description string `xml:"description"`
		Optional    bool   `xml:"optional"`
		Mode        string `xml:"expressionMode"`
		Type        string `xml:"type"`
		Cardinality string `xml:"cardinality"`
	} `xml:"parameters>parameter"`
	Inputs      []xmlPorts `xml:"inputPorts>inputPortSet"`
	OpenInputs  []xmlPorts `xml:"inputPorts>inputPortOpenSet"`
	Outputs     []xmlPorts `xml:"outputPorts>outputPortSet"`
	OpenOutputs []xmlPorts `xml:"outputPorts>outputPortOpenSet"`
}

type xmlEnumeration struct {
	Name   string   `xml:"name"`
	Values []string `xml:"value"`
}

type xmlPorts struct {
	Description    string `xml:"description"`
	Cardinality    int    `xml:"cardinality"`
	Optional       bool   `xml:"optional"`
	AutoAssignment *bool  `xml:"autoAssignment"`
}

func (m *xmlModel) addTo(n *natives, namespace, path string, t *Toolkit) {
	origin := wholeFile(path, t)
	for _, function := range m.Functions {
		n.addFunction(function.model(namespace, origin, t))
	}
	x := cmp.Or(m.Cpp, m.Java)
	if x == nil {
		return
	}
	operator := &Operator{
		Namespace: namespace, Name: filepath.Base(filepath.Dir(path)), Description: strings.TrimSpace(x.Description),
		Language: language(m.Java != nil), Origin: origin, AnyParameter: x.AllowAny || m.Java != nil && x.Parameters == nil,
		Inputs: portsOf(x.Inputs, x.OpenInputs), Outputs: portsOf(x.Outputs, x.OpenOutputs),
	}
	for _, p := range x.Parameters {
		operator.addParameter(Parameter{
			Name: p.Name, Description: p.Description, Type: p.Type, Mode: p.Mode, Optional: p.Optional, Many: strings.TrimSpace(p.Cardinality) != "1",
		}, slices.Concat(x.Literals, x.JavaLiterals))
	}
	for _, function := range x.OutputFunctions {
		operator.OutputFunctions = append(operator.OutputFunctions, function.model(namespace, origin, t))
	}
	n.addOperator(operator)
}

func language(java bool) string {
	if java {
		return "Java"
	}
	return "C++"
}

func (o *Operator) addParameter(p Parameter, enumerations []xmlEnumeration) {
	p.Name, p.Description, p.Type = strings.TrimSpace(p.Name), strings.TrimSpace(p.Description), strings.TrimSpace(p.Type)
	// Java operators see only values that are known at start-up.
	p.Mode = cmp.Or(strings.TrimSpace(p.Mode), "AttributeFree")
	if i := slices.IndexFunc(enumerations, func(e xmlEnumeration) bool { return strings.TrimSpace(e.Name) == p.Type }); i >= 0 {
		p.Type, p.Mode = "", "CustomLiteral"
		for _, word := range enumerations[i].Values {
			p.Words = append(p.Words, strings.TrimSpace(word))
		}
	}
	o.Parameters = append(o.Parameters, p)
}

func portsOf(fixed, open []xmlPorts) []Ports {
	var all []Ports
	for i, x := range slices.Concat(fixed, open) {
		ports := Ports{strings.TrimSpace(x.Description), x.Cardinality, x.Optional, x.AutoAssignment != nil && *x.AutoAssignment}
		if i >= len(fixed) {
			ports.Count, ports.Optional = -1, true
		}
		all = append(all, ports)
	}
	return all
}

func (x xmlFunction) model(namespace string, origin diag.Pos, t *Toolkit) Function {
	prototype := strings.TrimSuffix(strings.Join(strings.Fields(x.Prototype), " "), ";")
	head, _, _ := strings.Cut(prototype, "(")
	head = strings.TrimSpace(head)
	return Function{
		Namespace: namespace, Name: head[strings.LastIndexAny(head, " >]")+1:], Prototype: prototype,
		Description: strings.TrimSpace(x.Description), Language: language(x.JavaName != ""), Origin: origin, Toolkit: t,
	}
}

// toolkitIndex is toolkit.xml, which IBM's tools generate from the sources.
type toolkitIndex struct {
	Toolkit struct {
		Name         string              `xml:"name,attr"`
		Version      string              `xml:"version,attr"`
		Dependencies []dependencyElement `xml:"dependency"`
		Namespaces   []struct {
			Name      string            `xml:"name,attr"`
			Operators []indexedOperator `xml:"primitiveOp"`
			Functions []xmlFunction     `xml:"function"`
		} `xml:"namespace"`
	} `xml:"toolkit"`
}

type indexedOperator struct {
	Name        string `xml:"name,attr"`
	Language    string `xml:"language,attr"`
	Description string `xml:"description"`
	Literals    []struct {
		Name   string `xml:"name,attr"`
		Values []struct {
			Name string `xml:"name,attr"`
		} `xml:"value"`
	} `xml:"customLiterals"`
	OutputFunctions []xmlFunction `xml:"outputFunctions>function"`
	Parameters      []struct {
		Name        string `xml:"name,attr"`
		Description string `xml:"description"`
		Optional    bool   `xml:"optional,attr"`
		Mode        string `xml:"expressionMode,attr"`
		Type        string `xml:"type,attr"`
		Cardinality string `xml:"cardinality,attr"`
	} `xml:"parameter"`
	Inputs  []indexedPorts `xml:"inputPort"`
	Outputs []indexedPorts `xml:"outputPort"`
}

type indexedPorts struct {
	Description string `xml:"description"`
	Most        int    `xml:"maxNumPorts,attr"`
	Optional    bool   `xml:"optional,attr"`
}

func (x *toolkitIndex) natives(path string, t *Toolkit) *natives {
	n, origin := newNatives(), wholeFile(path, t)
	for _, namespace := range x.Toolkit.Namespaces {
		for _, function := range namespace.Functions {
			if function.Native {
				n.addFunction(function.model(namespace.Name, origin, t))
			}
		}
		for _, operator := range namespace.Operators {
			n.addOperator(operator.model(namespace.Name, origin, t))
		}
	}
	return n
}

func (x *indexedOperator) model(namespace string, origin diag.Pos, t *Toolkit) *Operator {
	ports := func(indexed []indexedPorts) (all []Ports) {
		for _, p := range indexed {
			all = append(all, Ports{Description: strings.TrimSpace(p.Description), Count: cmp.Or(p.Most, -1), Optional: p.Optional})
		}
		return all
	}
	operator := &Operator{
		Namespace: namespace, Name: x.Name, Description: strings.TrimSpace(x.Description), Language: language(x.Language == "Java"),
		// The index does not say whether other parameters are allowed.
		Origin: origin, AnyParameter: true, Inputs: ports(x.Inputs), Outputs: ports(x.Outputs),
	}
	var enumerations []xmlEnumeration
	for _, literals := range x.Literals {
		enumeration := xmlEnumeration{Name: literals.Name}
		for _, value := range literals.Values {
			enumeration.Values = append(enumeration.Values, value.Name)
		}
		enumerations = append(enumerations, enumeration)
	}
	for _, p := range x.Parameters {
		operator.addParameter(Parameter{
			Name: p.Name, Description: p.Description, Type: p.Type, Mode: p.Mode, Optional: p.Optional, Many: p.Cardinality != "1",
		}, enumerations)
	}
	for _, function := range x.OutputFunctions {
		operator.OutputFunctions = append(operator.OutputFunctions, function.model(namespace, origin, t))
	}
	return operator
}
