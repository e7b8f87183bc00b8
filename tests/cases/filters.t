# A profile to filter.
$ printf 'm;a;a;x 1\nm;b;x 2\nm;b 4\nm;a;b;a 8\n' > p

# A repeated --focus means "or".
$ fg-collapse --focus '^x$' --focus nothing p
m;a;a;x 1
m;b;x 2

# --ignore applies after --focus.
$ fg-collapse --focus b --ignore x p
m;a;b;a 8
m;b 4

# --focus sees frames that --hide removes, and recursion is merged after hiding.
$ fg-collapse --collapse-recursion --hide b --focus b p
m 4
m;a 8
m;x 2

# Hiding every frame keeps the weight.
$ fg-collapse --hide . p
|  15

# The prefix comes last: it is neither matched nor merged.
$ fg-collapse --prefix 'host;1' --prefix m --collapse-recursion --ignore 'host|a' p
host:1;m;m;b 4
host:1;m;m;b;x 2

# Both counts of a differential pass through.
$ printf 'm;a 1 0\nm;b 2 3\n' | fg-collapse --hide '[ab]'
m 3 3

# Filters that leave nothing say so.
$ fg-collapse --focus absent p
! fg-collapse: warning: p has no stack that passes --focus and --ignore

# A bad pattern is bad usage.
$ fg-collapse --focus 'a(' p
! fg-collapse: --focus: expected a POSIX extended regular expression (...), found 'a('...
[2]

# --time-range counts from the first sample, and leaves out its end.
$ for t in 0 1 2 3; do printf 'app 1 10%s.500000: 1 cycles:\n\t1 at%s (/app)\n\t2 main (/app)\n\n' $t $t; done > timed
> fg-collapse --time-range 1-3 timed; fg-collapse --time-range 2.5- timed; fg-collapse --time-range -0.5 timed
app;main;at1 1
app;main;at2 1
app;main;at3 1
app;main;at0 1

# It needs times.
$ fg-collapse --time-range 1-2 p
! fg-collapse: p: --time-range needs time stamps, and this input has none
[1]

# A range that ends before it starts is bad usage.
$ fg-collapse --time-range 2-1 timed
! fg-collapse: --time-range: expected seconds from A to a later B...
[2]

# Summed counts cannot be weighed anew.
$ fg-collapse --weight time p
! fg-collapse: p: this input cannot be weighed by 'time'; it counts samples
[1]
