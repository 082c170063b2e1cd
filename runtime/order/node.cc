/* The nodes of the graph of pending work, and the edges between them.
   SPDX-License-Identifier: LGPL-2.1-or-later */

#include "order/node.h"

#include <algorithm>
#include <cassert>
#include <unordered_map>
#include <utility>

namespace starpu_gcc
{

namespace
{

/* For each node, by serial number: those that it follows, and that may need to
   be hurried.  Only the builder uses this.  */
auto &put_off_before = *new std::unordered_map<uint64_t, completion_list>;

}

void
node::begin (uint64_t serial, site where)
{
  assert (handle ().is_done () && serial > handle ().serial);
  m_serial.store (serial, std::memory_order_release);
  m_successors.store (nullptr, std::memory_order_release);
  m_unmet.store (unsealed, std::memory_order_relaxed);
  m_expected = 0;
  m_holds.reset ();
  m_more_edges.clear ();
  is_open = has_handles = can_throw = m_follows_put_off = false;
  origin = where;
}

void
node::follow (completion earlier)
{
  if (earlier.subject == this || earlier.is_done ())
    return;
  node &other = *earlier.subject;
  if (other.is_open)
    other.close ();

  edge *first = other.m_successors.load (std::memory_order_acquire);
  if (first == done_mark () || (first && first->successor == this))
    return;
  edge &added = m_expected < std::size (m_edges)
                    ? m_edges[m_expected]
                    : m_more_edges.emplace_front ();
  added = { first, this };
  /* Nobody else adds edges, so this fails only if OTHER has just finished.  */
  if (!other.m_successors.compare_exchange_strong (first, &added))
    return;
  m_expected++;
  if (other.m_holds)
    for (completion hold : *other.m_holds)
      add_hold (hold);
  if (other.m_follows_put_off)
    {
      m_follows_put_off = true;
      put_off_before[handle ().serial].push_back (earlier);
    }
}

void
node::put_off ()
{
  m_is_put_off = m_follows_put_off = true;
  expect_signal ();
}

void
node::release_put_off ()
{
  for (completion_list left = { handle () }; !left.empty ();)
    {
      completion next = left.back ();
      left.pop_back ();
      if (next.is_done ()
          || !std::exchange (next.subject->m_follows_put_off, false))
        continue;
      if (auto earlier = put_off_before.extract (next.serial))
        left.insert (left.end (), earlier.mapped ().begin (),
                     earlier.mapped ().end ());
      if (std::exchange (next.subject->m_is_put_off, false))
        next.subject->signal ();
    }
}

void
node::seal ()
{
  assert (m_expected < unsealed && m_unmet > unsealed - m_expected - 1);
  is_open = false;
  uint32_t excess = unsealed - m_expected;
  if ((m_expected == 0 || m_unmet.fetch_sub (excess) == excess) && start ())
    finish ();
}

const completion_list &
node::holds () const
{
  static const auto &none = *new completion_list;
  return m_holds ? *m_holds : none;
}

void
node::add_hold (completion hold)
{
  if (hold.is_done ()
      || std::any_of (
          holds ().begin (), holds ().end (),
          [=] (completion each) { return each.serial == hold.serial; }))
    return;
  if (!m_holds)
    m_holds = std::make_unique<completion_list> ();
  m_holds->push_back (hold);
}

bool
node::is_blocked () const
{
  return m_holds
         && !std::all_of (m_holds->begin (), m_holds->end (),
                          [] (completion hold) { return hold.is_done (); });
}

void
node::signal ()
{
  if (--m_unmet == 0 && start ())
    finish ();
}

/* Mark this as done, and return its edges, the oldest first, before REST.  */
node::edge *
node::take_successors (edge *rest)
{
  edge *list = m_successors.exchange (done_mark ());
  assert (list != done_mark ());
  while (list)
    rest = std::exchange (list, std::exchange (list->next, rest));
  return rest;
}

/* This is a loop, since a long chain of nodes may end at once.  */
void
node::finish ()
{
  for (edge *left = take_successors (nullptr); left;)
    {
      node &successor = *std::exchange (left, left->next)->successor;
      if (--successor.m_unmet == 0 && successor.start ())
        left = successor.take_successors (left);
    }
}

}
