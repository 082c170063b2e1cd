# SPDX-License-Identifier: GPL-3.0-or-later
# Random choices, and random C expressions of integer type whose behaviour is
# defined.  An expression is {TEXT TYPE BITS}: its magnitude is at most 2^BITS.

proc seed_choices {seed} {
    set ::state $seed
}

# Return a number from 0 to COUNT - 1, by SplitMix64.
proc below {count} {
    set z [set ::state [expr {($::state + 0x9e3779b97f4a7c15) % 2**64}]]
    set z [expr {($z ^ $z >> 30) * 0xbf58476d1ce4e5b9 % 2**64}]
    set z [expr {($z ^ $z >> 27) * 0x94d049bb133111eb % 2**64}]
    return [expr {($z ^ $z >> 31) % $count}]
}

proc chance {percent} { expr {[below 100] < $percent} }
proc pick {args} { lindex $args [below [llength $args]] }

# Each type's bits, without the sign, and the type that it is promoted to.
set types {
    _Bool {1 int}  char {8 int}  "signed char" {7 int}  "unsigned char" {8 int}
    short {15 int}  "unsigned short" {16 int}  int {31 int}
    unsigned {32 unsigned}  long {63 long}  size_t {64 size_t}
    "long long" {63 long}  "unsigned long long" {64 size_t}
}

proc any_type {} { pick {*}[dict keys $::types] }
proc bits_of {type} { lindex [dict get $::types $type] 0 }
proc promoted {type} { lindex [dict get $::types $type] 1 }
proc wraps {type} { expr {[promoted $type] in {unsigned size_t}} }
proc text {expression} { lindex $expression 0 }
proc any_value {text type} { list $text $type [bits_of $type] }

proc common_type {left right} {
    foreach type {size_t long unsigned int} {
        if {$type in [list [promoted $left] [promoted $right]]} { return $type }
    }
}

proc cast {type expression} {
    any_value "($type)[text $expression]" $type
}

# Return EXPRESSION, narrowed if need be to at most 15 bits.
proc small {expression} {
    if {[lindex $expression 2] <= 15} { return $expression }
    cast [pick short "signed char" "unsigned char"] $expression
}

proc constant {} {
    if {[chance 70]} { return [list [below 10] int 4] }
    pick {(-1) int 0} {(-7) int 3} {255 int 8} {'a' int 7} {65535 int 16} \
        {2147483647 int 31} {"(-2147483647 - 1)" int 31} {1u unsigned 0} \
        {0x80000000 unsigned 32} {4294967295u unsigned 32} {3L long 2} \
        {4294967296 long 32} {"(-9223372036854775807L - 1)" long 63} \
        {0x9e3779b97f4a7c15 size_t 64} {5ul size_t 3}
}

proc arithmetic {operator left right} {
    set type [common_type [lindex $left 1] [lindex $right 1]]
    set a [lindex $left 2]
    set b [lindex $right 2]
    set bits [expr {$operator eq "*" ? $a + $b : max($a, $b) + 1}]
    set text "([text $left] $operator [text $right])"
    if {[wraps $type]} { return [any_value $text $type] }
    if {$bits < [bits_of $type]} { return [list $text $type $bits] }
    if {[chance 50]} {
        return [arithmetic $operator [small $left] [small $right]]
    }
    arithmetic $operator [cast [pick unsigned size_t] $left] $right
}

# Return something that is neither 0 nor -1, made from EXPRESSION.
proc divisor {expression} {
    set type [promoted [lindex $expression 1]]
    set text [text $expression]
    pick [list "(($text & 15) + 1)" $type] [list "(-2 - ($text & 7))" $type] \
        [list [pick 2 3 8 10 (-3)] int] {7u unsigned} {16L long}
}

proc comparison {leaf depth} {
    string cat "([text [expression $leaf $depth]] [pick < <= > >= == !=] " \
        "[text [expression $leaf $depth]])"
}

# LEAF is a command that returns an operand.
proc expression {leaf depth} {
    if {$depth <= 0 || [chance 15]} {
        return [expr {[chance 20] ? [constant] : [{*}$leaf]}]
    }
    incr depth -1
    lassign [set left [expression $leaf $depth]] a type
    lassign [set right [expression $leaf $depth]] b other
    set common [common_type $type $other]
    switch [pick sum sum sum bits divide shift unary cast cast test choice real] {
        sum { arithmetic [pick + + - *] $left $right }
        bits { any_value "($a [pick & | ^] $b)" $common }
        divide {
            lassign [divisor $right] b other
            any_value "($a [pick / %] $b)" [common_type $type $other]
        }
        shift {
            set type [promoted $type]
            set last [expr {[bits_of $type] > 32 ? 63 : 31}]
            set count [pick "($b & $last)" [below [expr {$last + 1}]]]
            any_value "($a [expr {[wraps $type] ? [pick << >>] : ">>"}] $count)" \
                $type
        }
        unary {
            if {![wraps $type]} { lassign [small $left] a type }
            any_value "([pick - ~ +]$a)" [promoted $type]
        }
        cast { cast [any_type] $left }
        test {
            list [pick "($a [pick < <= > >= == != && ||] $b)" "(!$a)"] int 0
        }
        choice { any_value "([comparison $leaf 0] ? $a : $b)" $common }
        real {
            any_value [pick "(long)((double)(int)$a / 0.7)" \
                           "(long)((float)(unsigned)$a * 0.3f)" \
                           "(long)((float)$a / 1024)"] long
        }
    }
}
