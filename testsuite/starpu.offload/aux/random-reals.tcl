# SPDX-License-Identifier: GPL-3.0-or-later
# Random C expressions of the type $::real.  They are plain text, and IEEE 754
# says what each gives, but for the sign and the payload of a NaN.

proc real_literal {digits} {
    expr {$::real eq "float" ? "${digits}f" : $digits}
}

proc real_function {name} {
    expr {$::real eq "float" ? "${name}f" : $name}
}

proc real_constant {} {
    if {[chance 10]} { return "($::real)[pick INFINITY -INFINITY NAN -0.0]" }
    real_literal [pick 0.0 0.25 0.5 1.0 2.0 0.3]
}

# LEAF is a command that returns an operand.
proc real_expression {leaf depth} {
    if {$depth <= 0 || [chance 15]} {
        return [expr {[chance 15] ? [real_constant] : [{*}$leaf]}]
    }
    incr depth -1
    set a [real_expression $leaf $depth]
    set b [real_expression $leaf $depth]
    switch [pick sum sum sum sum divide negate function choice precision] {
        sum { return "($a [pick + + - *] $b)" }
        divide { return "($a / $b)" }
        negate { return "(- $a)" }
        function { return "[real_function [pick fabs fabs sqrt floor]] ($a)" }
        choice { return "($a [pick < <= > >=] $b ? $a : $b)" }
        precision { return "($::real)(([pick float double])$a * $b)" }
    }
}

# Return a term of a sum that is exact in any order: a small multiple of 1/16,
# or not finite.  EXACT returns an operand that is such a multiple of 1/4.
proc real_term {exact leaf} {
    set a [{*}$exact]
    pick $a $a "$a * [{*}$exact]" "[real_function fabs] ($a)" \
        "$a * [real_literal 0.0]" \
        "([real_expression $leaf 1] > 0 ? $a : [real_literal -0.25])"
}

# Likewise for a product: a zero, 1, -1, or not finite.
proc real_factor {exact} {
    set a [{*}$exact]
    pick "($a < 0 ? [real_literal -1.0] : [real_literal 1.0])" "($a / $a)" \
        "($a == 0 ? $a : [real_literal -1.0])"
}

# Return a statement that keeps in PLACE the extreme of itself and VALUE, where
# RELATION is < for the least.  STYLE, a number, chooses how it is written.
proc real_extreme {place relation value style} {
    set reverse [expr {$relation eq "<" ? ">" : "<"}]
    set function [real_function [expr {$relation eq "<" ? "fmin" : "fmax"}]]
    # C does not say which zero these give, so they get only one.
    if {$style == 0} {
        return "$place = $function ($place, $value + [real_literal 0.0]);"
    }
    lindex [list "if ($value $relation $place) $place = $value;" \
                "if ($value $relation= $place) $place = $value;" \
                "$place = $place $reverse $value ? $value : $place;" \
                "$place = $place $relation $value ? $place : $value;" \
                "$place = $place $relation= $value ? $place : $value;" \
                "if (!($place $relation $value)) $place = $value;"] \
        [expr {($style - 1) % 6}]
}
