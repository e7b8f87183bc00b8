/* V8 names its code in a perf map or a jitdump, once for each tier that has compiled it. */
#include "machine/runtimes/runtime.h"
#include "symbols/elf-file.h"

static bool recognise(Elf *elf, struct binary *binary)
{
	(void)binary;
	return elf_file_export(elf, "node_module_register");
}

static bool chop_number(struct slice *text, char separator, struct slice *number)
{
	const char *at = slice_find_last_byte(*text, separator);
	struct slice digits = at ? slice_between(at + 1, slice_end(*text)) : slice_from("");
	if (!digits.len || !slice_all(digits, is_digit))
		return false;
	*text = slice_between(text->ptr, at);
	*number = digits;
	return true;
}

/* Both a name and a path may hold blanks. */
static const char *blank_before_script(struct slice text)
{
	const char *blank = slice_find(text, " file://");
	blank = blank ? blank : slice_find(text, " /");
	return blank ? blank : slice_find_last_byte(text, ' ');
}

static bool eat_kind(struct slice *name)
{
	static const char *const kinds[] = { "JS:",   "LazyCompile:", "Function:", "InterpretedFunction:",
		                             "Eval:", "Script:" };
	for (size_t i = 0; i < ARRAY_LEN(kinds); i++)
		if (slice_eat(name, kinds[i]))
			return true;
	return false;
}

/* KIND:[TIER]NAME SCRIPT:LINE:COLUMN, or for WebAssembly JS:NAME-INDEX-TIER. The line is the function's first. */
static bool rename_code(struct slice name, struct buffer *function, struct slice *file)
{
	if (slice_starts_with(name, "RegExp")) { /* its pattern must not be tidied as a signature is */
		buffer_add(function, name);
		*file = slice_from("");
		return true;
	}
	if (!eat_kind(&name))
		return false;
	if (name.len && strchr("*~^+", name.ptr[0]))
		name = slice_skip(name, 1);
	slice_eat(&name, "'");
	struct slice line = { 0 };
	if (slice_chop(&name, "-liftoff") || slice_chop(&name, "-turbofan"))
		chop_number(&name, '-', &line);
	else if (chop_number(&name, ':', &line))
		chop_number(&name, ':', &line);
	const char *blank = blank_before_script(name);
	*file = blank ? slice_between(blank + 1, slice_end(name)) : slice_from("");
	slice_eat(file, "file://");
	name = blank ? slice_between(name.ptr, blank) : name;
	buffer_add(function, name);
	if (!name.len)
		buffer_printf(function, "anonymous%s%.*s", line.len ? ":" : "", (int)line.len,
		              line.len ? line.ptr : "");
	struct slice script = slice_starts_with(*file, "node:") ? *file : slice_basename(*file);
	if (script.len)
		buffer_printf(function, " (%.*s)", (int)script.len, script.ptr);
	return true;
}

const struct runtime node_runtime = {
	.name = "node",
	.recognise = recognise,
	.rename = rename_code,
	.remedy = "is in JavaScript without names, since node wrote no /tmp/perf-PID.map; start it with "
		  "NODE_OPTIONS='--perf-basic-prof --interpreted-frames-native-stack'",
};
