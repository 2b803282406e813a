model_sources += files(
  'ms-report-data.c',
  'ms-report-prose.c',
  'simpler/ms-critical-path-markdown.c',
  'simpler/ms-deps-text.c',
)
