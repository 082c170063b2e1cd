/* Telling whether an implementation has changed since an earlier build.
   SPDX-License-Identifier: GPL-3.0-or-later */

#include <string_view>

#include "lowering/body-hash.h"

#include "trees.h"

namespace starpu_gcc
{

namespace
{

class code_digest
{
public:
  void
  add (uint64_t number)
  {
    m_value = (m_value ^ number) * 0x9e3779b97f4a7c15;
    m_value ^= m_value >> 32;
  }

  /* A kernel's text has directives with the paths of its files.  */
  void
  add_text (std::string_view text)
  {
    while (!text.empty ())
      {
        size_t length = std::min (text.find ('\n'), text.size () - 1) + 1;
        if (text.substr (0, 6) != "#line ")
          for (char each : text.substr (0, length))
            add (each);
        text.remove_prefix (length);
      }
  }

  uint64_t
  value () const
  {
    return m_value;
  }

  /* Whether the code names a function that is only for workers.  */
  bool asks_for_worker = false;

private:
  uint64_t m_value = 1;
};

bool
is_only_for_workers (std::string_view function)
{
  for (std::string_view prefix :
       { "starpu_worker_", "_starpu_worker_", "starpu_combined_worker_",
         "starpu_task_get_current" })
    if (function.substr (0, prefix.size ()) == prefix)
      return true;
  return false;
}

/* Hashes each function and constant of the file at most once.  */
class definition_hashes
{
public:
  /* Add the code or the value of DECL to DIGEST, with all that it names.  */
  void
  add_definition (code_digest &digest, tree decl)
  {
    if (!m_known.count (decl))
      compute (decl);
    /* Part of a recursion stands for all of it.  */
    for (const entry *each = &m_known[decl]; each; each = each->cycle)
      if (each->depth == 0)
        {
          digest.add (each->hash);
          digest.asks_for_worker |= each->asks_for_worker;
        }
      else
        {
          entry &current = *m_open.back ();
          if (each != &current
              && (!current.cycle || each->depth < current.cycle->depth))
            current.cycle = each;
          break;
        }
  }

  void
  add_tree (code_digest &digest, tree root, const std::vector<tree> &parms)
  {
    reading state{ *this, digest };
    for (tree each : parms)
      state.ordinals.emplace (each, state.ordinals.size ());
    state.read (root);
  }

private:
  struct entry
  {
    uint64_t hash = 0;
    bool asks_for_worker = false;
    /* The definition's position in m_open, counted from 1, or 0 once it has
       been hashed.  */
    size_t depth = 0;
    /* The outermost definition that it leads back to.  */
    const entry *cycle = nullptr;
  };

  struct reading
  {
    definition_hashes &owner;
    code_digest &digest;
    /* A tree's order of appearance stands for its address.  */
    std::unordered_map<tree, size_t> ordinals{};

    void
    read (tree root)
    {
      walk_tree (
          &root,
          [] (tree *place, int *go_in, void *self) -> tree {
            *go_in = static_cast<reading *> (self)->visit (*place);
            return NULL_TREE;
          },
          this, nullptr);
    }

    bool
    visit (tree t)
    {
      if (TYPE_P (t) || TREE_CODE (t) == DEBUG_BEGIN_STMT)
        return false;
      if (TREE_CODE (t) == STATEMENT_LIST)
        return true;
      /* Whether equal constants are one tree is an accident.  */
      if (!CONSTANT_CLASS_P (t))
        if (auto [found, is_new] = ordinals.emplace (t, ordinals.size ());
            !is_new)
          {
            digest.add (found->second);
            return false;
          }
      digest.add_text (get_tree_code_name (TREE_CODE (t)));
      if (EXPR_P (t) || DECL_P (t) || CONSTANT_CLASS_P (t))
        add_type (TREE_TYPE (t));
      if (DECL_P (t))
        add_declaration (t);
      else if (TREE_CODE (t) == INTEGER_CST)
        digest.add (TREE_INT_CST_LOW (t));
      else if (TREE_CODE (t) == REAL_CST)
        digest.add (real_hash (TREE_REAL_CST_PTR (t)));
      else if (TREE_CODE (t) == STRING_CST)
        digest.add_text ({ TREE_STRING_POINTER (t),
                           static_cast<size_t> (TREE_STRING_LENGTH (t)) });
      else if (TREE_CODE (t) == CONSTRUCTOR)
        return !add_kernel (t);
      else if (TREE_CODE (t) == CALL_EXPR)
        return !add_call_with_site (t);
      return true;
    }

    void
    add_type (tree type)
    {
      if (!type || type == error_mark_node)
        return;
      digest.add (FLOAT_TYPE_P (type) + 2 * TYPE_UNSIGNED (type));
      if (!AGGREGATE_TYPE_P (type))
        digest.add (int_size_in_bytes (type));
    }

    void
    add_declaration (tree decl)
    {
      bool is_function = TREE_CODE (decl) == FUNCTION_DECL;
      bool is_global = VAR_P (decl) && is_global_var (decl);
      if (is_function ? has_body (decl)
                      : is_global && DECL_INITIAL (decl)
                            && (TREE_READONLY (decl) || DECL_ARTIFICIAL (decl)))
        owner.add_definition (digest, decl);
      else if ((is_function || is_global || TREE_CODE (decl) == FIELD_DECL)
               && DECL_NAME (decl))
        {
          const char *name = IDENTIFIER_POINTER (DECL_NAME (decl));
          digest.add_text (name);
          digest.asks_for_worker |= is_function && is_only_for_workers (name);
        }
    }

    /* Add VALUE, less what depends on paths and lines, if it describes a kernel
       or its text.  */
    bool
    add_kernel (tree value)
    {
      tree name
          = TREE_TYPE (value) ? TYPE_IDENTIFIER (TREE_TYPE (value)) : NULL_TREE;
      if (!name
          || !(id_equal (name, "starpu_gcc_kernel")
               || id_equal (name, "starpu_gcc_program")))
        return false;
      for (const constructor_elt &each : CONSTRUCTOR_ELTS (value))
        if (!has_name (each.index, "file") && !has_name (each.index, "line")
            && !has_name (each.index, "image_size"))
          read (each.value);
      return true;
    }

    /* Add CALL, less its arguments, if they may tell its file and line: it is
       what a pragma or a failed assertion calls.  */
    bool
    add_call_with_site (tree call)
    {
      tree callee = get_callee_fndecl (call);
      if (!callee || !DECL_NAME (callee))
        return false;
      std::string_view name = IDENTIFIER_POINTER (DECL_NAME (callee));
      if (!TREE_THIS_VOLATILE (callee)
          && (name.rfind ("starpu_gcc_", 0) != 0
              || name == "starpu_gcc_launch"))
        return false;
      digest.add_text (name);
      return true;
    }
  };

  void
  compute (tree decl)
  {
    entry &result = m_known[decl];
    m_open.push_back (&result);
    result.depth = m_open.size ();
    code_digest digest;
    if (VAR_P (decl))
      add_tree (digest, DECL_INITIAL (decl), {});
    else
      {
        std::vector<tree> parms;
        for (tree each = DECL_ARGUMENTS (decl); each; each = DECL_CHAIN (each))
          parms.push_back (each);
        digest.add (opt_for_fn (decl, optimize));
        digest.add (opt_for_fn (decl, optimize_size));
        digest.add (opt_for_fn (decl, flag_unsafe_math_optimizations));
        add_tree (digest, DECL_SAVED_TREE (decl), parms);
      }
    m_open.pop_back ();
    result.depth = 0;
    result.hash = digest.value ();
    result.asks_for_worker = digest.asks_for_worker;
  }

  std::unordered_map<tree, entry> m_known;
  std::vector<entry *> m_open;
};

}

void
hash_bodies (std::vector<task> &tasks)
{
  definition_hashes hashes;
  for (task &owner : tasks)
    for (implementation &each : owner.implementations)
      {
        code_digest digest;
        digest.add (each.target);
        if (has_body (each.function))
          hashes.add_definition (digest, each.function);
        else if (each.launch)
          {
            digest.add_text (each.launch->source);
            digest.add_text (each.launch->kernel);
            hashes.add_tree (digest, each.launch->size, {});
          }
        else
          continue;
        /* The body and the generator settle the kernels' text.  */
        if (each.generated || each.native)
          digest.add_text (STARPU_GCC_VERSION);
        each.body_hash = digest.value () | 1;
        each.asks_for_worker = digest.asks_for_worker;
      }
}

}
