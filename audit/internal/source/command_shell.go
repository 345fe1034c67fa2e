package source

import (
	"encoding/json"
	"path"
	"slices"
	"strings"

	"github.com/google/shlex"

	"github.com/traceaudit/traceaudit/audit/internal/lazy"
)

var (
	// continuation is a line's escaped end, in a POSIX shell, cmd or PowerShell. YAML may have folded the break to a space.
	continuation = lazy.Regexp("[\\\\^`][ \t]*\r?\n|\\s\\\\\\s")
	// windowsFolder is a backslash that parts a path. A POSIX shell would drop it.
	windowsFolder = lazy.Regexp(`\\(\w)`)
	// typesetDash is what a word processor makes of the dashes before a flag.
	typesetDash = lazy.Regexp(`(^|\s)-?[‐‑–—−]+-?(\pL)`)
	typesetting = strings.NewReplacer("“", `"`, "”", `"`, "‘", "'", "’", "'", "```", " ")
	// separator matches what ends a command, and what may hold the same signs without doing so.
	separator = lazy.Regexp(`(^|[ \t])#.*|'[^']*'|"(\\.|[^"\\])*"|\\.|\$\([^)]*\)|&&|[|;]`)
	// scriptFlag comes before the script that a shell is given to run.
	scriptFlag = lazy.Regexp(`^-[a-z]*c$`)
)

// splitCommands parts a pipeline or a script into its commands.
func splitCommands(text string) (lines []commandLine) {
	var line commandLine
	for _, word := range append(shellWords(text), ";") {
		if word != ";" && word != "&" {
			if word != "" {
				line = append(line, word)
			}
			continue
		}
		if script, ok := line.innerScript(); ok {
			lines = append(lines, splitCommands(script)...)
		} else if line != nil {
			lines = append(lines, line)
		}
		line = nil
	}
	return lines
}

// shellWords gives a ";" for the end of each command.
func shellWords(text string) (words []string) {
	if json.Unmarshal([]byte(text), &words) == nil { // as a Dockerfile or a Kubernetes job has it
		return words
	}
	text = typesetting.Replace(string(plainSpaces([]byte(text))))
	text = typesetDash().ReplaceAllString(text, "$1--$2")
	text = strings.ReplaceAll(continuation().ReplaceAllString(text, " "), "`", " ")
	text = windowsFolder().ReplaceAllString(text, "/$1")
	text = separator().ReplaceAllStringFunc(text, func(match string) string {
		if match == "&&" || len(match) == 1 && match != "#" {
			return " ; "
		}
		return match
	})
	text = strings.ReplaceAll(text, "\n", "\n ; ")
	words, err := shlex.Split(text)
	if err != nil { // An open quote, as a line that was cut leaves.
		return strings.Fields(text)
	}
	return words
}

// innerScript returns the quoted script that the command hands to a shell or to ssh.
func (c commandLine) innerScript() (string, bool) {
	for i, word := range c {
		rest := c[i+1:]
		switch name := path.Base(word); {
		case name == "ssh" && len(rest) > 1 && strings.Contains(rest[len(rest)-1], " "):
			return rest[len(rest)-1], true
		case name == "sh" || name == "bash" || name == "zsh":
			if flag := slices.IndexFunc(rest, scriptFlag().MatchString); flag >= 0 && flag+1 < len(rest) && strings.Contains(rest[flag+1], " ") {
				return rest[flag+1], true
			}
		}
	}
	return "", false
}

// onlyPrepares reports whether the command may name a tool without starting a benchmark.
func (c commandLine) onlyPrepares() bool {
	among := func(words ...string) func(string) bool {
		return func(word string) bool { return slices.Contains(words, word) }
	}
	return slices.ContainsFunc(c, among("--help", "--version")) ||
		slices.ContainsFunc(c[:min(len(c), 4)], among("install", "clone", "pull", "build")) ||
		slices.ContainsFunc(c[:min(len(c), 2)], among("cd", "mkdir", "chmod", "which", "wget", "curl", "cp", "mv", "tee"))
}

// programName is a word less the folder, the .exe, an image's tag, a package's version and a notebook's "!".
func programName(word string) string {
	if strings.Contains(word, "://") {
		return ""
	}
	name := strings.TrimLeft(path.Base(word), "!(")
	if end := strings.IndexAny(name, ":@"); end >= 0 {
		name = name[:end]
	}
	return strings.TrimSuffix(name, ".exe")
}

// after returns the arguments that follow a program and its subcommands, such as "vllm", "bench", "serve". The program
// may stand behind another, such as docker or python.
func (c commandLine) after(program string, subcommands ...string) (commandLine, bool) {
	for i, word := range c {
		isValue := i > 0 && strings.HasPrefix(c[i-1], "--") && c[i-1] != "--" && c[i-1] != "--rm" && !strings.Contains(c[i-1], "=")
		if programName(word) != program || isValue && subcommands == nil {
			continue
		}
		rest := c[i+1:]
		// A program's own flags, and their values, may come before its subcommand.
		for valued := false; subcommands != nil && len(rest) > 0 && rest[0] != subcommands[0] && (valued || isFlag(rest[0])); rest = rest[1:] {
			valued = isFlag(rest[0])
		}
		if len(rest) >= len(subcommands) && slices.Equal([]string(rest[:len(subcommands)]), subcommands) {
			return rest[len(subcommands):], true
		}
	}
	return nil, false
}
