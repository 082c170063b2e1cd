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

  /* The cases in which a reduction's body replaces the old value by a new one,
     where the operator alone does not decide.  Merging private copies follows
     the same rules.  */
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

  /* How the runtime finds the bytes of a buffer parameter.  */
  enum starpu_gcc_origin
  {
    /* Its extent or its registration; with neither, all of memory.  */
    STARPU_GCC_DECLARED,
    /* Its extent or its registration; with neither, its regions.  */
    STARPU_GCC_WHOLE_IF_KNOWN,
    /* As STARPU_GCC_WHOLE_IF_KNOWN, but the regions are joined into one range
       that starts at the pointer, as the task's code may use all of that
       range.  */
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
    /* The size and alignment of a reduction's elements, of a constant or of an
       object.  */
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
    /* True for a hidden parameter, which passes a member or a global to
       generated code.  The lister fills in its slot.  */
    int is_implicit;
    /* One more than the index of the parameter that a pragma gives as its
       stride, or 0.  */
    int stride_parameter;
    /* Whether the body only reads it, and neither keeps nor compares its
       address.  */
    int is_copyable;
  };

  /* How a call's result is delivered to its destination.  */
  enum starpu_gcc_delivery
  {
    /* The bytes are copied.  */
    STARPU_GCC_COPY_RESULT,
    /* The call has constructed an object at the destination.  Delivery only
       sets a flag byte, which is passed in place of the value, to 1.  */
    STARPU_GCC_BUILD_RESULT,
    /* In the remaining cases the result is a number.  It is converted, and then
       assigned to the destination or combined with the number there.  */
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
    /* The calls go to the runtime, which may offer them to other threads.  */
    STARPU_GCC_SHARED,
    /* The calls are plain calls, until an idle thread asks for work.  */
    STARPU_GCC_SEQUENTIAL,
    /* The calls are plain calls, even if an idle thread asks for work.  */
    STARPU_GCC_ALWAYS_SEQUENTIAL
  };

  /* What the address of a region stands for.  */
  enum starpu_gcc_shape
  {
    /* The address is that of the region's first byte.  */
    STARPU_GCC_BYTES,
    /* The address is ignored.  The region may be anywhere in its parameter's
       buffer if the buffer's size is known, and otherwise anywhere in
       memory.  */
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

  /* The C library's hidden state, which orders calls as memory does.  All I/O
     reads STARPU_GCC_FILES, and opening, closing or removing a file writes it.
     File descriptor N is state number STARPU_GCC_STATE_COUNT + N.  */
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
    /* The region creates no dependencies.  Only the checking build lists
       it.  */
    STARPU_GCC_IS_UNTRACKED = 32,
    /* It is a thread-local that cannot be copied to another thread.  */
    STARPU_GCC_STAYS_WITH_CALLER = 64
  };

  /* One part of a task's footprint, or a value that a footprint depends on.  */
  struct starpu_gcc_region
  {
    /* As the source spells it.  */
    const char *name;
    /* The file's name, followed by a second, empty string.  That is the format
       of starpu_gcc_guard's TEXT.  */
    const char *file;
    int line;
    int shape;
    int mode;
    int flags;
    /* The index of the buffer that it is in, or -1.  */
    int parameter;
    /* If not 0, identifies a pointer in memory whose assignments the compiler
       has followed.  A write through a region with the same cell therefore does
       not invalidate the value that the lister read from that pointer.  */
    int cell;
    /* For a thread-local variable: stores the address of the calling thread's
       instance in *ADDRESS.  */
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
    /* This flag and the next both require support for subnormal numbers.  */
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
    /* These queue the kernels: run_on_cpu for an OpenCL device that is a CPU,
       and run_on_gpu for any other device.  */
    void (*run_on_cpu) (void *arguments, const int64_t *sizes);
    void (*run_on_gpu) (void *arguments, const int64_t *sizes);
    int needs;
    size_t table_bytes;
    size_t argument_bytes;
  };

  /* A loop that the cores may share.  */
  struct starpu_gcc_loop
  {
    /* The file's name, followed by a second, empty string.  That is the format
       of starpu_gcc_guard's TEXT.  */
    const char *file;
    int line;
    /* Whether its body may be any code of the program's.  */
    int calls_anything;
    /* True if the loop's time is proportional to its work count, because the
       count covers every inner loop and call.  */
    int is_steady;
    /* The runtime's own: nanoseconds for each unit of work, or 0.  */
    float cost;
  };

  /* Runs the iterations from FIRST up to LIMIT, which is left out.  */
  typedef void starpu_gcc_loop_body (void *closure, int64_t first,
                                     int64_t limit);

  enum
  {
    /* A loop nest in native code that runs fewer statements than this is run as
       it was written.  */
    STARPU_GCC_SMALL_NEST = 2048,
    /* The most dimensions that a band has, and the most polyhedra.  */
    STARPU_GCC_BAND_DEPTH = 4,
    STARPU_GCC_BAND_POLYHEDRA = 64,
    /* The greatest extent of a matrix product's box in the third dimension.  */
    STARPU_GCC_PRODUCT_DEPTH = 256
  };

  /* The element type of a histogram in the parallel loop at FILE and LINE.
     NUMBER is a starpu_gcc_number, OPERATION a starpu_gcc_operator, and
     REPLACEMENTS a set of starpu_gcc_replacement.  */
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
    /* The size of the processor's widest vectors, or 0 if the thread's
       floating-point modes rule native code out.  */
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
    /* The data hardly changes, as along a loop over time steps.  */
    STARPU_GCC_REPEATING,
    STARPU_GCC_PLANE,
    /* The data is contiguous along this dimension.  */
    STARPU_GCC_ROW,
    /* The data is not contiguous, but the innermost loop follows this dimension
       in order to have no recurrences.  */
    STARPU_GCC_JAMMED
  };

  enum starpu_gcc_polyhedron_kind
  {
    /* The polyhedron includes some or all of a statement's points.  */
    STARPU_GCC_STATEMENT,
    /* The polyhedron is exactly the points of a matrix product.  */
    STARPU_GCC_PRODUCT,
    /* The polyhedron includes the pairs of a product's points that must not be
       in the same box.  */
    STARPU_GCC_CONFLICT
  };

  /* Nested loops in which no dependence goes backwards, and which may therefore
     be cut into tiles.  With products, the dimensions are their rows, columns
     and depth.  */
  struct starpu_gcc_band
  {
    int depth;
    /* A bit for each of the first two dimensions, set if no dependence crosses
       that dimension.  */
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
    /* POLYHEDRA is a flat list.  Each polyhedron starts with its kind, the
       index of its body and its number of inequalities.  Each inequality is
       then a coefficient for each coordinate, one for each parameter, and a
       constant.  */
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
    /* Exactly one of INVOKE and GENERATED is null.  INVOKE calls the user's
       function with packed arguments.  */
    void (*invoke) (void *arguments);
    /* If not null, this is as INVOKE, but for a clone of the body whose task
       calls are plain calls.  */
    void (*invoke_clone) (void *arguments);
    const struct starpu_gcc_generated *generated;
    /* If not null, generated code for CPU cores, which is tried before INVOKE.
       It sets *HAS_RUN if it ran the call.  SIZES has each parameter's size in
       bytes, or a negative number if that is unknown.  */
    void (*native) (void *arguments, const int64_t *sizes, int *has_run);
    struct starpu_gcc_task *task;

    /* A hash of the implementation's code, or 0 if another file has the
       code.  */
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
    /* The tasks that the new one must follow, besides those that its handles
       imply.  */
    struct starpu_task **earlier;
    unsigned earlier_count;
    /* Receives the result of starpu_task_insert.  */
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
    /* The task's listers.  NARROW_FOOTPRINT may be null, and then both are.
       WIDE_FOOTPRINT, if there is one, reads fewer values from memory and gives
       a wider footprint.  It is used when the narrow lister would have to
       wait.  */
    starpu_gcc_lister *narrow_footprint;
    starpu_gcc_lister *wide_footprint;
    /* Whether it was compiled for the checking build.  */
    int is_checked;
    /* The slot of the packed arguments that holds the result's address, or
       null.  */
    const struct starpu_gcc_parameter *result;
    /* True if the result is an object, which is constructed in its final
       place.  */
    int builds_result;
    /* True if the task may throw for a reason other than running out of
       memory.  */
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
    /* Some memory is registered.  Only the guards at the end of a local's life
       need to check this bit.  */
    STARPU_GCC_PENDING_REGISTRATIONS = 2
  };

  /* What guarded code is about to do with an ADDRESS and a SIZE.  */
  enum starpu_gcc_action
  {
    /* Load or store the SIZE bytes at ADDRESS, do both, or end their life.  */
    STARPU_GCC_LOAD,
    STARPU_GCC_STORE,
    STARPU_GCC_UPDATE,
    STARPU_GCC_END_LIFE,
    /* Load them in order to work out a call's footprint.  */
    STARPU_GCC_PEEK,
    /* End the life of the stack below ADDRESS.  */
    STARPU_GCC_POP_STACK,
    /* Read the C string at ADDRESS, or SIZE bytes of it.  To copy or append,
       ADDRESS is the destination and SIZE is the address of the source
       string.  */
    STARPU_GCC_READ_STRING,
    STARPU_GCC_COPY_STRING,
    STARPU_GCC_APPEND_STRING,
    /* Print by the format at ADDRESS, from the va_list at SIZE.  */
    STARPU_GCC_PRINT_LIST,
    /* Free, reallocate or delete the heap block at ADDRESS.  */
    STARPU_GCC_FREE,
    STARPU_GCC_REALLOC,
    STARPU_GCC_DELETE,
    /* Read or write the characters of a std::string.  */
    STARPU_GCC_READ_TEXT,
    STARPU_GCC_WRITE_TEXT,
    /* Use a stream and its buffer.  If a FILE's address is null, SIZE is the
       number of a standard stream.  */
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
    /* The remaining actions wait for all calls.  For STARPU_GCC_EXIT, ADDRESS
       is the exit status.  */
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

  /* Argument INDEX of the next task call is the address of LOCAL, which has
     SIZE bytes.  */
  void starpu_gcc_call_local (int index, const void *local, size_t size);

  /* If the next task call is of WRAPPER, let it return before its result is
     ready.  The caller must then call starpu_gcc_deliver.  */
  void starpu_gcc_expect_result (void (*wrapper) (void));

  /* Deliver the result of the call that has just been made to the SIZE bytes at
     TO.  VALUE is what the wrapper has returned.  The bytes of HOW are, from
     the lowest: a starpu_gcc_delivery, and the types of the value, the
     operation and the destination.  A type is 32 times its starpu_gcc_number,
     plus its size.  If not null, VARIABLE holds TO, and no pointer leads to
     it.  */
  void starpu_gcc_deliver (void *value, void *to, size_t size, unsigned how,
                           const void *variable, size_t variable_size);

  /* Wait for the results that go to the SIZE bytes at PLACE.  Of these two
     functions, only starpu_gcc_use_result may rethrow an exception.  */
  void starpu_gcc_use_result (const char *file, int line, const void *place,
                              size_t size);
  void starpu_gcc_await_result (const char *file, int line, const void *place,
                                size_t size);

  /* Wait for the current task's calls that can throw, and rethrow the earliest
     exception.  If WRITERS is set, wait only for those that write memory and
     may throw for a reason other than running out of memory.  */
  void starpu_gcc_join_throwers (const char *file, int line, int writers);

  /* How this thread runs the calls that its task makes: a starpu_gcc_order.  */
  extern __thread unsigned char starpu_gcc_in_order;

  /* Call a task with packed ARGUMENTS.  SIZES has each parameter's extent in
     bytes.  The wrapper returns to RETURN_ADDRESS, unless it was inlined.  */
  void starpu_gcc_call (struct starpu_gcc_task *definition, void *arguments,
                        const int64_t *sizes, const void *return_address);

  /* A lister reports that the call uses REGION, which is the WIDTH bytes at
     ADDRESS.  For starpu_gcc_use_rows, that row is repeated along COUNT
     DIMENSIONS.  */
  void starpu_gcc_use (void *list, const struct starpu_gcc_region *region,
                       int64_t address, int64_t width);
  void starpu_gcc_use_rows (void *list, const struct starpu_gcc_region *region,
                            int64_t address, int64_t width,
                            const struct starpu_gcc_dimension *dimensions,
                            int count);

  /* The next region does not go beyond the SIZE bytes at ADDRESS.  */
  void starpu_gcc_confine (void *list, int64_t address, int64_t size);

  /* Return the SIZE-byte integer at ADDRESS, once its writers have finished.
     Unless the body IS_SURE to read it, the address may be invalid, and the
     result is then 0.  */
  int64_t starpu_gcc_peek (void *list, const struct starpu_gcc_region *region,
                           int64_t address, int size, int is_sure);

  /* The footprint depends on the pointer at ADDRESS.  It is invalid if the call
     writes that pointer, except through a region with the same `cell' as
     REGION.  */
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

  /* Generated code calls the next four functions, which concern the calling
     worker's device.  This one returns the number of cores or
     multiprocessors.  */
  int64_t starpu_gcc_device_units (void);
  /* The number of statements that run in less time than a launch takes.  */
  int64_t starpu_gcc_small_nest (void);
  /* Return SIZE bytes of device memory.  A later request for the same SLOT may
     reuse that memory.  */
  void *starpu_gcc_scratch (int slot, int64_t size);
  /* Copy the SIZE bytes at OFFSET in the device's BUFFER to TO, and wait for
     the copy.  Bytes outside the buffer read as zero.  */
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

  /* Report that the step of a parallel loop does not lead to its bound.  */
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
  /* Allocate SIZE bytes to replace EARLIER, which may be null.  */
  void *starpu_gcc_reserve (const char *file, int line, void *earlier,
                            int64_t size);
  /* Release MEMORY, which came from starpu_gcc_reserve.  */
  void starpu_gcc_unreserve (void *memory);

  /* The pragmas.  */
  void starpu_gcc_initialize (const char *file, int line);
  /* Implements `initialize distributed', in libstarpu-gcc-mpi.  The name is
     chosen so that the linker's error, when that library is missing, tells the
     user what to do.  */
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

  /* Called before and after a call that raises a signal or starts a process.
     If ADMITS is set, a worker takes on the program's signal mask.  Otherwise
     it blocks asynchronous signals again.  */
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

  /* A set of starpu_gcc_pending_bit, which every guard tests.  A bit can become
     set only during a call of the runtime.  */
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

  /* A complete guard, including the test of the flag.  It is called before
     AddressSanitizer poisons the SIZE bytes of LOCAL.  */
  void starpu_gcc_end_of_scope (const char *text, int line, const void *local,
                                size_t size);

  /* For the checking build.  Stop the program if the access that it is about to
     make is outside its task's footprint, or conflicts with another iteration.
     The arguments are as for starpu_gcc_guard.  The result is the start of a
     range of addresses at which the same access needs no further check.  */
  uintptr_t starpu_gcc_check (uintptr_t address, size_t size, unsigned code,
                              const char *text);
  /* The number of addresses in the range that starpu_gcc_check last
     returned.  */
  size_t starpu_gcc_checked_span (void);

  /* The program has been given the SIZE bytes at ADDRESS, or with no size a
     heap block.  SHAPE may instead say that it is a C string, or a
     std::string.  */
  void starpu_gcc_note_block (uintptr_t address, size_t size, int shape);

  /* For the checking build: run the COUNT parts of LOOP in order.  */
  void starpu_gcc_check_loop (struct starpu_gcc_loop *loop,
                              starpu_gcc_loop_body *body, void *closure,
                              int64_t count);
  /* Iteration NUMBER of the checked loop begins.  -1 begins code that belongs
     to no iteration.  */
  void starpu_gcc_check_iteration (int64_t number);

  /* Around a call that works on `untracked' data.  */
  unsigned starpu_gcc_suspend_guards (void);
  void starpu_gcc_resume_guards (unsigned suspended);

  /* Called around a `try' block or a `noexcept' function, inside which no
     exception from an earlier call is rethrown.  Pass the result of
     starpu_gcc_enter_block as OUTER to the other two.
     starpu_gcc_wait_for_block also waits for the block's calls that can
     throw.  */
  uint64_t starpu_gcc_enter_block (void);
  void starpu_gcc_leave_block (uint64_t outer);
  void starpu_gcc_wait_for_block (const char *file, int line, uint64_t outer);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif

#endif
