/* Runtimes whose frames are not read. They are recognised only to say what would help. */
#include "machine/runtimes/runtime.h"
#include "symbols/elf-file.h"

static bool is_ruby(Elf *elf, struct binary *binary)
{
	(void)binary;
	return elf_file_export(elf, "ruby_init");
}

static bool is_php(Elf *elf, struct binary *binary)
{
	(void)binary;
	return elf_file_export(elf, "zend_execute");
}

static bool is_dotnet(Elf *elf, struct binary *binary)
{
	(void)binary;
	return elf_file_export(elf, "coreclr_initialize");
}

/* Compiled code may be named by a map; what the interpreter runs never is. */
static bool weave_nothing(struct runtime_instance *instance, struct runtime_sample *sample)
{
	bool is_interpreted = false, is_compiled = false;
	for (size_t i = 0; i < sample->frames.count; i++) {
		is_interpreted |= sample->frames.items[i].location.binary == instance->binary;
		is_compiled |= sample->frames.items[i].location.kind == IN_JIT;
	}
	return is_compiled || !is_interpreted;
}

const struct runtime ruby_runtime = {
	.name = "Ruby",
	.recognise = is_ruby,
	.weave = weave_nothing,
	.remedy = "is Ruby, whose methods are not read; from Ruby 3.3, --yjit-perf names the compiled ones, and the "
		  "folded stacks of rbspy or stackprof have all",
};

const struct runtime php_runtime = {
	.name = "PHP",
	.recognise = is_php,
	.weave = weave_nothing,
	.remedy = "is PHP, whose functions are not read; with its JIT on, -d opcache.jit_debug=0x10 names the compiled "
		  "ones, and a trace of Xdebug's, which fg-collapse reads, has all",
};

const struct runtime dotnet_runtime = {
	.name = ".NET",
	.recognise = is_dotnet,
	.remedy = "is in compiled .NET code without names; start it with DOTNET_PerfMapEnabled=1 and "
		  "DOTNET_EnableWriteXorExecute=0",
};
