#include "machine/runtimes/python/layout.h"

#define MINOR_MIN 9
#define MINOR_DESCRIBED 13
#define MINOR_MAX 14
#define COOKIE "xdebugpy"
#define FINAL_RELEASE 0xf
#define CANDIDATE_RELEASE 0xc
#define STRUCT_SIZE_MAX 65536

enum { DESCRIPTION_VERSION = 8, DESCRIPTION_FREE_THREADED = 16 };
enum { TYPE_SIZE = 32 };

/* For 3.9 to 3.12, each field's offset. From 3.13 the interpreter describes itself, and this is where it tells it. */
static const uint16_t places[PYTHON_FIELDS][MINOR_MAX - MINOR_MIN + 1] = {
	[RUNTIME_INTERPRETERS] = { 32, 32, 40, 40, 40, 40 },
	[INTERPRETER_NEXT] = { 0, 0, 0, 0, 64, 64 },
	[INTERPRETER_THREADS] = { 8, 8, 16, 72, 72, 72 },
	[THREAD_NEXT] = { 8, 8, 8, 8, 168, 192 },
	[THREAD_POSIX_ID] = { 176, 176, 152, 136, 192, 216 },
	[THREAD_NATIVE_ID] = { 0, 0, 160, 144, 200, 224 },
	[THREAD_FRAME] = { 24, 24, 0, 0, 184, 208 },
	[THREAD_C_FRAME] = { 0, 48, 56, 56 },
	[C_FRAME_PREVIOUS] = { 0, 8, 16, 8 },
	[C_FRAME_FRAME] = { 0, 0, 8, 0 },
	[FRAME_PREVIOUS] = { 24, 24, 48, 8, 232, 256 },
	[FRAME_CODE] = { 32, 32, 32, 0, 240, 264 },
	[FRAME_INSTRUCTION] = { 104, 96, 56, 56, 248, 272 },
	[FRAME_ENTRY] = { 0, 0, 68, 70, 264, 288 },
	[FRAME_COPY] = { 0, 0, 0, 0, 0, 304 },
	[CODE_NAME] = { 112, 112, 128, 128, 296, 336 },
	[CODE_FILE] = { 104, 104, 112, 112, 280, 320 },
	[CODE_FIRST_LINE] = { 40, 40, 72, 68, 312, 352 },
	[CODE_LINES] = { 120, 120, 136, 136, 304, 344 },
	[CODE_BYTECODE] = { 176, 176, 184, 192, 344, 384 }, /* before 3.11, the size of a code object */
	[CODE_COPIES] = { 0, 0, 0, 0, 0, 392 },
	[OBJECT_TYPE] = { 8, 8, 8, 8, 360, 408 },
	[TYPE_NAME] = { 24, 24, 24, 24, 376, 424 },
	[BYTES_SIZE] = { 16, 16, 16, 16, 520, 600 },
	[BYTES_DATA] = { 32, 32, 32, 32, 528, 608 },
	[TEXT_LENGTH] = { 16, 16, 16, 16, 552, 632 },
	[TEXT_STATE] = { 32, 32, 32, 32, 544, 624 },
	[TEXT_ASCII_DATA] = { 48, 48, 48, 40, 560, 640 },
};

/* As PY_VERSION_HEX. Before 3.11 nothing states it, but each release has added functions; 0 for those before 3.9. */
static uint32_t version_of(struct runtime_instance *instance)
{
	uint64_t stated = runtime_export(instance, "Py_Version");
	if (stated)
		return (uint32_t)remote_number(&instance->memory, stated, sizeof(uint32_t));
	unsigned minor = runtime_export(instance, "PyIter_Send")       ? 10
	                 : runtime_export(instance, "PyFrame_GetBack") ? 9
	                                                               : 0;
	return minor ? 3 << 24 | minor << 16 | FINAL_RELEASE << 4 : 0;
}

static bool refuse(struct runtime_instance *instance, uint32_t version, const char *why)
{
	if (instance->memory.has_failed)
		return false;
	buffer_printf(&instance->problem, "%s: Python ", binary_path(instance->binary));
	if (version)
		buffer_printf(&instance->problem, "%u.%u", version >> 24, version >> 16 & 0xff);
	else
		buffer_printf(&instance->problem, "before 3.%d", MINOR_MIN);
	buffer_printf(&instance->problem, " %s, so its stacks are native ones; CPython 3.%d to 3.%d is read", why,
	              MINOR_MIN, MINOR_MAX);
	return false;
}

static bool read_description(struct python_layout *layout, struct remote *memory, uint32_t version)
{
	uint64_t cookie = remote_word(memory, layout->runtime);
	bool is_sound = memcmp(&cookie, COOKIE, sizeof(cookie)) == 0 &&
	                remote_word(memory, layout->runtime + DESCRIPTION_VERSION) == version;
	layout->is_free_threaded = remote_word(memory, layout->runtime + DESCRIPTION_FREE_THREADED);
	for (size_t field = 0; field < PYTHON_FIELDS; field++) {
		uint64_t offset = layout->at[field] ? remote_word(memory, layout->runtime + layout->at[field]) : 0;
		is_sound &= offset < STRUCT_SIZE_MAX;
		layout->at[field] = (uint32_t)offset;
	}
	return is_sound;
}

/* A build that traces references has larger objects. */
static bool has_usual_objects(const struct python_layout *layout, struct runtime_instance *instance)
{
	uint64_t type = runtime_export(instance, "PyCode_Type");
	return type && remote_word(&instance->memory, type + TYPE_SIZE) == layout->at[CODE_BYTECODE];
}

bool python_layout_find(struct python_layout *layout, struct runtime_instance *instance)
{
	uint32_t version = version_of(instance), minor = version >> 16 & 0xff;
	layout->runtime = runtime_export(instance, "_PyRuntime");
	if (version >> 24 != 3 || minor < MINOR_MIN || minor > MINOR_MAX)
		return refuse(instance, version, "is not known");
	if ((version >> 4 & 0xf) < CANDIDATE_RELEASE)
		return refuse(instance, version, "is an alpha or a beta");
	for (size_t field = 0; field < PYTHON_FIELDS; field++)
		layout->at[field] = places[field][minor - MINOR_MIN];
	if (!layout->runtime || !(minor >= MINOR_DESCRIBED ? read_description(layout, &instance->memory, version)
	                                                   : has_usual_objects(layout, instance)))
		return refuse(instance, version, "is built with another layout");
	layout->minor = minor;
	return true;
}
