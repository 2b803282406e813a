model_sources += files(
  'ms-args-dump-read.c',
  'ms-args-dump.c',
  'ms-args-run.c',
)
