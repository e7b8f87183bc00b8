/* JSON through yajl's generator, valid whatever bytes the text holds. For the structure, call yajl_gen_* on
 * `generator`. */
#ifndef FG_RENDER_JSON_H
#define FG_RENDER_JSON_H

#include <yajl/yajl_gen.h>

#include "io/output.h"

struct json {
	yajl_gen generator;
	struct buffer scratch;
};

void json_init(struct json *json, struct output *out, bool indented);
void json_release(struct json *json);

/* A key, or any other string of our own. */
void json_key(struct json *json, const char *key);
/* Bytes that are not UTF-8 become U+FFFD. */
void json_text(struct json *json, struct slice text);

#endif
