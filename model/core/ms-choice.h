/* Something that a reader leaves to the user, such as which of several files to use. */

#pragma once

#include "model/core/ms-options.h"

typedef struct
{
  char *title; /* translated */
  const MsOption
      *option; /* that takes the value; NULL if the values are paths, each to be opened by itself */
  GPtrArray *labels, *values;
  guint32 chosen; /* MS_NONE until one is */
} MsChoice;

/* Adds a choice without entries to @choices, which owns it. */
MsChoice *ms_choices_add (GPtrArray *choices, const char *title, const MsOption *option);

void ms_choice_add (MsChoice *self, const char *label, const char *value, gboolean is_chosen);
void ms_choice_free (MsChoice *self);

/* Records in @options that entry @index is chosen. A repeated option gains a value. */
void ms_choice_apply (const MsChoice *self, guint index, MsOptions *options);
