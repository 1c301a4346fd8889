# The words come from the command's own help.
_kjit() {
    local word=${COMP_WORDS[COMP_CWORD]} commands command=compile choices
    commands=$("$1" --help | sed -n 's/^  kjit \[*\([a-z]*\)\]* .*/\1/p')
    grep -qxF -- "${COMP_WORDS[1]}" <<<"$commands" && command=${COMP_WORDS[1]}
    if [[ $word == -* ]]; then
        choices=$("$1" help "$command" | awk '$1 ~ /^-/ { print $1 }')
    elif ((COMP_CWORD == 1)); then
        choices=$commands
    elif [[ $command == cache ]]; then
        choices='stats verify clear fill'
    fi
    mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}
complete -o default -F _kjit kjit
