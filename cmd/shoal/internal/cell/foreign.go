package cell

import (
	"context"
	"fmt"
	"strings"
)

// foreignCommands maps the commands of DuckDB's shell and of psql to those that do their work here.
var foreignCommands = map[string]string{
	"help": "%help", "?": "%help", ".help": "%help", `\?`: "%help", `\h`: "%help",
	".tables": "%tables", `\d`: "%tables", `\dt`: "%tables", `\dv`: "%tables",
	".schema": "%schema", ".mode": "%format", `\x`: "%format vertical", ".maxrows": "%rows",
	".read": "%run", `\i`: "%run",
}

// foreignFormats maps the modes of DuckDB's shell to formats.
var foreignFormats = map[string]string{
	"line": verticalFormat, "box": tableFormat, "duckbox": tableFormat, "jsonlines": "jsonl",
	"json": "jsonl",
}

// runForeign runs the command that stands for another shell's, and names it for the next time.
func (e *Engine) runForeign(ctx context.Context, line string) error {
	name, argument := splitMagic(line)
	name = strings.TrimSuffix(name, "+") // psql's longer forms, such as \d+
	command := foreignCommands[name]
	switch {
	case command == "":
		return fmt.Errorf("there is no %s; %%help lists the commands", name)
	case name == ".schema" && argument == "":
		command = "%tables"
	case name == `\d` && argument != "":
		command = "%schema"
	case name == `\x` && (argument == "off" || argument == "" && e.Format == verticalFormat):
		command, argument = "%format", tableFormat
	case name == `\x`:
		argument = ""
	case name == ".mode" && foreignFormats[argument] != "":
		argument = foreignFormats[argument]
	}
	command = strings.TrimSpace(command + " " + argument)
	e.note("Here that is " + command)
	return e.runMagic(ctx, command)
}

// AsksToLeave reports whether a cell is one of the words with which shells are left, such as exit, .quit and \q.
func (e *Engine) AsksToLeave(source string) bool {
	word := strings.Trim(source, "%.\\; \r\n")
	isExit := (word == "exit" || word == "quit") && !e.Syntax.IsGoName(word)
	return isExit || strings.TrimSpace(source) == `\q`
}
