/* The rankN/dN folders of a run over several devices, and which of them belong on one axis. */

#pragma once

#include "model/core/ms-notices.h"

#define MS_SIDECAR_NAME "dispatch_identity.json"

typedef enum
{
  MS_KIND_FIXED = 1 << 0,
  MS_KIND_RETAINED = 1 << 1,
} MsCaptureKinds;

/* A dN that holds a capture. */
typedef struct
{
  gint64 rank, dispatch;
  char *path, *place; /* the second is relative to the root */
  MsCaptureKinds kinds;

  /* Set once it has been considered for a unit. */
  GHashTable *sidecar; /* NULL if it has none */
  gint64 run_id, task_slot, group_size, group_index;
} MsRankFolder;

typedef struct
{
  char *root;
  GArray *ranks;      /* gint64, ascending */
  GPtrArray *folders; /* by rank and dispatch */
} MsRankTree;

/* Captures that can be merged. */
typedef struct
{
  char *selector;
  gboolean is_group;
  MsCaptureKinds kind;
  GPtrArray *folders; /* the tree's, by rank */
} MsRankUnit;

typedef struct
{
  gboolean by_parent;
  gint64 number, task_slot; /* the first is N of dN, or a run id */
  MsCaptureKinds kind;      /* 0 for either */
} MsSelector;

/* Reads dN or RUN_ID:TASK_SLOT, each with an optional :fixed or :retained. */
gboolean ms_selector_parse (MsSelector *self, const char *text);

MsRankTree *ms_rank_tree_scan (const char *root, GError **error);
void ms_rank_tree_free (MsRankTree *self);

MsRankUnit *ms_rank_tree_select (MsRankTree *self, MsSelector selector, GError **error);

/* Returns an array of MsRankUnit: the groups, then the other dispatches. */
GPtrArray *ms_rank_tree_list_units (MsRankTree *self, GPtrArray *notices, GError **error);
void ms_rank_unit_free (MsRankUnit *self);

/* Returns the path of a chosen folder's records. */
char *ms_rank_folder_find_capture (const MsRankFolder *self, MsCaptureKinds kind, GError **error);

/* Appends the logs that the unit's sidecars name inside the root, or else all those of the tree. */
void ms_rank_tree_list_logs (const MsRankTree *self, const MsRankUnit *unit, GPtrArray *paths);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (MsRankTree, ms_rank_tree_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (MsRankUnit, ms_rank_unit_free)
