# The dumps of Python's cProfile.

$ needs python3

# A function is shared among its callers by the time of their calls. The exec of an import is apart from that of the script.
$ cp "$DATA/formats/cprofile.prof" p; fg-collapse p
| # unit=ns layout=icicle estimated=1 version=1 0
<built-in method builtins.exec>;<module> (mill.py) 3000000
<built-in method builtins.exec>;<module> (mill.py);<built-in method builtins.exec> 1000000
<built-in method builtins.exec>;<module> (mill.py);<built-in method builtins.exec>;<module> (größe.py) 2000000
<built-in method builtins.exec>;<module> (mill.py);main (mill.py) 20000000
<built-in method builtins.exec>;<module> (mill.py);main (mill.py);fib (mill.py) 50000000
<built-in method builtins.exec>;<module> (mill.py);main (mill.py);sift (mill.py) 10000000
<built-in method builtins.exec>;<module> (mill.py);main (mill.py);sift (mill.py);spin (mill.py) 300000000
<built-in method builtins.exec>;<module> (mill.py);main (mill.py);spin (mill.py) 100000000

# Calls are pstats' ncalls, so the recursive ones count.
$ fg-report --format tsv p | cut -f 1-3,6; fg-collapse --weight calls --focus fib p
function	self	total	calls
spin (mill.py)	400000000	400000000	4
fib (mill.py)	50000000	50000000	15
main (mill.py)	20000000	480000000	1
sift (mill.py)	10000000	310000000	1
<module> (mill.py)	3000000	486000000	1
<module> (größe.py)	2000000	2000000	1
<built-in method builtins.exec>	1000000	486000000	2
| # unit=calls layout=icicle estimated=1 version=1 0
<built-in method builtins.exec>;<module> (mill.py);main (mill.py);fib (mill.py) 15

# The only line that a function has is its first.
$ fg-collapse --plain --lines --focus sift p
<built-in method builtins.exec>;<module> (mill.py:1);main (mill.py:12);sift (mill.py:9) 10000000
<built-in method builtins.exec>;<module> (mill.py:1);main (mill.py:12);sift (mill.py:9);spin (mill.py:3) 300000000

# Several dumps merge.
$ gzip < p | fg-collapse --plain --focus fib p -
<built-in method builtins.exec>;<module> (mill.py);main (mill.py);fib (mill.py) 100000000

# A real run gives the times and calls that pstats reads.
$ printf '%s\n' 'def fib(n): return n if n < 2 else fib(n - 1) + fib(n - 2)' 'import decimal; fib(10)' > fib.py
> python3 -m cProfile -o real fib.py
> python3 -c 'import pstats; print(sum(round(row[2] * 1e9) for row in pstats.Stats("real").stats.values()))' > want
> fg-collapse -q --plain real | awk '{ sum += $NF } END { printf "%.0f\n", sum }' | diff - want
> fg-collapse -q --plain --weight calls --focus '^fib' real
<built-in method builtins.exec>;<module> (fib.py);fib (fib.py) 177

# An import's time stays with the function that asked for it.
$ echo 'for i in range(2000000): pass' > slow.py; printf '%s\n' 'def main(): import slow' 'main()' > lazy.py
> python3 -B -m cProfile -o lazy lazy.py
> for weight in time calls; do fg-collapse -q --plain --weight $weight --focus 'slow.py' lazy | grep -o '^[^;]*;[^;]*;[^;]*' | sort -u; done
<built-in method builtins.exec>;<module> (lazy.py);main (lazy.py)
<built-in method builtins.exec>;<module> (lazy.py);main (lazy.py)

# A function that is also called by the code that turned the profiler on keeps that share at the root. Python 2's
# encoding, and that without references, give the same.
$ cat > dump <<'END'
> import marshal, sys
> a, b = ("m.py", 1, "a"), ("m.py", 2, "b")
> sys.stdout.buffer.write(marshal.dumps(eval(sys.argv[1]), int(sys.argv[2])))
> END
> for version in 2 4; do
>   python3 dump '{a: (2, 2, 4.0, 4.0, {b: (1, 1, 1.0, 1.0)}), b: (1, 1, 2, 3.0, {})}' $version | fg-collapse --plain
> done
> printf '{(\3\0\0\0t\4\0\0\0m.pyi\1\0\0\0R\0\0\0\0(\5\0\0\0i\1\0\0\0I\1\0\0\0\0\0\0\0i\2\0\0\0i\2\0\0\0{00' | fg-collapse --plain
a (m.py) 3000000000
b (m.py) 2000000000
b (m.py);a (m.py) 1000000000
a (m.py) 3000000000
b (m.py) 2000000000
b (m.py);a (m.py) 1000000000
m.py (m.py) 2000000000

# Callers with only a count, large numbers, and negative times.
$ python3 dump '{a: (2**32, 2**32, 4.0, 4.0, {b: 2**30}), b: (1, 1, -0.5, 1.0, {})}' 4 | fg-collapse --plain
a (m.py) 3000000000
b (m.py);a (m.py) 1000000000
! fg-collapse: warning: standard input: functions with a negative time, which counts as 0: 1; the profiler's bias is too high

# A sampler that writes this format has no calls.
$ python3 dump '{a: (-1, -1, 1.0, 1.0, {})}' 4 > s; python3 dump '{a: (9, 9, 1.0, 1.0, {}), ("__sampled__",): True}' 4 > t
> fg-collapse --plain s t; fg-collapse --weight calls s; fg-collapse --weight calls t
a (m.py) 2000000000
! fg-collapse: s: --weight calls: this profile was sampled, and did not count calls
! fg-collapse: t: --weight calls: this profile was sampled, and did not count calls
[1]

# A cut or damaged dump gives the functions before the fault.
$ head -c 330 p | fg-collapse --plain; head -c 330 p | fg-collapse --strict; head -c 20 p | fg-collapse
> python3 dump '{a: (1, 1, 1.0, 1.0, {}), b: (1, 1, float("nan"), 1.0, {})}' 4 | fg-collapse --plain
> cat p p | fg-collapse > /dev/null
<built-in method builtins.exec>;<module> (größe.py) 2000000
main (mill.py);spin (mill.py) 100000000
sift (mill.py);spin (mill.py) 300000000
a (m.py) 1000000000
! fg-collapse: warning: standard input: the profile is cut off (at byte 330); the functions before that are read
! fg-collapse: standard input: the profile is cut off (at byte 330); the functions before that are read
! fg-collapse: standard input: the profile is cut off (at byte 8)
! fg-collapse: warning: standard input: expected a function with its calls, times and callers (at byte ...); the functions before that are read
! fg-collapse: warning: standard input: there is more after the end of the profile (at byte 660); the functions before that are read

# What is no profile.
$ python3 dump '{("profile", 0, compile("", "", "exec")): 1}' 4 | fg-collapse
> python3 dump '{a: [[[[[[[[[1]]]]]]]]]}' 4 | fg-collapse; echo 'a 1' | fg-collapse --from cprofile
! fg-collapse: standard input: a name is a code object, as `python -m profile` writes it; use `python -m cProfile` (at byte ...)
! fg-collapse: standard input: values are nested too deeply for a profile (at byte ...)
! fg-collapse: standard input: expected a marshalled dictionary (at byte 0)
[1]
