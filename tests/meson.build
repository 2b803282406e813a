test_support = declare_dependency(
  link_with: static_library('test-support', 'support/ms-test.c', dependencies: [commands, json_glib]),
  dependencies: [commands, json_glib],
)

# Each folder adds to this list its programs, by path without ".c".
c_tests = []
subdir('model')

foreach name : c_tests
  test(name, executable(name.underscorify(), name + '.c', dependencies: test_support), protocol: 'tap', timeout: 120)
endforeach
