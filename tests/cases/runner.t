# every kind of line, in a transcript that passes
$ cat >good.t <<'END'
> $ cat <<X; echo 'a [b]* long c' >&2; exit 3
> > $ one
> >
> > X
> | $ one
> |
> ! a [b]* ... c
> [3]
> END
> "$SRCDIR/tests/run-cases" . good.t
1 passed, 0 failed

# a failure shows the place, the name and the difference
$ printf '%s\n' '# greets' '$ echo hello' 'goodbye' >bad.t; "$SRCDIR/tests/run-cases" . bad.t
FAIL bad.t:2: greets
  $ echo hello
  --- expected stdout
  +++ actual stdout
  @@ -1 +1 @@
  -goodbye
  +hello
0 passed, 1 failed
[1]

# each way to differ fails
$ cat >all.t <<'END'
> stray text
> $ false | true
> $ true
> [1]
> $ echo surprise >&2
> $ true
> ! ...
> $ echo abc >&2
> ! a*
> $ echo abc >&2
> ! ?...c
> $ printf 'a\nb\n' >&2
> ! a...
> $ printf a
> a
> $ printf 'a\n\n'
> a
> $ printf 'a\n\0b'
> a
> END
> "$SRCDIR/tests/run-cases" . all.t | tail -n 1
0 passed, 11 failed
[1]

# status 77 skips the rest of the file
$ printf '%s\n' '$ echo no perf; exit 77' '$ false' >skip.t; CI= "$SRCDIR/tests/run-cases" . skip.t
SKIP skip.t:1: no perf
1 skipped
0 passed, 0 failed

# in CI a skip is a failure
$ CI=true "$SRCDIR/tests/run-cases" . skip.t
SKIP skip.t:1: no perf
FAIL skip.t:1: skipped in CI, and not in tests/allowed-skips: no perf
1 skipped
0 passed, 1 failed
[1]

# unless both its place and its message are listed
$ printf 'SKIP %s\n' {binary,other}': only x86-64 has IBT' 'binary: needs dwz' | CI=true "$SRCDIR/tests/refuse-skips"
FAIL other: skipped in CI, and not in tests/allowed-skips: only x86-64 has IBT
FAIL binary: skipped in CI, and not in tests/allowed-skips: needs dwz

# each listed skip has its reason
$ awk '/^[^#\t]/ { entry = $0; if (getline <= 0 || !/^\t./) print entry }' "$SRCDIR/tests/allowed-skips"

# files run side by side, here meeting at a FIFO, and are reported in the order given
$ mkfifo meeting; export HERE=$PWD
> printf '%s\n' '$ cat "$HERE/meeting" >/dev/null; false' >first.t; printf '%s\n' '$ echo >"$HERE/meeting"; false' >second.t
> JOBS=2 "$SRCDIR/tests/run-cases" . first.t second.t | grep -o '^FAIL [a-z]*'
FAIL first
FAIL second
[1]

# those that measure time run after the others
$ export HERE=$PWD; for name in record-x marked plain; do echo "\$ echo $name >>\"\$HERE/order\"" >$name.t; done
> echo '# runs alone' >>marked.t; JOBS=3 "$SRCDIR/tests/run-cases" . record-x.t marked.t plain.t; cat order
3 passed, 0 failed
plain
record-x
marked

# a file that cannot be read fails
$ "$SRCDIR/tests/run-cases" . absent.t 2>/dev/null
FAIL absent.t: it was not run to its end
0 passed, 1 failed
[1]

# the layer check refuses includes that point up or sideways, or hide their folder
$ mkdir -p src/render src/new && touch src/new/a.c
> printf '#include %s\n' '<sys/types.h>' '"base/a.h"' '"render/a.h"' '"tools/a.h"' '<perf/a.h>' '"a.h"' >src/render/a.c
> "$SRCDIR/scripts/check-layers" src/render/a.c src/new/a.c
! src/render/a.c:4: render may not include tools/a.h
! src/render/a.c:5: render may not include perf/a.h
! src/render/a.c:6: write the path of a.h from src/
! src/new/a.c: src/new is not in the table of scripts/check-layers
[1]
