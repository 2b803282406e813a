model_sources += files(
  'ms-event-arrays.c',
  'ms-event-batch.c',
  'ms-trace-args.c',
  'ms-trace-builder.c',
  'ms-trace-describe.c',
  'ms-trace-event.c',
  'ms-trace-flows.c',
  'ms-trace-nest.c',
  'ms-trace-pair.c',
  'ms-trace-phases.c',
  'ms-trace-timeline.c',
  'ms-trace.c',
)
