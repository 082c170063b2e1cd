# SPDX-License-Identifier: GPL-3.0-or-later
# Print what a test's directives say, as assignments for Bash.
# Usage, at the top of a build tree: expect read-test.tcl TEST

source testsuite/site.exp
foreach name {process directives workers} {
    source $top_srcdir/testsuite/lib/$name.exp
}

# Set the variables that directives use, by running the CUDA driver on no test.
proc starpu_run_tests {action} {}
set srcdir $top_srcdir/testsuite
set subdir starpu.cuda
source $srcdir/$subdir/cuda.exp

set path [file normalize [lindex $argv 0]]
set subdir [file tail [file dirname $path]]

proc quote {word} { return '[string map {' '\\''} $word]' }

proc print_list {name words} {
    puts "$name=([join [lmap word $words {quote $word}]])"
}

set language [expr {[file extension $path] eq ".c" ? "c" : "c++"}]
set test [starpu_read_test $path $language run]
foreach {key value} [dict remove $test env] { set $key $value }

# Whoever runs the bundle decides whether the double is preloaded.
set settings {}
dict for {name value} [dict remove [dict get $test env] LD_PRELOAD] {
    lappend settings $name=$value
}

print_list options [concat $sources $options]
print_list settings $settings
print_list targets $targets
print_list requires $require
puts "status=[expr {$shouldfail ? "failure" : ${exit-status}}]"
puts "has_oracle=[expr {$shouldfail || ${no-oracle} ? "false" : "true"}]"
# Bash's regular expressions lack these escapes.
puts "pattern=[quote [string map {\\d [0-9] \\n \n} $output]]"
