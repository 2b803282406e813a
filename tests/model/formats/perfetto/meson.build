c_tests += ['model/formats/perfetto/test-perfetto']
