model_sources += files(
  'ms-folded-chart.c',
  'ms-folded-read.c',
  'ms-folded.c',
  'ms-frame-kinds.c',
  'ms-speedscope-read.c',
  'ms-speedscope-timeline.c',
  'ms-speedscope.c',
)
