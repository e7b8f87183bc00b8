#include "symbols/addr2line.h"

#include <errno.h>
#include <inttypes.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/strtab.h"
#include "symbols/child.h"

/* Each running addr2line holds its module's debug information in memory. */
#define RUNNING_MAX 32

/* An answer has no end mark, so each question is followed by this one, whose echo serves as such. No section holds
 * the address, so it costs no search. */
#define LAST_ADDRESS "0xffffffffffffffff"

struct module {
	char *path; /* never starts with '-' or '@', which binutils take for options */
	bool unusable;
	struct child *addr2line; /* NULL while none runs */
	uint64_t last_use;

	bool symbols_read;
	struct strtab symbols;
	VECTOR(uint64_t) symbol_addresses;
};

struct addr2line {
	bool with_lines;
	bool cannot_run, nm_cannot_run;
	struct diag *diag;
	struct strtab module_names;
	VECTOR(struct module) modules; /* numbered as their names are */
	size_t running_count;
	uint64_t use_count;
	struct buffer answer; /* a line for the function and one for its place, innermost first */
};

struct addr2line *addr2line_new(bool with_lines, struct diag *diag)
{
	struct addr2line *resolver = mem_alloc(1, sizeof(*resolver));
	*resolver = (struct addr2line){ .with_lines = with_lines, .diag = diag };
	return resolver;
}

void addr2line_free(struct addr2line *resolver)
{
	if (!resolver)
		return;
	for (size_t i = 0; i < resolver->modules.count; i++) {
		struct module *module = &resolver->modules.items[i];
		child_free(module->addr2line);
		strtab_release(&module->symbols);
		mem_free(module->symbol_addresses.items);
		mem_free(module->path);
	}
	mem_free(resolver->modules.items);
	strtab_release(&resolver->module_names);
	buffer_release(&resolver->answer);
	mem_free(resolver);
}

static void give_up_on(struct addr2line *resolver, struct module *module, const char *cause)
{
	module->unusable = true;
	diag_warn(resolver->diag, "--inline: %s: %s; its frames keep perf's names", module->path, cause);
}

static struct module *find_module(struct addr2line *resolver, struct slice name)
{
	uint32_t id = strtab_intern(&resolver->module_names, name);
	if (id < resolver->modules.count)
		return &resolver->modules.items[id];

	struct buffer path = { 0 };
	if (slice_starts_with(name, "-") || slice_starts_with(name, "@"))
		buffer_add_string(&path, "./");
	buffer_add(&path, name);
	buffer_add_byte(&path, '\0');
	VECTOR_PUSH(resolver->modules, (struct module){ .path = path.data });

	struct module *module = &resolver->modules.items[id];
	struct stat status;
	if (stat(module->path, &status) < 0 || access(module->path, R_OK) < 0)
		give_up_on(resolver, module, strerror(errno));
	else if (!S_ISREG(status.st_mode))
		give_up_on(resolver, module, "not a regular file");
	return module;
}

static void stop(struct addr2line *resolver, struct module *module)
{
	child_free(module->addr2line);
	module->addr2line = NULL;
	resolver->running_count--;
}

static void stop_longest_unused(struct addr2line *resolver)
{
	struct module *oldest = NULL;
	for (size_t i = 0; i < resolver->modules.count; i++) {
		struct module *module = &resolver->modules.items[i];
		if (module->addr2line && (!oldest || module->last_use < oldest->last_use))
			oldest = module;
	}
	if (oldest)
		stop(resolver, oldest);
}

static bool start(struct addr2line *resolver, struct module *module)
{
	if (resolver->running_count == RUNNING_MAX)
		stop_longest_unused(resolver);
	const char *const argv[] = { "addr2line", "-a", "-i", "-f", "-s", "-C", "-e", module->path, NULL };
	module->addr2line = child_new(argv, resolver->diag);
	if (!module->addr2line) {
		resolver->cannot_run = true;
		diag_warn(resolver->diag, "--inline: cannot run addr2line, from binutils: %s; frames keep perf's names",
		          strerror(errno));
		return false;
	}
	resolver->running_count++;
	return true;
}

/* Read through the next echo of an address, and add the lines before it to `lines` unless that is NULL. */
static bool read_to_echo(struct child *addr2line, struct buffer *lines)
{
	for (struct slice line; child_next_line(addr2line, &line);) {
		if (slice_starts_with(line, "0x") && slice_all(slice_skip(line, 2), is_hex_digit))
			return true;
		if (lines) {
			buffer_add(lines, line);
			buffer_add_byte(lines, '\n');
		}
	}
	return false;
}

/* Fill `resolver->answer`. */
static bool ask(struct addr2line *resolver, struct module *module, uint64_t address)
{
	if (module->unusable || (!module->addr2line && !start(resolver, module)))
		return false;
	module->last_use = ++resolver->use_count;

	struct buffer *text = &resolver->answer;
	text->len = 0;
	buffer_printf(text, "0x%" PRIx64 "\n" LAST_ADDRESS "\n", address);
	bool sent = child_send(module->addr2line, buffer_slice(text));
	text->len = 0;
	if (sent && read_to_echo(module->addr2line, NULL) && read_to_echo(module->addr2line, text))
		return true;
	stop(resolver, module);
	give_up_on(resolver, module, "addr2line cannot read it");
	return false;
}

/* nm prints "ADDRESS TYPE NAME". Of several symbols with one name, the first counts. */
static void add_symbol(struct module *module, struct slice line)
{
	uint64_t address;
	if (!slice_hex_to_u64(slice_next_field(&line, ' '), &address) || slice_next_field(&line, ' ').len != 1)
		return;
	if (strtab_intern(&module->symbols, line) == module->symbol_addresses.count)
		VECTOR_PUSH(module->symbol_addresses, address);
}

static void read_symbols(struct addr2line *resolver, struct module *module)
{
	module->symbols_read = true;
	const char *const argv[] = { "nm", module->path, NULL };
	struct child *nm = child_new(argv, resolver->diag);
	if (!nm) {
		resolver->nm_cannot_run = true;
		diag_warn(resolver->diag, "--inline: cannot run nm, from binutils: %s; some frames keep perf's names",
		          strerror(errno));
		return;
	}
	for (struct slice line; child_next_line(nm, &line);)
		add_symbol(module, line);
	child_free(nm);
}

/* The address within the file of NAME+0xOFFSET. */
static bool locate_symbol(struct addr2line *resolver, struct module *module, struct slice symbol, uint64_t *address)
{
	const char *plus = slice_find_last_byte(symbol, '+');
	if (!plus)
		return false;
	struct slice digits = slice_between(plus, slice_end(symbol));
	uint64_t offset;
	if (!slice_eat(&digits, "+0x") || !slice_hex_to_u64(digits, &offset))
		return false;

	if (!module->symbols_read && !resolver->nm_cannot_run)
		read_symbols(resolver, module);
	uint32_t id = strtab_find(&module->symbols, slice_between(symbol.ptr, plus));
	if (id == STRTAB_NONE)
		return false;
	*address = module->symbol_addresses.items[id] + offset;
	return true;
}

/* Remove the last line from `lines`, each of which ends in a newline, and return it. */
static struct slice take_last_line(struct slice *lines)
{
	slice_chop(lines, "\n");
	const char *newline = slice_find_last_byte(*lines, '\n');
	struct slice line = slice_between(newline ? newline + 1 : lines->ptr, slice_end(*lines));
	lines->len -= line.len;
	return line;
}

static bool add_names(struct slice answer, bool with_lines, struct buffer *names)
{
	size_t start_len = names->len;
	while (answer.len) {
		struct slice place = take_last_line(&answer);
		struct slice function = take_last_line(&answer);
		bool is_only_name = !answer.len && names->len == start_len;
		if (is_only_name && slice_is(function, "??") && (!with_lines || slice_starts_with(place, "??:")))
			return false;

		buffer_add(names, function);
		if (with_lines) {
			const char *discriminator = slice_find(place, " (discriminator ");
			buffer_add_byte(names, ':');
			buffer_add(names, discriminator ? slice_between(place.ptr, discriminator) : place);
		}
		buffer_add_byte(names, '\n');
	}
	return names->len > start_len;
}

bool addr2line_resolve(struct addr2line *resolver, struct slice module, struct slice address, struct slice symbol,
                       struct buffer *names)
{
	uint64_t number;
	slice_eat(&address, "0x");
	if (resolver->cannot_run || !module.len || slice_find_byte(module, '\0') || !slice_hex_to_u64(address, &number))
		return false;

	struct module *file = find_module(resolver, module);
	if (!ask(resolver, file, number))
		return false;
	if (slice_contains(buffer_slice(&resolver->answer), "??\n??:0\n") &&
	    locate_symbol(resolver, file, symbol, &number) && !ask(resolver, file, number))
		return false;
	return add_names(buffer_slice(&resolver->answer), resolver->with_lines, names);
}
