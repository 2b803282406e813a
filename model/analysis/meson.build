model_sources += files(
  'ms-critical-path-report.c',
  'ms-critical-path.c',
  'ms-task-stats.c',
)
