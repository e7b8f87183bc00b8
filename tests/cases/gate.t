# The output has the mean of each side, in which a run without the stack counts as 0. Any one run may be standard input.
$ printf 'm;a 10\nm;rare 1\n' > x1; printf 'm;a 20\n' > x2; printf 'm;a 30\nm;new 3\n' > y1
> gzip -k y1; fg-diff x1 - --versus y1 y1.gz <(cat x2) < x2
m;a 15 26.666666666
m;new 0 2
m;rare 0.5 0

# Four runs a side, in which hot doubles, loud is larger only by chance, and the rest stays.
$ run() { printf '# unit=ns 0\nmain;step;hot %d001\nmain;step;calm %d002\nmain;loud %d003\nmain;rest %d004\n' "${@:2}" > $1; }
> run b1 1000 1010 1000 9000; run b2 1040 990 1600 9100; run b3 980 1000 1200 8900; run b4 1010 1020 900 9050
> run a1 2000 1000 1900 9000; run a2 2090 1020 1100 9080; run a3 1950 980 1800 8950; run a4 2030 1010 1300 9020
> fg-diff --fail-above 1 b? --versus a?
| # unit=ns counts=2 version=1 0
main;loud 1175003 1525003
main;rest 9012504 9012504
main;step;calm 1005002 1002502
main;step;hot 1007501 2017501
! fg-diff: +6.63 points (8.26% to 14.89%; 95% interval +4.88 to +8.59): hot
! fg-diff: +5.78 points (16.50% to 22.29%; 95% interval +3.55 to +8.25): step
[3]

# The order of the runs and the place of other flags do not matter, and -n scales the means.
$ fg-diff b4 b2 -n b1 b3 --versus --plain a3 a1 a2 a4 --fail-above 10
main;loud 1305746.054513889 1525003
main;rest 10015328.930471368 9012504
main;step;calm 1116828.975141823 1002502
main;step;hot 1119606.039872918 2017501

# Amounts: the function in which the growth arises comes before its callers, though they grew by more.
$ fg-diff -o /dev/null --fail-above 5 --absolute b? --versus a?
! fg-diff: +8.28% of the total (1.01 ms to 2.02 ms; 95% interval +7.09% to +9.55%): hot
! fg-diff: +11.13% of the total (12.2 ms to 13.6 ms; 95% interval +3.46% to +19.39%): main
! fg-diff: +8.26% of the total (2.01 ms to 3.02 ms; 95% interval +6.72% to +9.89%): step
[3]

# A frame that is no function comes after its caller.
$ printf 'm;read;[waiting] 1000\nm;poll;[waiting] 1000\nm 8000\n' > u; printf 'm;read;[waiting] 3000\nm;poll;[waiting] 1100\nm 5900\n' > v
> fg-diff -o /dev/null --fail-above 5 u v
! fg-diff: +20.00 points (10.00% to 30.00%): read
! fg-diff: +21.00 points (20.00% to 41.00%): [waiting]
[3]

# Everything gets slower alike: no share moves, but the amounts do.
$ for i in 1 2 3 4; do awk '/^main/ { $2 *= 3 } 1' b$i > s$i; done
> fg-diff -o /dev/null --fail-above 1 b? --versus s?; echo $?; fg-diff -o /dev/null --fail-above 150 --absolute b? --versus s?
0
! fg-diff: +200.00% of the total (12.2 ms to 36.6 ms; 95% interval +182.42% to +218.67%): main
[3]

# Growth within the noise passes, with the number of runs that would tell.
$ fg-diff -o /dev/null --ignore step --fail-above 1 b? --versus a?
! fg-diff: warning: too few runs to tell: the growth of loud, +2.92 points (11.47% to 14.39%; 95% interval -2.95 to +12.76), is within the noise; about 22 runs a side are needed

# Two runs a side are too few, and so is one on either side.
$ fg-diff -o /dev/null --fail-above 1 b1 b2 --versus a1 a2; echo $?; fg-diff -o /dev/null --fail-above 1 b? --versus a1
0
! fg-diff: warning: too few runs to tell: the growth of hot, +6.81 points (8.25% to 15.06%; 95% interval -7.05 to +91.75), is within the noise, like that of 1 more function; about 3 runs a side are needed
! fg-diff: warning: too few runs: 2 and 2 say little about the spread, so most changes pass as noise; at least 3 runs a side are needed, and 5 or more are better
! fg-diff: +6.13 points (8.26% to 14.39%; 95% interval +4.48 to +7.99): hot
! fg-diff: +5.08 points (16.50% to 21.58%; 95% interval +1.44 to +9.46): step
! fg-diff: warning: too few runs: 4 and 1 do not show how AFTER varies, so it is taken to vary as BEFORE does; at least 3 runs a side are needed, and 5 or more are better
[3]

# Runs that are all equal have no spread to hide in. A function may be new, and -s merges names in each run.
$ for i in 1 2 3; do printf 'm;f 100\n' > p$i; printf 'm;f 100\nm;at 0x%d 15\nm;at 0xf%d 15\n' $i $i > q$i; done
> fg-diff -s --fail-above 1 p? --versus q?
m;at 0x... 0 30
m;f 100 100
! fg-diff: +23.08 points (0.00% to 23.08%; 95% interval +6.51 to +75.68): at 0x...
[3]

# Among functions that come and go, one that seems new needs more runs.
$ for i in 1 2 3; do echo "m;gc$i 40" | tee -a p$i >> q$((i % 3 + 1)); done; fg-diff -o /dev/null -s --fail-above 15 p? --versus q?
! fg-diff: warning: too few runs to tell: the growth of at 0x..., +17.65 points (0.00% to 17.65%; 95% interval +0.00 to +66.31), is within the noise; about 4 runs a side are needed

# Where the stacks share no root, the total may pass the limit while no function does.
$ printf 'a 1000\nb 1000\n' > u; printf 'a 1080\nb 1080\n' > v; fg-diff -o /dev/null --fail-above 5 --absolute u v; echo $?
> fg-diff -q -o /dev/null --fail-above 5 --absolute --prefix all u v
0
! fg-diff: warning: the total grew by 8.00%, but no one function by over 5% of it; --prefix all gates on the total too
! fg-diff: +8.00% of the total (2000 to 2160): all
[3]

# One file a side trips as ever. Sampling error is known from plain counts, from the period of a clock and from counted samples, but not of bytes.
$ pair() { printf "$1m;f %d\nm;g %d\n" $((11 * $2)) $((89 * $2)) > u; printf "$1m;f %d\nm;g %d\n" $((17 * $2)) $((83 * $2)) > v; }
> gate() { fg-diff -o /dev/null --fail-above 2 u --versus v 2>&1; echo $?; }
> pair '' 1; gate; pair '' 1000; gate; pair '# unit=ns 0\n' 10101010; gate; pair '# unit=bytes 0\n' 1; gate
> capture() { for i in {1..100}; do printf 'm 1 %d.0: 7777 cycles:\n\t1 %s (/m)\n\t2 main (/m)\n\n' $i $([ $i -le $1 ] && echo f || echo g); done; }
> capture 10 > u; capture 15 | fg-svg > v; gate
fg-diff: +6.00 points (11.00% to 17.00%): f
fg-diff: warning: the growth of f is within sampling error (11.75 points); record for longer, or compare several runs a side with --versus
3
fg-diff: +6.00 points (11.00% to 17.00%): f
3
fg-diff: +6.00 points (11.00% to 17.00%): f
fg-diff: warning: the growth of f is within sampling error (11.75 points); record for longer, or compare several runs a side with --versus
3
fg-diff: +6.00 points (11.00% to 17.00%): f
3
fg-diff: +5.00 points (10.00% to 15.00%): f
fg-diff: warning: the growth of f is within sampling error (11.20 points); record for longer, or compare several runs a side with --versus
3

# The picture greys what is within the noise, and says so.
$ printf '%s\n' '#!/bin/sh' "sed -n 's/^<g><title>\([a-z]*\) .*fill=\"\([^\"]*\)\".*/\1 \2/p; s/.*id=\"subtitle\".*>\(.*\)<.*/\1/p' \"\$@\"" > fills; chmod +x fills
> fg-diff -o runs.svg b? --versus a?; ./fills runs.svg
Means of 4 and 4 runs; grey is within the noise
all #ff0000
main #ff0000
loud #d2d2d2
rest #d2d2d2
step #ff3636
calm #d2d2d2
hot #ff3535

# Merged from the leaves, a frame follows its leaf.
$ fg-diff -o still.svg --static --reverse --subtitle '' b? --versus a?; ./fills still.svg
all #ff0000
calm #d2d2d2
step #d2d2d2
main #d2d2d2
hot #ff3535
step #ff3535
main #ff3535
loud #d2d2d2
main #d2d2d2
rest #d2d2d2
main #d2d2d2

# It reads back as the means, and is drawn again the same.
$ fg-collapse runs.svg | cmp - <(fg-diff b? --versus a?) && fg-svg runs.svg | cmp - runs.svg && grep -c '<noise>' runs.svg
1

# Other stacks than those that were judged have no noise.
$ fg-svg --hide step runs.svg | grep -c '<noise>\|#d2d2d2'; fg-svg runs.svg runs.svg | grep -c '<noise>\|#dcdcdc'
0
0
! fg-svg: warning: noise is no longer grey, since stacks were merged or changed; give the runs and these flags to fg-diff
! fg-svg: warning: noise is no longer grey, since stacks were merged or changed; give the runs and these flags to fg-diff
[1]

# Damage to the flags is an error.
$ for edit in 's|.</noise>|</noise>|' 's|</noise>|?&|' 's|.</noise>|C</noise>|'; do sed "$edit" runs.svg | fg-collapse; echo $?; done | uniq
1
! fg-collapse: standard input:...: the embedded profile is damaged: <noise> ends too early
! fg-collapse: standard input:...: the embedded profile is damaged: <noise> has more nodes than <tree>
! fg-collapse: standard input:...: the embedded profile is damaged: <noise> uses a flag that there is not

# Every run must have the unit of the others, and samples.
$ sed 's/=ns/=bytes/' a2 > bytes; sed 1d a2 > bare
> for odd in bytes bare /dev/null runs.svg missing; do fg-diff --fail-above 1 b? --versus a1 $odd a3; echo $?; done
1
1
1
1
1
! fg-diff: b1 counts ns and bytes counts bytes, which cannot be compared
! fg-diff: b1 counts ns, but bare states no unit; if it is the same, add the line '# unit=ns 0' to what fg-collapse makes of it
! fg-diff: /dev/null has no samples, so there are no shares to compare
! fg-diff: runs.svg already has two counts for each stack; compare two ordinary profiles
! fg-diff: missing: No such file or directory

# A still picture takes the marks from all runs, if it comes first on its side.
$ echo 'm;read_[k] 5' | tee k1 k2 | fg-svg --static > k.svg; fg-diff -q k1 k2 --versus k.svg; fg-diff -q k1 k.svg --versus k2
m;read 5 5
! fg-diff: k.svg has lost marks such as _[k], which earlier runs have; name it first on its side, and they are dropped from all
[1]

# Sums have a limit.
$ echo 'm 18446744073709551615' | tee h1 > h2; fg-diff h1 h2 --versus x1
! fg-diff: h2: the runs of its side add up to more than the limit of 2^64 - 1
[1]

# So do means.
$ echo 'a 0.000000001' > t1; echo 'b 0.000000001' > t2; fg-diff -n t1 t2 --versus x1
! fg-diff: the means of BEFORE are all below 0.000000001, so there is nothing to compare
[1]

# A run that is named twice gets a warning.
$ fg-diff x2 --versus x?
m;a 20 15
m;rare 0 0.5
! fg-diff: warning: x2 is given more than once, and counts as a run each time

# Bad usage.
$ for flags in 'b1 b2 a1' '--versus a1 a2' 'b1 b2 --versus' '--versus' 'b1 --versus a1 --versus a2' '- b1 --versus -' 'b1 --versus=a1' \
>   '--absolute b1 a1' '--fail-above 101 b1 a1'; do fg-diff $flags; echo $?; done | uniq
2
! fg-diff: expected two files, BEFORE and AFTER, or --versus between the runs of each; see fg-diff --help
! fg-diff: expected at least one file before --versus; see fg-diff --help
! fg-diff: expected at least one file after --versus; see fg-diff --help
! fg-diff: expected at least one file before --versus; see fg-diff --help
! fg-diff: --versus may be given only once, between the runs of BEFORE and of AFTER
! fg-diff: only one of the files can be standard input
! fg-diff: --versus takes no value, found 'a1'; see 'fg-diff --help'
! fg-diff: --absolute chooses what --fail-above measures, and that is not given
! fg-diff: --fail-above: expected percentage points from 0 to 100, found '101'; see 'fg-diff --help'
