#include "collapse/gst/ctf-folder.h"

#include <dirent.h>

#include "collapse/gst/side-file.h"

static bool path_beside(const struct input *datastream, const char *member, struct buffer *path)
{
	struct slice whole = slice_from(datastream->name), name = slice_basename(whole);
	buffer_add(path, slice_take(whole, whole.len - name.len));
	buffer_add_string(path, member);
	return slice_is(name, "datastream") || slice_starts_with(name, "datastream.");
}

int ctf_folder_read_metadata(const struct input *datastream, struct ctf_layouts *layouts)
{
	CLEANUP(buffer_release) struct buffer path = { 0 };
	if (!path_beside(datastream, "metadata", &path) ||
	    !gst_side_file_exists(buffer_string(&path), datastream->diag))
		return 0;
	CLEANUP(input_freep) struct input *in = gst_side_file_open(buffer_string(&path), datastream->diag);
	if (!in || input_fill(in, INPUT_RECORD_MAX + 1) < 0)
		return -1;
	struct slice text = input_window(in);
	if (text.len > INPUT_RECORD_MAX)
		return input_error(in, "the metadata is longer than the limit of %zu MiB", INPUT_RECORD_MAX >> 20);
	const char *mark = slice_find(text, CTF_METADATA_MARK); /* perhaps below a banner */
	ctf_layouts_declare(layouts, mark ? slice_between(mark, slice_end(text)) : text);
	if (!mark && text.len >= strlen(CTF_METADATA_MARK))
		return input_damaged(in, "not CTF metadata, which starts with '/* CTF 1.8 */'");
	return 0;
}

/* The files are called PIPELINE_DATE_TIME.dot, so the last by name is the latest. */
void ctf_folder_suggest_pipeline(const struct input *datastream, struct gst_session *session)
{
	CLEANUP(buffer_release) struct buffer path = { 0 };
	CLEANUP(buffer_release) struct buffer latest = { 0 };
	DIR *folder = path_beside(datastream, "graphic/", &path) ? opendir(buffer_string(&path)) : NULL;
	if (!folder)
		return;
	for (const struct dirent *entry; (entry = readdir(folder));) {
		struct slice name = slice_from(entry->d_name);
		if (name.ptr[0] != '.' && slice_ends_with(name, ".dot") &&
		    slice_compare(name, buffer_slice(&latest)) > 0) {
			latest.len = 0;
			buffer_add(&latest, name);
		}
	}
	closedir(folder);
	buffer_add(&path, buffer_slice(&latest));
	if (latest.len && gst_side_file_exists(buffer_string(&path), datastream->diag))
		gst_session_suggest_pipeline(session, buffer_string(&path));
}
