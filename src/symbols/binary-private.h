/* What binary.c, which finds files, shares with binary-names.c, which names their addresses. */
#ifndef FG_SYMBOLS_BINARY_PRIVATE_H
#define FG_SYMBOLS_BINARY_PRIVATE_H

#include "base/buffer.h"
#include "base/intmap.h"
#include "base/strtab.h"
#include "symbols/binary.h"
#include "symbols/carried.h"
#include "symbols/debug-file.h"
#include "symbols/download.h"
#include "symbols/inlines.h"
#include "symbols/symtab.h"

struct binary_names {
	bool has_symbols, has_all_symbols, has_sought_inlines, has_told_of_split_units;
	Elf *mini_debug;
	struct buffer mini_debug_image;
	struct symtab symbols;
	struct inlines *inlines; /* NULL: none */
	struct intmap demangled; /* from where a name lies in the file to 1 + its number among the set's names */
	struct intmap files;     /* the same for paths */
	struct intmap by_name;   /* from a place in a page and such a number to an entry of `symbols`, plus one */
};

struct binary {
	struct binary_set *set;
	uint32_t id;
	struct binary_key key; /* its path lacks " (deleted)" */
	bool is_used;
	const char *problem; /* why the file at the path does not serve, or NULL */
	struct carried_file *carried;
	Elf *elf;
	void *vdso_image;
	VECTOR(GElf_Phdr) segments; /* the loaded ones, executable first */
	struct debug_file debug;
	bool has_asked_servers;
	struct download *download;
	struct debug_file downloaded; /* if it has a `separate` file, names come from that */
	struct binary_names names;
	struct go_table go;
};

struct binary_set {
	struct binary_opts opts;
	struct diag *diag;
	const struct carried_names *carried;
	VECTOR(struct binary *) binaries;
	struct strtab identities;
	VECTOR(struct binary *) by_identity;
	struct strtab names; /* of functions and files */
	struct debug_folders folders;
	struct strtab warned_paths;
	struct buffer scratch;
	symbol_list answer;
};

/* The file itself, or failing that its debug file; or NULL. */
Elf *binary_any_elf(struct binary *binary);
/* Where its names and lines are. With `waits`, a download is seen through first. */
struct debug_file *binary_debug_file(struct binary *binary, bool waits);

void binary_names_release(struct binary_names *names);

#endif
