/* A private temporary folder that does not outlive the process, however that ends. */

#pragma once

#include "model/core/ms-base.h"

typedef struct
{
  char *path;

  /*< private >*/
  GSubprocess *sweeper;
} MsTempFolder;

MsTempFolder *ms_temp_folder_new (GError **error);

/* Whether @name is of the kind that these folders have. */
gboolean ms_temp_folder_is_named (const char *name);

/* Removes it, with all that is in it. */
void ms_temp_folder_free (MsTempFolder *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (MsTempFolder, ms_temp_folder_free)
