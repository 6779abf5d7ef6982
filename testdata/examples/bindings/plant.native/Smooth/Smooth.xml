<?xml version="1.0" encoding="UTF-8"?>
<operatorModel xmlns="http://www.ibm.com/xmlns/prod/streams/spl/operator">
  <cppOperatorModel>
    <context>
      <description>Smooths a value exponentially, and counts the tuples in the attribute seen.</description>
      <customOutputFunctions>
        <customOutputFunction>
          <name>Functions</name>
          <function>
            <description>The smoothed value.</description>
            <prototype>float64 Estimate()</prototype>
          </function>
        </customOutputFunction>
      </customOutputFunctions>
    </context>
    <parameters>
      <allowAny>false</allowAny>
      <parameter>
        <name>value</name>
        <description>What to smooth.</description>
        <optional>false</optional>
        <expressionMode>Expression</expressionMode>
        <type>float64</type>
        <cardinality>1</cardinality>
      </parameter>
      <parameter>
        <name>weight</name>
        <description>The share of the newest value, from 0 to 1.</description>
        <optional>false</optional>
        <expressionMode>AttributeFree</expressionMode>
        <type>float64</type>
        <cardinality>1</cardinality>
      </parameter>
    </parameters>
  </cppOperatorModel>
</operatorModel>
