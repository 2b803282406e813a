model_sources += files(
  'ms-discover.c',
  'ms-formats.c',
  'ms-probe.c',
  'ms-source.c',
)

subdir('simpler')
subdir('simpler-host')
subdir('simpler-ranks')
subdir('args-dump')
subdir('cerebras')
subdir('npu')
subdir('stacks')
subdir('trace-event')
subdir('perfetto')
