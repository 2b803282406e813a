#include "app/gui/ms-pages.h"

#include "app/gui/ms-args-page.h"
#include "app/gui/ms-flame-page.h"
#include "app/gui/ms-graph-page.h"
#include "app/gui/ms-instructions-page.h"
#include "app/gui/ms-overview-page.h"
#include "app/gui/ms-reports-page.h"
#include "app/gui/ms-timeline-page.h"

static gboolean
is_on_timeline (MsRun *run, MsRef ref)
{
  return ref.kind == MS_REF_SLICE || ms_ref_is_name (ref)
         || ms_run_convert (run, ref, MS_REF_TASK).kind != MS_REF_NONE;
}

static gboolean
is_in_graph (MsRun *run, MsRef ref)
{
  return ref.kind == MS_REF_EDGE || ms_ref_is_name (ref)
         || ms_run_convert (run, ref, MS_REF_NODE).kind != MS_REF_NONE;
}

static gboolean
is_in_stacks (MsRun *run, MsRef ref)
{
  return ms_ref_is_name (ref) || ms_run_convert (run, ref, MS_REF_NAME).kind != MS_REF_NONE;
}

static gboolean
is_slice (MsRun *run, MsRef ref)
{
  return ref.kind == MS_REF_SLICE;
}

static gboolean
is_record (MsRun *run, MsRef ref)
{
  return ref.kind == MS_REF_ARG;
}

const MsPageKind ms_page_kinds[] = {
  { "overview", N_ ("Overview"), ms_overview_page_get_type, .is_overview = TRUE },
  { "timeline", N_ ("Timeline"), ms_timeline_page_get_type, MS_SHAPE_TIMELINE, is_on_timeline },
  { "graph", N_ ("Graph"), ms_graph_page_get_type, MS_SHAPE_GRAPH, is_in_graph },
  { "flame", N_ ("Flame"), ms_flame_page_get_type, MS_SHAPE_CALL_TREE, is_in_stacks },
  { "reports", N_ ("Reports"), ms_reports_page_get_type },
  { "args", N_ ("Arguments"), ms_args_page_get_type, MS_SHAPE_TENSORS, is_record },
  { "instructions", N_ ("Instructions"), ms_instructions_page_get_type, MS_SHAPE_INSTRUCTIONS, is_slice },
  { NULL },
};

const MsPageKind *
ms_page_kind_find (const char *name)
{
  const MsPageKind *kind = ms_page_kinds;

  while (kind->name != NULL && g_strcmp0 (kind->name, name) != 0)
    kind++;
  return kind->name != NULL ? kind : NULL;
}
