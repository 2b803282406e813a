c_tests += [
  'model/core/test-indexes',
  'model/core/test-table-order',
  'model/core/test-tensor-survey',
  'model/core/test-timeline',
  'model/io/test-input',
  'model/io/test-json',
  'model/layout/test-layout',
  'model/analysis/test-causes',
  'model/analysis/test-changes',
  'model/analysis/test-critical-path',
  'model/analysis/test-reduction',
  'model/export/test-report-writer',
]

subdir('formats')
