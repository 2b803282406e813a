<?xml version="1.0" encoding="UTF-8"?>
<!-- Written, with these files, by tests/samples/make. -->
<gresources>
  <gresource prefix="/io/github/makespan/Makespan/samples">
    <file compressed="true">compiler.folded</file>
    <file compressed="true">decode-layer/chip_swimlane_records.json</file>
    <file compressed="true">decode-layer/deps.json</file>
    <file compressed="true">decode-layer/name_map.json</file>
    <file compressed="true">decode-layer-tuned/chip_swimlane_records.json.gz</file>
    <file compressed="true">decode-layer-tuned/deps.json.gz</file>
    <file compressed="true">decode-layer-tuned/name_map.json.gz</file>
    <file compressed="true">first-nan/args_dump/args.bin</file>
    <file compressed="true">first-nan/args_dump/args_dump.json</file>
    <file compressed="true">first-nan/chip_swimlane_records.json.gz</file>
    <file compressed="true">first-nan/deps.json.gz</file>
    <file compressed="true">first-nan/name_map.json.gz</file>
    <file compressed="true">npu-inference/model.blob</file>
    <file compressed="true">npu-inference/profiling.out</file>
    <file compressed="true">serving-log/host.4000.log.gz</file>
    <file compressed="true">three-ranks/host.100.log</file>
    <file compressed="true">three-ranks/host.101.log</file>
    <file compressed="true">three-ranks/host.102.log</file>
    <file compressed="true">three-ranks/host.99.log</file>
    <file compressed="true">three-ranks/rank0/d0/chip_swimlane_records.json.gz</file>
    <file compressed="true">three-ranks/rank0/d0/deps.json.gz</file>
    <file compressed="true">three-ranks/rank0/d0/dispatch_identity.json</file>
    <file compressed="true">three-ranks/rank0/d0/name_map.json.gz</file>
    <file compressed="true">three-ranks/rank1/d0/chip_swimlane_records.json.gz</file>
    <file compressed="true">three-ranks/rank1/d0/deps.json.gz</file>
    <file compressed="true">three-ranks/rank1/d0/dispatch_identity.json</file>
    <file compressed="true">three-ranks/rank1/d0/name_map.json.gz</file>
    <file compressed="true">three-ranks/rank2/d0/chip_swimlane_records.json.gz</file>
    <file compressed="true">three-ranks/rank2/d0/deps.json.gz</file>
    <file compressed="true">three-ranks/rank2/d0/dispatch_identity.json</file>
    <file compressed="true">three-ranks/rank2/d0/name_map.json.gz</file>
    <file compressed="true">training.trace.json.gz</file>
    <file compressed="true">wafer/out/bin/pe.elf</file>
    <file compressed="true">wafer/simfab_traces/global_simdata.json</file>
    <file compressed="true">wafer/simfab_traces/metadata</file>
    <file compressed="true">wafer/simfab_traces/stream0</file>
  </gresource>
</gresources>
