<?xml version="1.0" encoding="UTF-8"?>
<schemalist>
  <schema id="io.github.makespan.Makespan" path="/io/github/makespan/Makespan/">
    <key name="window-size" type="(ii)">
      <default>(1400, 920)</default>
      <summary>The width and height of the window when it is not maximised</summary>
    </key>
    <key name="window-maximized" type="b">
      <default>false</default>
      <summary>Whether the window is maximised</summary>
    </key>
    <key name="inspector" type="b">
      <default>true</default>
      <summary>Whether the inspector is shown</summary>
    </key>
    <key name="style" type="s">
      <choices>
        <choice value="system"/>
        <choice value="light"/>
        <choice value="dark"/>
      </choices>
      <default>'system'</default>
      <summary>The colour scheme</summary>
    </key>
    <key name="recent-runs" type="a(ss)">
      <default>[]</default>
      <summary>The name and URI of each run that was opened lately, newest first</summary>
    </key>
  </schema>
</schemalist>
