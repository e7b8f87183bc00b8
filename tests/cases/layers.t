# scripts/check-layers, on a made-up tree.
$ [ -x "$SRCDIR/scripts/check-layers" ] || { echo "needs a checkout"; exit 77; }

# Of every pair of layers, it allows just those of the table in docs/architecture.md.
$ layers='tools collapse record render analysis perf machine unwind symbols model io base'
> for layer in $layers; do
>   mkdir -p src/$layer; allowed=
>   for other in $layers; do
>     echo "#include \"$other/a.h\"" >src/$layer/a.c
>     "$SRCDIR/scripts/check-layers" src/$layer/a.c 2>/dev/null && [ $other != $layer ] && allowed+=" $other"
>   done
>   echo "$layer:$allowed"
> done >enforced
> sed -En 's/^\| `src\/([a-z]+)\/` \|.*\|([^|]*)\|$/\1:\2/p' "$SRCDIR/docs/architecture.md" |
>   sed "s/,//g; s/ *\$//; s/everything below/${layers#tools }/" | diff - enforced

# No spelling gets round it.
$ printf '%s\n' '#include <stdio.h>' '#include <sys/stat.h>' '#include "base/a.h"' ' # include <model/a.h>' \
>   '#include "base/../model/a.h"' '#include <./model/a.h>' '#include <../src/model/a.h>' '#include "a.h"' \
>   '#include HEADER' >src/base/a.c
> mkdir src/new; touch src/new/a.c; "$SRCDIR/scripts/check-layers" ./src/base/a.c src/new/a.c src/base/missing.c
! src/base/a.c:4: base may not include model/a.h
! src/base/a.c:5: write the path of base/../model/a.h from src/
! src/base/a.c:6: write the path of ./model/a.h from src/
! src/base/a.c:7: write the path of ../src/model/a.h from src/
! src/base/a.c:8: write the path of a.h from src/
! src/base/a.c:9: write the path of HEADER from src/
! src/new/a.c: src/new is not in the table of scripts/check-layers
! src/base/missing.c: cannot be read
[1]

# Modules of one layer do not include each other in a circle.
$ echo '#include "io/b.h"' >src/io/a.c; echo '#include "io/a-private.h"' >src/io/b.h
> "$SRCDIR/scripts/check-layers" src/io/a.c && "$SRCDIR/scripts/check-layers" src/io/a.c src/io/b.h
! these include each other in a circle: io/a io/b
[1]
