# SPDX-License-Identifier: GPL-3.0-or-later
# Random statements, on the buffers and variables that random-nests.tcl declares.
#
# A scope is a dict: "counters", outermost first; "spare", counters that do not
# number the iterations; and "values" and "reals", what else may be read.
#
# Generated kernels may reorder sums of reals, so all those are exact in any
# order.  Only `z', `sums' and the scalars that are sums are known to hold
# multiples of 1/16.

proc counters_of {scope} {
    concat [dict get $scope counters] [dict get $scope spare]
}

# A buffer that is written mostly keeps to one subscript, or few loops would be
# parallel.
proc subscript {scope is_written} {
    if {[chance [expr {$is_written ? $::tidiness : 40}]]} {
        return [flat_subscript [dict get $scope counters]]
    }
    any_subscript [counters_of $scope]
}

proc element {scope array} {
    set at [subscript $scope [expr {$array ni {c source}}]]
    if {$array eq "cells"} {
        lassign [pick {low short} {flag "unsigned char"} {count unsigned}] member type
        return [any_value "cells\[$at\].$member" $type]
    }
    any_value "$array\[$at\]" [dict get $::arrays $array]
}

proc real_element {scope array} {
    set at [subscript $scope [expr {$array ni {z from}}]]
    expr {$array eq "points" ? "points\[$at\].[pick u v]" : "$array\[$at\]"}
}

# An element of a small array, by the counters or by the data.
proc slot {scope count} {
    if {[chance 40] || ![llength [counters_of $scope]]} { return [below $count] }
    pick "[lindex [pick {*}[counters_of $scope]] 0] % $count" \
        "index\[[subscript $scope 0]\] % $count"
}

proc operand {scope} {
    if {[chance 50]} { return [element $scope [pick {*}$::integer_sources]] }
    if {[chance 8]} { return [any_value "weights\[[slot $scope 4]\]" unsigned] }
    if {$::uses_reals && [chance 10]} {
        return [list "([real_operand $scope] [pick < >= == !=] 0)" int 0]
    }
    if {![chance $::tidiness]} {
        return [any_value {*}[lrange [pick {*}$::scalars] 0 1]]
    }
    pick {*}[dict get $scope values]
}

proc real_operand {scope} {
    if {[chance 65]} { return [real_element $scope [pick {*}$::real_sources]] }
    if {![chance $::tidiness]} { return [lindex [pick {*}$::real_scalars] 0] }
    if {[chance 70]} { return [pick {*}[dict get $scope reals]] }
    return "($::real)[text [pick {*}[dict get $scope values]]]"
}

proc value {scope} { expression [list operand $scope] [pick 1 1 2 2 3] }
proc real_value {scope} { real_expression [list real_operand $scope] [pick 0 1 2 2] }

proc condition {scope} {
    if {$::uses_reals && [chance 50]} {
        return "([real_operand $scope] [pick < <= > != ==] [real_operand $scope])"
    }
    comparison [list operand $scope] [below 2]
}

proc term {scope} {
    real_term [list real_element $scope z] [list real_operand $scope]
}

proc integer_store {scope} {
    lassign [element $scope [pick {*}$::integer_targets]] place type
    set operator [pick = = = ^= |= += -=]
    set stored [value $scope]
    if {$operator in {+= -=} && ![wraps $type]} {
        set stored [small $stored]
        if {[bits_of $type] > 16} { set operator = }
    }
    emit "$place $operator [text $stored];"
}

proc real_store {scope} {
    set value [real_value $scope]
    # So that it is never a sum into its own place.
    if {[regexp {\m(x|y|to|from|points|f\d+)\M} $value]} {
        set value "$value * [real_literal 0.5] + [real_literal 0.25]"
    }
    emit "[real_element $scope [pick {*}$::real_targets]] = $value;"
}

# A signed sum cannot overflow: it has under 2^23 terms of at most 2^8.
proc integer_update {scope place type operator} {
    set term [value $scope]
    if {$operator in {< >}} {
        set term [text [cast $type $term]]
        emit [pick "if ($term $operator $place) $place = $term;" \
                  "$place = $place $operator $term ? $place : $term;"]
        return
    }
    # This one truncates at each step, and so is no accumulation.
    if {$operator eq "+=" && $type in {int long} && [chance 10]} {
        emit "$place += [text [cast "signed char" $term]] * 0.25;"
        return
    }
    if {$operator in {+= -=} && ![wraps $type]} {
        set term [cast "signed char" $term]
    }
    emit "$place $operator [text $term];"
}

proc real_update {scope place operator style} {
    if {$operator eq "+"} {
        emit "$place [pick += += -=] [term $scope];"
    } elseif {$operator eq "*"} {
        emit "$place *= [real_factor [list real_element $scope z]];"
    } else {
        set value [pick [real_element $scope z] [real_operand $scope] \
                       "[real_function fabs] ([real_operand $scope])"]
        emit [real_extreme $place $operator $value $style]
    }
}

proc integer_accumulate {scope} { integer_update $scope {*}[pick {*}$::scalars] }
proc real_accumulate {scope} { real_update $scope {*}[pick {*}$::real_scalars] }

proc integer_histogram {scope} {
    set bin [pick "[text [element $scope c]] & 15" [slot $scope 16] \
                 [any_subscript [counters_of $scope]]]
    switch [pick bins bins bins weights table] {
        bins { integer_update $scope "bins\[$bin\]" {*}$::bins }
        weights { emit "weights\[[slot $scope 4]\] += [text [value $scope]];" }
        table { emit "table->count\[($bin) % $::table_size\]++;" }
    }
}

proc real_histogram {scope} {
    set counters [dict get $scope counters]
    set bin [pick [slot $scope 16] [flat_subscript [lrange $counters 0 end-1]] \
                 [flat_subscript [lrange $counters 1 end]]]
    if {[chance 60]} {
        real_update $scope "sums\[$bin\]" + 0
    } else {
        real_update $scope "peaks\[$bin\]" {*}$::peaks
    }
}

# These declare something, and return the scope that has it.

proc integer_local {scope} {
    set local [any_value [new_name t] [any_type]]
    emit "[lindex $local 1] [text $local] = [text [value $scope]];"
    dict lappend scope values $local $local
}

proc real_local {scope} {
    set name [new_name f]
    emit "$::real $name = [real_value $scope];"
    dict lappend scope reals $name $name
}

# A total over an inner loop: a row's sum or extreme, or a convolution.
proc integer_total {scope} {
    lassign [new_scalar [new_name t]] name type operator
    emit "$type $name = [below 8];"
    loop $scope [list apply {{name type operator scope} {
        integer_update $scope $name $type $operator
    }} $name $type $operator]
    dict lappend scope values {*}[lrepeat 3 [any_value $name $type]]
}

proc real_total {scope} {
    lassign [new_real_scalar [new_name f]] name operator style
    emit "$::real $name = [real_start $operator $style];"
    loop $scope [list apply {{name operator style scope} {
        real_update $scope $name $operator $style
    }} $name $operator $style]
    dict lappend scope reals $name $name $name
}

# A small array or a struct that is filled, and then read.
proc integer_aggregate {scope} {
    set name [new_name g]
    if {[chance 50]} {
        emit "struct cell_$::seed $name = cells\[[subscript $scope 1]\];"
        emit "$name.count += [text [value $scope]];"
        if {[chance 50]} { emit "cells\[[subscript $scope 1]\] = $name;" }
        return [dict lappend scope values [any_value $name.count unsigned] \
                    [any_value $name.low short]]
    }
    emit "unsigned $name\[3\];"
    emit "for (int k = 0; k < 3; k++) $name\[k\] = [text [value $scope]] ^ k;"
    dict lappend scope values [any_value "$name\[[slot $scope 3]\]" unsigned]
}

proc real_aggregate {scope} {
    set name [new_name f]
    emit "struct point_$::seed $name = points\[[subscript $scope 1]\];"
    emit "$name.[pick u v] = [real_value $scope];"
    dict lappend scope reals $name.u $name.v
}

# Write a loop inside SCOPE.  BODY is a command that is given the loop's scope.
proc loop {scope {body loop_body}} {
    any_loop [dict get $scope counters] [list enter_loop $scope $body]
}

proc enter_loop {scope body counter args} {
    dict lappend scope counters $counter
    dict lappend scope spare {*}$args {*}$args
    lassign $counter name type
    set type [string map {uint8_t "unsigned char" int8_t "signed char"
                          uint16_t "unsigned short"} $type]
    dict lappend scope values [list $name $type 9]
    {*}$body $scope
}

proc loop_body {scope} { statements $scope [pick 1 1 1 2 2 3] }

# Whether the next statement is on "integer" or on "real" data.
proc domain {} { expr {[chance $::uses_reals] ? "real" : "integer"} }

proc statement_kind {scope} {
    set depth [llength [dict get $scope counters]]
    if {$::indent > 6 || [incr ::budget -1] < 0} { return store }
    if {$depth < 3 && [chance [expr {40 / $depth}]]} {
        return [pick loop loop loop total]
    }
    if {![chance $::tidiness] && [chance 50]} { return [pick break break return] }
    pick store store store store store store local local aggregate accumulate \
        accumulate accumulate histogram histogram if if continue switch
}

# Write COUNT statements of a loop's body, and the declarations between them.
proc statements {scope count} {
    while {[incr count -1] >= 0} {
        switch [set kind [statement_kind $scope]] {
            loop { loop $scope }
            store - accumulate - histogram { [domain]_$kind $scope }
            local - total - aggregate {
                set scope [[domain]_$kind $scope]
                incr count
            }
            if {
                block "if [condition $scope]" { statements $scope 1 }
                if {[chance 40]} { block else { statements $scope 1 } }
            }
            switch {
                block "switch ([text [value $scope]] & 3)" {
                    foreach label {"case 0" "case 2" default} {
                        block $label: { statements $scope 1 }
                        if {[chance 70]} { emit "break;" }
                    }
                }
            }
            break - continue - return {
                emit "if [condition $scope] $kind;"
                incr count
            }
        }
    }
}
