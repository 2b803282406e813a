c_tests += [
  'model/formats/simpler/test-capture',
  'model/formats/simpler/test-names',
]
