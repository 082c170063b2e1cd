/* Telling the runtime which code has guards.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include "guards/notes.h"

// clang-format off
#include "memmodel.h"
#include "emit-rtl.h"
// clang-format on

namespace starpu_gcc::guards
{

namespace
{

void (*target_prologue) (FILE *);
void (*target_epilogue) (FILE *);

/* The number of the function that is to get a note.  */
int noted_function = -1;

std::string
start_label ()
{
  return ".Lstarpu_guarded" + std::to_string (noted_function);
}

/* The labels are local, and so name this copy of an inline function whichever
   one the linker chooses.  The flags `o' and `?' tie the note to the code's
   section and to its group, so that they are kept or dropped together.  */
void
write_note (FILE *file, const std::string &start, const std::string &end)
{
  fprintf (file,
           "\t.pushsection .starpu_gcc.guarded,\"ao?\",%%note,%s\n"
           "\t.balign 4\n"
           "\t.long %zu, %zu, 1\n"
           "\t.asciz \"" STARPU_GCC_NOTE_OWNER "\"\n"
           "\t.long %s - ., %s - %s\n"
           "\t.popsection\n",
           start.c_str (), sizeof STARPU_GCC_NOTE_OWNER,
           sizeof (starpu_gcc_note), start.c_str (), end.c_str (),
           start.c_str ());
}

void
on_prologue (FILE *file)
{
  if (current_function_funcdef_no == noted_function)
    fprintf (file, "%s:\n", start_label ().c_str ());
  target_prologue (file);
}

void
on_epilogue (FILE *file)
{
  target_epilogue (file);
  if (current_function_funcdef_no != noted_function)
    return;
  if (!crtl->has_bb_partition)
    {
      fprintf (file, "%s_end:\n", start_label ().c_str ());
      return write_note (file, start_label (), start_label () + "_end");
    }
  auto plain
      = [] (const char *label) { return targetm.strip_name_encoding (label); };
  const function_subsections &parts = crtl->subsections;
  write_note (file, plain (parts.hot_section_label),
              plain (parts.hot_section_end_label));
  write_note (file, plain (parts.cold_section_label),
              plain (parts.cold_section_end_label));
}

}

void
note_guarded_function ()
{
  noted_function = current_function_funcdef_no;
  if (target_prologue)
    return;
  target_prologue
      = std::exchange (targetm.asm_out.function_prologue, on_prologue);
  target_epilogue
      = std::exchange (targetm.asm_out.function_epilogue, on_epilogue);
}

}
