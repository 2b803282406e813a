/* Buffered output to a file that appears only when it is complete, to standard output, or to memory. */

#pragma once

#include "model/core/ms-job.h"

typedef struct
{
  GString *text; /* append here, and call ms_output_drain() now and then */

  char *temporary; /* where a file is until it is committed; else NULL */

  /*< private >*/
  char *path;
  int fd;
  GConverter *gzip; /* NULL for plain output */
  MsJob *job;
  GError *error;
} MsOutput;

/* Until ms_output_commit() succeeds, whatever is at @path stays as it is. Cancelling @job fails the output. A
 * name that ends in ".gz" is compressed.
 */
MsOutput *ms_output_new_for_file (const char *path, MsJob *job, GError **error);
MsOutput *ms_output_new_for_stdout (void);

/* Keeps everything in the text. */
MsOutput *ms_output_new_for_memory (void);

/* Removes the file if it was not committed. */
void ms_output_free (MsOutput *self);

/* Writes the text out if there is enough. Returns FALSE once the output has failed. */
gboolean ms_output_drain (MsOutput *self);

/* Fails the output with @error, which it takes, unless it has failed already. */
void ms_output_fail (MsOutput *self, GError *error);

/* Writes the rest and reports the first failure. */
gboolean ms_output_commit (MsOutput *self, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (MsOutput, ms_output_free)
