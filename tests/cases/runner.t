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
$ printf '%s\n' '$ echo no perf; exit 77' '$ false' >skip.t; "$SRCDIR/tests/run-cases" . skip.t
SKIP skip.t:1: no perf
1 skipped
0 passed, 0 failed

# the layer check refuses includes that point up or sideways, or hide their folder
$ mkdir -p src/render src/new && touch src/new/a.c
> printf '#include %s\n' '<sys/types.h>' '"base/a.h"' '"render/a.h"' '"tools/a.h"' '<perf/a.h>' '"a.h"' >src/render/a.c
> "$SRCDIR/scripts/check-layers" src/render/a.c src/new/a.c
! src/render/a.c:4: render may not include tools/a.h
! src/render/a.c:5: render may not include perf/a.h
! src/render/a.c:6: write the path of a.h from src/
! src/new/a.c: src/new is not in the table of scripts/check-layers
[1]
