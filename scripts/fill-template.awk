# awk -f fill-template.awk -v tool=TOOL -v version=V -v date=D OPTIONS TEMPLATE: make a man page or a completion.
# OPTIONS is the output of TOOL --describe-options. In TEMPLATE, @TOOL@, @VERSION@, @DATE@, @FUNCTION@ and @FLAGS@
# are replaced, and so is each line that is @MAN_OPTIONS@, @BASH_VALUES@, @ZSH_OPTIONS@ or "@INCLUDE FILE@".

BEGIN { FS = "\t" }

NR == FNR {
	count++
	group[count] = $1; letter[count] = $2; name[count] = $3; value[count] = $4; choices[count] = $5; help[count] = $6
	flags = flags (flags == "" ? "" : " ") ($2 == "" ? "" : "-" $2 " ") "--" $3
	next
}

# Unlike gsub, it gives no meaning to any character.
function replace(text, old, new,    done, at) {
	done = ""
	while ((at = index(text, old)) > 0) {
		done = done substr(text, 1, at - 1) new
		text = substr(text, at + length(old))
	}
	return done text
}

function roff(text) {
	return "\\&" replace(replace(replace(text, "\\", "\\e"), "-", "\\-"), "'", "\\(aq")
}

function unmentioned_choices(i,    words, n) {
	for (n = split(choices[i], words, " "); n > 0; n--)
		if (!index(help[i], words[n]))
			return replace(choices[i], " ", ", ")
	return ""
}

function print_man_option(i,    short) {
	if (group[i] != group[i - 1])
		print ".SS " roff(group[i])
	short = letter[i] == "" ? "" : "\\fB\\-" letter[i] "\\fR, "
	print ".TP\n" short "\\fB" roff("--" name[i]) "\\fR" (value[i] == "" ? "" : " \\fI" roff(value[i]) "\\fR")
	print roff(help[i])
	if (unmentioned_choices(i) != "")
		print ".br\n" roff("Values: " unmentioned_choices(i))
}

function print_bash_value(i,    kind) {
	if (value[i] == "")
		return
	kind = value[i] ~ /^(FILE|DIR|PROGRAM)$/ ? "file" : value[i] == "PID" ? "pid" : "word"
	printf "\t--%s | -%s%s) kind=%s%s ;;\n", name[i], name[i], letter[i] == "" ? "" : " | -" letter[i], kind,
		choices[i] == "" ? "" : " words='" choices[i] "'"
}

# Each may be repeated, as the tools allow.
function print_zsh_option(i,    action, rest) {
	action = value[i] ~ /^(FILE|DIR|PROGRAM)$/ ? "_files" : value[i] == "PID" ? "_pids" : " "
	if (choices[i] != "")
		action = "(" choices[i] ")"
	rest = replace(replace(replace(help[i], "\\", "\\\\"), "[", "\\["), "]", "\\]")
	rest = "[" replace(rest, "'", "'\\''") "]" (value[i] == "" ? "" : ":" value[i] ":" action)
	print "\t'*--" name[i] (value[i] == "" ? "" : "=") rest "'"
	if (letter[i] != "")
		print "\t'*-" letter[i] (value[i] == "" ? "" : "+") rest "'"
}

function print_filled(line) {
	line = replace(replace(line, "@TOOL@", tool), "@FUNCTION@", "_" replace(tool, "-", "_"))
	print replace(replace(replace(line, "@VERSION@", version), "@DATE@", date), "@FLAGS@", flags)
}

function include(file,    path, line, status) {
	path = FILENAME
	sub(/[^\/]*$/, "", path)
	while ((status = (getline line < (path file))) > 0)
		print_filled(line)
	if (status < 0) {
		print "fill-template: cannot read " path file | "cat >&2"
		exit 1
	}
}

$0 == "@MAN_OPTIONS@" { for (i = 1; i <= count; i++) print_man_option(i); next }
$0 == "@BASH_VALUES@" { for (i = 1; i <= count; i++) print_bash_value(i); next }
$0 == "@ZSH_OPTIONS@" { for (i = 1; i <= count; i++) print_zsh_option(i); next }
/^@INCLUDE .*@$/ { include(substr($0, 10, length($0) - 10)); next }
{ print_filled($0) }
