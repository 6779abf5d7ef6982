<?xml version="1.0" encoding="UTF-8"?>
<toolkitInfoModel xmlns="http://www.ibm.com/xmlns/prod/streams/spl/toolkitInfo">
  <identity><name>demo</name><version>1.0.0</version></identity>
  <resources>
    <messageSet name="Texts">
      <lang default="true">en_US/Texts.xlf</lang>
      <lang>de_DE/Texts.xlf</lang>
    </messageSet>
  </resources>
</toolkitInfoModel>
