#include "machine/gaps.h"

#include <stdlib.h>

#include "symbols/download.h"
#include "symbols/package.h"

#define PERCENT_MIN 10
#define LISTED_PERCENT_MIN 3
#define LISTED_MAX 3

struct gaps_of_binary {
	struct binary *binary;
	double weights[GAP_NONE];
};

struct share {
	struct binary *binary;
	double percent;
};

void gaps_release(struct gaps *gaps)
{
	mem_free(gaps->by_binary.items);
}

void gaps_add(struct gaps *gaps, struct binary *binary, enum gap gap, uint64_t weight)
{
	gaps->total += (double)weight;
	if (gap == GAP_NONE)
		return;
	while (gaps->by_binary.count <= binary_id(binary))
		VECTOR_PUSH(gaps->by_binary, (struct gaps_of_binary){ 0 });
	gaps->by_binary.items[binary_id(binary)].binary = binary;
	gaps->by_binary.items[binary_id(binary)].weights[gap] += (double)weight;
}

static int compare_shares(const void *left, const void *right)
{
	const struct share *a = left, *b = right;
	return a->percent != b->percent ? COMPARE(b->percent, a->percent)
	                                : strcmp(binary_path(a->binary), binary_path(b->binary));
}

static void advise_on_names(struct share share, struct diag *diag)
{
	CLEANUP(buffer_release) struct buffer advice = { 0 }, package = { 0 };
	const char *path = binary_path(share.binary);
	struct build_id id = binary_build_id(share.binary);
	if (binary_is_at_its_path(share.binary) && package_add_name(&package, path)) {
		buffer_printf(&advice, "install the debug symbols of the package %s, usually %s-dbgsym%s",
		              buffer_string(&package), buffer_string(&package),
		              download_has_servers() ? "" : ", or set DEBUGINFOD_URLS");
	} else if (id.len) {
		buffer_add_string(&advice, "give --debug-dir an unstripped copy or a debug file with the build id ");
		build_id_add_hex(&advice, id);
	} else {
		buffer_add_string(&advice, "it has no build id, so record a copy that is not stripped");
	}
	diag_note(diag, "%.0f%% of the profile has no function names, in %s; %s", share.percent, path,
	          buffer_string(&advice));
}

void gaps_report(const struct gaps *gaps, enum gap gap, struct diag *diag)
{
	CLEANUP(mem_freep) struct share *shares = mem_alloc(gaps->by_binary.count + 1, sizeof(*shares));
	size_t count = 0;
	double percent = 0;
	for (size_t i = 0; i < gaps->by_binary.count; i++) {
		const struct gaps_of_binary *each = &gaps->by_binary.items[i];
		if (each->weights[gap] > 0) {
			shares[count] = (struct share){ each->binary, 100 * each->weights[gap] / gaps->total };
			percent += shares[count++].percent;
		}
	}
	if (percent < PERCENT_MIN || diag->quiet)
		return;
	qsort(shares, count, sizeof(*shares), compare_shares);
	size_t listed = 0;
	while (gap == GAP_OF_NAMES && listed < MIN_OF(count, LISTED_MAX) &&
	       (!listed || shares[listed].percent >= LISTED_PERCENT_MIN)) {
		percent -= shares[listed].percent;
		advise_on_names(shares[listed++], diag);
	}
	if (listed && percent < LISTED_PERCENT_MIN)
		return;
	CLEANUP(buffer_release) struct buffer files = { 0 };
	size_t others = count - listed - 1;
	buffer_add_string(&files, binary_path(shares[listed].binary));
	if (others)
		buffer_printf(&files, " and %zu other file%s", others, others == 1 ? "" : "s");
	if (gap == GAP_OF_NAMES)
		diag_note(diag, "another %.0f%% has none, in %s", percent, buffer_string(&files));
	else
		diag_note(diag,
		          "no source lines for %.0f%% of the profile, in %s; build with -g, or install debug packages",
		          percent, buffer_string(&files));
}
