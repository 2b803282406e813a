/* What causes and kinds of time are called. */

#include "model/analysis/ms-causes.h"

const char *
ms_cause_get_name (MsCause cause)
{
  return ms_cause_is_core (cause) ? "core" : cause == MS_CAUSE_EDGE ? "producer" : "launch";
}

const char *
ms_cause_get_evidence (MsCause cause)
{
  static const char *const words[] = { "queued", "no-idle-core", "adjacent", "edge", "submit", "none" };

  return words[cause];
}

const MsTimeKindInfo *
ms_time_kind_get (MsTimeKind kind)
{
  static const MsTimeKindInfo kinds[MS_N_TIME_KINDS] = {
    { "compute", "compute_us", N_ ("Compute"), N_ ("Only faster kernels shorten it."), MS_COLOR_COMPUTE },
    { "core", "core_us", N_ ("Queued for a core"), N_ ("Cut the work, or move some to the other engine."),
      0xd9a441 },
    { "launch", "launch_us", N_ ("Not yet submitted"), N_ ("Submit it sooner, or speed the orchestrator up."),
      0x9c1f2e },
    { "detection", "detection_us", N_ ("Noticing the producer"),
      N_ ("The scheduler had not seen its producer end. Use fewer, larger tasks."), MS_COLOR_DATA_WAIT },
    { "undispatched", "undispatched_us", N_ ("Ready, not dispatched"),
      N_ ("Try early dispatch, or give the scheduler less to do."), 0xff7a33 },
    { "pickup", "pickup_us", N_ ("Pickup"),
      N_ ("It was posted but not yet running: queued, gated or being set up."), MS_COLOR_FRONT_GAP },
    { "unsplit", "unsplit_us", N_ ("Handing over"),
      N_ ("Capture at level 2 or above to see which part of the handover takes the time."), 0xf0523f },
  };

  return &kinds[kind];
}

const MsTimeKind ms_waits_in_order[] = { MS_TIME_DETECTION, MS_TIME_LAUNCH, MS_TIME_UNDISPATCHED,
                                         MS_TIME_PICKUP, MS_TIME_UNSPLIT };
