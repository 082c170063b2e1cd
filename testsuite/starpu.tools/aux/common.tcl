# SPDX-License-Identifier: GPL-3.0-or-later
# What the drivers of this folder share.

set aux [file normalize $srcdir/$subdir/aux]
set scale_output "3 6 9 12\n"

# The options that compile a .c file as each language, with the plugin.
set compilers [dict create c [list $STARPU_GCC] c++ [list $STARPU_GXX -x c++]]

# Check that COMMAND succeeds, prints OUTPUT and is otherwise silent.  ARGS are
# for starpu_exec.  The programs here check that a worker runs their tasks, so
# short calls must not stay in the caller.
proc check_prints {name output command args} {
    set result [starpu_exec [list env STARPU_GCC_GRAIN=0 {*}$command] {*}$args]
    dict with result {}
    starpu_check "$::subdir/$name" \
        {$status eq "0" && $stdout eq $output && $stderr eq ""}
}

proc check_silent {name command args} {
    check_prints $name "" $command {*}$args
}

# Check that COMMAND fails with a message that matches PATTERN.
proc check_refused {name pattern command args} {
    set result [starpu_exec $command {*}$args]
    dict with result {}
    starpu_check "$::subdir/$name" {$status eq "1" && [regexp -- $pattern $stderr]}
}

# Check that TEXT matches each of the regular expressions ARGS.
proc check_matches {name text args} {
    foreach pattern $args {
        starpu_check "$::subdir/$name: $pattern" {[regexp -- $pattern $text]}
    }
}

# Return the number of the line of PATH that bears the comment MARK.
proc marked_line {path mark} {
    set lines [split [starpu_read_file $path] \n]
    set index [lsearch -regexp $lines "/\\* $mark \\*/"]
    if {$index < 0} { error "$path has no line marked $mark" }
    return [expr {$index + 1}]
}

# Whether there is an OpenCL device; if not, the test NAME is unsupported.
proc require_opencl {name} {
    set reason [starpu_missing opencl]
    if {$reason ne ""} { unsupported "$::subdir/$name: $reason" }
    return [expr {$reason eq ""}]
}

# Return the variables that send tasks to the OpenCL device.
proc opencl_settings {} {
    set settings {STARPU_GCC_TARGET opencl}
    dict set settings STARPU_HOME [starpu_fresh_home opencl $settings]
}

proc read_bytes {path} {
    set channel [open $path rb]
    set bytes [read $channel]
    close $channel
    return $bytes
}

proc write_bytes {path bytes} {
    file mkdir [file dirname $path]
    set channel [open $path wb]
    puts -nonewline $channel $bytes
    close $channel
}

# Check that COMMAND fails with an error that matches PATTERN, at the line of
# SOURCE that is marked MARK.  ARGS are for starpu_exec.
proc check_stops {name source mark pattern command args} {
    set result [starpu_exec $command -timeout 30 {*}$args]
    dict with result {}
    # An OpenCL driver's compiler may have printed something first.
    set message [string range \n$stderr [string first \n$source: \n$stderr]+1 end]
    set prefix "$source:[marked_line $source $mark]: starpu-gcc: error: "
    starpu_check "$::subdir/run-time error: $name" {
        [string is digit $status] && $status > 0 && $status < 124
        && [string first $prefix $message] == 0
        && [regexp -- $pattern [string range $message [string length $prefix] end]]
        && [regexp -all {starpu-gcc: error} $stderr] == 1
        && ![regexp {\[starpu\]|Assertion} $stderr]
    }
}
