/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Programs that must end their whole job.  The argument names one.  */

#include <csignal>
#include <cstdlib>
#include <mpi.h>
#include <starpu-gcc.h>
#include <stdexcept>
#include <string>
#include <thread>
#include <unistd.h>

__attribute__ ((task)) static void
bump (int amount, int &cell)
{
  if (amount < 0)
    throw std::runtime_error ("negative");
  cell += amount;
}

__attribute__ ((task)) static void
copy (int &from, int &to)
{
  to = from;
}

__attribute__ ((task)) static void
look (const int (&local)[1], int &cell, const int (&other)[1])
{
  cell += local[0] + other[0];
}

__attribute__ ((task)) static void
quit (const int &cell, int status)
{
  if (cell > 0)
    exit (status);
}

static int cells[4];
static int other[1];

static struct arrow
{
  int *target;
} arrows[4];

__attribute__ ((task)) static void
point (struct arrow &changed)
{
  changed.target = nullptr;
}

int
main (int argc, char **argv)
{
  std::string name = argv[1];
  if (name == "level")
    MPI_Init (&argc, &argv);
#pragma starpu initialize distributed /* level */
  bool is_odd = starpu_gcc_rank () == 1;
  for (int i = 0; i < 3000; i++)
    bump (1, cells[i % 4]);

  if (name == "task" && is_odd)
    bump (2, cells[0]); /* extra */
  if (name == "branch" && !is_odd)
    other[0] = cells[1];
  if (name == "pointers")
    {
      for (auto &each : arrows)
        point (each);
#pragma starpu wait
    }
  if (name == "values")
    bump (is_odd, cells[0]);
  if (name == "memory")
    bump (1, cells[is_odd]);
  if (name == "stuck")
    {
      /* Rank 0 comes to no collective point: its local waits for a message.  */
#pragma starpu register other, owner(1)
      int local[1] = {};
      if (!is_odd)
        look (local, cells[0], other);
    }
  if (name == "throw")
    bump (-1, cells[1]);
  if (name == "quits")
    quit (cells[1], 0);
  if (name == "quits-badly")
    quit (cells[1], 6);
  if (name == "thread")
    std::thread ([] { bump (1, cells[0]); }).join ();
  if (name == "owner")
    {
#pragma starpu register other, owner(starpu_gcc_ranks ())
    }
  if (name == "killed")
    {
#pragma starpu wait
      if (is_odd)
        raise (SIGKILL);
    }
  if (name == "returns" && is_odd)
    return 0;
  if (name == "fails")
    {
#pragma starpu wait
      if (is_odd)
        exit (5);
      pause ();
    }
  for (int i = 0; i < 20000; i++)
    copy (cells[i % 4], cells[(i + 1) % 4]); /* later */
#pragma starpu wait
  puts ("past the wait");
}
