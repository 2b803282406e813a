/* simpler's args dump: a manifest of the arguments of tasks, and a payload with the bytes of tensors. */

#pragma once

#include "model/core/ms-id-map.h"
#include "model/core/ms-notices.h"
#include "model/core/ms-sort.h"
#include "model/core/ms-string-pool.h"
#include "model/core/ms-tensor.h"

typedef enum
{
  MS_ROLE_INPUT,
  MS_ROLE_OUTPUT,
  MS_ROLE_INOUT,
  MS_N_ROLES
} MsRole;

typedef enum
{
  MS_STAGE_BEFORE,
  MS_STAGE_AFTER,
  MS_N_STAGES
} MsStage;

/* The first that applies. Only the last three have elements. */
typedef enum
{
  MS_ARG_OVERWRITTEN,
  MS_ARG_DISCARDED,
  MS_ARG_SCALAR,
  MS_ARG_NOT_CAPTURED,
  MS_ARG_MISSING,
  MS_ARG_SHORT,
  MS_ARG_TRUNCATED,
  MS_ARG_COMPLETE,
  MS_N_ARG_STATES
} MsArgState;

/* As manifests and reports spell them. */
extern const char *const ms_role_words[MS_N_ROLES], *const ms_stage_words[MS_N_STAGES],
                                                        *const ms_short_stage_words[MS_N_STAGES],
                                                            *const ms_arg_state_words[MS_N_ARG_STATES];

/* One record. What it lacks is -1 or MS_NONE. */
typedef struct
{
  guint64 task_id, n_elements;
  gint64 arg_index, offset, size, run_epoch, start_offset;
  guint32 task;         /* its id's number, in order of appearance */
  guint32 repeat;       /* from 1, among the records of its task, stage, role and position */
  guint32 first_extent; /* in the dump's extents */
  guint32 dtype_name, value, shape, func_id, strides, raw_shape, offsets; /* words; lists are "[1, 2]" */
  guint8 rank, dtype, role, stage, state;
  gint8 is_contiguous;
  guint8 is_scalar, is_truncated, is_overwritten, is_discarded;
} MsArg;

typedef struct
{
  MsArg *args;
  guint32 n_args;
  GArray *extents; /* guint64 */
  MsStringPool *words;
  MsIdMap task_numbers;
  MsBuckets by_task;
  gint64 level, dropped_records; /* -1 if not stated */
  char *bin_file, *payload_path; /* NULL if there is none */
  int payload;                   /* open, or -1 */
  guint64 payload_size;
  struct timespec payload_modified;
  GPtrArray *notices;
} MsArgsDump;

/* Returns the path of the manifest in @directory or one level down, or NULL. */
char *ms_args_dump_find (const char *directory);

/* Reads the manifest, and nothing of the payload but its size. */
MsArgsDump *ms_args_dump_read (const char *path, MsJob *job, GError **error);
void ms_args_dump_free (MsArgsDump *self);

/* Returns NULL for MS_NONE. */
static inline const char *
ms_args_dump_get_word (const MsArgsDump *self, guint32 word)
{
  return word != MS_NONE ? ms_string_pool_get (self->words, word) : NULL;
}

MsTensor ms_args_dump_get_tensor (const MsArgsDump *self, guint32 index);

/* Returns the record of the same execution of an in-place tensor at its other stage, or MS_NONE. */
guint32 ms_args_dump_find_partner (const MsArgsDump *self, guint32 index);

void ms_arg_append_task_id (const MsArg *self, GString *out);
void ms_arg_append_file_name (const MsArg *self, GString *out);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (MsArgsDump, ms_args_dump_free)
