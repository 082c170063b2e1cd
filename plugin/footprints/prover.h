/* Proving inequalities about values, with isl.
   SPDX-License-Identifier: GPL-3.0-or-later

   Unlike `bounds', this follows choices and divisions exactly, but it only says
   yes or no.  A product of two unknowns is taken for another unknown.  */

#ifndef STARPU_GCC_PLUGIN_FOOTPRINTS_PROVER_H
#define STARPU_GCC_PLUGIN_FOOTPRINTS_PROVER_H

#include "footprints/atoms.h"

namespace starpu_gcc::footprints
{

class prover
{
public:
  explicit prover (atom_table &atoms) : m_atoms (atoms) {}

  /* Take TRUTH to hold.  */
  void
  assume (const formula &truth)
  {
    m_truths.push_back (m_atoms.expand (truth));
  }

  /* For each of VALUES, whether it follows that it is not negative.  */
  std::vector<bool> proves_each (const std::vector<formula> &values) const;

  bool
  proves (const formula &value) const
  {
    return proves_each ({ value })[0];
  }

private:
  void add_symbols (const formula &value, std::set<symbol> &symbols);
  void state_truths_about (std::set<symbol> symbols);
  std::string text_of (const formula &value);
  std::string variable_for (const formula::product &factors);
  std::string condition (const formula &truth);
  void define (symbol name, const std::string &self);
  void define_product (const formula::product &factors,
                       const std::string &self);

  atom_table &m_atoms;
  std::vector<formula> m_truths;
  std::map<formula::product, std::string> m_variables;
  size_t m_count = 0;
  std::string m_facts = "0=0";
};

}

#endif
