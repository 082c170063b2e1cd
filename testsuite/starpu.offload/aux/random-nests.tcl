# SPDX-License-Identifier: GPL-3.0-or-later
# Usage: expect random-nests.tcl SEED COUNT
# Print a program for compare.h with COUNT tasks of random loop nests.  The task
# nest_N depends on the seed N alone.
#
# A scope is a dict of "counters", each {NAME TYPE EXTENT}, outermost first, and
# "values", the expressions that may be read.  A counter stays from 0 to its
# extent, inclusive.

source [file join [file dirname [info script]] random-expressions.tcl]

set elements 4096
# The most that each extent is in any call.
set extents {length 499 n 21 m 19 3 3 5 5}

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
proc most {counter} { dict get $::extents [lindex $counter 2] }

# The subscript that flattens the scope's counters, or as many as fit.
proc own_subscript {scope} {
    set text 0
    set largest 0
    foreach counter [dict get $scope counters] {
        lassign $counter name - extent
        set largest [expr {($largest + 1) * [most $counter]}]
        if {$largest + 4 >= $::elements} break
        set text [expr {$text eq "0" ? $name : "($text * $extent + $name)"}]
    }
    return $text
}

proc any_subscript {scope} {
    set counters [dict get $scope counters]
    if {![llength $counters]} { return [below 4] }
    lassign [pick {*}$counters] i - extent
    lassign [pick {*}$counters] j - other
    set own [own_subscript $scope]
    set forms [list $i $i "$i + [below 4]" "2 * $i + [below 2]" "$extent - $i" \
                   "$i + $j" "$own + [pick 1 2 3]" [below 4] "index\[$i\]" \
                   "$i / 2" "($i + 1) % 7" "(unsigned char)($i + 250)"]
    if {"length" ni [list $extent $other]} {
        lappend forms "$j * $extent + $i" "($i + 1) * $other + $j"
    }
    pick {*}$forms
}

# Writable arrays mostly keep to one subscript, or few loops would be parallel.
proc element {scope array} {
    set keeps [expr {$array ne "c" && [chance $::tidiness]}]
    set subscript [expr {$keeps ? [own_subscript $scope]
                                : [any_subscript $scope]}]
    any_value "$array\[$subscript\]" [dict get $::arrays $array]
}

proc operand {scope} {
    if {[chance 50]} { return [element $scope [pick a b c c]] }
    if {![chance $::tidiness]} {
        return [any_value {*}[lrange [pick {*}$::scalars] 0 1]]
    }
    pick {*}[dict get $scope values]
}

proc value {scope} { expression [list operand $scope] [pick 1 2 2 3] }
proc condition {scope} { comparison [list operand $scope] [below 2] }

proc store {scope} {
    lassign [element $scope [pick a b]] place type
    set operator [pick = = = ^= |= += -=]
    set stored [value $scope]
    if {$operator in {+= -=} && ![wraps $type]} {
        set stored [small $stored]
        if {[bits_of $type] > 16} { set operator = }
    }
    emit "$place $operator [text $stored];"
}

# A signed sum cannot overflow: it has under 2^23 terms of at most 2^8.
proc accumulate {scope} {
    lassign [pick {*}$::scalars] name type operator
    set term [value $scope]
    if {$operator in {< >}} {
        set term [text [cast $type $term]]
        emit [pick "if ($term $operator $name) $name = $term;" \
                  "$name = $name $operator $term ? $name : $term;"]
        return
    }
    if {$operator in {+= -=} && ![wraps $type]} {
        set term [cast "signed char" $term]
    }
    emit "$name $operator [text $term];"
}

proc histogram {scope} {
    set bin [pick "[text [element $scope c]] & 15" \
                 "index\[[any_subscript $scope]\] % 16"]
    emit [pick "bins\[$bin\]++;" "bins\[$bin\] += [text [value $scope]];"]
}

# Return the parts of a `for' over NAME: its start, test and step.
proc loop_control {name type extent outer} {
    set forms [list [list 0 "$name < $extent" $name++] \
                   [list 0 "$name != $extent" ++$name] \
                   [list [below 3] "$name < $extent" "$name += [pick 1 2 3]"] \
                   [list 1 "$name + 1 < $extent" $name++] \
                   [list 1 "$name <= $extent" $name++] \
                   [list $extent "$name > 0" $name--] \
                   [list $extent "$name-- > 0" ""]]
    if {$type in {int long short}} {
        lappend forms [list "$extent - 1" "$name >= 0" "$name -= [pick 1 1 2]"]
    }
    if {[lindex $outer 2] eq $extent} {
        set i [lindex $outer 0]
        lappend forms [list 0 "$name <= $i" $name++] \
            [list 0 "$name < $i" $name++] [list $i "$name < $extent" $name++] \
            [list "$i + 1" "$name < $extent" $name++]
    }
    expr {[chance 30] ? [lindex $forms 0] : [pick {*}$forms]}
}

proc loop {scope} {
    set counters [dict get $scope counters]
    set outer [lindex $counters end]
    if {$outer eq ""} {
        set extent [pick length n n m]
    } elseif {[lindex $counters 0 2] eq "length"} {
        set extent [pick 3 5]
    } else {
        set extent [pick n m m [lindex $outer 2] 3]
    }
    set type [pick int int int unsigned long size_t short]
    set name [new_name i]
    lassign [loop_control $name $type $extent $outer] start test step

    set declaration "$type "
    if {[chance 25]} {
        lappend ::outer_counters [list $name $type]
        set declaration ""
    }
    dict lappend scope counters [list $name $type $extent]
    dict lappend scope values [list $name $type 9]
    block "for ($declaration$name = $start; $test; $step)" {
        statements $scope [pick 1 1 2 2 3]
    }
}

proc statement_kind {scope} {
    set depth [llength [dict get $scope counters]]
    if {$::indent > 5 || [incr ::budget -1] < 0} { return store }
    if {$depth == 0} { return [pick loop loop loop loop loop steps if store] }
    if {$depth < 3 && [chance [expr {50 / $depth}]]} { return loop }
    if {![chance $::tidiness]} { return [pick break break return] }
    pick store store store store local local accumulate accumulate histogram \
        if continue switch
}

proc statements {scope count} {
    while {[incr count -1] >= 0} {
        switch [set kind [statement_kind $scope]] {
            store - accumulate - histogram - loop { $kind $scope }
            local {
                set local [any_value [new_name t] [any_type]]
                emit "[lindex $local 1] [text $local] = [text [value $scope]];"
                dict lappend scope values $local $local
                incr count
            }
            steps {
                set name [new_name step]
                block "for (int $name = 0; $name < 2; $name++)" {
                    loop $scope
                }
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

proc array_type {} { pick {*}[lrange [dict keys $::types] 1 end] }

proc new_scalar {name} {
    set type [any_type]
    set operators {+= += -= ^= |= &= < > =}
    if {[wraps $type]} { lappend operators *= }
    list $name $type [pick {*}$operators]
}

# Print the task for SEED, and return its calls.
proc print_task {seed} {
    seed_choices $seed
    lassign {"" 1 0 12 {}} ::body ::indent ::names ::budget ::outer_counters
    set ::tidiness [pick 70 90 90 97 100]
    set a [array_type]
    set b [pick $a [array_type]]
    set ::arrays [dict create a $a b $b c [array_type]]
    set ::scalars [list [new_scalar s] [new_scalar r]]
    set scope {counters {} values {{n int 5} {m int 5}}}
    loop $scope
    statements $scope [below 3]

    set size $::elements
    puts "OFFLOAD void\nnest_$seed (int length, int n, int m, $a a\[$size\],\
          $b b\[$size\],\n  const [dict get $::arrays c] c\[$size\],\
          const int index\[$size\], unsigned bins\[16\], long last\[64\])\n\{"
    set variables [concat $::scalars $::outer_counters]
    foreach variable $variables {
        puts "  [lindex $variable 1] [lindex $variable 0] = [below 8];"
    }
    puts -nonewline $::body
    set slot -1
    foreach variable $variables {
        if {[chance 75]} { puts "  last\[[incr slot]\] = [lindex $variable 0];" }
    }
    puts "\}\n"

    set rows [expr {$a eq $b ? {1 0} : {1}}]
    lmap row $rows {
        string cat "COMPARE (MAY_USE_CPU, nest_$seed (length % 600, n % 23, " \
            "m % 29, B\[0\], B\[$row\], B\[2\], K\[0\], B\[3\], B\[4\]));"
    }
}

lassign $argv first count
puts "#include \"compare.h\"\n"
set calls {}
for {set seed $first} {$seed < $first + $count} {incr seed} {
    lappend calls {*}[print_task $seed]
}
puts "static void\nmake_calls (int length, int n, int m, int p)\n\{"
puts "  [join $calls "\n  "]\n\}"
