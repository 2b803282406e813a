# shellcheck shell=bash
# Completion for makespan-cli. The commands, options and choices are read from its --help.

_makespan_cli() {
  local program=${1/#\~\//$HOME/} word=$2 previous=$3 commands command=() help choices

  commands=$(LC_ALL=C.UTF-8 LANGUAGE='' "$program" --help | sed -nE 's/^  ([a-z][a-z-]*)  +[A-Z].*/\1/p')
  if ((COMP_CWORD > 1)) && grep -qxF -- "${COMP_WORDS[1]}" <<< "$commands"; then
    command=("${COMP_WORDS[1]}")
  fi
  help=$(LC_ALL=C.UTF-8 LANGUAGE='' "$program" "${command[@]}" --help)

  # Bash makes three words of --option=value.
  if [[ $previous == = ]]; then
    previous=${COMP_WORDS[COMP_CWORD - 2]}
  fi
  word=${word#=}
  choices=$(grep -oE -- '--[a-z-]+=[a-z0-9-]+(\|[a-z0-9-]+)+' <<< "$help" | grep -F -- "$previous=")

  if [[ $previous == --* && -n $choices ]]; then
    choices=${choices#*=}
    mapfile -t COMPREPLY < <(compgen -W "${choices//|/ }" -- "$word")
  elif [[ $word == -* ]]; then
    mapfile -t COMPREPLY < <(compgen -W "$(sed -nE 's/^  (-., )?(--[a-z-]+).*/\2/p' <<< "$help")" -- "$word")
  elif ((COMP_CWORD == 1)); then
    mapfile -t COMPREPLY < <(compgen -W "$commands" -- "$word")
  fi
}

complete -o default -F _makespan_cli makespan-cli
