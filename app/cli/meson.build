cli = executable('makespan-cli', 'main.c', 'ms-arguments.c', dependencies: commands, install: true)
