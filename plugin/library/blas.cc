/* The routines of BLAS and LAPACK, and the parts of their arrays that they use.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include <sstream>

#include "library/blas.h"

namespace starpu_gcc
{

namespace
{

// clang-format off
/* Each routine has its names without their precision, and its arguments.  Its
   arrays follow, with semicolons between them.  Each is `r' or `w' for read or
   written, an argument, and sizes.

   With two sizes it is a matrix of those rows and columns, whose leading
   dimension is the next argument.  With one it is a vector, whose increment is
   the next argument; with `1' as a second size there is none, and with `int'
   its elements are integers.  A size is an argument; `a<b', the less of two; or
   `f?a:b', which is `a' if the flag `f' says "not transposed" or "left".  */
const struct { const char *names; const char *arguments; const char *arrays; }
routines[] = {
  { "gemm", "ta tb m n k alpha A lda B ldb beta C ldc",
    "r A ta?m:k ta?k:m; r B tb?k:n tb?n:k; w C m n" },
  { "symm hemm", "side uplo m n alpha A lda B ldb beta C ldc",
    "r A side?m:n side?m:n; r B m n; w C m n" },
  { "syrk herk", "uplo t n k alpha A lda beta C ldc",
    "r A t?n:k t?k:n; w C n n" },
  { "syr2k her2k", "uplo t n k alpha A lda B ldb beta C ldc",
    "r A t?n:k t?k:n; r B t?n:k t?k:n; w C n n" },
  { "trmm trsm", "side uplo t diag m n alpha A lda B ldb",
    "r A side?m:n side?m:n; w B m n" },
  { "gemv", "t m n alpha A lda X incx beta Y incy",
    "r A m n; r X t?n:m; w Y t?m:n" },
  { "symv hemv", "uplo n alpha A lda X incx beta Y incy",
    "r A n n; r X n; w Y n" },
  { "trmv trsv", "uplo t diag n A lda X incx", "r A n n; w X n" },
  { "ger geru gerc", "m n alpha X incx Y incy A lda", "r X m; r Y n; w A m n" },
  { "syr her", "uplo n alpha X incx A lda", "r X n; w A n n" },
  { "syr2 her2", "uplo n alpha X incx Y incy A lda", "r X n; r Y n; w A n n" },
  { "axpy", "n alpha X incx Y incy", "r X n; w Y n" },
  { "copy", "n X incx Y incy", "r X n; w Y n" },
  { "swap", "n X incx Y incy", "w X n; w Y n" },
  { "rot", "n X incx Y incy c s", "w X n; w Y n" },
  { "scal", "n alpha X incx", "w X n" },
  { "dot dotu dotc dotu_sub dotc_sub", "n X incx Y incy", "r X n; r Y n" },
  { "nrm2 asum amax", "n X incx", "r X n" },
  { "potrf potrf2 potf2 potri lauum", "uplo n A lda", "w A n n" },
  { "potrs", "uplo n k A lda B ldb", "r A n n; w B n k" },
  { "posv", "uplo n k A lda B ldb", "w A n n; w B n k" },
  { "trtri", "uplo diag n A lda", "w A n n" },
  { "trtrs", "uplo t diag n k A lda B ldb", "r A n n; w B n k" },
  { "getrf getrf2 getf2", "m n A lda P", "w A m n; w P m<n int" },
  { "getrs", "t n k A lda P B ldb", "r A n n; r P n int; w B n k" },
  { "gesv", "n k A lda P B ldb", "w A n n; w P n int; w B n k" },
  { "geqrf", "m n A lda T W lwork", "w A m n; w T m<n 1; w W lwork 1" },
  { "syev", "job uplo n A lda V W lwork", "w A n n; w V n 1; w W lwork 1" },
  { "lacpy", "uplo m n A lda B ldb", "r A m n; w B m n" },
  { "laset", "uplo m n alpha beta A lda", "w A m n" },
};
// clang-format on

std::vector<std::string>
split (const std::string &text, char separator = ' ')
{
  std::vector<std::string> parts;
  std::istringstream stream (text);
  for (std::string part; std::getline (stream, part, separator);)
    if (!part.empty ())
      parts.push_back (part);
  return parts;
}

bool
remove_prefix (std::string &name, const std::string &prefix)
{
  bool has_prefix = name.rfind (prefix, 0) == 0;
  if (has_prefix)
    name.erase (0, prefix.size ());
  return has_prefix;
}

bool
remove_suffix (std::string &name, const std::string &suffix)
{
  bool has_suffix
      = name.size () > suffix.size ()
        && name.compare (name.size () - suffix.size (), suffix.size (), suffix)
               == 0;
  if (has_suffix)
    name.resize (name.size () - suffix.size ());
  return has_suffix;
}

}

std::optional<blas_routine>
find_blas_routine (tree function)
{
  if (!DECL_NAME (function) || !TREE_PUBLIC (function))
    return {};
  std::string name = IDENTIFIER_POINTER (DECL_NAME (function));
  blas_routine found{};
  if (remove_prefix (name, "cblas_"))
    found.interface = blas_routine::cblas;
  else if (remove_prefix (name, "LAPACKE_"))
    found.interface = blas_routine::lapacke;
  else if (!remove_suffix (name, "_"))
    return {};
  remove_suffix (name, "_work");
  remove_prefix (name, "i");
  /* The norm of a complex vector is real.  */
  if (name == "scnrm2" || name == "dznrm2" || name == "scasum"
      || name == "dzasum")
    name.erase (0, 1);
  size_t precision = std::string ("sdcz").find (name[0]);
  if (precision == std::string::npos)
    return {};
  found.element_size = precision == 0 ? 4 : precision == 3 ? 16 : 8;

  for (const auto &each : routines)
    if (std::vector<std::string> names = split (each.names);
        std::count (names.begin (), names.end (), name.substr (1)))
      {
        found.arguments = split (each.arguments);
        for (const std::string &array : split (each.arrays, ';'))
          found.arrays.push_back (split (array));
        return found;
      }
  return {};
}

}
