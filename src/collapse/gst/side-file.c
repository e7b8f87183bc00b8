#include "collapse/gst/side-file.h"

#include <sys/stat.h>

#include "io/decode.h"

bool gst_side_file_exists(const char *path, struct diag *diag)
{
	struct stat status;
	if (stat(path, &status) < 0)
		return false;
	if (!S_ISREG(status.st_mode))
		diag_warn(diag, "%s: not a regular file, so it is not read", path);
	return S_ISREG(status.st_mode) && status.st_size > 0;
}

struct input *gst_side_file_open(const char *path, struct diag *diag)
{
	struct input *in = input_open(path, diag);
	if (!in || decode_text(in) < 0) {
		input_free(in);
		return NULL;
	}
	decode_strip_colour(in);
	return in;
}
