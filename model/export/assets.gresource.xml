<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/assets">
    <file>flame.js</file>
    <file>graph.js</file>
    <file>page.css</file>
  </gresource>
</gresources>
