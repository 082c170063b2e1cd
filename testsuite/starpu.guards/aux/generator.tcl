# SPDX-License-Identifier: GPL-3.0-or-later
# Random programs with no `wait', that mix calls with all that a host does.  Each
# is one function, which depends only on its seed and its language.

namespace eval whole {
    variable state
    variable is_cxx
    variable names
}

# A number from 0 up to LIMIT.
proc whole::below {limit} {
    variable state
    set state [expr {($state * 6364136223846793005 + 1442695040888963407) % 2**64}]
    expr {($state >> 33) % $limit}
}

proc whole::choose {options} { lindex $options [below [llength $options]] }

proc whole::new_name {} {
    variable names
    return v[incr names]
}

# A pointer to COUNT elements of one of ARRAYS, each a kind, a name and a length.
proc whole::slice {arrays count} {
    lassign [choose $arrays] kind name length
    set start [expr {[below 3] == 0 ? 0 : [below [expr {$length - $count + 1}]]}]
    if {$kind eq "vector"} { append name ".data ()" }
    if {$kind eq "owner"} { append name ".get ()" }
    return "($name + $start)"
}

# Return a new array, and the statements that begin and end its life.
proc whole::declare {} {
    variable is_cxx
    set name [new_name]
    set length [expr {32 + [below 200]}]
    set kinds {local static heap variable member}
    if {$is_cxx} { lappend kinds vector vector owner }
    set kind [choose $kinds]
    set end ""
    switch $kind {
        local { set begin "word $name\[$length\];" }
        static { set begin "static word $name\[$length\];" }
        variable { set begin "word $name\[$length + h % 2\];" }
        member {
            set begin "struct { word tag, cells\[$length\]; } $name;"
            append name .cells
        }
        heap {
            set begin "word *$name = (word *)malloc ($length * sizeof (word));"
            set end "free ($name);"
        }
        vector { set begin "std::vector<word> $name ($length);" }
        owner { set begin "std::unique_ptr<word\[\]> $name (new word\[$length\]);" }
    }
    set array [list $kind $name $length]
    set all [slice [list $array] $length]
    append begin "\n" [choose [list "fill (SLICE ($all, $length), h);" \
        "for (int i = 0; i < $length; i++) $all\[i\] = h + i;"]]
    list $array $begin $end
}

# In these, X and Y point to N elements, C is a number and S a variable.
set whole::calls {
    {fill (SLICE (X, N), C);}
    {fill (SLICE (X, N), h);}
    {fill_by_pointer (SLICE (X, N), C);}
    {fill_elsewhere (X, N, C);}
    {mix (SLICE (X, N), SLICE (Y, N));}
    {mix (SLICE (X, N), SLICE (Y, N));}
    {total (SLICE (X, N), GIVE (S));}
    {total (SLICE (X, N), GIVE (S));}
    {for (int b = 0; b < 3; b++) fill (SLICE (X + 4 * b, 4), C + b);}
}

set whole::host_statements {
    {h = h * 31 + S;}
    {S += C;}
    {h = h * 31 + X[N - 1];}
    {X[C % N] = h;}
    {X[h % N] += Y[h / 7 % N];}
    {if (h & 4) h += X[1]; else Y[2] = C;}
    {((unsigned char *)X)[4 * N - 1] ^= 1;}
    {for (int i = 0; i < N; i++) h = h * 3 + X[i];}
    {for (int i = 0; i < N - (int)(h % 3); i++) X[i] = Y[i] + C;}
    {for (int i = N - 1; i >= (int)(h % 2); i--) X[i] ^= i;}
    {for (int i = 0; i < N; i += 3) h += X[i];}
    {for (int i = 0; i < N; i++) if (Y[i] & 2) X[i]++;}
    {for (int i = 0; i < N; i++) X[Y[i] % N]++;}
    {for (const word *p = X; p != X + N; p++) if (h += *p, h % 16 == 0) break;}
    {for (int i = 0; i < 3; i++) for (int j = 0; j <= i; j++) h = 5 * h + X[4 * j + i];}
    {for (int i = 0; i < 3; i++) { h += X[i]; fill (SLICE (X, N), h); }}
    {memmove (X, Y, N * sizeof (word));}
    {memcpy (&S, X, sizeof S);}
    {memset (X, C % 256, (N - h % 2) * sizeof (word));}
    {h += memcmp (X, Y, N * sizeof (word)) == 0;}
    {snprintf ((char *)X, 4 * N, "%u", h % 1000), h += strlen ((char *)X);}
    {qsort (X, N, sizeof (word), compare);}
    {h += read_elsewhere (X, N);}
    {{ struct block copy = *(struct block *)X; *(struct block *)Y = copy; }}
    {total_of_copy (*(struct block *)X, &S);}
    {*(struct block *)X = filled_block (C);}
    {h += filled_block (C).cells[5];}
    {{ word *x = X; *(struct pair *)x = fill_and_return (x, C); }}
    {recover (&S, C);}
    {h += unguarded_read (X, N);}
    {unguarded_write (X, N, C);}
    {{ word seen = unguarded_callback (fill_elsewhere, X, N); h += seen; }}
}

set whole::cxx_statements {
    {h = std::accumulate (X, X + N, h);}
    {std::reverse (X, X + N);}
    {std::sort (X, X + N);}
    {{ std::vector<word> copy (X, X + N); mix (copy, SLICE (Y, N)); }}
    {try { std::vector<word> v (X, X + N); total (v, S); throw 1; } catch (int) {}}
    {try { word a[9]; fill (a, C); total (a, S); h += std::vector<word> ().at (C); } catch (...) {}}
}

proc whole::statement {arrays depth} {
    variable is_cxx
    variable calls
    variable host_statements
    variable cxx_statements
    set choice [below 20]
    if {$choice == 0 && $depth < 2} { return [scope $arrays [incr depth] 4] }
    if {$choice == 1 && $depth < 2} {
        set head [choose {"if (h & 8)" "for (int k = 0; k < 2; k++)"}]
        return "$head [scope $arrays [incr depth] 3]"
    }
    lassign [choose $arrays] kind name length
    if {$choice < 5 && $kind eq "heap"} {
        return "$name = (word *)realloc ($name, [expr {$length + [below 4000]}] * sizeof (word));"
    }
    if {$choice < 5 && $kind eq "vector"} {
        return [string map [list V $name] [choose {
            {V.push_back (h);} {V.reserve (2 * V.capacity ());} {V.shrink_to_fit ();}
            {V.insert (V.begin (), 5);} {std::vector<word> (V).swap (V);}}]]
    }
    set forms [expr {$choice < 12 ? $calls
                     : $choice < 14 && $is_cxx ? $cxx_statements : $host_statements}]
    set count [expr {12 + [below 20]}]
    set text [choose $forms]
    foreach {mark value} [list X [slice $arrays $count] Y [slice $arrays $count] \
                              N $count C [below 1000]u S sums\[[below 2]\]] {
        regsub -all "\\m$mark\\M" $text $value text
    }
    return $text
}

# A block with an array of its own, and COUNT statements.
proc whole::scope {arrays depth count} {
    lassign [declare] array begin end
    lappend arrays $array
    set lines [list "\{" $begin]
    for {set i 0} {$i < $count} {incr i} { lappend lines [statement $arrays $depth] }
    lassign $array - - length
    lappend lines "total (SLICE ([slice [list $array] $length], $length), GIVE (sums\[1\]));"
    join [lappend lines $end "\}"] "\n"
}

proc whole::program {seed} {
    variable state [expr {$seed * 7919}]
    variable names 0
    lassign [declare] array begin end
    lassign $array - - length
    join [list "static void\nprogram_$seed (void)\n\{" "word sums\[2\] = { 0, 0 };" \
              "h = $seed;" $begin [scope [list $array] 0 10] \
              "for (int i = 0; i < $length; i++) h = 3 * h + [slice [list $array] $length]\[i\];" \
              $end "h += sums\[0\] + 5 * sums\[1\];" "REPORT ($seed);" "\}\n"] "\n"
}

# The text of a file with COUNT programs from seed FIRST on, in LANGUAGE.
proc whole::source_file {language first count} {
    variable is_cxx [expr {$language eq "c++"}]
    set text "#include \"programs.h\"\n\n"
    for {set seed $first} {$seed < $first + $count} {incr seed} {
        append text [program $seed] "\n"
        lappend all program_$seed
    }
    append text "RUN_PROGRAMS ([join $all {, }])\n"
}
