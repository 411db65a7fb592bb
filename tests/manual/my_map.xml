<?xml version="1.0"?>
<!DOCTYPE game SYSTEM "game.dtd">
<game>
  <info name="My map" version="1"/>
  <playerList><player name="Germans"/></playerList>
  <resourceList><resource name="PUs"/></resourceList>
  <unitList><unit name="infantry"/><unit name="artillery"/><unit name="Hvy.Tank"/><unit name="bomber"/></unitList>
  <territoryEffectList><territoryEffect name="Mountains"/></territoryEffectList>
  <production>
    <productionRule name="foot"><cost resource="PUs" quantity="3"/><result resourceOrUnit="infantry" quantity="1"/></productionRule>
    <productionRule name="guns"><cost resource="PUs" quantity="9"/><result resourceOrUnit="artillery" quantity="2"/></productionRule>
    <productionRule name="tank"><cost resource="PUs" quantity="11"/><result resourceOrUnit="Hvy.Tank" quantity="1"/></productionRule>
    <productionRule name="plane"><cost resource="PUs" quantity="12"/><result resourceOrUnit="bomber" quantity="1"/></productionRule>
    <productionFrontier name="all">
      <frontierRules name="foot"/><frontierRules name="guns"/><frontierRules name="tank"/><frontierRules name="plane"/>
    </productionFrontier>
    <playerProduction player="Germans" frontier="all"/>
  </production>
  <attachmentList>
    <attachment name="unitAttachment" attachTo="infantry" javaClass="UnitAttachment" type="unitType">
      <option name="attack" value="1"/><option name="defense" value="2"/><option name="artillerySupportable" value="true"/>
    </attachment>
    <attachment name="unitAttachment" attachTo="artillery" javaClass="UnitAttachment" type="unitType">
      <option name="attack" value="2"/><option name="defense" value="2"/><option name="artillery" value="true"/>
    </attachment>
    <attachment name="unitAttachment" attachTo="Hvy.Tank" javaClass="UnitAttachment" type="unitType">
      <option name="attack" value="3"/><option name="defense" value="3"/><option name="hitPoints" value="2"/>
      <option name="whenHitPointsDamagedChangesInto" value="1:true:infantry"/>
    </attachment>
    <attachment name="unitAttachment" attachTo="bomber" javaClass="UnitAttachment" type="unitType">
      <option name="attack" value="4"/><option name="defense" value="1"/><option name="isAir" value="true"/><option name="isStrategicBomber" value="true"/>
    </attachment>
    <attachment name="territoryEffectAttachment" attachTo="Mountains" javaClass="TerritoryEffectAttachment" type="territoryEffect">
      <option name="combatDefenseEffect" value="infantry" count="1"/>
    </attachment>
  </attachmentList>
</game>
