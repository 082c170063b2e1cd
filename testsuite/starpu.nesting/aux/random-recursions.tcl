# SPDX-License-Identifier: GPL-3.0-or-later
# Usage: expect random-recursions.tcl SEED COUNT
#
# Print a program with COUNT random recursive tasks.  Each works on a range of
# two arrays, calls itself and the task before it on parts of that, and uses the
# results in many ways.  The program prints a line for each.

lassign $argv first count

proc random {limit} {
    set ::state [expr {($::state * 6364136223846793005 + 1442695040888963407) % 2**64}]
    return [expr {($::state >> 33) % $limit}]
}

proc pick {args} { lindex $args [random [llength $args]] }

# The ways to give a task its range: its parameters, the range's start and end
# in its body, and the arguments for the part from $from to $to of $x and $y.
set styles {
    {{unsigned *a, unsigned *b, int lo, int hi} lo hi {$x, $y, $from, $to}}
    {{unsigned *a, unsigned *b, size_t lo, size_t hi} lo hi {$x, $y, $from, $to}}
    {{unsigned *a, unsigned *b, unsigned lo, unsigned hi} lo hi {$x, $y, $from, $to}}
    {{unsigned *a, unsigned *b, int lo, int last} lo {(last + 1)} {$x, $y, $from, $to - 1}}
    {{unsigned *a, unsigned *b, long n} 0 n {$x + $from, $y + $from, $to - $from}}
    {{unsigned *a, unsigned *end, unsigned *b} 0 {(end - a)} {$x + $from, $x + $to, $y + $from}}
}

# A part of the range.  In a wild task it may stick out.
proc part {} {
    set parts [list "$::lo mid" "mid $::hi" "$::lo mid" "mid $::hi" "(mid+1) $::hi"]
    set chosen [pick {*}[string map {"(last + 1)" (last+1) "(end - a)" (end-a)} $parts]]
    if {$::is_wild && [random 4] == 0} {
        lset chosen [random 2] [pick (mid-2) (mid+2) ($::lo-1)]
        lset chosen 1 "([lindex $chosen 0]+[random 4])"
    }
    return $chosen
}

proc call {} {
    set callee [expr {$::seed > $::first && [random 5] == 0 ? $::seed - 1 : $::seed}]
    lassign [part] from to
    lassign [pick {a b} {a b} {a b} {b a}] x y
    return "task_$callee (depth - 1, [subst [lindex $::style_of($callee) 3]])"
}

proc element {} {
    return "[pick a b]\[[pick mid $::lo "$::hi - 1"]\]"
}

proc statement {} {
    set place [pick x y "r\[[random 3]\]" sum]
    lassign [part] from to
    switch [random 14] {
        0 - 1 { return "$place = [call];" }
        2 - 3 { return "$place [pick += -= *=] [call];" }
        4 { return "[element] [pick = += ^=] [call];" }
        5 { return "[call];" }
        6 { return "{ unsigned t = [call]; x = x * 3 + t; }" }
        7 { return "y = peek (r) * 5 + leaf (y); r\[[random 3]\]++;" }
        8 { return "for (int i = 0; i < 2; i++) sum += leaf (i + x) / 3.0, r\[i\] += [call];" }
        9 { return "for (long i = $from; i < (long) $to; i++) [pick a b]\[i\] += [pick a b]\[i\] * 3 + 1;" }
        10 { return "x += [element];" }
        11 { return "[element] = [pick x y {r[1]}];" }
        12 { return "if ([pick x y mid] & 1) y ^= [call];" }
        13 { return [pick "x = leaf (x) - leaf (y) * 2 + peek (r);" "bump (&y);" "total = total * 3 + x;"] }
    }
}

puts {#include <stdio.h>
#include <stdlib.h>
#define TASK __attribute__ ((task)) static
enum { SIZE = 256, START = 100 };
static unsigned arrays[2][SIZE], total;
TASK unsigned leaf (unsigned x) { return x % 101 + 1; }
TASK unsigned peek (const unsigned *r) { return r[0] ^ r[1] * 7 ^ r[2] * 11; }
TASK void bump (unsigned *p) { *p = *p * 5 + 1; }
static void show (int seed, unsigned hash) {
  for (int i = 0; i < 2 * SIZE; i++)
    hash = hash * 31 + arrays[i / SIZE][i % SIZE];
  printf ("%d %u %u\n", seed, hash, total);
}}

for {set seed $first} {$seed < $first + $count} {incr seed} {
    set state [expr {$seed * 7919}]
    random 2
    set is_wild [expr {$seed % 3 == 0}]
    lassign [set style_of($seed) [pick {*}$styles]] parameters lo hi
    puts "TASK unsigned task_$seed (int depth, $parameters) {"
    puts "  if ($hi <= $lo) return 1;"
    puts "  if (depth == 0 || $hi - $lo < 2) return [pick a b]\[$lo\]++;"
    puts "  unsigned x = depth, y = 2, r\[3\] = { 1, 2, 3 };\n  double sum = 0.5;"
    puts "  __typeof__ (+$hi) mid = [pick "($lo + $hi) / 2" "$lo + ($hi - $lo) / 3" \
        "$lo + (($hi - $lo) >> 1)" "$hi - 1" "$lo + a\[$lo\] % ($hi - $lo)"];"
    for {set i [expr {2 + [random 4]}]} {$i > 0} {incr i -1} {
        puts "  [statement]"
    }
    puts "  return x + y * 3 + r\[0\] * r\[1\] + r\[2\] + (sum > 1e3) + (sum < 7 ? 0 : (unsigned) (1e6 / sum));\n}"
}

puts "int main (void) {\n  unsigned one, two;"
for {set seed $first} {$seed < $first + $count} {incr seed} {
    set x {arrays[0]}
    set y {arrays[1]}
    foreach {from to result} {START {(START + 23)} one {(START + 23)} {(START + 40)} two} {
        puts "  $result = task_$seed (4, [subst [lindex $style_of($seed) 3]]);"
    }
    puts "  show ($seed, one * 3 + two);"
}
puts "}"
