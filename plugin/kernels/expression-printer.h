/* The text of types and expressions.
   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef STARPU_GCC_KERNELS_EXPRESSION_PRINTER_H
#define STARPU_GCC_KERNELS_EXPRESSION_PRINTER_H

#include "kernels/dialects.h"

namespace starpu_gcc::ir
{

class expression_printer
{
public:
  explicit expression_printer (const dialect &language) : m_language (language)
  {
  }

  /* Names for variables and records, which override the user's.  */
  std::map<expr, std::string> names;
  std::map<type_ref, std::string> record_names;

  /* Whether to leave out conversions, for a message.  */
  bool terse = false;

  std::string text (expr e) const;

  /* Like `text', for an integer E whose value matters but whose type does
     not.  */
  std::string value_text (expr e) const;

  std::string assignment (expr place, expr value) const;
  std::string type_name (type_ref type) const;
  std::string declaration (type_ref type, const std::string &name) const;
  /* The type through which memory is accessed as the vector TYPE.  */
  std::string packed_name (type_ref type) const;
  static std::string field_name (type_ref record, size_t index);

private:
  /* Some text, and how tightly its outermost operator binds.  */
  struct phrase
  {
    std::string text;
    int precedence;
  };

  phrase print (expr e) const;
  phrase print_arithmetic (expr e) const;
  phrase print_conversion (expr e) const;
  std::string operand (expr e, int precedence) const;
  std::string parts (expr e) const;
  std::string packed_text (expr e) const;

  const dialect &m_language;
};

}

#endif
