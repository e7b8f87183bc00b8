# What the verbs of ./dev share: installing what is missing, and build folders. Sourced at the top of the tree.
# shellcheck shell=bash

BUILD=$(realpath -m "${BUILD:-build}")
QUICK_BUILD=$BUILD/quick
JOBS=$(nproc)

say() {
	echo "dev: $*" >&2
}

die() {
	say "$@"
	exit 1
}

# have THING: is this command, this header (NAME.h) or this file (/PATH) installed?
have() {
	case $1 in
	/*) [[ -e $1 ]] ;;
	*.h) [[ -e /usr/include/$1 ]] || "${CC:-cc}" -E -include "$1" -x c /dev/null &>/dev/null ;;
	*) command -v "$1" >/dev/null ;;
	esac
}

# need THING:PACKAGE...: install the Debian package of each command or header that is missing.
need() {
	local pair packages=() as_root=()
	for pair; do
		have "${pair%:*}" || packages+=("${pair#*:}")
	done
	((${#packages[@]})) || return 0
	have apt-get || die "please install what Debian calls: ${packages[*]}"
	if ((EUID != 0)); then
		have sudo || die "there is no sudo; please run as root: apt-get install ${packages[*]}"
		as_root=(sudo)
	fi
	say "installing ${packages[*]}"
	local apt=("${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300)
	"${apt[@]}" update >&2 || say "could not update the package lists; trying those at hand"
	"${apt[@]}" install -y --no-install-recommends "${packages[@]}" >&2
}

need_build_tools() {
	need "${CC:-gcc}:gcc" make:make autoconf:autoconf automake:automake flock:util-linux \
		gelf.h:libelf-dev elfutils/libdw.h:libdw-dev libiberty/demangle.h:libiberty-dev \
		stdio.h:libc6-dev zlib.h:zlib1g-dev zstd.h:libzstd-dev xxhash.h:libxxhash-dev expat.h:libexpat1-dev \
		libunwind.h:libunwind-dev yajl/yajl_gen.h:libyajl-dev CUnit/CUnit.h:libcunit1-dev \
		lzma.h:liblzma-dev elfutils/debuginfod.h:libdebuginfod-dev
}

# locked COMMAND...: one at a time for what writes to the source tree, which all build folders share.
locked() {
	{
		flock 9
		"$@"
	} 9<.
}

install_node_modules() {
	cmp -s package-lock.json node_modules/.installed && return
	say "installing the npm packages of package-lock.json"
	npm ci --silent --ignore-scripts >&2 || die "npm ci failed"
	cp package-lock.json node_modules/.installed
}

need_node_modules() {
	need node:nodejs npm:npm
	locked install_node_modules
}

run_autotools() {
	if [[ ! -e configure || ! -e Makefile.in || configure.ac -nt configure ]]; then
		autoreconf --install
		touch configure
	elif [[ -n $(find Makefile.am src tests bench man -name '*.am' -newer Makefile.in) ]]; then
		automake
		touch Makefile.in
	fi
}

# configure_in FOLDER CFLAGS: make FOLDER a build folder with these flags, unless it is one already.
configure_in() {
	local folder=$1 top=$PWD
	[[ $top != *' '* ]] || top=$(realpath -m --relative-to="$folder" .) # automake refuses a blank there
	local args=("$top/configure" --quiet --disable-maintainer-mode "CC=${CC:-gcc}" "CFLAGS=$2")
	locked run_autotools
	[[ -e $folder/Makefile && -e $folder/dev-args && $(<"$folder/dev-args") == "${args[*]}" ]] && return
	mkdir -p "$folder"
	[[ ! -e $folder/Makefile ]] || make_in "$folder" mostlyclean >/dev/null
	(cd "$folder" && "${args[@]}") >&2
	echo "${args[*]}" >"$folder/dev-args"
}

# make_in FOLDER [ARGUMENT...]
make_in() {
	make --silent --no-print-directory -j "$JOBS" -C "$@"
}

build_optimised() {
	need_build_tools
	configure_in "$BUILD" "-O2 -g -flto=auto"
	make_in "$BUILD" all
}

# Link-time optimisation compiles the whole tree again for each tool, whichever file was touched.
build_quick() {
	need_build_tools
	configure_in "$QUICK_BUILD" "-O2 -g"
	make_in "$QUICK_BUILD" all
}
