test_deps = [commands, paint, json_glib]
test_support = declare_dependency(
  link_with: static_library('test-support', 'support/ms-test.c', dependencies: test_deps),
  dependencies: test_deps,
)
test_environment = {
  'MAKESPAN_BUILD': meson.project_build_root(),
  'MAKESPAN_SANITIZERS': get_option('b_sanitize'),
  'PYTHONPATH': meson.current_source_dir(),
  'PYTHONDONTWRITEBYTECODE': '1',
  'G_SLICE': 'always-malloc',
  # The sanitizers' usual status is that of a refusal.
  'ASAN_OPTIONS': 'exitcode=99',
  'UBSAN_OPTIONS': 'exitcode=99:halt_on_error=1:print_stacktrace=1',
  'TSAN_OPTIONS': 'halt_on_error=1:suppressions=' + meson.current_source_dir() / 'support/races.supp',
  'LSAN_OPTIONS': 'print_suppressions=0:suppressions=' + meson.current_source_dir() / 'support/leaks.supp',
}

# Each folder adds to this list its programs, by path without ".c".
c_tests = ['widgets/test-timeline-painter']
subdir('model')
subdir('fuzz')

foreach name : c_tests
  program = executable(name.underscorify(), name + '.c', dependencies: test_support)
  test(name, program, protocol: 'tap', suite: 'model', env: test_environment, timeout: 120)
endforeach

python_tests = {
  'cli': ['archives', 'args', 'cerebras', 'changes', 'cli', 'export', 'faults', 'host', 'limits', 'manual', 'npu',
    'pages', 'replay', 'variations'],
}
if adwaita.found()
  executable('drag-source', 'support/drag-source.c', dependencies: adwaita)
  shared_module('probe', 'support/probe.c', dependencies: adwaita, override_options: ['b_sanitize=none'])
  python_tests += {'gui': [
    'args',
    'cerebras',
    'changes',
    'faults',
    'graph_and_flame',
    'host',
    'installing',
    'keyboard',
    'marks',
    'npu',
    'opening',
    'overview_and_export',
    'random',
    'timeline',
  ]}
endif

python = find_program('python3')
foreach suite, names : python_tests
  foreach name : names
    test(suite / name, python, args: ['-m', 'unittest', '@0@.test_@1@'.format(suite, name)],
      suite: suite, env: test_environment, is_parallel: suite != 'gui', timeout: 600)
  endforeach
endforeach

foreach name : ['frames', 'layout']
  executable(name, 'bench' / name + '.c', dependencies: [commands, paint])
endforeach
if adwaita.found()
  executable('empty-window', 'bench/empty-window.c', dependencies: adwaita)
endif
