/* The table of the known library.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include <fnmatch.h>
#include <sstream>

#include "library/table.h"

namespace starpu_gcc
{

namespace
{

/* An exact name wins, and otherwise the first pattern that matches.  */
// clang-format off
const known_function known_functions[] = {
  /* Allocation.  */
  { "malloc calloc aligned_alloc memalign valloc alloca alloca_with_align* "
    "stack_save mmap malloc_usable_size _Zn[wa]m _Zn[wa]mSt11align_val_t* "
    "_Zn[wa]mRKSt9nothrow_t",
    "*" },
  { "posix_memalign", "x" },
  { "free", "F" },
  { "realloc reallocarray", "R" },
  { "munmap _Zd[la]Pvm _Zd[la]PvmSt11align_val_t", "en" },
  { "_Zd[la]Pv _Zd[la]PvSt11align_val_t* _Zd[la]PvRKSt9nothrow_t", "D*" },
  { "stack_restore", "k" },

  /* Bytes and C strings.  */
  { "memcpy memmove mempcpy __memcpy_chk __memmove_chk __mempcpy_chk", "wrn" },
  { "bcopy", "rwn" },
  { "memset __memset_chk", "w-n" },
  { "bzero explicit_bzero", "wn" },
  { "memcmp memcmp_eq bcmp", "rrn" },
  { "memchr memrchr", "r-n" },
  { "_ZSt11_Hash_bytesPKvmm", "rn" },
  { "strlen strdup strchr strrchr strchrnul index rindex atoi atol atoll "
    "atof getenv perror",
    "s" },
  { "strnlen strndup", "bn" },
  { "strcmp strcmp_eq strcasecmp strcoll strstr strcasestr strspn strcspn "
    "strpbrk",
    "ss" },
  { "strncmp strncmp_eq strncasecmp", "bbn" },
  { "strcpy stpcpy __strcpy_chk __stpcpy_chk", "c-" },
  { "strcat __strcat_chk strncat __strncat_chk", "a-" },
  { "strncpy stpncpy __strncpy_chk", "wbn" },
  { "strtod strtof strtold strtol strtoll strtoul strtoull strtoimax "
    "strtoumax",
    "sx" },
  { "strerror tolower toupper isalnum isalpha isblank iscntrl isdigit "
    "isgraph islower isprint ispunct isspace isupper isxdigit",
    "" },

  /* Standard input and output.  */
  { "printf", "1p" },
  { "__printf_chk", "1-p" },
  { "fprintf", "fp" },
  { "__fprintf_chk", "f-p" },
  { "sprintf", "op" },
  { "__sprintf_chk", "o--p" },
  { "snprintf", "wnp" },
  { "__snprintf_chk", "wn--p" },
  { "vprintf", "1l-" },
  { "__vprintf_chk", "1-l-" },
  { "vfprintf", "fl-" },
  { "__vfprintf_chk", "f-l-" },
  { "vsnprintf", "wnl-" },
  { "__vsnprintf_chk", "wn--l-" },
  { "scanf", "0q" },
  { "fscanf", "fq" },
  { "sscanf", "sq" },
  { "puts", "1s" },
  { "putchar", "1" },
  { "getchar", "0" },
  { "fputs", "sf" },
  { "fputc putc ungetc", "-f" },
  { "fgetc getc __uflow __overflow fflush feof ferror clearerr "
    "fileno ftell ftello fseek fseeko rewind",
    "f" },
  { "fopen rename", "2ss" },
  { "fclose", "2f" },
  { "open creat remove unlink mkdir rmdir truncate chdir access", "2s*" },
  { "close dup dup2 tmpfile", "2" },
  { "freopen", "2ssf" },
  { "stat lstat", "2sx" },
  { "fdopen", "ds" },
  { "system popen pclose", "2s*", STARPU_GCC_UNKNOWN_CODE },
  { "fgets", "wnf" },
  { "__fgets_chk", "w-nf" },
  { "fread", "wnnf" },
  { "__fread_chk", "w-nnf" },
  { "fwrite", "rnnf" },
  { "read pread __read_chk", "dwn" },
  { "write pwrite", "drn" },
  { "lseek fsync fdatasync ftruncate", "d" },

  /* Numbers, chance and sleep.  The rest of libm takes no pointer.  */
  { "frexp frexp[fl] modf modf[fl] lgamma_r lgamma[fl]_r", "-x" },
  { "remquo remquo[fl]", "--x" },
  { "sincos sincos[fl]", "-xx" },
  { "nan nan[fl]", "s" },
  { "rand srand random srandom", "3" },
  { "[dlm]rand48 srand48", "4" },
  
  { "div ldiv lldiv abs labs "
    "llabs sleep usleep sched_yield thrd_yield getpid pthread_self sysconf "
    "omp_get_thread_num omp_get_num_* omp_get_max_threads omp_in_parallel",
    "" },
  { "rand_r", "x" },
  { "localtime gmtime ctime asctime", "5g" },
  { "nanosleep thrd_sleep clock_nanosleep", "*" },

  /* What the compiler calls for itself.  */
  { "va_start va_end va_copy eh_pointer eh_filter eh_copy_values expect "
    "unreachable return_address frame_address dwarf_cfa setjmp_setup "
    "setjmp_receiver init_trampoline adjust_trampoline __mul?c3 __div?c3 "
    "ia32_pause __cxa_allocate_exception __cxa_free_exception "
    "__cxa_begin_catch __cxa_end_catch __cxa_get_exception_ptr __cxa_atexit "
    "__cxa_thread_atexit __cxa_guard_acquire __dynamic_cast atexit "
    "__cyg_profile_func_* __gcov_* __asan_* __ubsan_* __sanitizer_* "
    "__tsan_func_* __tsan_init __tsan_vptr_update",
    "*" },
  { "__tsan_read[0-9]* __tsan_unaligned_read* __tsan_volatile_read*", "y" },
  { "__tsan_write[0-9]* __tsan_unaligned_write* __tsan_volatile_write*", "z" },
  { "__tsan_read_range", "rn" },
  { "__tsan_write_range", "wn" },

  /* std::string.  A constructor finds no valid object.  */
  { "string::12_Alloc_hider[CD]* string::16_M_get_allocatorEv "
    "string::9_M_createERmm string::12_M_constructEmc string::C[12]Ev "
    "string::C[12]ERKS3_ string::C[12]EmcRKS3_ string::13_M_local_dataEv "
    "string::17_M_use_local_dataEv string::17_S_to_string_view* "
    "string::12__sv_wrapperC* const-string::13_M_local_dataEv "
    "const-string::16_M_get_allocatorEv const-string::13get_allocatorEv "
    "const-string::8max_sizeEv _ZNSaIcE[CD]*", "*" },
  { "string::7_M_dataE* string::9_M_lengthEm string::11_M_capacityEm", "x*" },
  { "string::4dataEv string::5beginEv string::3endEv string::ixEm "
    "string::2atEm string::4backEv string::5frontEv const-string::7_M_dataEv "
    "const-string::11_M_is_localEv const-string::4sizeEv "
    "const-string::6lengthEv const-string::5emptyEv const-string::8capacityEv "
    "const-string::4dataEv const-string::5c_strEv const-string::5beginEv "
    "const-string::3endEv const-string::ixEm const-string::2atEm "
    "const-string::4backEv const-string::5frontEv "
    "const-string::cvSt17basic_string_view* const-string::8_M_checkE* "
    "const-string::8_M_limitE* const-string::15_M_check_lengthE* "
    "const-string::11_M_disjunctE*", "g*" },
  { "string::C[12]EPKcRKS3_", "-s-" },
  { "string::C[12]EPKcmRKS3_ string::12_M_constructILb*", "-rn-" },
  { "string::C[12]ERKS4_*", "-t*" },
  { "string::C[12]EOS4_*", "-T-" },
  { "string::12_M_constructIP* string::13_S_copy_charsEPcP*", "-[]-" },
  { "string::7_S_copyEPcPKcm string::7_S_moveEPcPKcm", "wrn" },
  { "string::9_S_assignEPcmc", "wn" },
  { "string::C* string::12_M_construct* string::*_S_*", "?" },
  { "string::9_M_appendEPKcm string::6appendEPKcm string::6assignEPKcm",
    "Trn" },
  { "string::6appendEPKc string::6assignEPKc string::pLEPKc string::aSEPKc",
    "Ts" },
  { "string::10_M_replaceEmmPKcm string::7replaceEmmPKcm "
    "string::9_M_mutateEmmPKcm string::15_M_replace_cold*",
    "T--rn" },
  { "string::7replaceEmmPKc", "T--s" },
  { "string::7replaceEmmRKS4_", "T--t" },
  { "string::6insertEmPKcm", "T-rn" },
  { "string::6insertEmPKc", "T-s" },
  { "string::6insertEmRKS4_*", "T-t" },
  { "string::9_M_assignERKS4_ string::6assignERKS4_* string::6appendERKS4_* "
    "string::aSERKS4_ string::pLERKS4_",
    "Tt" },
  { "string::aSEOS4_ string::6assignEOS4_ string::4swapERS4_", "TT" },
  { "string::*", "T" },
  { "const-string::*find*EPKcmm", "tr-n" },
  { "const-string::*find*EPKcm const-string::7compareEPKc", "ts" },
  { "const-string::*find*ERKS4_m const-string::7compareERKS4_", "tt" },
  { "const-string::7compareEmmPKc", "t--s" },
  { "const-string::7compareEmmRKS4_*", "t--t" },
  { "const-string::*", "t" },

  /* Containers.  A call that uses one link uses all of memory, so a guard need
     name only one.  */
  { "_ZSt18_Rb_tree_??crement*", "g" },
  { "_ZSt29_Rb_tree_insert_and_rebalance*", "-x-x" },
  { "_ZSt2?_Rb_tree_*", "xx" },
  { "_ZNSt8__detail15_List_node_base*", "x*" },
  { "_ZNKSt8__detail20_Prime_rehash_policy*", "x*" },

  /* Streams.  */
  { "_ZNSolsE[a-z] _ZNSolsEPKv _ZNSo9_M_insertI* _ZNSo3putEc _ZNSo5flushEv "
    "_ZNSo5tellpEv _ZSt4endlIc* _ZSt5flushIc* "
    "_ZStlsISt11char_traitsIcEE*ES5_[ach] "
    "_ZStlsIcSt11char_traitsIcEE*St*_Set* "
    "_ZStlsIcSt11char_traitsIcEE*St14_Resetiosflags", "u*" },
  { "_ZNSt14basic_ofstreamIc*D1Ev", "2u" },
  { "_ZNSt14basic_ifstreamIc*D1Ev", "2i" },
  { "_ZSt16__ostream_insertIc* _ZNSo5writeEPKcl", "urn" },
  { "_ZStlsISt11char_traitsIcEE*ES5_PK[ach]", "us" },
  { "_ZStlsIcSt11char_traitsIcESaIcEE*__cxx1112basic_string*", "ut" },
  { "_ZNSolsEPF*", "um" },
  { "_ZNSirsER[a-z] _ZNSi10_M_extractI* _ZNSi3getERc", "ix" },
  { "_ZNSi4readEPcl _ZNSi7getlineEPcl*", "iwn" },
  { "_ZSt7getlineIc*__cxx1112basic_string* _ZStrsIc*__cxx1112basic_string*",
    "iT" },
  { "_ZNSi3getEv _ZNSi4peekEv _ZNSi6ignoreE* _ZNKSi6gcountEv", "i" },
  { "_ZNSt7__cxx111?basic_*string[sb]*Ic*C[12]ERKNS_12basic_string*", "-t" },
  { "_ZNSt7__cxx111?basic_*string[sb]*Ic*C[12]EONS_12basic_string*", "-T" },
  { "_ZNSi5seekgE* _ZNSi5tellgEv _ZNSi5ungetEv _ZNSi7putbackEc", "i*" },
  { "_ZNSo5seekpE*", "u*" },
  { "_ZNSt1?basic_*fstreamIc*C1EPKc* _ZNSt1?basic_*f*Ic*4openEPKc*", "2-s" },
  { "_ZNSt1?basic_*fstreamIc*C1ERKNSt7__cxx11* "
    "_ZNSt1?basic_*f*Ic*4openERKNSt7__cxx11*", "2-t" },
  { "_ZNSt1?basic_*f*Ic*5closeEv _ZNSt1?basic_*f*Ic*D[12]Ev", "2*" },
  { "_ZNSt9basic_iosIc*5clearE* _ZNSt9basic_iosIc*8setstateE* "
    "_ZNSt7__cxx111?basic_*stringstreamIc*D1Ev", "x*" },
  { "_ZNKSt9basic_iosIc* _ZNKSt7__cxx111?basic_*string[sb]*Ic*3strEv "
    "_ZNKRSt7__cxx111?basic_*string[sb]*Ic*3strEv", "g*" },
  { "_ZNSt8ios_base[CD]* _ZNSt8ios_base4Init* _ZNSt6locale[CD][12]Ev "
    "_ZNSt9basic_iosIc*4initE* _ZNKSt5ctypeIcE13_M_widen_initEv "
    "_ZNS[iod][CD]* _ZNSt7__cxx111?basic_*stringstreamIc*C1Ev "
    "_ZNSt7__cxx111?basic_*stringstreamIc*C1ESt13_Ios_Openmode "
    "_ZNSt7__cxx1115basic_stringbufIc*7_M_syncE* "
    "_ZNSt7__cxx1115basic_stringbufIc*_M_stringbuf_initE* "
    "_ZNSt1?basic_*f*Ic*C[12]Ev _ZNSt1?basic_*f*Ic*7is_openEv "
    "_ZNSt12__basic_fileIcED* _ZNKSt12__basic_fileIcE7is_openEv _ZSt5fixed* "
    "_ZSt10scientific* _ZSt3hexR* _ZSt3decR* _ZSt4leftR* _ZSt5rightR* "
    "_ZSt9boolalpha*", "*" },

  /* StarPU orders its own tasks, and our runtime its own work.  */
  { "starpu_task_insert starpu_insert_task starpu_task_build", "-v" },
  { "starpu_task_create starpu_task_submit starpu_task_declare_deps* "
    "starpu_task_n* starpu_tag_declare_deps* starpu_tag_notify_from_apps "
    "starpu_pause starpu_resume starpu_is_initialized starpu_worker_get_* "
    "_starpu_worker_get_* starpu_*_worker_get_count starpu_data_acquire* "
    "starpu_data_release* starpu_gcc_get_rank* starpu_gcc_codelet_at "
    "starpu_gcc_enter_block starpu_gcc_leave_block starpu_gcc_admit_signals "
    "starpu_gcc_note_threads starpu_gcc_end_of_scope "
    "starpu_gcc_*_bin starpu_gcc_merge_bins starpu_gcc_refuse_step "
    "MPI_Comm_rank MPI_Comm_size",
    "*" },
  { "starpu_gcc_handle_at starpu_gcc_note_acquire", "*", {}, true },

  /* These wait for all calls.  */
  { "clock clock_gettime gettimeofday time times timespec_get getrusage "
    "omp_get_wtime MPI_Wtime starpu_timing_now ia32_rdtsc* "
    "_ZNSt6chrono3_V212s*_clock3nowEv",
    "*", STARPU_GCC_READ_CLOCK },
  { "__atomic_* __sync_* __tsan_atomic* pthread_mutex_* pthread_rwlock_* "
    "pthread_spin_* pthread_cond_* pthread_barrier_* sem_* mtx_* cnd_* "
    "omp_*_lock __cxa_guard_release _ZNSt18condition_variable* "
    "_ZNSt28__atomic_futex_unsigned_base*",
    "*", STARPU_GCC_SYNCHRONIZE },
  { "GOMP_* GOACC_* pthread_create pthread_once pthread_exit thrd_create "
    "thrd_exit _ZNSt6thread15_M_start_thread*",
    "*", STARPU_GCC_SYNCHRONIZE, true },
  { "longjmp _longjmp siglongjmp __longjmp_chk nonlocal_goto unwind_resume "
    "__cxa_throw __cxa_rethrow _ZSt*__throw_*",
    "*", STARPU_GCC_UNWIND },
  { "exit _exit _Exit quick_exit err errx", "!*" },
  { "abort trap __assert_fail MPI_Abort _ZSt9terminatev "
    "_ZSt21__glibcxx_assert_fail*",
    "*", STARPU_GCC_EXIT },
};
// clang-format on

const known_function mathematics = { "", "" };

const known_function *
look_up (const std::string &name)
{
  static std::unordered_map<std::string, const known_function *> exact;
  static std::vector<std::pair<std::string, const known_function *>> patterns;
  if (exact.empty ())
    for (const known_function &each : known_functions)
      {
        std::istringstream names (each.names);
        for (std::string one; names >> one;)
          if (one.find_first_of ("*?[") == std::string::npos)
            exact.emplace (one, &each);
          else
            patterns.emplace_back (one, &each);
      }

  if (auto found = exact.find (name); found != exact.end ())
    return found->second;
  for (const auto &[pattern, entry] : patterns)
    if (fnmatch (pattern.c_str (), name.c_str (), 0) == 0)
      return entry;
  return nullptr;
}

const known_function *
classify (tree function)
{

  std::string name = plain_name (function);
  if (!(fndecl_built_in_p (function) || DECL_IN_SYSTEM_HEADER (function)
        || DECL_ARTIFICIAL (function) || name[0] == '_'
        || name.rfind ("starpu_", 0) == 0))
    return nullptr;
  if (const known_function *found = look_up (name))
    return found->arguments[0] == '?' ? nullptr : found;
  const char *file = DECL_SOURCE_FILE (function);
  for (const char *header : { "*/math.h", "*/bits/*mathcalls*.h" })
    if (file && DECL_EXTERNAL (function) && fnmatch (header, file, 0) == 0)
      return &mathematics;
  return nullptr;
}

}

std::string
plain_name (tree function)
{
  std::string name = IDENTIFIER_POINTER (fndecl_built_in_p (function)
                                             ? DECL_NAME (function)
                                             : DECL_ASSEMBLER_NAME (function));
  static const std::pair<std::string, const char *> prefixes[]
      = { { "*", "" },
          { "__builtin_", "" },
          { "__isoc99_", "" },
          { "__isoc23_", "" },
          { "_ZNSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEE",
            "string::" },
          { "_ZNKSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEE",
            "const-string::" } };
  for (const auto &[prefix, replacement] : prefixes)
    if (name.rfind (prefix, 0) == 0)
      name.replace (0, prefix.size (), replacement);
  for (std::string suffix : { "_unlocked", "64" })
    if (name.size () > suffix.size ()
        && name.compare (name.size () - suffix.size (), suffix.size (), suffix)
               == 0)
      name.resize (name.size () - suffix.size ());
  return name;
}

const known_function *
find_known (tree function, bool is_own)
{
  if (is_own)
    return nullptr;
  static std::unordered_map<unsigned, const known_function *> classified;
  auto [found, is_new] = classified.try_emplace (DECL_UID (function));
  if (is_new)
    found->second = classify (function);
  return found->second;
}

}
