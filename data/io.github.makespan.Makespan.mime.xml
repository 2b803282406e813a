<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-simpler-capture+json">
    <comment>simpler capture</comment>
    <sub-class-of type="application/json"/>
    <glob pattern="chip_swimlane_records.json"/>
    <glob pattern="l2_swimlane_records.json"/>
    <glob pattern="l2_perf_records.json"/>
    <!-- A glob with a star in the middle loses to *.json, so other names are told by their first key. -->
    <magic priority="80">
      <match type="string" offset="0:64" value="&quot;chip_swimlane_level&quot;"/>
      <match type="string" offset="0:64" value="&quot;l2_swimlane_level&quot;"/>
    </magic>
  </mime-type>
  <mime-type type="application/x-simpler-deps+json">
    <comment>simpler dependency graph</comment>
    <sub-class-of type="application/json"/>
    <glob pattern="deps.json"/>
  </mime-type>
  <mime-type type="application/x-simpler-args+json">
    <comment>simpler args dump</comment>
    <sub-class-of type="application/json"/>
    <glob pattern="args_dump.json"/>
    <glob pattern="tensor_dump.json"/>
  </mime-type>
  <mime-type type="application/x-simpler-trace+json">
    <comment>simpler merged swimlane</comment>
    <sub-class-of type="application/json"/>
    <glob pattern="merged_swimlane.json"/>
  </mime-type>
  <mime-type type="application/x-intel-npu-report+json">
    <comment>Intel NPU profile</comment>
    <sub-class-of type="application/json"/>
    <glob pattern="profiling.json"/>
  </mime-type>
  <mime-type type="application/x-intel-npu-counters">
    <comment>Intel NPU counters</comment>
    <glob pattern="profiling.out"/>
    <glob pattern="profiling-0.bin"/>
  </mime-type>
  <mime-type type="application/x-speedscope+json">
    <comment>speedscope profile</comment>
    <sub-class-of type="application/json"/>
    <glob pattern="*.speedscope.json"/>
  </mime-type>
  <mime-type type="application/x-perfetto-trace">
    <comment>Perfetto trace</comment>
    <glob pattern="*.pftrace"/>
    <glob pattern="*.perfetto-trace"/>
  </mime-type>
  <mime-type type="application/x-compressed-perfetto-trace">
    <comment>Perfetto trace (gzip-compressed)</comment>
    <sub-class-of type="application/gzip"/>
    <glob pattern="*.pftrace.gz"/>
    <glob pattern="*.perfetto-trace.gz"/>
  </mime-type>
  <mime-type type="text/x-folded-stacks">
    <comment>Folded stacks</comment>
    <sub-class-of type="text/plain"/>
    <glob pattern="*.folded"/>
    <glob pattern="*.collapsed"/>
  </mime-type>

  <!-- A program that lists application/json takes every JSON file from the text editor, which lists only
       text/plain. Makespan lists an ancestor that is farther off than text/plain, so it is offered last. -->
  <mime-type type="application/json"><sub-class-of type="application/x-makespan-json-3"/></mime-type>
  <mime-type type="application/x-makespan-json-3"><sub-class-of type="application/x-makespan-json-2"/></mime-type>
  <mime-type type="application/x-makespan-json-2"><sub-class-of type="application/x-makespan-json-1"/></mime-type>
  <mime-type type="application/x-makespan-json-1"><sub-class-of type="application/x-makespan-json"/></mime-type>
  <mime-type type="application/x-makespan-json"/>
</mime-info>
