# The formats that print a call tree.

$ cp "$DATA"/formats/*.* .; fg-collapse sample.txt
| # unit=ns version=1 0
Thread_1 DispatchQueue_1:;shop`main 2000000
Thread_1 DispatchQueue_1:;shop`main;libcart`add(int, int, int) 12000000

$ fg-collapse --no-modules --keep-waits --weight samples sample.txt
Thread_1 DispatchQueue_1:;main 1
Thread_1 DispatchQueue_1:;main;add(int, int, int) 6
Thread_1 DispatchQueue_1:;main;kevent 3

$ fg-collapse instruments.txt
| # unit=ns version=1 0
main 1250000000
main;pay 250000000

$ fg-collapse vtune.csv
| # unit=ns version=1 0
shop!main 500000000
shop!main;cart.so!add<int, int> 125000

# The callees of a malformed row do not go to its neighbour.
$ printf ' pay,x,shop\n  tax,1,shop\n' | cat vtune.csv - | fg-collapse --plain --no-modules 2>/dev/null
main 500000000
main;[unknown];tax 1000000000
main;add<int, int> 125000

$ fg-collapse vtune-mc.csv
| # unit=allocations version=1 0
main(shop) 1
main(shop);add(cart.so) 8

$ fg-collapse --size vtune-mc.csv
| # unit=bytes version=1 0
main(shop) 64
main(shop);add(cart.so) 4096

$ fg-collapse vsprof.csv
main 5
main;add(unsigned int) 1500

$ fg-collapse pmc.txt 2>/dev/null
copy 2
send;copy 7

$ fg-collapse --event-filter misses pmc.txt
zero 1

$ fg-collapse ghc.prof
| # unit=ns version=1 0
Main.main 3000000
Main.main;Cart.add 7000000

$ fg-collapse --bytes --plain ghc.prof
Main.main 200
Main.main;Cart.add 800

# Without ticks, time is a share of the total.
$ sed -E '5,$s/ +[a-z0-9]+ +[a-z0-9]+$//' ghc.prof | fg-collapse --plain
Main.main 3000000
Main.main;Cart.add 7000000

# Decimals that a spreadsheet has added to a count are not thousands.
$ printf 'Level,Function Name,Exclusive Samples\n1.0,main,5.00\n2.0,add,"1,500.0"\n2,pay,2.5\n' | fg-collapse
main 5
main;add 1500
! fg-collapse: warning: standard input:4: expected a function and its count; skipped this line

# Instruments' CPU Profiler counts cycles.
$ printf '%b\n' 'Weight\tSelf Weight\t\tSymbol Name' '1.50 Gc 100.0%\t-\t \tmain' '1.50 Gc 100.0%\t1.50 Gc\t \t blur' \
>     '2.50 Kc 0.0%\t2.00 Kc\t \t load' '500 cycles 0.0%\t500 cycles\t \t  read' | fg-collapse --strict | sed 's/^# //'
unit=cycles version=1 0
main;blur 1500000000
main;load 2000
main;load;read 500

# Allocations has only totals. Callees may pass their caller by what rounding explains, and no more.
$ printf '%b\n' 'Bytes Used\tCount\t\tSymbol Name' '  2.00 MB 100.0%\t9\t \tmain' '  1.01 MB 50.0%\t4\t \t grow' \
>     ' 512 Bytes 0.0%\t1\t \t  calloc' '  1.00 MB 50.0%\t5\t \t load' >heap
> fg-collapse --strict heap | sed 's/^# //'; sed 's/2.00 MB/1.50 MB/' heap >less; fg-collapse less >/dev/null
unit=bytes version=1 0
main;grow 1058550
main;grow;calloc 512
main;load 1048576
! fg-collapse: warning: less: rows weigh more than the row that they are part of
