model_sources += files(
  'ms-critical-path-report.c',
  'ms-critical-path.c',
  'ms-highlight.c',
  'ms-path-lane.c',
  'ms-slice-totals.c',
  'ms-task-stats.c',
)
