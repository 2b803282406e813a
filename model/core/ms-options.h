/* Settings of a reader or a report: declared once, then filled from the command line or from controls. */

#pragma once

#include "model/core/ms-base.h"

typedef enum
{
  MS_OPTION_FLAG,
  MS_OPTION_COUNT,  /* a whole number from 0 */
  MS_OPTION_COUNTS, /* whole numbers from 1, with commas between */
  MS_OPTION_CHOICE, /* one of the words in the placeholder, which | separates */
  MS_OPTION_TEXT,
  MS_OPTION_FILE,
  MS_OPTION_FILE_NAME, /* without a directory */
  MS_OPTION_REPEATED,  /* text that may be given several times */
} MsOptionType;

struct MsRun;

typedef struct
{
  const char *name; /* the long flag, without dashes */
  char letter;      /* the short flag, or 0 */
  MsOptionType type;
  const char *placeholder;
  const char *fallback; /* the default, as it would be typed; NULL for none */
  const char *title;    /* untranslated label of its control; NULL if the window offers none */
  const char *help;     /* untranslated */
  const char *group;    /* of flags, of which only one may be set; may be NULL */
  gboolean (*matters) (const struct MsRun *run); /* whether the window offers it; NULL for always */
} MsOption;

/* Values by option. A NULL MsOptions holds the defaults. */
typedef struct MsOptions MsOptions;

MsOptions *ms_options_new (void);
MsOptions *ms_options_copy (const MsOptions *self);
void ms_options_free (MsOptions *self);

/* Fails with MS_ERROR_USAGE if @value is not of the option's type. NULL restores the default; any other text
 * sets a flag. */
gboolean ms_options_set (MsOptions *self, const MsOption *option, const char *value, GError **error);

void ms_options_set_flag (MsOptions *self, const MsOption *option, gboolean is_set);
void ms_options_set_choice (MsOptions *self, const MsOption *option, guint position);

/* These return NULL and -1 for an option with neither value nor default. */
const char *ms_options_get (const MsOptions *self, const MsOption *option);
gint64 ms_options_get_count (const MsOptions *self, const MsOption *option);

/* Adds one more value to a repeated option, and returns them all, which may be none. */
void ms_options_add (MsOptions *self, const MsOption *option, const char *value);
GStrv ms_options_get_all (const MsOptions *self, const MsOption *option);

/* Returns an array of gint64. */
GArray *ms_options_get_counts (const MsOptions *self, const MsOption *option);

/* The position of a choice among its words, or -1. */
int ms_options_get_choice (const MsOptions *self, const MsOption *option);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (MsOptions, ms_options_free)
