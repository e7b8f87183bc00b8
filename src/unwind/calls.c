#include "unwind/calls.h"

struct call_site call_site_before(struct walk *walk, uint64_t return_address)
{
	const struct mapping *mapping = walk_mapping(walk, return_address - 1);

	if (!mapping && !(mapping = walk_mapping(walk, return_address)))
		return (struct call_site){ SITE_NONE, 0 };

	struct slice code = { 0 };

	if (mapping->binary)
		code = rule_cache_code(walk->rules, walk->arch, mapping->binary);
	if (!code.len)
		return (struct call_site){ SITE_UNSEEN, 0 };

	uint64_t offset = mapping_file_offset(mapping, return_address);
	struct call call = walk->arch->call_before(code, offset);
	uint64_t callee = return_address + call.distance;

	if (call.kind == CALL_NONE)
		return (struct call_site){ arch_is_signal_return(walk->arch, code, offset) ? SITE_SIGNAL : SITE_NONE,
			                   0 };
	if (call.kind == CALL_INDIRECT || !walk_mapping(walk, callee))
		return (struct call_site){ SITE_INDIRECT, 0 };
	return (struct call_site){ walk_rule(walk, callee)->is_stub ? SITE_STUB : SITE_DIRECT, callee };
}

bool function_at(struct walk *walk, uint64_t address, struct symbol *symbol)
{
	const struct mapping *mapping = walk_mapping(walk, address);
	const struct symbol *symbols;
	uint64_t in_file;

	if (!mapping || !mapping->binary ||
	    !binary_address_of(mapping->binary, mapping_file_offset(mapping, address), &in_file))
		return false;

	size_t count = binary_symbols(mapping->binary, in_file, &symbols);

	if (count)
		*symbol = symbols[count - 1];
	return count > 0;
}
