model_sources = []
subdir('core')
subdir('io')
subdir('layout')
subdir('formats')
subdir('analysis')
subdir('export')

model_deps = [
  dependency('gio-2.0', version: '>= 2.74', include_type: 'system'),
  dependency('threads'),
  cc.find_library('m'),
]
model = declare_dependency(
  link_with: static_library('model', model_sources, include_directories: root, dependencies: model_deps),
  include_directories: root,
  dependencies: model_deps,
)
