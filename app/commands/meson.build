commands_sources = files(
  'ms-args-command.c',
  'ms-cerebras-commands.c',
  'ms-change-commands.c',
  'ms-command.c',
  'ms-comparing.c',
  'ms-document.c',
  'ms-export-command.c',
  'ms-export.c',
  'ms-general-commands.c',
  'ms-host-commands.c',
  'ms-inspection.c',
  'ms-npu-commands.c',
  'ms-opening.c',
  'ms-overview.c',
  'ms-pictures.c',
  'ms-simpler-commands.c',
)

commands = declare_dependency(
  link_with: static_library('commands', commands_sources, dependencies: paint),
  dependencies: paint,
)
