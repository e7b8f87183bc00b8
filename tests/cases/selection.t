# --base, --prune, --rename and --demangle, and their place among the other flags.
$ printf '%s\n' 'main;run;eval;call;eval;add 1' 'main;init;eval 2' 'main;idle 4' >p

$ fg-collapse --base '^eval$' p
eval 2
eval;call;eval;add 1

$ fg-collapse --prune '^eval$' p
main;idle 4
main;init;eval 2
main;run;eval 1

# Equal names merge, each match is replaced, and the pattern ends at the last =.
$ fg-collapse --rename '^(run|init)$=start' --prune start p; echo 'a=1,a=2 1' | fg-collapse --rename 'a=[0-9]=x'
main;idle 4
main;start 3
x,x 1

# Later flags see the new names, and --focus looks at a stack before it is cut.
$ fg-collapse --rename eval=E --focus add --base E --prune call --hide E --prefix top p
top;call 1

$ printf '%s\n' '_ZN2ns3Box4fillEi;_ZN4core3fmt5write17h0123456789abcdefE 1' '_ZN2ns3Box4fillEi_[k] 2' >mangled
> fg-collapse --demangle --focus ns::Box mangled
ns::Box::fill;core::fmt::write 1
ns::Box::fill_[k] 2

$ fg-report --table flat --top 1 mangled >/dev/null; fg-report --demangle --table flat mangled >/dev/null
! fg-report: 100% of the profile is under mangled C++ or Rust names; --demangle makes them readable

# Rust: both manglings, and what tools leave of them. Copies of a function merge.
$ printf '%s 1\n' _RNvNtCs7Qx2mLp9aB_4mill5wheel4turn _ZN4mill5wheel4turn17h00aa11bb22cc3d4eE.llvm.12 \
>     'mill[5d2a1c0b9e8f7a6b]::wheel::turn' 'mill::wheel::turn::h0123456789abcdef (.llvm.7)' \
>     '_ZN4mill12Gr$uf6$$udf$17h00aa11bb22cc3d4eE' 'a..b`_$LT$mill..Gear$u20$as$u20$Fn$GT$::call::h0123456789abcdef+0x4' \
>     'mill::main::_$u7b$$u7b$closure$u7d$$u7d$' 'Shop$$Lambda$1.run' 'Table[10]::get' | fg-collapse --demangle
Shop$$Lambda$1.run 1
Table[10]::get 1
a..b`<mill::Gear as Fn>::call+0x4 1
mill::Größ 1
mill::main::{{closure}} 1
mill::wheel::turn 4

# Spans are renamed too.
$ printf '[%s,%s]' '{"ph":"X","name":"job 1","ts":0,"dur":2,"pid":1,"tid":1}' '{"ph":"X","name":"job 2","ts":5,"dur":3,"pid":1,"tid":2}' >trace
> fg-report --rename ' [0-9]+$=' --table spans --format tsv trace | cut -f 1-4 | tr '\t' '|'
> fg-report --thread 2 --table spans --format tsv trace | cut -f 1-4 | tr '\t' '|'
kind|name|count|total_ns
slice|job|2|5000
kind|name|count|total_ns
slice|job 2|1|3000

# Every tool takes the flags.
$ echo 'main;run;eval 3' >q; fg-diff --base eval --prune call p q; fg-svg --base eval --prune call p | fg-collapse
eval 2 3
eval;call 1 0
eval 2
eval;call 1

$ fg-collapse --rename name p; fg-collapse --label key p; fg-collapse --base '(' p
! fg-collapse: --rename: expected RE=TEXT, found 'name'; see 'fg-collapse --help'
! fg-collapse: --label: expected KEY=RE, found 'key'; see 'fg-collapse --help'
! fg-collapse: --base: expected a POSIX extended regular expression (...), found '('; see 'fg-collapse --help'
[2]
