#include "base-fixtures.h"

#include <err.h>
#include <stdlib.h>

#include "unit.h"

void messages_init(struct messages *messages)
{
	*messages = (struct messages){ .diag.tool = "tool" };
	messages->diag.stream = open_memstream(&messages->text, &messages->len);
	if (!messages->diag.stream)
		err(EXIT_FAILURE, "open_memstream");
}

void messages_release(struct messages *messages)
{
	fclose(messages->diag.stream);
	free(messages->text);
}

void messages_expect(struct messages *messages, const char *row_name, const char *expected)
{
	fflush(messages->diag.stream);
	UNIT_CHECK(strcmp(messages->text, expected ? expected : "") == 0, "%s: reported '%s'", row_name,
	           messages->text);
}

bool messages_contain(struct messages *messages, const char *part)
{
	fflush(messages->diag.stream);
	return strstr(messages->text, part) != NULL;
}
