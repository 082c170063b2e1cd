# SPDX-License-Identifier: GPL-3.0-or-later
# Usage: expect random-affine.tcl SEED COUNT
# Print a program for compare.h with COUNT tasks whose bounds and subscripts are
# affine, so that they are rescheduled and tiled.  The task nest_N depends on the
# seed N alone.  No update of reals is a plain sum, so any change of order shows.

source [file join [file dirname [info script]] random-expressions.tcl]

# Subscripts stay within this of the loops' ranges, and rows have this pitch.
set margin 3
set pitch 90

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

# The element of ARRAY at ROW and COLUMN, in this task's style.
proc at {array row column} {
    if {$::is_flat} {
        return "$array\[($row + $::margin) * pitch + $column + $::margin\]"
    }
    return "$array\[$row + $::margin\]\[$column + $::margin\]"
}

proc near {counter} {
    string cat $counter [pick "" "" "" " - 1" " + 1" " - 1" " + 1" " - 2" " + 2"]
}

# A subscript in terms of COUNTERS.
proc index {counters} {
    if {[chance 6]} { return [pick 0 1 "n - 1"] }
    set counter [pick {*}$counters]
    if {[chance 5]} { return "80 - $counter" }
    if {[chance 25]} { return [near $counter] }
    return $counter
}

proc any_element {arrays counters} {
    at [pick {*}$arrays] [index $counters] [index $counters]
}

# The heading of a loop over NAME, perhaps bounded by some of the counters OUTER.
proc heading {name outer} {
    set first [pick 0 0 0 1]
    set limit [pick n n n m "n - 1"]
    if {[llength $outer] && [chance 45]} {
        set other [pick {*}$outer]
        switch [pick first limit limit band] {
            first { set first [pick $other "$other + 1"] }
            limit { set limit [pick $other "$other + 1"] }
            band { set limit "MIN ($other + 3, n)" }
        }
    }
    switch [pick up up up up up up up down down step] {
        up { return "for ($::counter $name = $first; $name < $limit; $name++)" }
        step { return "for ($::counter $name = $first; $name < $limit; $name += 2)" }
        down { return "for ($::counter $name = $limit - 1; $name >= $first; $name--)" }
    }
}

# Make PLACE depend on its own value and on those of TERMS.
proc update {place args} {
    if {$::type eq "unsigned"} {
        set term [join $args [pick " * " " * " " + " " ^ "]]
        switch [pick add add scale scale least] {
            add { emit "$place [pick += -=] $term;" }
            scale { emit "$place = $place * 3 + ($term);" }
            least { emit "if (($term) < $place) $place = $term;" }
        }
    } else {
        emit "$place = $place * ($::type)0.5 [pick + -]\
              [join $args [pick " * " " * " " - "]] * ($::type)0.25;"
    }
}

proc target {} { pick a a b }
proc operand {} { pick a a b c c }

# A product, a factorisation or a solve, with its loops in any order.
proc product {} {
    set order [pick {i j k} {i j k} {i k j} {k i j} {j i k}]
    lassign $order first second third
    set place [at [target] {*}[pick {i j} {i j} {j i}]]
    set terms [lmap pair {{i k} {k j}} { at [operand] {*}[pick $pair $pair [lreverse $pair]] }]
    set in_scalar [expr {$third eq "k" && [chance 50]}]
    block [heading $first {}] {
        if {[chance 20]} { simple $first }
        block [heading $second $first] {
            if {$in_scalar} {
                emit "$::type sum = [pick 0 $place [at c i j]];"
            } elseif {$third ne "k" && [chance 30]} {
                set side [expr {$third eq "i"}]
                emit "$::type factor = [lindex $terms $side];"
                lset terms $side factor
            } elseif {[chance 30]} {
                simple [list $first $second]
            }
            block [heading $third [list $first $second]] {
                update [expr {$in_scalar ? "sum" : $place}] {*}$terms
                if {[chance 12]} { update [at [target] k j] [at c i k] [at c i j] }
            }
            if {$in_scalar} {
                if {[chance 20]} { emit "if (i == j) $place = sum + 1; else" }
                emit "$place = sum[pick "" "" " - $place" " - [at [target] j j]"];"
            } elseif {[chance 30]} {
                simple [list $first $second]
            }
        }
    }
}

proc simple {counters} {
    if {[chance 15]} {
        emit "if ([index $counters] [pick < == != >=] [index $counters])"
    }
    set place [at [target] [lindex $counters 0] [lindex $counters end]]
    update [pick $place $place [any_element {a b} $counters]] [any_element {a b c} $counters]
}

# One sweep that writes TO from the neighbours in FROM.
proc sweep {to from} {
    set is_line [expr {$::rank == 1}]
    block [expr {$is_line ? "" : [heading i {}]}] {
        block [heading j {}] {
            set terms [lmap - {1 2 3} { at $from [expr {$is_line ? 0 : [near i]}] [near j] }]
            set place [at $to [expr {$is_line ? 0 : "i"}] j]
            if {[chance 50]} {
                emit "$place = ([join $terms " + "]) / 4;"
            } else {
                update $place {*}[lrange $terms 0 1]
            }
        }
    }
}

proc stencil {} {
    set ::rank [pick 1 2 2 2]
    set swaps [expr {$::is_flat && [chance 50]}]
    if {$swaps} { emit "$::type *from = a, *to = b;" }
    block "for (int t = 0; t < [pick steps steps "steps + 1" 9]; t++)" {
        if {$swaps} {
            sweep to from
            emit "$::type *swapped = from; from = to; to = swapped;"
        } elseif {$::rank == 1 && [chance 40]} {
            block [heading j {}] {
                update [at a "(t + 1) % 2" j] [at a "t % 2" [near j]] [at a "t % 2" [near j]]
            }
        } else {
            foreach {to from} [pick {a a} {b a a b} {b a a b} {a b b a a a}] {
                sweep $to $from
                if {[chance 10]} { update [at $to 1 1] [at $from t 0] }
            }
        }
    }
    if {$swaps} { update [at to 0 0] [at from 1 1] }
}

# Each row goes through one that all share.
proc scratch_row {} {
    block [heading i {}] {
        set inner [heading j [pick {} {} {} i]]
        block $inner {
            emit "[at b 0 j] = [any_element {a c} {i j}];"
            if {[chance 50]} {
                block [heading k {}] { update [at b 0 j] [at a i k] [at c k j] }
            }
        }
        block [pick $inner $inner [heading j {}]] { update [at a i j] [at b 0 j] }
    }
}

# Loops and statements in any arrangement, inside those over COUNTERS.
proc anything {counters} {
    set name [lindex {i j k l} [llength $counters]]
    block [heading $name $counters] {
        lappend counters $name
        set has_loop [expr {[llength $counters] < [pick 2 2 3 3 3 3 3 3 3 3 3 4] && [incr ::loops] < 5}]
        if {[chance 30] || !$has_loop} { simple $counters }
        if {$has_loop} { anything $counters }
        if {$has_loop && [chance 20]} { anything $counters }
        if {[chance 25]} { simple $counters }
    }
}

# Print the task for SEED, and return its call.
proc print_task {seed} {
    seed_choices $seed
    lassign {"" 1 0} ::body ::indent ::loops
    set ::type [pick unsigned unsigned double float]
    set ::counter [pick int int int long]
    set style [pick flat flat variable variable fixed]
    set ::is_flat [expr {$style eq "flat"}]
    switch [pick product product product product stencil stencil stencil anything anything anything scratch_row] {
        product product
        stencil stencil
        scratch_row scratch_row
        anything { anything {} }
    }

    set shape [dict get [list flat "\[pitch * pitch\]" variable "\[pitch\]\[pitch\]" fixed "\[$::pitch\]\[$::pitch\]"] $style]
    puts "OFFLOAD void\nnest_$seed (int steps, int n, int m, int pitch, $::type a$shape,\
          $::type b$shape, const $::type c$shape)\n\{\n$::body\}\n"
    set row [dict get {unsigned B double D float F} $::type]
    # The sizes straddle those of tiles and of register blocks.
    set more [expr {[string match {* l = *} $::body] ? "n % 23" : "n + [below 14] * (length > 2)"}]
    return "ANYWHERE (nest_$seed (p + [below 4], $more, m % 80, $::pitch, (void *)$row\[0\],\
            (void *)$row\[1\], (void *)$row\[2\]));"
}

lassign $argv first count
puts {#include "compare.h"

#define MIN(a, b) ((a) < (b) ? (a) : (b))
}
set calls {}
for {set seed $first} {$seed < $first + $count} {incr seed} {
    lappend calls [print_task $seed]
}
puts "static void\nmake_calls (int length, int n, int m, int p)\n\{"
puts "  [join $calls "\n  "]\n\}"
