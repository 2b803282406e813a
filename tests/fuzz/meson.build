exercise = declare_dependency(
  link_with: static_library('exercise', 'ms-bundle.c', 'ms-exercise.c', 'ms-exercise-commands.c',
    'ms-exercise-scanner.c', 'ms-exercise-views.c', dependencies: commands),
  dependencies: commands,
)

executable('replay', 'replay.c', dependencies: exercise)

# Needs clang; tests/fuzz/run builds it.
executable('fuzzer', 'fuzzer.c', dependencies: exercise, link_args: '-fsanitize=fuzzer', build_by_default: false)
