# SPDX-License-Identifier: GPL-3.0-or-later
# Usage: expect random-nests.tcl SEED COUNT
# Print a program for compare.h with COUNT tasks of random loop nests.  The task
# nest_N depends on the seed N alone.

foreach part {expressions reals loops statements} {
    source [file join [file dirname [info script]] random-$part.tcl]
}

proc emit {text} {
    append ::body [string repeat "  " $::indent] $text \n
}

proc block {heading script} {
    emit "$heading \{"
    incr ::indent
    uplevel 1 $script
    incr ::indent -1
    emit "\}"
}

proc new_name {prefix} { return $prefix[incr ::names] }
proc array_type {} { pick {*}[lrange [dict keys $::types] 1 end] }

# Return {NAME TYPE OPERATOR}, for something that is accumulated into.
proc new_scalar {name {type ""}} {
    if {$type eq ""} { set type [any_type] }
    set operators {+= += += -= ^= |= &= < > =}
    if {[wraps $type]} { lappend operators *= }
    list $name $type [pick {*}$operators]
}

# Return {NAME OPERATOR STYLE}, likewise.
proc new_real_scalar {name} { list $name [pick + + + * < > >] [below 7] }

proc real_start {operator style} {
    if {$operator eq "*"} { return [pick 1 -1 z\[0\]] }
    if {$operator ne "+" && $style == 0} { return [pick 0 NAN "z\[0\] + 0.0"] }
    pick 0 0 -0.0 -0.0 z\[0\] [pick INFINITY -INFINITY NAN]
}

# A product of matrices, with its loops in any order.
proc matrix_product {scope} {
    set counters [lmap name {row column level} { list $name int [pick n n m] }]
    if {[volume [extents_of $counters]] > $::most_iterations} {
        set counters {{row int n} {column int n} {level int m}}
    }
    lassign $counters row column level
    set at [lmap pair [list [list $row $column] [list $row $level] \
                           [list $level $column]] {
        flat_subscript [pick $pair $pair [lreverse $pair]]
    }]
    set loops [lmap counter [pick $counters [list $row $level $column] \
                                 [list $level $column $row]] {
        lassign $counter name - extent
        string cat "for (int $name = 0; $name < $extent; $name++)"
    }]
    lassign [dict get {real {sums z z} integer {table->count index index}} [domain]] \
        result left right
    if {$result ne "sums" && $::table_size < $::elements} { return [loop $scope] }
    emit "[join $loops] $result\[[lindex $at 0]\] [pick += -=]\
          $left\[[lindex $at 1]\] * $right\[[lindex $at 2]\];"
}

# A loop that sums a few neighbours of each element, clamped at the edges.
proc blur {scope} {
    set type [pick int unsigned unsigned size_t]
    lassign [pick {3 length} {n m}] height width
    set neighbour "row * $width + clamp (column + d, $width - 1)"
    block "for ($type row = 0; row < $height; row++)\
           for ($type column = 0; column < $width; column++)" {
        emit "int total = 0;"
        emit "for (int d = -1; d <= 1; d++)\
              total += (d + 2) * (short)c\[$neighbour\];"
        emit "a\[row * $width + column\] = total / [pick 1 4 6];"
    }
}

# A loop that empties a ring buffer, whose position wraps around.
proc drain {scope} {
    lassign [dict get {real {x z} integer {a c}} [domain]] to from
    set taken [new_name taken]
    block "for (int row = 0; row < [pick 1 4 n]; row++)" {
        emit "int $taken = 0;"
        emit "for (uint8_t at = [pick 250 "255 - m" m]; at != [pick 50 n 0]; at++)\
              $to\[row * 256 + $taken++\] = $from\[at[pick "" " + n"]\];"
    }
}

proc nest {scope} {
    [expr {[chance 88] ? "loop" : [pick matrix_product matrix_product blur blur drain]}] $scope
}

# What a program does once between its nests.  Return the scope after it.
proc between_nests {scope} {
    switch [pick local local total total store update read] {
        local { return [[domain]_local $scope] }
        total { return [[domain]_total $scope] }
        store { block "if [condition $scope]" { [domain]_store $scope } }
        update { emit "weights\[[below 4]\] += [text [value $scope]];" }
        read {
            set scalar [lrange [pick {*}$::scalars] 0 1]
            set copy [any_value [new_name t] [lindex $scalar 1]]
            emit "[lindex $copy 1] [text $copy] = [lindex $scalar 0];"
            dict lappend scope values $copy $copy
        }
    }
    return $scope
}

proc sequence {scope count} {
    while {[incr count -1] >= 0} {
        while {[chance 45]} { set scope [between_nests $scope] }
        if {[chance 10]} {
            block "if [condition $scope]" { nest $scope }
        } else {
            nest $scope
        }
    }
}

# A loop over steps of time, which may swap the buffers that its nests use.
proc time_loop {scope} {
    set swaps [chance 50]
    set domain [domain]
    if {$swaps && $domain eq "real"} {
        emit "$::real *from = x, *to = y;"
        lassign {{from from z} {to to points}} ::real_sources ::real_targets
    } elseif {$swaps} {
        emit "[dict get $::arrays a] *source = a, *target = b;"
        lassign {{source source c} {target target cells}} ::integer_sources \
            ::integer_targets
    }

    set heading [pick "for (int time = 0; time < [pick 2 3 "n % 4"]; time++)" \
                     "for (last\[63\] = 0; last\[63\] < 3; last\[63\]++)" do]
    if {$heading eq "do"} { emit "int time = 0;" }
    block $heading {
        if {![string match *last* $heading]} {
            dict lappend scope values {time int 2}
        }
        sequence $scope [pick 1 1 2]
        if {$swaps && $domain eq "real"} {
            emit "$::real *swapped = from; from = to; to = swapped;"
        } elseif {$swaps} {
            emit "[dict get $::arrays a] *swapped = source; source = target;\
                  target = swapped;"
        }
        if {[chance 10]} { emit "if [condition $scope] break;" }
    }
    if {$heading eq "do"} {
        emit "while (++time < 3[pick "" " && [condition $scope]"]);"
    }
}

# Choose the types of the task for SEED, and what it accumulates.
proc start_task {seed} {
    seed_choices [set ::seed $seed]
    lassign {"" 1 0 10 {}} ::body ::indent ::names ::budget ::outer_counters
    set ::tidiness [pick 70 90 97 97 100 100]
    set ::uses_reals [pick 0 0 50 90 100]
    set ::real [pick float float double]
    set a [array_type]
    set ::arrays [dict create a $a b $a source $a target $a \
                      c [pick $a [array_type]]]
    lassign {{a b c c c cells} {a a b cells} {x y z z z points} {x x y points}} \
        ::integer_sources ::integer_targets ::real_sources ::real_targets

    set ::scalars [list [new_scalar s] [new_scalar [pick r kept.count] unsigned]]
    set ::real_scalars [lmap name [list u [pick v results\[9\]]] {
        new_real_scalar $name
    }]
    # These start as any bits, which a sum of a signed type could overflow.
    set ::bins [lrange [new_scalar bins [pick unsigned unsigned size_t \
                                             "unsigned char" short]] 1 end]
    set ::peaks [list [pick < >] [expr {1 + [below 6]}]]
    set ::table_size [pick 16 16 1000 8192 16384]
}

# Whether the body has the variable NAME, other than as a member.
proc mentions {name} {
    regexp "(^|\[^.\\w\])[regsub -all {\W} $name {\\&}](?!\\w)" $::body
}

# Put the declarations of the variables that the body uses before it, and code
# that saves them after it.
proc declare_variables {} {
    set before {}
    set after {}
    set slot -1
    foreach variable [concat $::scalars $::outer_counters] {
        lassign $variable name type
        if {![mentions $name]} continue
        lappend before [expr {$name eq "kept.count"
                              ? "struct cell_$::seed kept = { 1, 2, 3, 4 };"
                              : "$type $name = [below 8];"}]
        if {[chance 85]} { lappend after "last\[[incr slot]\] = $name;" }
    }
    foreach variable $::real_scalars {
        lassign $variable name operator style
        if {![mentions $name]} continue
        set start [real_start $operator $style]
        if {[string match results* $name]} {
            lappend before "$name = $start;"
        } else {
            lappend before "$::real $name = $start;"
            lappend after "results\[[expr {$name eq "v"}]\] = $name;"
        }
    }
    if {[mentions weights]} {
        lappend before "unsigned weights\[4\] = { 1, 2, n, m };"
        lappend after "last\[62\] = weights\[0\] ^ weights\[1\] ^ weights\[2\]\
                       ^ weights\[3\];"
    }
    set ::body "  [join $before "\n  "]\n$::body  [join $after "\n  "]\n"
}

# Return the buffers that the body uses: each one's declaration, and its row.
proc buffers {} {
    set size \[$::elements\]
    set R [expr {$::real eq "float" ? "F" : "D"}]
    set all [list a "[dict get $::arrays a] a$size" B\[0\] \
                 b "[dict get $::arrays b] b$size" B\[1\] \
                 c "const [dict get $::arrays c] c$size" B\[2\] \
                 bins "[lindex $::bins 0] bins$size" B\[3\] \
                 cells "struct cell_$::seed cells$size" B\[4\] \
                 index "const int index$size" K\[0\] \
                 table "struct table_$::seed table\[1\]" (void*)K\[1\] \
                 last "long last\[64\]" (void*)K\[2\] \
                 x "$::real x$size" $R\[0\] y "$::real y$size" $R\[1\] \
                 z "const $::real z$size" $R\[2\] \
                 points "struct point_$::seed points$size" (void*)$R\[3\] \
                 sums "$::real sums$size" $R\[4\] \
                 peaks "$::real peaks$size" $R\[4\]+$::elements \
                 results "$::real results\[16\]" $R\[0\]+$::elements]
    lmap {name declaration row} $all {
        if {![mentions $name]} continue
        list $declaration $row
    }
}

# Print the task for SEED, and return its calls.
proc print_task {seed} {
    start_task $seed
    set scope [dict create counters {} spare {} values {{n int 5} {m int 8}} \
                   reals [list [real_literal 0.75]]]
    if {[chance 25]} {
        time_loop $scope
    } elseif {[chance 20]} {
        sequence $scope [pick 1 2]
    } else {
        nest $scope
    }
    declare_variables

    set parameters {"int length" "int n" "int m" "int step"}
    set arguments {"length % 600" "n % 23" "MIN (m, 135)"
                   "n == 13 ? -1 : 1 + (n == 3)"}
    foreach buffer [buffers] {
        lappend parameters [lindex $buffer 0]
        lappend arguments [lindex $buffer 1]
    }
    puts "struct cell_$seed { short low; unsigned char flag, spare; unsigned count; };
struct point_$seed { $::real u, v; };
struct table_$seed { unsigned count\[$::table_size\]; };
OFFLOAD void\nnest_$seed ([join $parameters ", "])\n\{\n$::body\}\n"

    set call "nest_$seed ([join $arguments ", "])"
    set data [expr {$::uses_reals ? {QUARTERS ZEROS SPECIALS} : {QUARTERS}}]
    set calls [lmap kind $data { string cat "COMPARE (MAY_USE_CPU | $kind, $call);" }]
    # The same buffer twice.
    if {[string match {*B\[0\], B\[1\]*} $call]} {
        lappend calls [string map {B[1] B[0]} [lindex $calls 0]]
    }
    return $calls
}

lassign $argv first count
puts {#include "compare.h"

#define MIN(a, b) ((a) < (b) ? (a) : (b))
static inline int clamp (int v, int last) { return v < 0 ? 0 : MIN (v, last); }
}
set calls {}
for {set seed $first} {$seed < $first + $count} {incr seed} {
    lappend calls {*}[print_task $seed]
}
puts "static void\nmake_calls (int length, int n, int m, int p)\n\{"
puts "  [join $calls "\n  "]\n\}"
