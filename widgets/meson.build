widgets_sources = files(
  'ms-canvas-input.c',
  'ms-canvas-viewport.c',
  'ms-canvas.c',
  'ms-columns.c',
  'ms-flame-view.c',
  'ms-graph-view.c',
  'ms-map-view.c',
  'ms-plot-view.c',
  'ms-report-cards.c',
  'ms-table-view.c',
  'ms-tensor-view.c',
  'ms-timeline-view-input.c',
  'ms-timeline-view.c',
  'ms-work.c',
)

subdir('paint')

if adwaita.found()
  widgets = declare_dependency(
    link_with: static_library('widgets', widgets_sources, dependencies: [paint, adwaita]),
    dependencies: [paint, adwaita],
  )
endif
