# Completion of traceaudit for fish. The program lists the candidates, or fails when the word is a file's name.
function __traceaudit_candidates
    set -l words (commandline -opc)
    set -l word (commandline -ct)
    set -e words[1]
    traceaudit __complete $words "$word" 2>/dev/null
end
complete -c traceaudit -f -a '(__traceaudit_candidates)'
complete -c traceaudit -F -n 'not __traceaudit_candidates >/dev/null'
