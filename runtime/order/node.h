/* The nodes of the graph of pending work, and the edges between them.
   SPDX-License-Identifier: LGPL-2.1-or-later

   One thread at a time builds the graph, and any thread may finish a node, with
   no lock.  The protocol is this.  A node has a list of the edges to its
   successors.  The builder pushes an edge by compare-and-swap, and the finisher
   exchanges the whole list for a mark that says "done".  So either the finisher
   gets the edge, or the builder sees the mark and makes none.  A node also
   counts what it still waits for.  The count starts so high that it cannot
   reach zero while edges are added, and sealing takes off the excess.  Whoever
   brings it to zero starts the node.  An edge is stored in its successor, which
   cannot be reused until the edge has been counted.  */

#ifndef STARPU_GCC_RUNTIME_ORDER_NODE_H
#define STARPU_GCC_RUNTIME_ORDER_NODE_H

#include "base/error.h"

#include <atomic>
#include <cstdint>
#include <forward_list>
#include <memory>
#include <utility>
#include <vector>

namespace starpu_gcc
{

class node;

/* A completion handle: it names one use of a node.  Nodes are reused and never
   freed, so a handle needs no reference count and stays valid for good.  */
struct completion
{
  node *subject = nullptr;
  /* The node's serial number for this use.  Later uses have higher numbers, and
     0 means that the handle names nothing.  */
  uint64_t serial = 0;

  /* Any thread may ask.  */
  bool is_done () const;
};

using completion_list = std::vector<completion>;

/* Something that uses memory for a while: a call, a merge, a transfer or an
   acquire.  */
class alignas (64) node
{
public:
  node () = default;
  node (const node &) = delete;
  node &operator= (const node &) = delete;
  virtual ~node () = default;

  /* These build the graph.  */

  /* Begin the use numbered SERIAL, which WHERE asked for.  */
  void begin (uint64_t serial, site where);

  completion
  handle ()
  {
    return { this, m_serial.load (std::memory_order_relaxed) };
  }

  /* Do not become ready before EARLIER is done.  */
  void follow (completion earlier);

  /* Do not become ready before one more call of `signal'.  */
  void
  expect_signal ()
  {
    m_expected++;
  }

  /* Declare that the node has all its dependencies.  It starts as soon as they
     are met, which may be at once.  */
  void seal ();

  /* For tests: do not become ready before `hurry' is called, on this or on a
     node that follows it.  */
  void put_off ();

  /* Something is about to wait for this node.  Close it if it is open, and
     release the put-off nodes that it depends on.  */
  void
  hurry ()
  {
    if (is_open)
      close ();
    if (m_follows_put_off)
      release_put_off ();
  }

  /* Seal a node that was left open to grow, as something needs it to end.  */
  virtual void
  close ()
  {
  }

  /* The acquires that must be released before this node can finish.  The list
     may include some that are released already.  */
  const completion_list &holds () const;
  void add_hold (completion hold);
  bool is_blocked () const;

  /* Any thread may call these.  The node may be reused before they return.  */
  void signal ();
  void finish ();

  /* Mark the node as done, without starting its successors.  */
  void
  abandon ()
  {
    m_successors = done_mark ();
  }

protected:
  /* Start the work, which ends with `finish'; or return true if there is none
     left to do.  This may be called on any thread.  */
  virtual bool
  start ()
  {
    return true;
  }

private:
  friend struct completion;

  struct edge
  {
    edge *next;
    node *successor;
  };

  /* The initial value of m_unmet.  It exceeds any real number of dependencies,
     so the count cannot reach zero before `seal'.  */
  static constexpr uint32_t unsealed = 1U << 30;

  static edge *
  done_mark ()
  {
    return reinterpret_cast<edge *> (alignof (edge));
  }

  edge *take_successors (edge *rest);
  void release_put_off ();

  std::atomic<edge *> m_successors{ nullptr };
  std::atomic<uint64_t> m_serial{ 0 };
  std::atomic<uint32_t> m_unmet{ 0 };
  uint32_t m_expected = 0;
  std::unique_ptr<completion_list> m_holds;

public:
  /* The list of spare nodes that it goes back to.  */
  std::vector<node *> *pool = nullptr;
  /* The memory that it stands for, in bytes.  */
  size_t cost = 0;
  /* Whether it is an acquire.  */
  bool is_hold = false;
  /* Whether `close' has something to do.  */
  bool is_open = false;
  /* True if StarPU also orders this node, through data handles, against the
     other nodes that have this flag.  */
  bool has_handles = false;
  /* Whether it is a call that may throw.  */
  bool can_throw = false;

private:
  /* m_is_put_off is set by `put_off'.  m_follows_put_off is set on such a node,
     and on all the nodes that depend on it.  */
  bool m_is_put_off = false;
  bool m_follows_put_off = false;
  /* The edges that lead here.  */
  edge m_edges[4] = {};
  std::forward_list<edge> m_more_edges;

public:
  site origin{};
};

inline bool
completion::is_done () const
{
  /* The order of the loads matters.  A reused node gets its new serial number
     before its done mark is cleared, so a thread that misses the mark sees the
     new number.  */
  return serial == 0
         || subject->m_successors.load (std::memory_order_acquire)
                == node::done_mark ()
         || subject->m_serial.load (std::memory_order_acquire) != serial;
}

/* The spare nodes of type T.  */
template <typename T> class node_pool
{
public:
  /* A new node is constructed from ARGUMENTS.  */
  template <typename... Arguments>
  T &
  take (Arguments &...arguments)
  {
    if (m_spare.empty ())
      {
        m_spare.push_back (new T (arguments...));
        m_spare.back ()->pool = &m_spare;
      }
    node *taken = m_spare.back ();
    m_spare.pop_back ();
    /* Prefetch the next spare node, which is probably in the cache of the core
       that finished it.  */
    if (!m_spare.empty ())
      for (size_t at = 0; at < sizeof (T); at += alignof (node))
        __builtin_prefetch (reinterpret_cast<char *> (m_spare.back ()) + at, 1);
    return static_cast<T &> (*taken);
  }

private:
  std::vector<node *> m_spare;
};

}

#endif
