/* Tasks' arguments, and how the reasons for edges attach to them. The graph must have been read with its
 * tensors. */

#pragma once

#include "model/formats/simpler/ms-deps.h"

/* An OUTPUT argument is allocated by its task, so the file does not name its tensor. Where a creator row
 * leaves only one argument that it could be, this gives it that tensor, whole. */
void ms_deps_infer_outputs (MsDeps *self);

/* Returns the producer's argument at which @row starts, or the consumer's at which it ends; NULL for the task
 * itself. */
const MsDepsArg *ms_deps_find_row_arg (const MsDeps *self, guint32 row, MsDirection end);

/* T7, or T?beef for a tensor that is not listed. */
void ms_deps_append_tensor_name (const MsDeps *self, guint32 tensor, GString *out);

/* These return FALSE, having appended nothing, if it is not known. */
gboolean ms_deps_append_dtype (const MsDeps *self, const MsDepsArg *arg, GString *out);
gboolean ms_deps_append_list (const MsDeps *self, guint32 list, GString *out);

/* Appends what is known of a view, each part after @separator. */
void ms_deps_append_view (const MsDeps *self, const MsView *view, const char *separator, GString *out);

/* Appends an argument's title, and then a line for each thing that is known of it. */
void ms_deps_append_arg (const MsDeps *self, const MsDepsArg *arg, GString *out);

static inline gboolean
ms_deps_arg_is_written (const MsDepsArg *arg)
{
  return arg->type == MS_ARG_INOUT || arg->type == MS_ARG_OUTPUT || arg->type == MS_ARG_OUTPUT_EXISTING;
}
