model_deps += dependency('libelf', include_type: 'system')

model_sources += files(
  'ms-cerebras-describe.c',
  'ms-cerebras-events.c',
  'ms-cerebras-layout.c',
  'ms-cerebras-map.c',
  'ms-cerebras-shapes.c',
  'ms-cerebras-stacks.c',
  'ms-cerebras-trains.c',
  'ms-cerebras.c',
  'ms-channels.c',
  'ms-ctf-schema.c',
  'ms-ctf-stream.c',
  'ms-program-disassemble.c',
  'ms-program.c',
  'ms-tile-view.c',
  'ms-tile.c',
)
