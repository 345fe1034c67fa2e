# Completion of traceaudit for bash. The program lists the candidates, or fails when the word is a file's name.
_traceaudit() {
	local candidates candidate
	COMPREPLY=()
	candidates=$(traceaudit __complete "${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null) || return 0
	compopt +o default 2>/dev/null
	while IFS= read -r candidate; do
		if [ -n "$candidate" ]; then COMPREPLY+=("$candidate"); fi
	done <<<"$candidates"
}
complete -o default -F _traceaudit traceaudit
