/* Changes to the source that mend a mistake.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include <fstream>

#include "checks/fix-its.h"

namespace starpu_gcc
{

namespace
{

/* A place in the source, with the text around it.  */
class source_place
{
public:
  explicit source_place (location_t where)
      : m_where (get_pure_location (where)), m_place (expand_location (m_where))
  {
    if (!m_place.file || m_place.column < 1
        || linemap_location_from_macro_expansion_p (line_table, m_where)
        || line (0).size () < static_cast<size_t> (m_place.column))
      return;
    before = line (0).substr (0, m_place.column - 1);
    after = line (0).substr (m_place.column - 1);
  }

  /* The line that is DISTANCE after this one, or an empty one.  */
  std::string
  line (int distance) const
  {
    static std::map<std::string, std::vector<std::string>> files;
    auto [file, added] = files.try_emplace (m_place.file);
    std::vector<std::string> &lines = file->second;
    if (added)
      {
        std::ifstream text (m_place.file);
        for (std::string each; std::getline (text, each);)
          lines.push_back (each);
      }
    size_t index = static_cast<size_t> (m_place.line) - 1 + distance;
    return index < lines.size () ? lines[index] : "";
  }

  /* The location of this line's character at INDEX.  */
  location_t
  at (size_t index) const
  {
    return linemap_position_for_line_and_column (
        line_table,
        linemap_check_ordinary (linemap_lookup (line_table, m_where)),
        m_place.line, index + 1);
  }

  /* Both are empty if the source cannot be read.  */
  std::string before;
  std::string after;

private:
  location_t m_where;
  expanded_location m_place;
};

}

bool
suggest_const (rich_location &noted, location_t name)
{
  source_place place (name);
  if (place.after.empty ())
    return false;

  /* Go back to the comma or the parenthesis before the parameter.  */
  const std::string &text = place.before;
  size_t start = text.size ();
  int depth = 0;
  bool in_declarator = text.size () > 1
                       && (text.rfind ("(*") == text.size () - 2
                           || text.rfind ("(&") == text.size () - 2);
  for (start -= in_declarator ? 2 : 0; start > 0; start--)
    {
      char each = text[start - 1];
      if (depth == 0 && (each == ',' || each == '('))
        break;
      depth += (each == '>' || each == ')') - (each == '<' || each == '(');
    }
  start = text.find_first_not_of (" \t", start);
  if (start == std::string::npos)
    return false;

  if (size_t span = text.find ("span<", start); span != std::string::npos)
    start = span + strlen ("span<");
  else if (text.find_first_of ("*&", start) == std::string::npos)
    {
      /* With no brackets either, it is a name for a pointer type.  */
      size_t next = place.after.find_first_of ("[,)");
      if (next == std::string::npos || place.after[next] != '[')
        return false;
    }
  if (!ISALPHA (text[start]) && text[start] != '_')
    return false;
  noted.add_fixit_insert_before (place.at (start), "const ");
  return true;
}

bool
suggest_strict_bound (rich_location &noted, location_t comparison)
{
  source_place place (comparison);
  if (place.after.compare (0, 2, "<=") != 0)
    return false;
  size_t column = place.before.size ();
  noted.add_fixit_replace (
      source_range::from_locations (place.at (column), place.at (column + 1)),
      "<");
  return true;
}

}
