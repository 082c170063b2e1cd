# SPDX-License-Identifier: GPL-3.0-or-later
# Random loops, with every kind of counter and bound, and subscripts made of
# their counters.
#
# A counter is {TEXT TYPE EXTENT}.  It stays from 0 to its extent, inclusive.

# What each extent is in the three largest calls.
set extents {length {257 31 499}  n {13 3 21}  m {7 135 19}}
# No buffer has fewer elements, and no nest has more iterations.
set elements 8192
set most_iterations 30000

proc values_of {extent} {
    if {[dict exists $::extents $extent]} { return [dict get $::extents $extent] }
    lrepeat 3 $extent
}

proc most {extent} { tcl::mathfunc::max {*}[values_of $extent] }

# The most that the product of EXTENTS is in any call, with 1 added to each.
proc volume {extents} {
    set products {1 1 1}
    foreach extent $extents {
        set products [lmap product $products value [values_of $extent] {
            expr {$product * ($value + 1)}
        }]
    }
    tcl::mathfunc::max {*}$products
}

proc extents_of {counters} { lmap counter $counters { lindex $counter 2 } }

# The subscript that flattens COUNTERS, or as many of them as fit.
proc flat_subscript {counters} {
    set text 0
    set used {}
    foreach counter $counters {
        lassign $counter name - extent
        if {[volume [lappend used $extent]] + 4 >= $::elements} break
        set text [expr {$text eq "0" ? $name : "($text * $extent + $name)"}]
    }
    return $text
}

proc any_subscript {counters} {
    if {![llength $counters]} { return [below 4] }
    lassign [set one [pick {*}$counters]] i - extent
    lassign [set other [pick {*}$counters]] j
    set clamped "clamp ($i [pick + -] [below 3], $extent)"
    pick $i $i $i "$i + [below 4]" "2 * $i + [below 2]" "$extent - $i" "$i + $j" \
        "[flat_subscript $counters] + [pick 1 2 3]" [below 4] "index\[$i\]" \
        "$i / 2" "($i + 1) % 7" "(unsigned char)($i + 250)" $clamped \
        [flat_subscript [list $other $one]] \
        [flat_subscript [lreverse $counters]] \
        [flat_subscript [list $other [list $clamped int $extent]]]
}

proc counter_type {extent} {
    set types {int int int int unsigned unsigned long size_t short uint16_t}
    if {[most $extent] < 250} { lappend types uint8_t }
    if {[most $extent] < 120} { lappend types int8_t }
    pick {*}$types
}

# Return the start, test and step of a `for' over I.  OUTER is a counter, or "".
proc loop_control {i type extent outer} {
    set forms [list [list 0 "$i < $extent" $i++] \
                   [list 0 "$i != $extent" ++$i] \
                   [list [below 3] "$i < $extent" "$i += [pick 1 2 3]"] \
                   [list 1 "$i + 1 < $extent" $i++] \
                   [list 1 "$i <= $extent" $i++] \
                   [list 0 "$i < MIN ($extent, [pick 17 n m])" $i++] \
                   [list $extent "$i > 0" $i--] \
                   [list $extent "$i-- > 0" ""]]
    set last "$extent - 1"
    if {$type in {int long short int8_t}} {
        lappend forms [list $last "$i >= 0" "$i -= [pick 1 1 2]"] \
            [list 0 "$i < $extent" "$i += abs (step)"]
    } else {
        set signed [dict get {unsigned int size_t long uint16_t short
                              uint8_t int} $type]
        lappend forms [list $last "$i != ($type)-1" $i--] \
            [list $last "$i < $extent" $i--] \
            [list "step < 0 ? $last : 0" "$i < $extent" "$i += step"] \
            [list 0 "$i < $extent" "$i += index\[1\] % 3 - 1 | 1"]
        if {$type ne "uint8_t"} {
            lappend forms [list $last "($signed)$i >= 0" $i--]
        }
    }
    if {$outer ne ""} {
        lassign $outer o - around
        lappend forms [list "clamp ($o - 2, $extent)" \
                           "$i < MIN ((int)$o + 3, $extent)" $i++] \
            [list 0 "$i < $extent && $i < $o" $i++]
        if {$around eq $extent} {
            lappend forms [list 0 "$i <= $o" $i++] [list 0 "$i < $o" $i++] \
                [list $o "$i < $extent" $i++] [list "$o + 1" "$i < $extent" $i++]
        }
    }
    expr {[chance 35] ? [lindex $forms 0] : [pick {*}$forms]}
}

# These write a loop up to EXTENT.  BODY is a command that is given its counter,
# and writes what it runs.

proc for_loop {extent outer body} {
    set type [counter_type $extent]
    set i [new_name i]
    lassign [loop_control $i $type $extent $outer] start test step
    set declaration "$type "
    if {[chance 15]} {
        lappend ::outer_counters [list $i $type]
        set declaration ""
    }
    block "for ($declaration$i = $start; $test; $step)" {
        {*}$body [list $i $type $extent]
    }
}

proc do_loop {extent outer body} {
    set type [counter_type $extent]
    set i [new_name i]
    lassign [pick [list 0 "++$i < $extent"] [list 0 "$i++ < $extent"] \
                 [list $extent $i--]] start test
    emit "$type $i = $start;"
    block do { {*}$body [list $i $type $extent] }
    emit "while ($test);"
}

proc tiled_loop {extent outer body} {
    set type [pick int int size_t unsigned]
    set tile [new_name tile]
    set i [new_name i]
    set size [pick 4 16 "abs (step) * 4"]
    set test [pick "$i < MIN ($tile + $size, $extent)" \
                  "$i < $tile + $size && $i < $extent"]
    block "for ($type $tile = 0; $tile < $extent; $tile += $size)" {
        block "for ($type $i = $tile; $test; $i++)" {
            {*}$body [list $i $type $extent]
        }
    }
}

proc pointer_loop {extent outer body} {
    set p [new_name p]
    block "for (const int *$p = index; $p [pick < !=] index + $extent; $p++)" {
        {*}$body [list "($p - index)" long $extent]
    }
}

# Its unsigned counter starts just before 0.
proc early_loop {extent outer body} {
    set type [pick unsigned size_t]
    set i [new_name i]
    block "for ($type $i = -1; $i + 1 < $extent; $i++)" {
        {*}$body [list "($i + 1)" $type $extent]
    }
}

# Its counter wraps around, and its extent is 255.
proc ring_loop {extent outer body} {
    set c [new_name c]
    set start [pick 250 "200 + n" "255 - m" m 0]
    set end [pick 50 n m 0 100]
    set step [pick ++ ++ ++ --]
    set counter [list $c uint8_t 255]
    if {[chance 25]} {
        emit "uint8_t $c = $start;"
        block do { {*}$body $counter }
        emit "while ($step$c != $end);"
    } elseif {[chance 40]} {
        # Another variable counts its iterations.
        set done [new_name done]
        emit "int $done = 0;"
        block "for (uint8_t $c = $start; $c != $end; $c$step)" {
            emit "int ${done}_now = $done++;"
            {*}$body [list ${done}_now int 255] $counter
        }
    } else {
        block "for (uint8_t $c = $start; $c != $end; $c$step)" {
            {*}$body $counter
        }
    }
}

# Write any loop that fits inside those of COUNTERS.
proc any_loop {counters body} {
    set outer [lindex $counters end]
    set fitting [lmap extent [list length length n n n m m m 255 [lindex $outer 2]] {
        if {$extent eq "" || [volume [list {*}[extents_of $counters] $extent]]
                             > $::most_iterations} continue
        set extent
    }]
    set extent [pick {*}$fitting [pick 3 5]]
    set kind [expr {$extent == 255 ? "ring"
                    : [chance 80] ? "for" : [pick do tiled tiled pointer early]}]
    ${kind}_loop $extent $outer $body
}
