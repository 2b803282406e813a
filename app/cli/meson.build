cli = executable('makespan-cli', 'main.c', 'ms-abrupt-end.c', 'ms-arguments.c', dependencies: commands, install: true)
