#include "base/cli.h"

#include <strings.h>

#include "base/cli-private.h"

/* Longer words get no suggestion. */
#define SUGGESTION_LEN_MAX 40

struct requests {
	bool help, version, descriptions;
};

static const struct cli_option built_in_options[] = {
	{ CLI_OPTION("help", NULL, cli_flag, struct requests, help), .help = "show this help and exit", .letter = 'h',
	  .from_perl = true },
	{ CLI_OPTION("version", NULL, cli_flag, struct requests, version), .help = "show the version and exit" },
	{ CLI_OPTION("describe-options", NULL, cli_flag, struct requests, descriptions) },
	{ 0 },
};

struct parser {
	cli_entries entries;
	char **next, **end; /* the words that are left */
	bool as_perl;
	struct diag *diag;
};

/* A word taken as a long option. */
struct long_word {
	struct slice typed; /* with its dashes, without its value */
	struct slice name;
	const char *value; /* what follows '=', or NULL */
};

static PRINTF_LIKE(2) int bad_usage(struct parser *parser, const char *format, ...)
{
	CLEANUP(buffer_release) struct buffer message = { 0 };
	BUFFER_ADD_VARARGS(&message, format);
	return diag_error(parser->diag, "%s; see '%s --help'", buffer_string(&message), parser->diag->tool);
}

static const struct cli_option *find_name(const struct parser *parser, struct slice name)
{
	for (size_t i = 0; i < parser->entries.count; i++)
		if (slice_is(name, parser->entries.items[i].option->name))
			return parser->entries.items[i].option;
	return NULL;
}

static const struct cli_option *find_letter(const struct parser *parser, char letter)
{
	for (size_t i = 0; i < parser->entries.count; i++)
		if (parser->entries.items[i].option->letter == letter)
			return parser->entries.items[i].option;
	return NULL;
}

static int store(struct parser *parser, const struct cli_entry *entry, struct slice typed, const char *value)
{
	const struct cli_option *option = entry->option;
	enum cli_tolerance tolerance = parser->as_perl ? option->tolerance : CLI_TOLERATES_NOTHING;
	struct slice text = slice_from(value ? value : "");
	if (tolerance != CLI_TOLERATES_NOTHING && !text.len)
		return 0;
	const char *expected = option->parse((char *)entry->group->target + option->offset, value);
	if (!expected)
		return 0;
	if (tolerance != CLI_TOLERATES_ANYTHING)
		return bad_usage(parser, "%s: expected %s, found '%s'", DIAG_EXCERPT(typed), expected,
		                 DIAG_EXCERPT(text));
	diag_warn(parser->diag, "ignoring %s: expected %s, found '%s'", DIAG_EXCERPT(typed), expected,
	          DIAG_EXCERPT(text));
	return 0;
}

/* Set `option` in every group that has its name. A value that is needed and not attached is the next word. */
static int apply(struct parser *parser, const struct cli_option *option, struct slice typed, const char *value)
{
	if (value && !option->value_name && !option->may_take_value)
		return bad_usage(parser, "%s takes no value, found '%s'", DIAG_EXCERPT(typed),
		                 DIAG_EXCERPT(slice_from(value)));
	if (!value && option->value_name) {
		if (parser->next == parser->end)
			return bad_usage(parser, "%s needs a value (%s)", DIAG_EXCERPT(typed), option->value_name);
		value = *parser->next++;
	}
	for (size_t i = 0; i < parser->entries.count; i++) {
		const struct cli_entry *entry = &parser->entries.items[i];
		if (strcmp(entry->option->name, option->name) == 0 && store(parser, entry, typed, value) < 0)
			return -1;
	}
	return 0;
}

/* Whether all are short options, up to the first that takes the rest as its value. */
static bool are_short_options(const struct parser *parser, const char *letters)
{
	for (; *letters; letters++) {
		const struct cli_option *option = find_letter(parser, *letters);
		if (!option || option->value_name)
			return option != NULL;
	}
	return true;
}

static int apply_short_options(struct parser *parser, const char *letters)
{
	for (; *letters; letters++) {
		const struct cli_option *option = find_letter(parser, *letters);
		const char typed[] = { '-', *letters, '\0' };
		if (option->value_name && letters[1])
			return apply(parser, option, slice_from(typed), letters + (letters[1] == '=' ? 2 : 1));
		if (apply(parser, option, slice_from(typed), NULL) < 0)
			return -1;
	}
	return 0;
}

/* Insertions, deletions, changes and swaps of neighbours, ignoring case. Neither exceeds SUGGESTION_LEN_MAX. */
static size_t edit_distance(struct slice a, struct slice b)
{
	size_t cost[SUGGESTION_LEN_MAX + 1][SUGGESTION_LEN_MAX + 1] = { 0 };
	for (size_t i = 0; i <= a.len; i++) {
		for (size_t j = 0; j <= b.len; j++) {
			if (i == 0 || j == 0) {
				cost[i][j] = i + j;
				continue;
			}
			size_t change = cost[i - 1][j - 1] + (strncasecmp(a.ptr + i - 1, b.ptr + j - 1, 1) != 0);
			size_t gap = MIN_OF(cost[i - 1][j], cost[i][j - 1]) + 1;
			cost[i][j] = MIN_OF(change, gap);
			if (i > 1 && j > 1 && a.ptr[i - 1] == b.ptr[j - 2] && a.ptr[i - 2] == b.ptr[j - 1])
				cost[i][j] = MIN_OF(cost[i][j], cost[i - 2][j - 2] + 1);
		}
	}
	return cost[a.len][b.len];
}

static bool is_prefix_of(struct slice prefix, const char *name)
{
	return prefix.len && strncasecmp(prefix.ptr, name, prefix.len) == 0;
}

/* The name that `typed` most likely stands for, or NULL if none is close. */
static const char *nearest_name(const struct parser *parser, struct slice typed)
{
	const char *nearest = NULL;
	size_t too_far = typed.len / 3 + 1;
	for (size_t i = 0; i < parser->entries.count && typed.len <= SUGGESTION_LEN_MAX; i++) {
		struct slice name = slice_from(parser->entries.items[i].option->name);
		if (name.len > SUGGESTION_LEN_MAX)
			continue;
		size_t distance = edit_distance(typed, name);
		if (distance > 1 && is_prefix_of(typed, name.ptr))
			distance = 1;
		if (distance < too_far) {
			too_far = distance;
			nearest = name.ptr;
		}
	}
	return nearest;
}

static int report_unknown(struct parser *parser, const struct long_word *word)
{
	const char *nearest = nearest_name(parser, word->name);
	if (nearest)
		return bad_usage(parser, "unknown option '%s' (did you mean --%s?)", DIAG_EXCERPT(word->typed),
		                 nearest);
	return bad_usage(parser, "unknown option '%s'", DIAG_EXCERPT(word->typed));
}

static bool is_shortened_to(const struct cli_entry *entry, struct slice prefix)
{
	return entry->group->allow_prefixes && entry->option->from_perl && is_prefix_of(prefix, entry->option->name);
}

/* One name in two groups, or two names for one setting. */
static bool mean_the_same(const struct cli_entry *a, const struct cli_entry *b)
{
	return strcmp(a->option->name, b->option->name) == 0 ||
	       (a->group == b->group && a->option->offset == b->option->offset && a->option->parse == b->option->parse);
}

static bool repeats_a_candidate(const struct parser *parser, size_t index, struct slice prefix)
{
	const struct cli_entry *entries = parser->entries.items;
	for (size_t i = 0; i < index; i++)
		if (is_shortened_to(&entries[i], prefix) && mean_the_same(&entries[i], &entries[index]))
			return true;
	return false;
}

static int apply_prefix(struct parser *parser, const struct long_word *word)
{
	CLEANUP(buffer_release) struct buffer candidates = { 0 };
	const struct cli_option *found = NULL;
	size_t count = 0;
	for (size_t i = 0; i < parser->entries.count; i++) {
		const struct cli_entry *entry = &parser->entries.items[i];
		if (!is_shortened_to(entry, word->name))
			continue;
		if (strlen(entry->option->name) == word->name.len)
			return apply(parser, entry->option, word->typed, word->value);
		if (repeats_a_candidate(parser, i, word->name))
			continue;
		found = entry->option;
		buffer_printf(&candidates, "%s--%s", count++ ? " or " : "", found->name);
	}
	if (!found)
		return report_unknown(parser, word);
	if (count > 1)
		return bad_usage(parser, "option '%s' is ambiguous: it could be %s", DIAG_EXCERPT(word->typed),
		                 buffer_string(&candidates));
	return apply(parser, found, word->typed, word->value);
}

static bool shortens_a_flag(const struct parser *parser, struct slice name)
{
	for (size_t i = 0; i < parser->entries.count; i++)
		if (is_shortened_to(&parser->entries.items[i], name))
			return true;
	return false;
}

static int apply_word(struct parser *parser, const char *text)
{
	size_t dashes = text[1] == '-' ? 2 : 1;
	struct long_word word = { .typed = { text, strcspn(text, "=") } };
	word.name = slice_skip(word.typed, dashes);
	if (text[word.typed.len])
		word.value = text + word.typed.len + 1;

	const struct cli_option *option = find_name(parser, word.name);
	if (option)
		return apply(parser, option, word.typed, word.value);
	bool is_for_perl = parser->as_perl && shortens_a_flag(parser, word.name);
	if (dashes == 1 && !is_for_perl && are_short_options(parser, text + 1))
		return apply_short_options(parser, text + 1);
	return apply_prefix(parser, &word);
}

static enum cli_result parse_words(struct parser *parser, struct cli *cli, const struct requests *requests)
{
	bool options_ended = false;
	while (parser->next < parser->end) {
		const char *word = *parser->next++;
		if (options_ended || word[0] != '-' || !word[1])
			VECTOR_PUSH(cli->operands, word);
		else if (strcmp(word, "--") == 0)
			options_ended = true;
		else if (apply_word(parser, word) < 0)
			return CLI_BAD_USAGE;
		options_ended |= cli->operand_ends_options && cli->operands.count;

		if (requests->help && cli_print_help(cli, &parser->entries, parser->diag) < 0)
			return CLI_FAILED;
		if (requests->help)
			return cli->as_perl ? CLI_BAD_USAGE : CLI_DONE;
		if (requests->descriptions)
			return cli_print_descriptions(&parser->entries, parser->diag) < 0 ? CLI_FAILED : CLI_DONE;
		if (requests->version)
			return cli_print_version(parser->diag) < 0 ? CLI_FAILED : CLI_DONE;
	}
	return CLI_RUN;
}

static void add_entries(cli_entries *entries, const struct cli_group *group)
{
	for (const struct cli_option *option = group->options; option && option->name; option++)
		VECTOR_PUSH(*entries, (struct cli_entry){ option, group });
}

enum cli_result cli_parse(struct cli *cli, int argc, char **argv, struct diag *diag)
{
	struct requests requests = { 0 };
	const struct cli_group built_in = { "Help", built_in_options, &requests, .allow_prefixes = true };
	struct parser parser = { .next = argv + 1, .end = argv + argc, .as_perl = cli->as_perl, .diag = diag };
	for (size_t i = 0; i < cli->groups.count; i++)
		add_entries(&parser.entries, &cli->groups.items[i]);
	add_entries(&parser.entries, &built_in);

	enum cli_result result = parse_words(&parser, cli, &requests);
	mem_free(parser.entries.items);
	return result;
}

void cli_release(struct cli *cli)
{
	mem_free(cli->groups.items);
	mem_free(cli->operands.items);
	*cli = (struct cli){ 0 };
}
