/* A log holds every run and a capture only one: finds the window of each rank. */

#include "model/formats/simpler-ranks/ms-members.h"
#include "model/formats/simpler-ranks/ms-ranks.h"

#include <math.h>

#define MAX_ASSIGNMENTS 200000
#define MAX_LISTED 64

/* The best assignment stands only if the next costs more than this many times as much. */
#define MARGIN 4

typedef struct
{
  MsRanks *ranks;
  const MsHostWindow *windows;
  const char **claims;   /* by window: the rule that took it, or NULL */
  GPtrArray *open;       /* the MsRank that are left to the fit */
  GPtrArray *candidates; /* for each of those, an array of guint32 */
  guint32 *trial, *best;
  double best_cost, second_cost;
} Pairing;

static void
claim (Pairing *self, MsRank *rank, guint32 window, const char *rule)
{
  rank->window = &self->windows[window];
  rank->pairing = self->claims[window] = rule;
}

static gboolean
apply_pin (Pairing *self, const MsPin *pin, GError **error)
{
  MsRanks *ranks = self->ranks;
  g_autoptr (GString) invs = g_string_new (NULL);
  MsRank *rank = ranks->ranks;
  guint32 found = 0, count = 0;

  while (rank < ranks->ranks + ranks->n_ranks && rank->folder->rank != pin->rank)
    rank++;
  if (rank == ranks->ranks + ranks->n_ranks || rank->window != NULL)
    return ms_fail (error, MS_ERROR_UNSUITABLE,
                    _ ("--rank-pid names rank%lld, which is not merged or is named twice"),
                    (long long) pin->rank);
  for (guint32 i = 0; i < ranks->windows->len; i++)
    {
      const MsHostCall *call = &ranks->log->calls[self->windows[i].call];

      if (call->pid != pin->pid || (pin->has_inv && call->inv != pin->inv))
        continue;
      found = i;
      if (count++ < MAX_LISTED)
        g_string_append_printf (invs, "%s%" G_GUINT64_FORMAT, count > 1 ? ", " : "", call->inv);
    }
  if (count > 1)
    return ms_fail (error, MS_ERROR_UNSUITABLE,
                    _ ("%s: pid %lld ran several times; give --rank-pid RANK=PID:INV with one of: %s"),
                    rank->folder->path, (long long) pin->pid, invs->str);
  if (count == 0 || self->claims[found] != NULL)
    return ms_fail (error, MS_ERROR_UNSUITABLE,
                    _ ("%s: its --rank-pid names no run in the log, or that of another rank"),
                    rank->folder->path);
  claim (self, rank, found, "pinned");
  return TRUE;
}

static GArray *
list_candidates (const MsRanks *ranks, const char *const *claims, const MsRank *rank)
{
  const MsHostWindow *windows = (const MsHostWindow *) ranks->windows->data;
  GHashTable *sidecar = rank->folder->sidecar;
  GArray *candidates = ms_array_new (guint32);
  gboolean is_identified = FALSE;

  for (guint32 i = 0; sidecar != NULL && i < ranks->windows->len; i++)
    is_identified |= ms_host_window_has_pid (&windows[i], ranks->log, sidecar)
                     && ms_host_window_has_identity (&windows[i], sidecar);
  for (guint32 i = 0; i < ranks->windows->len; i++)
    {
      const MsHostWindow *window = &windows[i];

      if (g_strcmp0 (claims[i], "pinned") != 0 && ms_host_window_has_pid (window, ranks->log, sidecar)
          && (sidecar == NULL
              || (is_identified ? ms_host_window_has_identity (window, sidecar) : !window->has_identity)))
        g_array_append_val (candidates, i);
    }
  return candidates;
}

/* Returns the one candidate whose run holds the rank's host records, or MS_NONE. */
static guint32
find_by_host_records (const Pairing *self, const MsRank *rank, const GArray *candidates)
{
  guint32 found = MS_NONE, count = 0;
  gint64 pid;

  if (!rank->extent.is_mixed || rank->extent.host.high == 0
      || !ms_members_get_int (rank->folder->sidecar, "host_pid", &pid))
    return MS_NONE;
  for (guint i = 0; i < candidates->len; i++)
    if (ms_host_window_contains (&self->windows[g_array_index (candidates, guint32, i)], rank->extent.host))
      {
        found = g_array_index (candidates, guint32, i);
        count++;
      }
  return count == 1 ? found : MS_NONE;
}

static gboolean
pair_by_sidecar (Pairing *self, MsRank *rank, GError **error)
{
  g_autoptr (GArray) candidates = list_candidates (self->ranks, self->claims, rank);
  gboolean is_named = rank->folder->sidecar != NULL && candidates->len == 1;
  guint32 window =
      is_named ? g_array_index (candidates, guint32, 0) : find_by_host_records (self, rank, candidates);

  if (candidates->len == 0 || (window != MS_NONE && self->claims[window] != NULL))
    return ms_fail (error, MS_ERROR_UNSUITABLE,
                    _ ("%s: no invocation in the log is left that matches its %s"), rank->folder->path,
                    MS_SIDECAR_NAME);
  rank->is_named = window != MS_NONE;
  if (window != MS_NONE)
    claim (self, rank, window, is_named ? "capture_sidecar" : "host_records");
  else
    {
      g_ptr_array_add (self->open, rank);
      g_ptr_array_add (self->candidates, g_steal_pointer (&candidates));
    }
  return TRUE;
}

static void
enumerate (Pairing *self, guint depth, double cost)
{
  if (depth == self->open->len)
    {
      self->second_cost = fmin (self->second_cost, fmax (cost, self->best_cost));
      if (cost < self->best_cost)
        memcpy (self->best, self->trial, depth * sizeof *self->best);
      self->best_cost = fmin (self->best_cost, cost);
      return;
    }

  const GArray *candidates = self->candidates->pdata[depth];
  const MsRank *rank = self->open->pdata[depth];

  for (guint i = 0; i < candidates->len; i++)
    {
      guint32 window = self->trial[depth] = g_array_index (candidates, guint32, i);
      double more = self->claims[window] == NULL
                        ? ms_capture_extent_get_cost (&rank->extent, self->ranks->log, &self->windows[window])
                        : INFINITY;

      if (!isfinite (more))
        continue;
      self->claims[window] = "";
      enumerate (self, depth + 1, cost + more);
      self->claims[window] = NULL;
    }
}

GArray *
ms_ranks_list_fitting (const MsRanks *self, const MsRank *rank)
{
  const MsHostWindow *windows = (const MsHostWindow *) self->windows->data;
  g_autofree const char **claims = g_new0 (const char *, self->windows->len);
  g_autoptr (GArray) candidates = list_candidates (self, claims, rank);
  GArray *fitting = ms_array_new (guint32);

  for (const MsRank *other = self->ranks; other < self->ranks + self->n_ranks; other++)
    if (other->is_named)
      claims[other->window - windows] = other->pairing;
  for (guint i = 0; i < candidates->len; i++)
    {
      guint32 window = g_array_index (candidates, guint32, i);

      if (claims[window] == NULL
          && isfinite (ms_capture_extent_get_cost (&rank->extent, self->log, &windows[window])))
        g_array_append_val (fitting, window);
    }
  return fitting;
}

static gboolean
pair_by_fit (Pairing *self, gboolean *is_in_doubt, GError **error)
{
  const char *path = ((const MsRank *) self->open->pdata[0])->folder->path;
  g_auto (MsIdMap) free_windows = { 0 };
  guint64 n_assignments = 1;

  for (guint i = 0; i < self->open->len; i++)
    {
      const GArray *candidates = self->candidates->pdata[i];

      for (guint k = 0; k < candidates->len; k++)
        if (self->claims[g_array_index (candidates, guint32, k)] == NULL)
          ms_id_map_number (&free_windows, g_array_index (candidates, guint32, k));
    }
  for (guint i = 0; i < self->open->len && n_assignments <= MAX_ASSIGNMENTS; i++)
    n_assignments *= free_windows.len >= self->open->len ? free_windows.len - i : 0;
  if (n_assignments > MAX_ASSIGNMENTS)
    {
      *is_in_doubt = TRUE;
      return ms_fail (error, MS_ERROR_LIMIT,
                      _ ("%s: the log has too many runs to search for the ranks’ own; name them with "
                         "--rank-pid RANK=PID:INV"),
                      path);
    }
  if (n_assignments > 0)
    enumerate (self, 0, 0);
  if (!isfinite (self->best_cost))
    return ms_fail (error, MS_ERROR_UNSUITABLE,
                    _ ("%s: the captures fit no runs in the log; they are not of the same run"), path);
  if (self->second_cost <= MARGIN * self->best_cost)
    {
      *is_in_doubt = TRUE;
      return ms_fail (error, MS_ERROR_UNSUITABLE,
                      _ ("%s: the pairing is ambiguous, as several runs in the log fit; name each rank’s "
                         "with --rank-pid RANK=PID:INV"),
                      path);
    }
  for (guint i = 0; i < self->open->len; i++)
    claim (self, self->open->pdata[i], self->best[i], "device_window_fit");
  return TRUE;
}

gboolean
ms_ranks_pair (MsRanks *self, const GArray *pins, gboolean *is_in_doubt, GError **error)
{
  g_autofree const char **claims = g_new0 (const char *, self->windows->len);
  g_autofree guint32 *trials = g_new0 (guint32, 2 * (gsize) self->n_ranks);
  g_autoptr (GPtrArray) open = g_ptr_array_new ();
  g_autoptr (GPtrArray) candidates = g_ptr_array_new_with_free_func ((GDestroyNotify) g_array_unref);
  Pairing pairing = { self,
                      (const MsHostWindow *) self->windows->data,
                      claims,
                      open,
                      candidates,
                      trials,
                      trials + self->n_ranks,
                      INFINITY,
                      INFINITY };

  for (guint i = 0; i < pins->len; i++)
    if (!apply_pin (&pairing, &g_array_index (pins, MsPin, i), error))
      return FALSE;
  for (guint i = 0; i < self->n_ranks; i++)
    if (self->ranks[i].window == NULL && !pair_by_sidecar (&pairing, &self->ranks[i], error))
      return FALSE;
  return open->len == 0 || pair_by_fit (&pairing, is_in_doubt, error);
}
