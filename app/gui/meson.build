gui_sources = files(
  'main.c',
  'ms-application.c',
  'ms-file-dialog.c',
  'ms-flame-page.c',
  'ms-graph-page.c',
  'ms-inspector.c',
  'ms-notice-bar.c',
  'ms-option-controls.c',
  'ms-overview-page.c',
  'ms-page.c',
  'ms-pages.c',
  'ms-report-pane.c',
  'ms-reports-page.c',
  'ms-run-view.c',
  'ms-samples.c',
  'ms-session.c',
  'ms-shortcuts.c',
  'ms-tab.c',
  'ms-tables-pane.c',
  'ms-timeline-page.c',
  'ms-window.c',
)

resources = gnome.compile_resources('resources', 'makespan.gresource.xml', source_dir: ['.', '../../data'])
gui = executable('makespan', gui_sources, resources, dependencies: [commands, widgets], install: true)
