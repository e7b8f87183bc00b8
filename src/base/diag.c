#include "base/diag.h"

#include <unistd.h>

#include "base/buffer.h"
#include "base/printable.h"

#define ERASE_LINE "\r\033[K"

static FILE *stream_of(const struct diag *diag)
{
	return diag->stream ? diag->stream : stderr;
}

/* One write for each message, so that the tools of a pipeline do not mix theirs. */
static void emit(struct diag *diag, const char *label, const struct buffer *message, const char *ending)
{
	CLEANUP(buffer_release) struct buffer line = { 0 };
	buffer_printf(&line, "%s%s: %s", diag->progress_shown ? ERASE_LINE : "", diag->tool, label);
	printable_add(&line, buffer_slice(message), "");
	buffer_add_string(&line, ending);
	fwrite(line.data, 1, line.len, stream_of(diag));
	fflush(stream_of(diag));
	diag->progress_shown = false;
}

int diag_error(struct diag *diag, const char *format, ...)
{
	CLEANUP(buffer_release) struct buffer message = { 0 };
	BUFFER_ADD_VARARGS(&message, format);
	emit(diag, "", &message, "\n");
	return -1;
}

void diag_warn(struct diag *diag, const char *format, ...)
{
	CLEANUP(buffer_release) struct buffer message = { 0 };
	BUFFER_ADD_VARARGS(&message, format);
	if (!diag->quiet)
		emit(diag, "warning: ", &message, "\n");
}

void diag_note(struct diag *diag, const char *format, ...)
{
	CLEANUP(buffer_release) struct buffer message = { 0 };
	BUFFER_ADD_VARARGS(&message, format);
	if (!diag->quiet)
		emit(diag, "", &message, "\n");
}

void diag_progress(struct diag *diag, const char *format, ...)
{
	if (diag->quiet || !isatty(fileno(stream_of(diag))))
		return;
	CLEANUP(buffer_release) struct buffer message = { 0 };
	BUFFER_ADD_VARARGS(&message, format);
	diag->progress_shown = true;
	emit(diag, "", &message, "");
	diag->progress_shown = true;
}

void diag_clear_progress(struct diag *diag)
{
	if (diag->progress_shown)
		fputs(ERASE_LINE, stream_of(diag));
	diag->progress_shown = false;
}

const char *diag_excerpt(char excerpt[DIAG_EXCERPT_SIZE], struct slice text)
{
	static const char ellipsis[] = "...";
	size_t len = text.len;
	if (len >= DIAG_EXCERPT_SIZE) {
		len = DIAG_EXCERPT_SIZE - sizeof(ellipsis);
		for (int step = 0; step < 3 && (text.ptr[len] & 0xc0) == 0x80; step++)
			len--;
	}
	for (size_t i = 0; i < len; i++) {
		excerpt[i] = text.ptr[i];
		if (excerpt[i] == '\0' || excerpt[i] == '\t')
			excerpt[i] = ' ';
	}
	excerpt[len] = '\0';
	if (len < text.len)
		memcpy(excerpt + len, ellipsis, sizeof(ellipsis));
	return excerpt;
}
