<?xml version="1.0" encoding="UTF-8"?>
<functionModel xmlns="http://www.ibm.com/xmlns/prod/streams/spl/function">
  <functionSet>
    <headerFileName>Plant.h</headerFileName>
    <functions>
      <function>
        <description>Joins a name and a number, as in tank#3.</description>
        <prototype>public rstring label(rstring name, int32 number)</prototype>
      </function>
    </functions>
  </functionSet>
</functionModel>
