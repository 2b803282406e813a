model_deps += dependency('libarchive', include_type: 'system')
model_sources += files(
  'ms-archive.c',
  'ms-decimal.c',
  'ms-files.c',
  'ms-input.c',
  'ms-json-values.c',
  'ms-json-writer.c',
  'ms-json.c',
  'ms-lines.c',
  'ms-output.c',
  'ms-temp-folder.c',
)
