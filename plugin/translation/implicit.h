/* The members and globals that generated code gets as parameters.
   SPDX-License-Identifier: GPL-3.0-or-later

   Kernels have only values and buffers.  So where a body reads a member through
   a pointer, or a global, the task gains a parameter for it, which its lister
   fills in.  That also tells the runtime which regions are of which buffer.  */

#ifndef STARPU_GCC_PLUGIN_TRANSLATION_IMPLICIT_H
#define STARPU_GCC_PLUGIN_TRANSLATION_IMPLICIT_H

#include "translation/translator.h"

#include "footprints/regions.h"
#include "translation/translate.h"

namespace starpu_gcc::translation
{

/* A structure that the task does not own, whose members become parameters as
   they are used.  */
struct shared_record
{
  /* Its address; or for one that is passed by value, its offset in the slot of
     PARAMETER.  */
  formula address;
  int parameter;
  std::string name;
};

class implicit_parameters
{
public:
  implicit_parameters (task &owner, translator &body, translated_task &result)
      : m_owner (owner), m_body (body), m_result (result),
        m_atoms (owner.footprint->found.atoms)
  {
  }

  /* What the body sees of parameter INDEX, if it is or leads to a structure
     that holds pointers.  */
  std::optional<object> bind (size_t index);

  object global (tree decl);

  /* The object of TYPE at OFFSET in RECORD, which is its FIELD unless that is
     null.  */
  object member (const shared_record &record, int64_t offset, tree type,
                 tree field);

  /* Give the new buffers their modes, once the body has been translated.  */
  void finish ();

private:
  formula value_at (const shared_record &place, tree type);
  bool is_written (const formula &address, int64_t size);
  expr add_value (const formula &value, tree type, const std::string &name);
  expr add_buffer (const formula &address, tree element,
                   std::optional<int64_t> count, const std::string &name);
  object pointer_at (const shared_record &place, tree type, tree field);

  task &m_owner;
  translator &m_body;
  translated_task &m_result;
  footprints::atom_table &m_atoms;
  /* The objects made so far, by place and type, so that the translator sees
     each as one object.  */
  std::map<std::tuple<formula, int, tree>, object> m_objects;
  std::map<formula, expr> m_buffers;
};

}

#endif
