/* SPDX-License-Identifier: GPL-3.0-or-later */
/* C++ that a device cannot run.  */

#include <string>

#define OFFLOAD __attribute__ ((task, offload))

struct shape
{
  virtual int sides () const { return 3; }
};

struct guard
{
  int value;
  ~guard () { value = 0; }
};

OFFLOAD void
throws (int &x)
{
  if (x)
    throw 1; /* { dg-error "cannot offload task.*(throw|exception)" } */
}

OFFLOAD void
catches (int &x)
{
  try { x++; } catch (...) { } /* { dg-error "cannot offload task.*(try|exception)" } */
}

OFFLOAD void
allocates (int &x)
{
  x = *new int (x); /* { dg-error "cannot allocate" } */
}

OFFLOAD void
dispatches (int &x)
{
  shape triangle; /* { dg-error "'shape', which is not a plain struct" } */
  x = triangle.sides ();
}

OFFLOAD void
destroys (int &x)
{
  guard kept{ x }; /* { dg-error "'guard', which is not a plain struct" } */
  x = kept.value + 1;
}

OFFLOAD void takes_string (std::string text, int &x) { x = text.size (); } /* { dg-error "'text' is a class that is not trivially copyable" } */

template <typename T>
OFFLOAD void
square (T &x) /* { dg-error "'long double'" } */
{
  x *= x;
}

void instantiate (long double &x) { square (x); }
