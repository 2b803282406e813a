model_sources += files(
  'ms-decimal.c',
  'ms-files.c',
  'ms-input.c',
  'ms-json-values.c',
  'ms-json-writer.c',
  'ms-json.c',
  'ms-lines.c',
  'ms-output.c',
)
