<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/io/github/makespan/Makespan">
    <file>ms-args-page.ui</file>
    <file>ms-flame-page.ui</file>
    <file>ms-graph-page.ui</file>
    <file>ms-instructions-page.ui</file>
    <file>ms-map-pane.ui</file>
    <file>ms-overview-page.ui</file>
    <file>ms-report-pane.ui</file>
    <file>ms-run-view.ui</file>
    <file>ms-tables-pane.ui</file>
    <file>ms-tensor-pane.ui</file>
    <file>ms-timeline-page.ui</file>
    <file>ms-what-if-pane.ui</file>
    <file>ms-window.ui</file>
    <file>style.css</file>
    <file alias="icons/scalable/apps/io.github.makespan.Makespan.svg">icons/io.github.makespan.Makespan.svg</file>
  </gresource>
</gresources>
