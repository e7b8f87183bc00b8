# Print JavaScript and CSS files without their comments and needless blanks. Statements must end with a semicolon, and no
# string may span lines.

function is_word(character) {
	return character ~ /[A-Za-z0-9_$]/
}

function needs_blank(next_character) {
	if (is_css)
		return last !~ /[{};:,]/ && next_character !~ /[{};,]/
	# The last case would end the CDATA section that holds the code.
	return (is_word(last) && is_word(next_character)) || (last ~ /[-+\/]/ && last == next_character) ||
		(last == "]" && next_character == ">")
}

# A semicolon or a comma waits for the next token, since a closing bracket makes it needless.
function put(text) {
	if (held != "" && text != "}" && (held == ";" || text !~ /^[])]$/))
		printf "%s", held
	held = text ~ /^[;,]$/ ? text : ""
	if (is_after_blank && last != "" && needs_blank(substr(text, 1, 1)))
		printf " "
	if (held == "")
		printf "%s", text
	last = substr(text, length(text))
	last_token = text
	is_after_blank = 0
}

# Copy what `pattern` matches at the start of the rest of the line.
function take(pattern) {
	if (!match(rest, pattern))
		return 0
	put(substr(rest, 1, RLENGTH))
	rest = substr(rest, length(last_token) + 1)
	return 1
}

# Copy a template's text, from its start or from the end of a substitution.
function take_template() {
	take("^.([^`$\\\\]|\\\\.|[$]+[^{`$])*([$]*`|[$]+[{])")
	if (last == "{")
		is_substitution[++depth] = 1
}

function take_token(first) {
	first = substr(rest, 1, 1)
	if (first == "`" || (first == "}" && is_substitution[depth])) {
		depth -= first == "}"
		take_template()
	} else if (first == "/" && !is_css && (last ~ /[(,=:[!&|?{};>]/ || last_token == "return")) {
		take("^/([^[/\\\\]|\\\\.|\\[([^]\\\\]|\\\\.)*\\])+/")
	} else if (depth && !is_css && sub(/^const /, " ", rest)) {
		put("let") # shorter, and the linters have seen that nothing assigns to it
	} else if (!take("^\"([^\"\\\\]|\\\\.)*\"") && !take("^'([^'\\\\]|\\\\.)*'") && !take("^[A-Za-z0-9_$]+")) {
		take("^.")
		depth += (first == "{") - (first == "}")
		if (first == "{")
			is_substitution[depth] = 0
	}
}

{
	is_css = FILENAME ~ /\.css$/
	is_after_blank = 1
	for (rest = $0; rest != "";) {
		before = rest
		if (is_in_comment) {
			is_in_comment = !index(rest, "*/")
			rest = is_in_comment ? "" : substr(rest, index(rest, "*/") + 2)
		} else if (sub(/^[ \t]+/, "", rest) || (is_in_comment = sub(/^\/\*/, "", rest)) || sub(/^\/\/.*/, "", rest)) {
			is_after_blank = 1
		} else {
			take_token()
		}
		if (rest == before) {
			print FILENAME ":" FNR ": cannot read: " rest >"/dev/stderr"
			exit 1
		}
	}
	# A line for each rule, function and method.
	if (last == "}" && depth <= !is_css) {
		print ""
		last = ""
	}
}

END {
	print held
}
