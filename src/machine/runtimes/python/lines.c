#include "machine/runtimes/python/lines.h"

#define INSTRUCTION_SIZE 2
#define NO_LINE_3_10 (-128)

enum { CODE_SAME_LINE_MAX = 9, CODE_NO_COLUMNS = 13, CODE_LONG, CODE_NO_LINE };

/* Pairs of steps: of the offset, and of the line. Before 3.10 a pair starts a line, and in 3.10 it ends one. */
static uint32_t line_in_pairs(struct python_lines lines, uint64_t offset)
{
	uint32_t line = lines.first_line;
	uint64_t end = 0;
	for (struct slice rest = lines.table; rest.len >= 2; rest = slice_skip(rest, 2)) {
		int step = (unsigned char)rest.ptr[1] - (rest.ptr[1] & 0x80 ? 256 : 0);
		bool has_line = lines.minor < 10 || step != NO_LINE_3_10;
		end += (unsigned char)rest.ptr[0];
		if (lines.minor < 10 && offset < end)
			break;
		line += has_line ? (uint32_t)step : 0;
		if (offset < end)
			return has_line ? line : 0;
	}
	return line;
}

/* Six bits in each byte, the lowest first, and the sign in the lowest of all. */
static uint32_t signed_number(struct slice bytes)
{
	uint32_t value = 0;
	for (size_t i = 0; i < bytes.len && 6 * i < 32; i++) {
		value |= (uint32_t)(bytes.ptr[i] & 0x3f) << 6 * i;
		if (!(bytes.ptr[i] & 0x40))
			break;
	}
	return value & 1 ? -(value >> 1) : value >> 1;
}

/* Only the first byte of an entry has its top bit set. It holds a code, and for how many instructions that is. */
static uint32_t line_in_locations(struct python_lines lines, uint64_t offset)
{
	uint32_t line = lines.first_line;
	uint64_t end = 0;
	for (size_t i = 0; i < lines.table.len; i++) {
		unsigned byte = (unsigned char)lines.table.ptr[i], code = byte >> 3 & 0xf;
		if (!(byte & 0x80))
			continue;
		if (code == CODE_NO_COLUMNS || code == CODE_LONG)
			line += signed_number(slice_skip(lines.table, i + 1));
		else if (code > CODE_SAME_LINE_MAX && code != CODE_NO_LINE)
			line += code - (CODE_SAME_LINE_MAX + 1);
		end += (uint64_t)((byte & 7) + 1) * INSTRUCTION_SIZE;
		if (offset < end)
			return code == CODE_NO_LINE ? 0 : line;
	}
	return 0;
}

uint32_t python_line_at(struct python_lines lines, uint64_t offset)
{
	return lines.minor <= 10 ? line_in_pairs(lines, offset) : line_in_locations(lines, offset);
}
