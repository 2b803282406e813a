model_sources += custom_target(input: 'ms-perfetto-out.proto',
  output: ['ms-perfetto-out.pb-c.c', 'ms-perfetto-out.pb-c.h'], command: compile_proto)

model_sources += files(
  'ms-chrome.c',
  'ms-flame-svg.c',
  'ms-folded-write.c',
  'ms-graph-dot.c',
  'ms-graph-html.c',
  'ms-html.c',
  'ms-perfetto-write.c',
  'ms-put.c',
  'ms-report-data.c',
  'ms-report-prose.c',
  'ms-speedscope-write.c',
  'ms-tracks.c',
  'npu/ms-npu-write.c',
  'simpler/ms-args-text.c',
  'simpler/ms-capture-chrome-arrows.c',
  'simpler/ms-capture-chrome.c',
  'simpler/ms-critical-path-markdown.c',
  'simpler/ms-deps-text.c',
  'simpler/ms-host-write.c',
)

export_assets = gnome.compile_resources('ms-assets', 'assets.gresource.xml', c_name: 'ms_assets')
model_sources += export_assets
model_generated_headers += export_assets[1]
