paint_sources = files(
  'ms-estimate-painter.c',
  'ms-flame-painter.c',
  'ms-font.c',
  'ms-graph-guides.c',
  'ms-graph-painter.c',
  'ms-graph-scene.c',
  'ms-grid-painter.c',
  'ms-lane-plan.c',
  'ms-map-painter.c',
  'ms-pen.c',
  'ms-plot-painter.c',
  'ms-png.c',
  'ms-rows-painter.c',
  'ms-ruler.c',
  'ms-strip.c',
  'ms-table-painter.c',
  'ms-tensor-painter.c',
  'ms-timeline-marks.c',
  'ms-timeline-painter.c',
  'ms-timeline-scene.c',
)

paint_deps = [model, dependency('pangocairo', include_type: 'system'), dependency('libpng', include_type: 'system')]
paint = declare_dependency(
  link_with: static_library('paint', paint_sources, dependencies: paint_deps),
  dependencies: paint_deps,
)
