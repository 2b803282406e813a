c_tests += ['model/formats/npu/test-npu-report']
