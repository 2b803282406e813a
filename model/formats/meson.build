model_sources += files(
  'ms-formats.c',
  'ms-probe.c',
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
