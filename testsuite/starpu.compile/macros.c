/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The plugin defines its macros as StarPU does, and includes no header.  */
/* { dg-do compile } */
/* { dg-options "-Wall -Wextra -Wsystem-headers" } */

#if STARPU_GCC_PLUGIN != 1 || STARPU_USE_CPU != 1
#error the plugin does not announce itself
#endif

#if defined STARPU_MAJOR_VERSION || defined __GLIBC__ || defined NULL
#error a header was included before the first line
#endif

#if !__has_attribute(task) || !__has_attribute(heap_allocated)
#error the attributes cannot be detected
#endif

#ifdef STARPU_USE_OPENCL
#define PLUGIN_HAS_OPENCL 1
#endif
#ifdef STARPU_USE_CUDA
#define PLUGIN_HAS_CUDA 1
#endif
#undef STARPU_USE_OPENCL
#undef STARPU_USE_CUDA

/* A differing STARPU_USE_CPU would be reported as a redefinition.  */
#include <starpu_config.h>

#if defined PLUGIN_HAS_OPENCL != defined STARPU_USE_OPENCL
#error the plugin and StarPU disagree about OpenCL
#endif
#if defined PLUGIN_HAS_CUDA != defined STARPU_USE_CUDA
#error the plugin and StarPU disagree about CUDA
#endif
