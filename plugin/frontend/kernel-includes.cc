/* Making one text of a kernel's source and the files that it includes.
   SPDX-License-Identifier: GPL-3.0-or-later */

/* These go before GCC's headers.  */
#include <filesystem>
#include <fstream>
#include <sstream>

#include "frontend/kernel-includes.h"

namespace starpu_gcc
{

namespace
{

namespace fs = std::filesystem;

constexpr size_t size_limit = size_t{ 256 } << 20;
constexpr int inclusion_limit = 10000;

/* Reads a file by lines, as the preprocessor sees them.  */
class line_reader
{
public:
  explicit line_reader (const fs::path &path) : m_file (path, std::ios::binary)
  {
  }

  bool
  is_open () const
  {
    return m_file.is_open ();
  }

  /* The number of the line that comes next.  */
  int
  line () const
  {
    return m_line;
  }

  /* Read TEXT up to a line's end that no backslash or comment hides.  CODE is
     the same without those.  */
  bool
  read (std::string &text, std::string &code)
  {
    text = code = "";
    std::string joined;
    for (std::string part; std::getline (m_file, part);)
      {
        if (m_line++ == 1 && part.rfind ("\xef\xbb\xbf", 0) == 0)
          part.erase (0, 3);
        if (!part.empty () && part.back () == '\r')
          part.pop_back ();
        text += part + "\n";
        joined += part;
        if (!part.empty () && part.back () == '\\')
          joined.pop_back ();
        else if (add_code (std::exchange (joined, ""), code); !m_in_comment)
          break;
      }
    return !text.empty ();
  }

private:
  void
  add_code (const std::string &line, std::string &code)
  {
    char quote = 0;
    for (size_t i = 0; i < line.size (); i++)
      if (!quote && line.compare (i, 2, m_in_comment ? "*/" : "/*") == 0)
        {
          m_in_comment = !m_in_comment;
          code += ' ';
          i++;
        }
      else if (m_in_comment)
        continue;
      else if (!quote && line.compare (i, 2, "//") == 0)
        return;
      else
        {
          code += line[i];
          if (quote && line[i] == '\\')
            code += line[++i];
          else if (line[i] == quote)
            quote = 0;
          else if (!quote && (line[i] == '"' || line[i] == '\''))
            quote = line[i];
        }
  }

  std::ifstream m_file;
  int m_line = 1;
  bool m_in_comment = false;
};

struct directive
{
  std::string name;
  /* The directive's operand, without spaces around it.  */
  std::string operand;
};

directive
directive_in (const std::string &code)
{
  std::istringstream stream (code);
  directive result;
  if ((stream >> std::ws).get () != '#')
    return result;
  for (stream >> std::ws; ISALPHA (stream.peek ());)
    result.name += static_cast<char> (stream.get ());
  std::getline (stream >> std::ws, result.operand);
  result.operand.erase (result.operand.find_last_not_of (" \t") + 1);
  return result;
}

std::string
line_marker (int line, const fs::path &path)
{
  std::string text = "#line " + std::to_string (line) + " \"";
  for (char c : path.string ())
    {
      if (c == '"' || c == '\\')
        text += '\\';
      text += c == '\n' ? ' ' : c;
    }
  return text + "\"\n";
}

class inliner
{
public:
  inliner (const std::vector<std::string> &folders, kernel_source &result)
      : m_folders (folders), m_result (result)
  {
  }

  void
  add_file (const fs::path &path)
  {
    std::error_code ignored;
    fs::path identity = fs::canonical (path, ignored);
    /* Skip a file that is included from within itself, as its include guard
       would.  */
    if (!m_open.insert (identity).second)
      return;
    m_result.files.insert (path);
    line_reader reader (path);
    if (!reader.is_open ())
      m_result.problem = "cannot read '" + path.string () + "'";
    else if (++m_inclusions > inclusion_limit
             || m_result.text.size () + fs::file_size (path, ignored)
                    >= size_limit)
      m_result.problem = "it includes too much";
    else
      add_lines (reader, path, identity);
    m_open.erase (identity);
  }

private:
  void
  add_lines (line_reader &reader, const fs::path &path,
             const fs::path &identity)
  {
    std::string &out = m_result.text;
    out += line_marker (1, path);
    bool once = false;
    for (std::string text, code;
         m_result.problem.empty () && reader.read (text, code);)
      {
        auto [name, operand] = directive_in (code);
        m_conditions += (name.rfind ("if", 0) == 0) - (name == "endif");
        if (name == "pragma" && operand == "once" && !once)
          {
            once = true;
            out += open_guard (identity);
          }
        else if (auto found
                 = name == "include" ? find (operand, path) : std::nullopt)
          add_file (*found);
        else
          {
            out += text;
            /* A conditional branch that the compiler skips loses its line
               markers, so add a new marker after each `#else', `#elif' and
               `#endif'.  */
            if (name != "endif" && name.rfind ("el", 0) != 0)
              continue;
          }
        out += line_marker (reader.line (), path);
      }
    if (once)
      out += "#endif\n";
  }

  std::string
  open_guard (const fs::path &identity)
  {
    size_t number
        = m_guards.try_emplace (identity, m_guards.size ()).first->second;
    std::string macro = "STARPU_GCC_ONCE_" + std::to_string (number) + "\n";
    return "#ifndef " + macro + "#define " + macro;
  }

  /* The file that OPERAND names in INCLUDER.  */
  std::optional<fs::path>
  find (const std::string &operand, const fs::path &includer)
  {
    bool quoted = operand[0] == '"';
    if (operand.size () < 3 || (!quoted && operand[0] != '<'))
      return {};
    std::string name = operand.substr (1, operand.size () - 2);
    std::vector<fs::path> folders (m_folders.begin (), m_folders.end ());
    if (quoted)
      folders.insert (folders.begin (), includer.parent_path ());
    std::error_code ignored;
    for (const fs::path &folder : folders)
      if (fs::is_regular_file (folder / name, ignored))
        return folder / name;
    if (quoted && m_conditions == 0 && m_result.missing.empty ())
      m_result.missing = name;
    return {};
  }

  const std::vector<std::string> &m_folders;
  kernel_source &m_result;
  std::set<fs::path> m_open;
  std::map<fs::path, size_t> m_guards;
  int m_inclusions = 0;
  int m_conditions = 0;
};

}

kernel_source
inline_includes (const std::string &path,
                 const std::vector<std::string> &folders)
{
  kernel_source result;
  inliner (folders, result).add_file (path);
  return result;
}

}
