/* The table of pages. */

#pragma once

#include "app/commands/ms-overview.h"

typedef struct
{
  const char *name;  /* the state of the action "view" */
  const char *title; /* untranslated */
  GType (*get_type) (void);
  MsShapes shape;                               /* that a run needs for it; 0 for none */
  gboolean (*can_show) (MsRun *run, MsRef ref); /* NULL if it shows no selection */
  gboolean is_overview;
} MsPageKind;

/* In the order of the switcher, ending with one without a name. */
extern const MsPageKind ms_page_kinds[];

const MsPageKind *ms_page_kind_find (const char *name);

static inline gboolean
ms_page_kind_applies (const MsPageKind *self, const MsRun *run)
{
  return (run->shapes & self->shape) == self->shape && (!self->is_overview || ms_overview_applies (run));
}

static inline gboolean
ms_page_kind_can_show (const MsPageKind *self, MsRun *run, MsRef ref)
{
  return ref.kind != MS_REF_NONE && self->can_show != NULL && ms_page_kind_applies (self, run)
         && self->can_show (run, ref);
}
