model_deps += [
  dependency('libprotobuf-c', include_type: 'system'),
  dependency('libzstd', include_type: 'system'),
]

perfetto_messages = custom_target('perfetto-messages',
  input: 'ms-perfetto.proto',
  output: ['ms-perfetto.pb-c.c', 'ms-perfetto.pb-c.h'],
  command: compile_proto,
)
model_sources += perfetto_messages
model_generated_headers += perfetto_messages[1]

model_sources += files(
  'ms-arena.c',
  'ms-clocks.c',
  'ms-packets.c',
  'ms-perfetto-args.c',
  'ms-perfetto-tracks.c',
  'ms-perfetto.c',
)
