/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Misuse of the pragmas that are statements.  */
/* { dg-do compile } */
/* { dg-options "-ftrack-macro-expansion=0" } */

struct opaque;
extern float unbounded[];
void function (void);

void
spelling (float *p)
{
#pragma starpu /* { dg-error "starpu" } */
#pragma starpu 42 /* { dg-error "unknown" } */
#pragma starpu regster p 1 /* { dg-error "did you mean .register." } */
#pragma starpu initialise /* { dg-error "did you mean .initialize." } */
#pragma starpu frobnicate /* { dg-error "frobnicate" } */
}

void
operand_count (float *p)
{
#pragma starpu initialize now /* { dg-error "unknown clause 'now'; the known ones are distributed" } */
#pragma starpu shutdown p /* { dg-error "shutdown" } */
#pragma starpu register /* { dg-error "register" } */
#pragma starpu register "text" /* { dg-error "string literal" } */
#pragma starpu register ("text"), 5 /* { dg-error "string literal" } */
#pragma starpu register p, /* { dg-error "missing operand" } */
#pragma starpu register , 4 /* { dg-error "missing operand" } */
#pragma starpu register p, 4, 5 /* { dg-error "register" } */
#pragma starpu register p 4 5 /* { dg-error "surplus operand" } */
#pragma starpu unregister /* { dg-error "unregister" } */
#pragma starpu unregister p, 4 /* { dg-error "surplus operand" } */
#pragma starpu acquire /* { dg-error "acquire" } */
#pragma starpu acquire p, 4 /* { dg-error "surplus operand" } */
#pragma starpu release /* { dg-error "release" } */
#pragma starpu release p, 4 /* { dg-error "release" } */
}

void
operand_types (float *p, void *untyped, struct opaque *incomplete, int n)
{
  float array[8];
#pragma starpu register p /* { dg-error "count" } */
#pragma starpu register unbounded /* { dg-error "count" } */
#pragma starpu register untyped, 4 /* { dg-error "void" } */
#pragma starpu register incomplete, 4 /* { dg-error "opaque.*no size" } */
#pragma starpu register n, 4 /* { dg-error "pointer" } */
#pragma starpu register function, 4 /* { dg-error "pointer" } */
#pragma starpu register p, 2.5 /* { dg-error "integer" } */
#pragma starpu register p, p /* { dg-error "integer" } */
#pragma starpu register p, -1 /* { dg-error "negative" } */
#pragma starpu register array, 7 /* { dg-error "count of 7.*array of 8" } */
#pragma starpu register array 9 /* { dg-error "count of 9.*array of 8" } */
#pragma starpu unregister n /* { dg-error "pointer" } */
#pragma starpu acquire 1.5 /* { dg-error "pointer" } */
#pragma starpu release array[0] /* { dg-error "pointer" } */
}

/* The bound does not make a parameter an array.  */
void
decayed (float parameter[8])
{
#pragma starpu register parameter /* { dg-error "count" } */
}

void
through_macro (float *p)
{
#define REGISTER_P _Pragma ("starpu register p")
  REGISTER_P /* { dg-error "count" } */
}
