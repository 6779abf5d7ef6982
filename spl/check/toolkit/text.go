package toolkit

func init() {
	declare("spl.XML", &Operator{
		Kind: "XMLParse", Inputs: Ports{1, 1}, Outputs: Ports{1, Any}, Assignment: Partial,
		Params: []Param{
			{Name: "trigger", Mode: Constant, Types: rstring, Required: true, Many: true},
			{Name: "xmlInput", Mode: Attribute, Types: []string{"rstring", "ustring", "blob", "xml"}},
			{Name: "parsing", Mode: Word, Words: []string{"strict", "permissive"}},
			{Name: "flatten", Mode: Word, Words: []string{"none", "attributes", "elements"}},
			{Name: "attributesName", Mode: Constant, Types: rstring},
			{Name: "textName", Mode: Constant, Types: rstring},
			{Name: "nullify", Mode: Constant, Types: boolean},
			{Name: "ignorecase", Mode: Constant, Types: boolean},
			{Name: "ignoreNamespaces", Mode: Constant, Types: boolean},
			{Name: "ignorePrefix", Mode: Constant, Types: rstring},
			{Name: "xmlParseHuge", Types: boolean, NoEffect: true},
		},
		Functions: []string{
			"rstring XPath(rstring xpathExpn)",
			"<tuple T> T XPath(rstring xpathExpn, T tupleLiteral)",
			"list<rstring> XPathList(rstring xpathExpn)",
			"<any T> list<T> XPathList(rstring xpathExpn, T elements)",
			"map<rstring, rstring> XPathMap(rstring xpathExpn)",
		},
	})
	declare("spl.utility", &Operator{
		Kind: "CharacterTransform", Inputs: Ports{1, 1}, Outputs: Ports{1, 1}, Assignment: FromInputs,
		Functions: []string{"blob Convert(rstring fromEncoding, rstring toEncoding, blob data)"},
	})
}
