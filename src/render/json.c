#include "render/json.h"

#include "base/json-memory.h"
#include "base/utf8.h"

/* yajl leaves DEL and the C1 controls as they are. It prints whole characters, and these only inside strings. */
static void print(void *out, const char *bytes, size_t len)
{
	struct slice rest = { bytes, len };
	for (size_t i = 0; i < len; i++) {
		bool is_c1 = bytes[i] == '\xc2' && i + 1 < len && (unsigned char)bytes[i + 1] < 0xa0;
		if (likely(!is_c1 && bytes[i] != '\x7f'))
			continue;
		output_write(out, slice_between(rest.ptr, bytes + i));
		i += is_c1;
		output_printf(out, "\\u%04x", (unsigned char)bytes[i]);
		rest = slice_between(bytes + i + 1, bytes + len);
	}
	output_write(out, rest);
}

/* yajl either copies invalid UTF-8 or refuses the string, and its check lets overlong forms and surrogates by. */
void json_text(struct json *json, struct slice text)
{
	json->scratch.len = 0;
	while (text.len) {
		const char *start = text.ptr;
		bool valid = utf8_next(&text) != UTF8_INVALID;
		buffer_add(&json->scratch, valid ? slice_between(start, text.ptr) : slice_from(UTF8_REPLACEMENT));
	}
	struct slice valid = buffer_slice(&json->scratch);
	yajl_gen_string(json->generator, (const unsigned char *)valid.ptr, valid.len);
}

void json_key(struct json *json, const char *key)
{
	yajl_gen_string(json->generator, (const unsigned char *)key, strlen(key));
}

void json_init(struct json *json, struct output *out, bool indented)
{
	yajl_alloc_funcs memory = json_memory();
	*json = (struct json){ .generator = yajl_gen_alloc(&memory) };
	yajl_gen_config(json->generator, yajl_gen_print_callback, print, out);
	yajl_gen_config(json->generator, yajl_gen_beautify, indented);
	yajl_gen_config(json->generator, yajl_gen_indent_string, "  ");
}

void json_release(struct json *json)
{
	yajl_gen_free(json->generator);
	buffer_release(&json->scratch);
}
