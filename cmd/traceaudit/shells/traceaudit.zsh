#compdef traceaudit
# Completion of traceaudit for zsh. The program lists the candidates, or fails when the word is a file's name.
_traceaudit() {
	local candidates
	if candidates=$(traceaudit __complete "${(@)words[2,CURRENT-1]}" "$PREFIX" 2>/dev/null); then
		compadd -- ${(f)candidates}
	else
		compset -P '[a-z-]*='
		_files
	fi
}
if [[ $funcstack[1] == _traceaudit ]]; then
	_traceaudit "$@"
else
	compdef _traceaudit traceaudit
fi
