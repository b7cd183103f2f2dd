<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.10" name="cave" tilewidth="32" tileheight="32" tilecount="6" columns="6">
 <image source="cave.png" width="192" height="32"/>
 <tile id="0" type="rock"/>
 <tile id="1" type="ramp">
  <objectgroup>
   <object id="1" x="0" y="32"><polygon points="0,0 31.82,0 32,-32"/></object>
  </objectgroup>
 </tile>
 <tile id="2" type="plank">
  <properties><property name="one_way" type="bool" value="true"/></properties>
  <objectgroup><object id="1" x="0" y="0" width="32" height="8"/></objectgroup>
 </tile>
 <tile id="3" type="coin">
  <properties><property name="worth" type="int" value="10"/></properties>
  <objectgroup><object id="1" x="8" y="8" width="16" height="16"><ellipse/></object></objectgroup>
 </tile>
 <tile id="4" type="ladder"/>
 <tile id="5" type="ice">
  <properties><property name="friction" type="float" value="0.02"/></properties>
 </tile>
</tileset>
