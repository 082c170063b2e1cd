/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The same as cholesky.c, by hand for StarPU: the same kernels, launched
   asynchronously, under the scheduler dmdas with a history for each task.
   Usage: gpu-cholesky-starpu [ORDER [TILE-ORDER]]  */

#include "../cholesky-by-hand.h"
#include "cholesky.h"

/* What nvcc makes of tiles.cu.  The path is from the top of the build tree.  */
extern const char tiles_ptx[];
__asm__(".pushsection .rodata\n"
        "tiles_ptx: .incbin \"bench/gpu-tiles.ptx\"\n"
        ".byte 0\n"
        ".popsection");

static cudaKernel_t syrk_kernel, gemm_kernel;

/* Queue KERNEL on the first COUNT of TILES.  */
static void
launch (cudaKernel_t kernel, void **tiles, int count)
{
  void *pointers[3];
  void *arguments[4] = { &tile_order };
  for (int i = 0; i < count; i++)
    {
      pointers[i] = vector_of (tiles[i]);
      arguments[i + 1] = &pointers[i];
    }
  unsigned blocks = (THREADS_FOR (tile_order) + BLOCK_SIDE - 1) / BLOCK_SIDE;
  cuda_must (cudaLaunchKernel (kernel, (dim3){ blocks, blocks, 1 },
                               (dim3){ BLOCK_SIDE, BLOCK_SIDE, 1 }, arguments,
                               0, starpu_cuda_get_local_stream ()));
  calls_on_gpu++;
}

static void
syrk_cuda (void **tiles, void *values)
{
  (void)values;
  launch (syrk_kernel, tiles, 2);
}

static void
gemm_cuda (void **tiles, void *values)
{
  (void)values;
  launch (gemm_kernel, tiles, 3);
}

/* Give CODELET a history under NAME, and ON_CUDA unless that is null.  */
static void
complete (struct starpu_codelet *codelet, const char *name,
          starpu_cuda_func_t on_cuda)
{
  static struct starpu_perfmodel models[4];
  static int used;
  codelet->model = &models[used++];
  codelet->model->type = STARPU_HISTORY_BASED;
  codelet->model->symbol = name;
  codelet->cuda_funcs[0] = on_cuda;
  codelet->cuda_flags[0] = STARPU_CUDA_ASYNC;
}

int
main (int argc, char **argv)
{
  need_gpu ();
  complete (&potrf_codelet, "by_hand_potrf", NULL);
  complete (&trsm_codelet, "by_hand_trsm", NULL);
  complete (&syrk_codelet, "by_hand_syrk", syrk_cuda);
  complete (&gemm_codelet, "by_hand_gemm", gemm_cuda);

  struct starpu_conf configuration;
  starpu_conf_init (&configuration);
  configuration.sched_policy_name = "dmdas";
  must (starpu_init (&configuration));

  cudaLibrary_t library;
  cuda_must (
      cudaLibraryLoadData (&library, tiles_ptx, NULL, NULL, 0, NULL, NULL, 0));
  cuda_must (cudaLibraryGetKernel (&syrk_kernel, library, "syrk_kernel"));
  cuda_must (cudaLibraryGetKernel (&gemm_kernel, library, "gemm_kernel"));

  int status = time_and_check_pinned (factorise, argc, argv);
  starpu_shutdown ();
  return status;
}
