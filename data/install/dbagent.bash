# shellcheck shell=bash
# The program itself says what could come next; a line with a slash alone asks for files.

_dbagent() {
  local offer word words=()

  # Bash makes three words of --option=value.
  for word in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
    [ "$word" = = ] || words+=("$word")
  done

  COMPREPLY=()
  while IFS= read -r offer; do
    if [ "$offer" = / ]; then
      compopt -o filenames 2>/dev/null
      mapfile -t -O ${#COMPREPLY[@]} COMPREPLY < <(compgen -f -- "$2")
    else
      COMPREPLY+=("$offer")
    fi
  done < <("${1/#\~/$HOME}" --complete "${words[@]}" "$2" 2>/dev/null)
}

complete -F _dbagent dbagent
