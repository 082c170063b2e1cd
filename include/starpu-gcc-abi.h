/* What the plugin's generated code and the runtime say to each other.
   SPDX-License-Identifier: LGPL-2.1-or-later

   There is one ABI, the current one.  A release that changes anything here
   raises STARPU_GCC_ABI_VERSION, which each unit records, and the libraries'
   sonames in Makefile.am.  */

#ifndef STARPU_GCC_ABI_H
#define STARPU_GCC_ABI_H

#include <stddef.h>
#include <stdint.h>

#define STARPU_GCC_ABI_VERSION 3

/* In place of an extent: none was declared, or computing it overflowed.  */
#define STARPU_GCC_NO_EXTENT INT64_MIN
#define STARPU_GCC_EXTENT_OVERFLOW (INT64_MIN + 1)

#ifdef __cplusplus
extern "C"
{
#endif

  struct starpu_codelet;
  struct starpu_data_descr;
  struct starpu_task;

  enum starpu_gcc_target
  {
    STARPU_GCC_CPU,
    STARPU_GCC_OPENCL,
    STARPU_GCC_CUDA,
    STARPU_GCC_TARGET_COUNT,
    STARPU_GCC_ANY_TARGET = -1
  };

  /* What a parameter's slot in the packed arguments holds.  */
  enum starpu_gcc_kind
  {
    /* The value itself.  */
    STARPU_GCC_VALUE,
    /* A buffer's address, at pointer_offset: a pointer, reference or span.  */
    STARPU_GCC_BUFFER,
    /* A std::vector's bytes.  Its begin, end and end of storage pointers follow
       each other from pointer_offset.  */
    STARPU_GCC_VECTOR,
    /* The address of a constant that is copied unless a task writes it.  */
    STARPU_GCC_CONSTANT,
    /* The address of a class object, to be moved and kept for the task.  */
    STARPU_GCC_OBJECT
  };

  enum starpu_gcc_mode
  {
    STARPU_GCC_READ,
    STARPU_GCC_READ_WRITE,
    STARPU_GCC_WRITE,
    STARPU_GCC_COMMUTE,
    STARPU_GCC_REDUCE
  };

  enum starpu_gcc_operator
  {
    STARPU_GCC_ADD,
    STARPU_GCC_MULTIPLY,
    STARPU_GCC_MIN,
    STARPU_GCC_MAX,
    STARPU_GCC_AND,
    STARPU_GCC_OR,
    STARPU_GCC_XOR
  };

  /* Where a reduction's body puts a new value in place of the old one, though
     the operator alone does not say that it should.  Merging does the same.  */
  enum starpu_gcc_replacement
  {
    /* For `min' and `max' of real numbers.  Zeros of both signs are equal.  */
    STARPU_GCC_EQUAL_REPLACES = 1,
    STARPU_GCC_NUMBER_REPLACES_NAN = 2,
    STARPU_GCC_NAN_REPLACES_NUMBER = 4,
    STARPU_GCC_NAN_REPLACES_NAN = 8,
    /* For `|', if the body only sets flags, as in `*found = 1'.  */
    STARPU_GCC_NONZERO_REPLACES = 16
  };

  /* With a size, this tells the type of a reduction's elements.  */
  enum starpu_gcc_number
  {
    STARPU_GCC_SIGNED,
    STARPU_GCC_UNSIGNED,
    STARPU_GCC_BOOLEAN,
    STARPU_GCC_REAL,
    STARPU_GCC_COMPLEX
  };

  /* Where the bytes that a buffer stands for come from.  */
  enum starpu_gcc_origin
  {
    /* Its extent or its registration; with neither, all of memory.  */
    STARPU_GCC_DECLARED,
    /* Its extent or its registration; with neither, its regions.  */
    STARPU_GCC_WHOLE_IF_KNOWN,
    /* The same, but then in one piece from its pointer, as its code may use all
       of that.  */
    STARPU_GCC_WHOLE,
    /* Its regions, as far as they are inside its extent or its
       registration.  */
    STARPU_GCC_NARROWED,
    /* Its regions, which pragmas state.  */
    STARPU_GCC_STATED
  };

  struct starpu_gcc_parameter
  {
    const char *name;
    int kind;
    int mode;
    /* Where the slot is in the packed arguments.  */
    size_t offset;
    size_t size;
    size_t pointer_offset;
    /* Of a reduction's numbers, a constant or an object.  */
    size_t element_size;
    size_t element_alignment;
    int reduction_operator;
    int reduction_number;
    /* For objects.  */
    void (*move) (void *to, void *from);
    void (*destroy) (void *object);
    /* Whether it is a value that is a number, with no padding.  */
    int is_number;
    /* A reduction's set of starpu_gcc_replacement.  */
    int reduction_replacements;
    /* Whether its value or its elements hold pointers, and whether any of those
       is not `untracked'.  */
    int has_pointers;
    int has_tracked_pointers;
    /* A starpu_gcc_origin.  */
    int origin;
    /* Whether the lister fills its slot in, for generated code.  It stands for
       a member or a global.  */
    int is_implicit;
    /* One more than the index of the parameter that a pragma gives as its
       stride, or 0.  */
    int stride_parameter;
    /* Whether the body only reads it, and neither keeps nor compares its
       address.  */
    int is_copyable;
  };

  /* What becomes of a result and its destination.  */
  enum starpu_gcc_delivery
  {
    /* The bytes are copied.  */
    STARPU_GCC_COPY_RESULT,
    /* It is an object that the call has built there.  A byte in place of the
       value is set to 1.  */
    STARPU_GCC_BUILD_RESULT,
    /* It is a number, which is converted and then combined with the
       destination's.  */
    STARPU_GCC_ASSIGN_RESULT,
    STARPU_GCC_ADD_RESULT,
    STARPU_GCC_SUBTRACT_RESULT,
    STARPU_GCC_MULTIPLY_RESULT,
    STARPU_GCC_DIVIDE_RESULT,
    STARPU_GCC_REMAINDER_RESULT,
    STARPU_GCC_AND_RESULT,
    STARPU_GCC_OR_RESULT,
    STARPU_GCC_XOR_RESULT
  };

  /* How a thread runs the calls that its task makes.  */
  enum starpu_gcc_order
  {
    /* They go to the runtime.  */
    STARPU_GCC_SHARED,
    /* They are plain calls, until an idle thread asks for work; or whatever it
       asks.  */
    STARPU_GCC_SEQUENTIAL,
    STARPU_GCC_ALWAYS_SEQUENTIAL
  };

  /* What the address of a region stands for.  */
  enum starpu_gcc_shape
  {
    /* Its first byte.  */
    STARPU_GCC_BYTES,
    /* Nothing.  The region is anywhere in its parameter's buffer if that has an
       end, and otherwise all of memory.  */
    STARPU_GCC_ANYWHERE,
    STARPU_GCC_HEAP_BLOCK,
    STARPU_GCC_C_STRING,
    /* A std::string, with its characters.  */
    STARPU_GCC_TEXT,
    /* A FILE, or with no width the number of a standard one; a std::istream or
       std::ostream; and the std::ios inside one.  */
    STARPU_GCC_FILE,
    STARPU_GCC_STREAM,
    STARPU_GCC_STREAM_BASE,
    /* A starpu_gcc_state.  */
    STARPU_GCC_HIDDEN_STATE
  };

  /* What the C library keeps for itself.  All I/O reads the first, and opening,
     closing or removing a file writes it.  File descriptors follow the
     last.  */
  enum starpu_gcc_state
  {
    STARPU_GCC_FILES,
    STARPU_GCC_RANDOM,
    STARPU_GCC_RANDOM_48,
    STARPU_GCC_STATIC_RESULTS,
    STARPU_GCC_STATE_COUNT
  };

  enum starpu_gcc_region_flag
  {
    /* The body surely uses its first and its last byte.  */
    STARPU_GCC_IS_SURE = 1,
    /* Its bytes are known to exist.  */
    STARPU_GCC_EXISTS = 2,
    /* Only atomic operations and locks use it.  Its mode is to read.  */
    STARPU_GCC_IS_ATOMIC = 4,
    STARPU_GCC_HAS_POINTERS = 8,
    /* Each rank has its own, which is never sent.  */
    STARPU_GCC_IS_PER_RANK = 16,
    /* It orders nothing, and only the checking build lists it.  */
    STARPU_GCC_IS_UNTRACKED = 32,
    /* It is a thread-local that cannot be copied to another thread.  */
    STARPU_GCC_STAYS_WITH_CALLER = 64
  };

  /* One part of a task's footprint, or a value that a footprint depends on.  */
  struct starpu_gcc_region
  {
    /* As the source spells it.  */
    const char *name;
    /* Two strings in a row, the second empty.  */
    const char *file;
    int line;
    int shape;
    int mode;
    int flags;
    /* The index of the buffer that it is in, or -1.  */
    int parameter;
    /* If not 0, this names a pointer whose changes the compiler has followed.
       So writing it does not outdate the value that was peeked.  */
    int cell;
    /* For a thread-local: this stores the address of the calling thread's.  */
    void (*locate) (void **address);
  };

  struct starpu_gcc_dimension
  {
    int64_t count;
    int64_t stride;
  };

  /* Tells the runtime's LIST of the regions of a call with packed
     ARGUMENTS.  */
  typedef void starpu_gcc_lister (void *list, void *arguments);

  /* Calls TASK with ARGUMENTS.  Its debugging information puts it at the line
     of one call, which a backtrace thus shows.  */
  typedef void starpu_gcc_relay (void (*task) (void *), void *arguments);

  /* What generated kernels need of a device.  */
  enum starpu_gcc_need
  {
    /* With subnormals, here and below.  */
    STARPU_GCC_NEEDS_FLOATS = 1,
    STARPU_GCC_NEEDS_DOUBLES = 2,
    /* Correctly rounded division and square roots of floats.  */
    STARPU_GCC_NEEDS_EXACT_FLOATS = 4,
    STARPU_GCC_NEEDS_LONG_ATOMICS = 8
  };

  /* The host's side of kernels that were generated from a task's body.  Each
     function takes packed arguments, and each parameter's size in bytes.  */
  struct starpu_gcc_generated
  {
    /* Tells whether what the kernels assume holds for a call.  */
    void (*check) (void *arguments, const int64_t *sizes, int *holds);
    /* Tells about how many statements a call runs, or 0 if that is unknown.  */
    void (*count_work) (void *arguments, const int64_t *sizes, int64_t *count);
    /* These queue the kernels; the first on an OpenCL device that is a CPU.  */
    void (*run_on_cpu) (void *arguments, const int64_t *sizes);
    void (*run_on_gpu) (void *arguments, const int64_t *sizes);
    int needs;
    size_t table_bytes;
    size_t argument_bytes;
  };

  /* A loop that the cores may share.  */
  struct starpu_gcc_loop
  {
    /* Two strings in a row, the second empty.  */
    const char *file;
    int line;
    /* Whether its body may be any code of the program's.  */
    int calls_anything;
    /* Whether its time follows its work, as it has no loop or call that was not
       counted.  */
    int is_steady;
    /* The runtime's own: nanoseconds for each unit of work, or 0.  */
    float cost;
  };

  /* Runs the iterations from FIRST up to LIMIT, which is left out.  */
  typedef void starpu_gcc_loop_body (void *closure, int64_t first,
                                     int64_t limit);

  enum
  {
    /* Native code runs fewer statements than this as they were written.  */
    STARPU_GCC_SMALL_NEST = 2048,
    /* The most dimensions that a band has, and the most polyhedra.  */
    STARPU_GCC_BAND_DEPTH = 4,
    STARPU_GCC_BAND_POLYHEDRA = 64,
    /* The most that a box of a product has in the third dimension.  */
    STARPU_GCC_PRODUCT_DEPTH = 256
  };

  /* The elements of a histogram in the parallel loop at FILE and LINE, and how
     they are updated.  The last three are as for a parameter.  */
  struct starpu_gcc_bin_type
  {
    const char *file;
    int line;
    int size;
    int number;
    int operation;
    int replacements;
  };

  /* One block's private totals for a histogram.  It starts as zeros.  The total
     for an element in the SIZE bytes from LOW is at its address plus SHIFT.  */
  struct starpu_gcc_bins
  {
    uintptr_t low;
    size_t size;
    uintptr_t shift;
    /* The runtime's own.  */
    void *state;
  };

  /* What native code is told as it starts.  */
  struct starpu_gcc_host
  {
    int64_t cores;
    /* STARPU_GCC_SMALL_NEST, unless a test has changed that.  */
    int64_t small_nest;
    /* Of the processor's widest vectors; or 0 if the thread's floating-point
       modes rule native code out.  */
    int64_t vector_bytes;
  };

  struct starpu_gcc_interval
  {
    int64_t first;
    int64_t last;
  };

  /* Runs the points of a band that are in the box with those SIDES.  */
  typedef void starpu_gcc_box_body (void *closure,
                                    const struct starpu_gcc_interval *sides);

  /* How the data that a band uses changes along a dimension.  */
  enum starpu_gcc_role
  {
    /* It hardly does, as with steps of time.  */
    STARPU_GCC_REPEATING,
    STARPU_GCC_PLANE,
    /* It is contiguous.  */
    STARPU_GCC_ROW,
    /* It is not, but the innermost loop goes along it so as to be free of
       recurrences.  */
    STARPU_GCC_JAMMED
  };

  enum starpu_gcc_polyhedron_kind
  {
    /* It includes the points of a statement, or some of them.  */
    STARPU_GCC_STATEMENT,
    /* It is exactly those of a matrix product.  */
    STARPU_GCC_PRODUCT,
    /* It includes the pairs of a product's points that must not be in one
       box.  */
    STARPU_GCC_CONFLICT
  };

  /* Nested loops in which no dependence goes backwards, and which may therefore
     be cut into tiles.  With products, the dimensions are their rows, columns
     and depth.  */
  struct starpu_gcc_band
  {
    int depth;
    /* Those of the first two dimensions that no dependence crosses, as a
       mask.  */
    int independent;
    int roles[STARPU_GCC_BAND_DEPTH];
    /* Whether its statements are in further loops.  */
    int is_deeper;
    /* The bytes of all arrays for each point, or of a product's packed columns;
       and those of one element.  */
    int point_bytes;
    int element_bytes;
    /* The first body runs any box.  The others run boxes that hold only their
       product.  */
    int body_count;
    int parameter_count;
    /* Each polyhedron is its kind, its body and its number of inequalities.
       Each of those follows as a factor for each coordinate and for each
       parameter, and a constant.  */
    int polyhedron_count;
    const int64_t *polyhedra;
  };

  /* An integer among the packed arguments.  */
  struct starpu_gcc_integer
  {
    size_t offset;
    size_t size;
    int is_signed;
  };

  struct starpu_gcc_implementation
  {
    /* The same in every file that names this implementation.  */
    const char *key;
    int target;
    /* What the codelet holds; it calls starpu_gcc_execute.  */
    void (*thunk) (void *buffers[], void *argument);
    /* One of these is null.  The first calls the user's function with packed
       arguments.  */
    void (*invoke) (void *arguments);
    /* If not null, this is as INVOKE, but for a clone of the body whose task
       calls are plain calls.  */
    void (*invoke_clone) (void *arguments);
    const struct starpu_gcc_generated *generated;
    /* If not null, code for CPU cores that may run in place of INVOKE, and then
       says that it HAS_RUN. SIZES has each parameter's in bytes, or a negative
       number.  */
    void (*native) (void *arguments, const int64_t *sizes, int *has_run);
    struct starpu_gcc_task *task;

    /* It changes with the code, and is 0 if that is in another file.  */
    uint64_t body_hash;
    /* The values that may size its loops.  */
    size_t loop_size_count;
    const struct starpu_gcc_integer *const *loop_sizes;
    /* Whether it asks StarPU about the worker or the task that runs it.  */
    int asks_for_worker;
  };

  /* What the runtime has a task pass to starpu_task_insert.  */
  struct starpu_gcc_insertion
  {
    struct starpu_data_descr *handles;
    int handle_count;
    int priority;
    unsigned long long where;
    void *argument;
    size_t argument_size;
    void (*callback) (void *argument);
    /* The tasks that it follows, beyond those that its handles say.  */
    struct starpu_task **earlier;
    unsigned earlier_count;
    /* This is set to the result.  */
    int status;
  };

  /* A task as one file sees it.  All files share its codelet.  */
  struct starpu_gcc_task
  {
    const char *name;
    const char *file;
    int line;
    void (*wrapper) (void);
    struct starpu_codelet *codelet;
    /* This calls starpu_task_insert with that codelet.  */
    void (*insert) (struct starpu_gcc_insertion *insertion);
    size_t arguments_size;
    size_t arguments_alignment;
    size_t parameter_count;
    const struct starpu_gcc_parameter *const *parameters;
    size_t implementation_count;
    const struct starpu_gcc_implementation *const *implementations;
    struct starpu_gcc_unit *unit;
    /* Whether its callers are prepared for an exception.  */
    int can_throw;
    /* The first may be null, and then so is the second.  If there is a second,
       it gives a wider footprint from fewer values in memory, for when the
       first would have to wait.  */
    starpu_gcc_lister *narrow_footprint;
    starpu_gcc_lister *wide_footprint;
    /* Whether it was compiled for the checking build.  */
    int is_checked;
    /* Where the packed arguments have the address for its result, or null.  */
    const struct starpu_gcc_parameter *result;
    /* Whether that is an object, which is built in its final place.  */
    int builds_result;
    /* Whether it may throw other than for want of memory.  */
    int is_thrower;

    /* The runtime's own.  */
    void *state;
  };

  /* A translation unit that emits tasks.  Its version comes first in every ABI,
     and nothing else is read unless that is ours.  */
  struct starpu_gcc_unit
  {
    int abi_version;
    /* The StarPU that its codelets were laid out for.  */
    int starpu_major;
    int starpu_minor;
    size_t codelet_size;
    size_t task_count;
    struct starpu_gcc_task *const *tasks;
  };

  /* Device code that is embedded in an object, and where the source asked for
     it.  */
  struct starpu_gcc_program
  {
    int target;
    /* Whether the plugin wrote it, to follow C's rules.  */
    int generated;
    const char *name;
    const char *image;
    size_t image_size;
  };

  struct starpu_gcc_kernel
  {
    const struct starpu_gcc_program *program;
    const char *name;
    const char *file;
    int line;
  };

  /* Why a thread's guards must call the runtime.  */
  enum starpu_gcc_pending_bit
  {
    /* Some calls have not ended, or some values are not in place.  */
    STARPU_GCC_PENDING_CALLS = 1,
    /* This matters only where a local's life ends.  */
    STARPU_GCC_PENDING_REGISTRATIONS = 2
  };

  /* What guarded code is about to do with an ADDRESS and a SIZE.  */
  enum starpu_gcc_action
  {
    /* With those bytes.  */
    STARPU_GCC_LOAD,
    STARPU_GCC_STORE,
    STARPU_GCC_UPDATE,
    STARPU_GCC_END_LIFE,
    /* End the life of the stack below ADDRESS.  */
    STARPU_GCC_POP_STACK,
    /* Read a C string, or SIZE bytes of it; copy or append the one at SIZE.  */
    STARPU_GCC_READ_STRING,
    STARPU_GCC_COPY_STRING,
    STARPU_GCC_APPEND_STRING,
    /* Print by the format at ADDRESS, from the va_list at SIZE.  */
    STARPU_GCC_PRINT_LIST,
    /* With the heap block at ADDRESS.  */
    STARPU_GCC_FREE,
    STARPU_GCC_REALLOC,
    STARPU_GCC_DELETE,
    /* With the characters of a std::string.  */
    STARPU_GCC_READ_TEXT,
    STARPU_GCC_WRITE_TEXT,
    /* With a stream's buffer.  A null FILE is the standard stream number
       SIZE.  */
    STARPU_GCC_USE_FILE,
    STARPU_GCC_USE_ISTREAM,
    STARPU_GCC_USE_OSTREAM,
    /* Change the starpu_gcc_state at ADDRESS.  */
    STARPU_GCC_USE_STATE,
    /* Go to the code at ADDRESS, which may be unguarded.  */
    STARPU_GCC_CALL,
    STARPU_GCC_RETURN,
    /* Begin a function that may be a signal handler, and returns to
       ADDRESS.  */
    STARPU_GCC_ENTER_HANDLER,
    /* These wait for all calls.  ADDRESS is the status of an exit.  */
    STARPU_GCC_UNKNOWN_CODE,
    STARPU_GCC_UNKNOWN_BYTES,
    STARPU_GCC_SYNCHRONIZE,
    STARPU_GCC_READ_CLOCK,
    STARPU_GCC_UNWIND,
    STARPU_GCC_EXIT,
    STARPU_GCC_ACTION_LIMIT = 32
  };

  /* Each guarded function leaves an ELF note with this owner and content.  */
#define STARPU_GCC_NOTE_OWNER "SPG"
  struct starpu_gcc_note
  {
    /* Where the code begins, counted from this member.  */
    int32_t start;
    uint32_t size;
  };

#pragma GCC visibility push(default)

  /* Called by a unit's constructor and destructor.  */
  void starpu_gcc_add_unit (struct starpu_gcc_unit *unit);
  void starpu_gcc_remove_unit (struct starpu_gcc_unit *unit);

  /* Describe this thread's next task call.  IN_TASK says that it is written in
     a task's body, which threads other than the worker may be running.  RELAY
     may be null.  */
  void starpu_gcc_call_site (const char *file, int line, int in_task,
                             starpu_gcc_relay *relay);
  void starpu_gcc_call_options (int priority, int target);

  /* Its argument INDEX is the address of LOCAL, which has SIZE bytes.  */
  void starpu_gcc_call_local (int index, const void *local, size_t size);

  /* If it is a call of WRAPPER, that may return before it has the result, as
     starpu_gcc_deliver follows.  */
  void starpu_gcc_expect_result (void (*wrapper) (void));

  /* Deliver the result of the call that has just been made to the SIZE bytes at
     TO.  VALUE is what the wrapper has returned.  The bytes of HOW are, from
     the lowest: a starpu_gcc_delivery, and the types of the value, the
     operation and the destination.  A type is 32 times its starpu_gcc_number,
     plus its size.  If not null, VARIABLE holds TO, and no pointer leads to
     it.  */
  void starpu_gcc_deliver (void *value, void *to, size_t size, unsigned how,
                           const void *variable, size_t variable_size);

  /* Wait for the results that go to the SIZE bytes at PLACE.  The first may
     rethrow an exception.  */
  void starpu_gcc_use_result (const char *file, int line, const void *place,
                              size_t size);
  void starpu_gcc_await_result (const char *file, int line, const void *place,
                                size_t size);

  /* Wait for this task's calls that can throw, or for those of them that are
     WRITERS of memory, and rethrow.  */
  void starpu_gcc_join_throwers (const char *file, int line, int writers);

  /* A starpu_gcc_order.  */
  extern __thread unsigned char starpu_gcc_in_order;

  /* Call a task with packed ARGUMENTS.  SIZES has each parameter's extent in
     bytes.  The wrapper returns to RETURN_ADDRESS, unless it was inlined.  */
  void starpu_gcc_call (struct starpu_gcc_task *definition, void *arguments,
                        const int64_t *sizes, const void *return_address);

  /* For a lister.  The call uses REGION, which has WIDTH bytes at ADDRESS; or
     such runs along COUNT DIMENSIONS.  */
  void starpu_gcc_use (void *list, const struct starpu_gcc_region *region,
                       int64_t address, int64_t width);
  void starpu_gcc_use_rows (void *list, const struct starpu_gcc_region *region,
                            int64_t address, int64_t width,
                            const struct starpu_gcc_dimension *dimensions,
                            int count);

  /* The next region does not go beyond the SIZE bytes at ADDRESS.  */
  void starpu_gcc_confine (void *list, int64_t address, int64_t size);

  /* The number of SIZE bytes at ADDRESS, once its writers have finished.
     Unless the body IS_SURE to read it, it need not exist, and is then 0.  */
  int64_t starpu_gcc_peek (void *list, const struct starpu_gcc_region *region,
                           int64_t address, int size, int is_sure);

  /* The footprint is right only if nothing but REGION's own cell writes the
     pointer at ADDRESS.  */
  void starpu_gcc_watch (void *list, const struct starpu_gcc_region *region,
                         int64_t address);

  /* Run IMPLEMENTATION on the calling worker.  */
  void
  starpu_gcc_execute (const struct starpu_gcc_implementation *implementation,
                      void *buffers[], void *argument);

  /* Queue KERNEL on the calling worker's device.  LOCAL may be null.  */
  void starpu_gcc_launch (const struct starpu_gcc_kernel *kernel,
                          int dimensions, const int64_t *global,
                          const int64_t *local, int argument_count,
                          void **arguments, const size_t *argument_sizes);

  /* For generated code, on the calling worker's device: how many cores or
     multiprocessors it has; how many statements take less than a launch; memory
     of SIZE bytes, which the same SLOT may get again; and a copy of the SIZE
     bytes at OFFSET in BUFFER, which waits.  Bytes outside the buffer are
     zero.  */
  int64_t starpu_gcc_device_units (void);
  int64_t starpu_gcc_small_nest (void);
  void *starpu_gcc_scratch (int slot, int64_t size);
  void starpu_gcc_fetch (void *to, const void *buffer, int64_t offset,
                         size_t size);

  /* Run BODY on all iterations below COUNT, or run the BODIES of BAND with its
     PARAMETERS, on as many cores as pays.  WORK grows with the time that takes;
     for native code it counts statements.  */
  void starpu_gcc_parallel_for (struct starpu_gcc_loop *loop,
                                starpu_gcc_loop_body *body, void *closure,
                                int64_t count, int64_t work);
  void starpu_gcc_run_band (struct starpu_gcc_loop *loop,
                            const struct starpu_gcc_band *band,
                            const int64_t *parameters,
                            starpu_gcc_box_body *const *bodies, void *closure,
                            int64_t work);

  /* The step of a parallel loop does not lead to its bound.  */
  void starpu_gcc_refuse_step (const char *file, int line);

  /* Where in BINS to accumulate what is meant for ELEMENT, which is outside
     their range.  */
  void *starpu_gcc_find_bin (const struct starpu_gcc_bin_type *type,
                             struct starpu_gcc_bins *bins, void *element);
  /* Accumulate BINS into their elements, unless TYPE is null, and free
     them.  */
  void starpu_gcc_merge_bins (const struct starpu_gcc_bin_type *type,
                              struct starpu_gcc_bins *bins);
  /* Accumulate PART into ELEMENT, unless that is null, while other threads may
     do the same.  */
  void starpu_gcc_update_bin (const struct starpu_gcc_bin_type *type,
                              void *element, const void *part);

  void starpu_gcc_describe_host (struct starpu_gcc_host *host);
  /* Memory of SIZE bytes, in place of EARLIER, which may be null; and the end
     of its use.  */
  void *starpu_gcc_reserve (const char *file, int line, void *earlier,
                            int64_t size);
  void starpu_gcc_unreserve (void *memory);

  /* The pragmas.  */
  void starpu_gcc_initialize (const char *file, int line);
  /* This is in libstarpu-gcc-mpi.  Its name is what a linker prints without
     it.  */
  void starpu_gcc_distributed_needs_option_mpi (const char *file, int line);
  void starpu_gcc_shutdown (const char *file, int line);
  void starpu_gcc_wait (const char *file, int line);
  void starpu_gcc_wait_in_task (const char *file, int line);
  void starpu_gcc_wait_pointer (const char *file, int line,
                                const void *pointer);
  void starpu_gcc_wait_elements (const char *file, int line,
                                 const void *pointer, int64_t count,
                                 size_t element_size);
  void starpu_gcc_register (const char *file, int line, const void *pointer,
                            int64_t count, size_t element_size);
  /* The `owner' clause of the registration that follows.  */
  void starpu_gcc_next_owner (const char *file, int line, int64_t rank);
  /* For an array of ARRAY_COUNT elements, which COUNT must agree with.  */
  void starpu_gcc_register_array (const char *file, int line,
                                  const void *pointer, int64_t count,
                                  size_t element_size, int64_t array_count);
  void starpu_gcc_unregister (const char *file, int line, const void *pointer,
                              int discard);
  void starpu_gcc_acquire (const char *file, int line, const void *pointer,
                           int read_only);
  void starpu_gcc_release (const char *file, int line, const void *pointer);

  /* In place of the program's own call of starpu_shutdown.  */
  void starpu_gcc_stop_starpu (const char *file, int line);

  /* Around a call that raises a signal or starts a process.  A worker ADMITS
     the signals that the program does, and then blocks them again.  */
  void starpu_gcc_admit_signals (int admits);

  /* Before code that starts threads, or an OpenMP region.  */
  void starpu_gcc_note_threads (void);

  /* After the program's own starpu_data_acquire of HANDLE in some MODE; or with
     a mode of 0, after its starpu_data_release.  */
  void starpu_gcc_note_acquire (const char *file, int line, void *handle,
                                int mode);

  /* After the program has itself registered memory with StarPU, and stored the
     handle at HANDLE; and before it unregisters or partitions HANDLE.  */
  void starpu_gcc_adopt_handle (const char *file, int line,
                                void *const *handle);
  void starpu_gcc_disown_handle (const char *file, int line, void *handle);

  /* Scoped arrays.  */
  void *starpu_gcc_allocate (const char *file, int line, size_t size,
                             size_t alignment);
  void starpu_gcc_free (void *pointer);
  void starpu_gcc_register_scoped (const char *file, int line,
                                   const void *pointer, int64_t count,
                                   size_t element_size);

  /* The life of SIZE bytes at POINTER ends.  */
  void starpu_gcc_end_of_life (const char *file, int line, const void *pointer,
                               size_t size);

  /* A set of starpu_gcc_pending_bit.  Only a call of the runtime can set
     one.  */
  extern __thread unsigned char starpu_gcc_pending;

  /* Wait for the calls that conflict with what this thread is about to do.
     CODE is a starpu_gcc_action, plus STARPU_GCC_ACTION_LIMIT times the line.
     TEXT is two strings in a row: the file, and the function that is
     called.  */
  void starpu_gcc_guard (uintptr_t address, size_t size, unsigned code,
                         const char *text);

  /* The guard of `free' or `delete', for the block at ADDRESS.  The result is
     the pointer to pass on to that function.  It is null if the runtime will
     free the block itself, once the calls that use it have ended.  */
  void *starpu_gcc_guard_free (uintptr_t address, size_t size, unsigned code,
                               const char *text);

  /* A whole guard, before AddressSanitizer poisons the SIZE bytes of LOCAL.  */
  void starpu_gcc_end_of_scope (const char *text, int line, const void *local,
                                size_t size);

  /* For the checking build.  Stop the program if what it is about to do, which
     is as for a guard, is outside its task's footprint or conflicts with
     another iteration.  The result is the lowest address at which the same
     access needs no check, and the second function then tells how many such
     addresses there are.  */
  uintptr_t starpu_gcc_check (uintptr_t address, size_t size, unsigned code,
                              const char *text);
  size_t starpu_gcc_checked_span (void);

  /* The program has been given the SIZE bytes at ADDRESS, or with no size a
     heap block.  SHAPE may instead say that it is a C string, or a
     std::string.  */
  void starpu_gcc_note_block (uintptr_t address, size_t size, int shape);

  /* Run the COUNT parts of LOOP in order; and begin its iteration NUMBER, or
     with -1 what is in none.  */
  void starpu_gcc_check_loop (struct starpu_gcc_loop *loop,
                              starpu_gcc_loop_body *body, void *closure,
                              int64_t count);
  void starpu_gcc_check_iteration (int64_t number);

  /* Around a call that works on `untracked' data.  */
  unsigned starpu_gcc_suspend_guards (void);
  void starpu_gcc_resume_guards (unsigned suspended);

  /* Around a `try' block or a `noexcept' function, inside which no earlier
     call's exception is rethrown.  The first one's result is the OUTER of the
     others.  The last also waits for the block's calls that can throw.  */
  uint64_t starpu_gcc_enter_block (void);
  void starpu_gcc_leave_block (uint64_t outer);
  void starpu_gcc_wait_for_block (const char *file, int line, uint64_t outer);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif

#endif
