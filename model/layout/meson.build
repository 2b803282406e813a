model_sources += files(
  'ms-diagram-text.c',
  'ms-diagram.c',
  'ms-graphviz.c',
  'ms-layers.c',
  'ms-layout.c',
  'ms-ordering.c',
  'ms-placing.c',
  'ms-ranking.c',
  'ms-routing.c',
)
