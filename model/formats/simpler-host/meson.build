model_sources += files(
  'ms-host-lanes.c',
  'ms-host-log.c',
  'ms-host-read.c',
  'ms-host.c',
)
