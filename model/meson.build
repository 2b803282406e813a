model_sources = []
model_generated_headers = []
model_deps = [
  dependency('gio-2.0', version: '>= 2.74', include_type: 'system'),
  dependency('threads'),
  cc.find_library('m'),
]

compile_proto = [find_program('protoc-c'), '--proto_path=@CURRENT_SOURCE_DIR@', '--c_out=@OUTDIR@', '@INPUT@']

subdir('core')
subdir('io')
subdir('layout')
subdir('formats')
subdir('analysis')
subdir('export')

model = declare_dependency(
  link_with: static_library('model', model_sources, include_directories: root, dependencies: model_deps),
  sources: model_generated_headers,
  include_directories: root,
  dependencies: model_deps,
)
