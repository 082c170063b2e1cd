# SPDX-License-Identifier: GPL-3.0-or-later
# Usage: expect random-bodies.tcl SEED COUNT
# Print a program for oracle.h with COUNT tasks, in what C and C++ have in common.
# The task body_N depends on the seed N alone.  Those with even seeds are regular:
# counted loops and affine subscripts.  The others may do anything.
#
# An expression is {TEXT BOUND}, and its magnitude is at most BOUND.  That keeps
# every access inside oracle.h's arena.

source [file join [file dirname [info script]] .. .. starpu.offload aux random-expressions.tcl]

proc emit {text} {
    append ::code [string repeat "  " $::indent] $text \n
}

proc block {heading script {ending ""}} {
    emit "$heading \{"
    incr ::indent
    uplevel 1 $script
    incr ::indent -1
    emit "\}$ending"
}

proc wild {percent} { expr {$::is_wild && [chance $percent]} }

# A number that is not negative, and at most 15.
proc count {} {
    if {[wild 15]} { return [pick "g->sizes->n" "global_count" "(b\[1\] & 7)"] }
    pick n n m "g->nx" "g->ny" [below 6]
}

proc leaf {} {
    if {[llength $::counters] && [chance 65]} { return [list "(int) [pick {*}$::counters]" 64] }
    if {[wild 30]} { return [pick {x 30000} {y 30000} {k 15} {"b\[0\]" 15} {"g->sizes->step" 15}] }
    list [pick lo hi n m [below 4] "g->nx"] 15
}

proc number {{depth 2}} {
    if {$depth == 0 || [chance 30]} { return [leaf] }
    lassign [number [expr {$depth - 1}]] a a_bound
    lassign [number [expr {$depth - 1}]] b b_bound
    set most [expr {max($a_bound, $b_bound)}]
    if {[wild 40]} {
        set form [pick "($a < $b ? $a : $b)" "($a > $b ? $a : $b)" "([condition 0] ? $a : $b)" \
                      "($a / [pick 2 3 {(n + 1)}])" "($a % [pick 4 7 {(m + 1)}])" "($a & [pick 3 7 -4])" \
                      "($a >> 1)" "(int) (unsigned char) $a" "(int) (signed char) ($a * 9)" \
                      "abs ($a)" "clamp ($a, n)" "offsets\[$a & 3\]" "b\[$a\]" "local\[$a & 3\]" \
                      "(int) ((unsigned) $a % 5u)" "(int) ((size_t) $a % (size_t) (n + 1))" \
                      "(int) ((unsigned) $a + (unsigned) lo)" "($a ^ 1)"]
        return [list $form [expr {$most + 260}]]
    }
    if {[wild 20] && $a_bound * $b_bound < 20000} { return [list "($a * $b)" [expr {$a_bound * $b_bound}]] }
    if {[chance 25] && $a_bound < 1000} { return [list "($a * [pick 2 -1 3])" [expr {$a_bound * 3}]] }
    list "($a [pick + + -] $b)" [expr {$a_bound + $b_bound}]
}

proc near {} {
    if {![llength $::counters] || [chance 10]} { return [pick 0 1 lo "n - 1"] }
    string cat "(int) " [pick {*}$::counters] [pick "" "" "" " - 1" " + 1" " + lo"]
}

proc subscript {} {
    if {[wild 50]} { return [lindex [number] 0] }
    if {[llength $::counters] > 1 && [chance 70]} {
        set row [lindex $::counters end-1][pick "" "" " - 1" " + 1"]
        set column [lindex $::counters end][pick "" "" " - 1" " + 1"]
        if {[chance 25]} { lassign [list $column $row] row column }
        return "(int) ($row) * [pick ld ld {(ld + 2)} g->ld 40] + (int) ($column)"
    }
    near
}

proc condition {{depth 1}} {
    if {!$::is_wild} { return "[near] [pick < > <= >=] [pick 0 1 n lo {n - 1}]" }
    set a [lindex [number $depth] 0]
    set b [lindex [number $depth] 0]
    set test [pick "$a [pick < <= > >= == !=] $b" "$a [pick < > !=] $b" "(unsigned) $a < (unsigned) n" \
                  "(size_t) $a [pick < >=] (size_t) m" "b\[[near]\] > 7" "p != q" "!$a"]
    if {$depth > 0 && [chance 25]} { return "($test [pick && ||] [condition 0])" }
    return $test
}

proc pointer {} {
    if {[wild 45]} {
        return [pick p p q "s.p" "g->next->u" "table_of\[[near] & 1\]" "([condition 0] ? a : g->v)" \
                    "shift (a, [near])" "g->rows\[[lindex [number 1] 0] & 15\]" scratch]
    }
    if {[llength $::counters] > 1 && [chance 15]} { return "g->rows\[(int) [lindex $::counters 0]\]" }
    pick a a a "g->u" "g->v" "global_pointer"
}

proc place {} {
    if {[wild 15]} {
        return [pick "table\[[lindex [number] 0] & 63\]" "g->cells\[[near] & 3\].bins\[[lindex [number 1] 0] & 7\]" \
                    "g->cells\[[near] & 3\].total" "local\[[near] & 3\]" "g->sizes->n" global_count]
    }
    return "[pointer]\[[subscript]\]"
}

proc loop {depth} {
    set i i[llength $::counters]
    set n [count]
    set outer [expr {[llength $::counters] ? "(int) [lindex $::counters end]" : "lo"}]
    set forms [list "int $i = 0; $i < $n; $i++" "int $i = lo; $i < hi; $i++" \
                   "int $i = 1; $i < $n - 1; $i++" "long $i = $n - 1; $i >= 0; $i--" \
                   "size_t $i = 0; $i < (size_t) $n; ++$i" "unsigned $i = 0; $i < (unsigned) $n; $i++" \
                   "int $i = $outer; $i < $n; $i++" "int $i = 0; $i <= $outer; $i++" "int $i = lo; $i <= hi; $i += 2"]
    if {[wild 50]} {
        set forms [list "size_t $i = $n; $i-- > 0;" "unsigned $i = n - 1; $i < (unsigned) n; $i--" \
                       "int $i = 0; $i != n; $i++" "int $i = lo; $i < hi; $i += m + 1" \
                       "int $i = hi; $i > lo; $i -= m + 1" "short $i = 0; $i < $n; $i++" \
                       "unsigned char $i = n; $i != 0; $i--" "int $i = 1; $i < $n; $i *= 2" \
                       "int $i = 0; $i < $n && [condition 0]; $i++" "int $i = 0; $i < $n; $i += 1 + (b\[$i\] & 1)" \
                       "int $i = b\[$outer\]; $i < b\[$outer + 1\]; $i++" \
                       "int $i = $outer; $i < $outer + 3 && $i < n; $i++" "int $i = 0; $i < $n; $i++, p++" \
                       do while pointer]
    }
    set form [pick {*}$forms]
    set body {
        lappend ::counters $i
        incr ::loops
        statements [expr {$depth + 1}]
        incr ::loops -1
        set ::counters [lrange $::counters 0 end-1]
    }
    switch $form {
        do { block "" { emit "int $i = 0;"; block do $body " while (++$i < $n);" } }
        while { block "" { emit "int $i = -1;"; block "for (;;)" "emit {if (++$i >= $n) break;}; $body" } }
        pointer {
            block "for (int *r$i = a + lo, *e$i = r$i + n; r$i [pick != <] e$i; r$i++)" \
                "emit {int $i = (int) (r$i - a) & 15; sum += *r$i;}; $body"
        }
        default { block "for ($form)" $body }
    }
}

proc change {} {
    set small [pick 1 1 2 -1 "(b\[[near]\] & 1)"]
    pick "x++;" "x += $small;" "y -= $small;" "x = [near];" "y = x;" "k = b\[[near]\];" \
        "if (++k >= n) k = 0;" "p += $small;" "q++;" "*p++ = 3;" "sum += *--q;" "a\[x++\] = 1;" \
        "p = [pointer] + [near];" "q = p;" "{ int *t = p; p = q; q = t; }" \
        "{ int *t = g->u; g->u = g->v; g->v = t; }" "g->u = p;" "g->rows\[[near] & 15\] = q;" \
        "s.p = [pointer];" "s.p += $small;" "s = pair_of (q, [near]);" "k = s.k & 15;" "step (&x, $small);" \
        "redirect (&p, [pointer]);" "table_of\[[near] & 1\] = [pointer];" "g->nx = b\[2\] & 7;" \
        "g = g->next;" "global_pointer = q;" "{ struct grid copy = *g; copy.u\[[near]\] = copy.nx & 15; }" \
        "memcpy (&s, &g->pair, sizeof s);" "local\[[near] & 3\] = [near] & 15;"
}

proc statement {depth} {
    set has_room [expr {[llength $::counters] < $::deepest && $depth < 4}]
    if {$has_room && [chance [expr {$depth == 0 ? 70 : 45}]]} { return [loop $depth] }
    if {$depth < 4 && [chance [expr {$::is_wild ? 20 : 8}]]} {
        block "if ([condition])" { statements [expr {$depth + 1}] }
        if {[chance 40]} { block else { statements [expr {$depth + 1}] } }
    } elseif {[wild 35]} {
        emit [change]
    } elseif {[wild 12]} {
        emit "if ([condition]) [expr {$::loops && [chance 75] ? [pick break continue] : [pick return {goto done}]}];"
    } elseif {$depth < 3 && [wild 5]} {
        block "switch ([near] & 3)" {
            foreach label {"case 0" "case 2" default} {
                block $label: { statement 4 }
                if {[chance 60]} { emit "break;" }
            }
        }
    } elseif {[llength $::counters] < 2 && [llength $::helpers] && [chance 30]} {
        emit "[pick {*}$::helpers] ([count], m, [pick lo 0 hi], hi, ld, [pointer] + [near], b, g);"
    } elseif {[wild 6]} {
        emit [pick "memset (&[pointer]\[[near]\], 0, [count] * sizeof (int));" \
                  "memmove (&[pointer]\[[near]\], b + [near], [count] * sizeof (int));" \
                  "sum += recurse ([pointer], [count]);" "retry ([pointer], [count]);"]
    } else {
        set read [pick "b\[[subscript]\]" [place]]
        emit [pick "[place] = ($read + 1) & 15;" "[place] = $read & 15;" "sum += $read;"]
    }
}

proc statements {depth} {
    for {set left [expr {1 + [below [expr {$::is_wild ? 3 : 2}]]}]} {$left > 0} {incr left -1} {
        statement $depth
    }
}

proc function {prefix name deepest} {
    lassign [list {} 0 $deepest] ::counters ::loops ::deepest
    block "$prefix void $name (PARAMETERS)" {
        emit "unsigned sum = 0;"
        if {$::is_wild} { emit "WILD_LOCALS;" }
        block "" { statements 0 }
        if {$::is_wild} { emit "done: ;" }
        emit "KEEP (sum);"
    }
}

lassign $argv first count
set code "#include \"oracle.h\"\n"
set indent 0
for {set seed $first} {$seed < $first + $count} {incr seed} {
    seed_choices $seed
    set is_wild [expr {$seed % 2}]
    set helpers {}
    for {set i [below 3]} {$i > 1} {incr i -1} {
        function static helper_$seed 2
        lappend helpers helper_$seed
    }
    function "__attribute__ ((task)) static" body_$seed 3
    lappend bodies "{ $seed, body_$seed }"
}
puts "${code}static const struct body bodies\[\] = { [join $bodies {, }] };"
puts "int main (void) { return try_bodies (bodies, $count); }"
