c_tests += [
  'model/formats/trace-event/test-nesting',
  'model/formats/trace-event/test-trace-event',
]
