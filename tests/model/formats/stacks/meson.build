c_tests += [
  'model/formats/stacks/test-call-tree',
  'model/formats/stacks/test-folded',
  'model/formats/stacks/test-speedscope',
]
