#include "model/formats/args-dump/ms-args-run.h"

#include "model/formats/simpler/ms-simpler.h"
#include "model/io/ms-files.h"

const MsOption ms_option_args_task = { "task",
                                       't',
                                       MS_OPTION_TEXT,
                                       "ID",
                                       .title = N_ ("Task"),
                                       .help = N_ ("Only the records of the task with this id or label") };
const MsOption ms_option_args_alone = { .name = "args-alone" };

static guint32
count_records (MsRun *run)
{
  const MsArgsDump *dump = ms_args_get (run, NULL, NULL);

  return dump != NULL ? dump->n_args : 0;
}

void
ms_args_attach (MsRun *run, const char *directory)
{
  if (run->tensors_path == NULL && (run->tensors_path = ms_args_dump_find (directory)) != NULL)
    g_ptr_array_add (run->inputs, g_strdup (run->tensors_path));
  if (run->tensors_path == NULL)
    return;
  run->shapes |= MS_SHAPE_TENSORS;
  run->count_records = count_records;
}

static gpointer
read_dump (MsRun *run, guint index, MsJob *job, GError **error)
{
  return ms_args_dump_read (run->tensors_path, job, error);
}

const MsArgsDump *
ms_args_get (MsRun *run, MsJob *job, GError **error)
{
  static const MsDerivation kind = { read_dump, (GDestroyNotify) ms_args_dump_free };

  return ms_run_derive (run, &kind, 0, job, error);
}

MsRef
ms_args_find_task (MsRun *run, guint64 id)
{
  char text[24];

  g_snprintf (text, sizeof text, "%" G_GUINT64_FORMAT, id);
  return ms_simpler_get (run) != NULL ? run->format->find (run, text) : MS_NO_REF;
}

guint32
ms_args_number_ref (MsRun *run, MsRef ref)
{
  const MsSimpler *simpler = ms_simpler_get (run);
  const MsArgsDump *dump = ms_args_get (run, NULL, NULL);
  MsRef task = ms_run_convert (run, ref, MS_REF_TASK);

  if (task.kind == MS_REF_NONE && ref.kind != MS_REF_NODE)
    return MS_NONE;
  return ms_id_map_lookup (&dump->task_numbers, task.kind != MS_REF_NONE
                                                    ? simpler->tasks[task.index].id
                                                    : simpler->deps->nodes[ref.index].id);
}

guint32
ms_args_number_text (MsRun *run, const char *text)
{
  const MsSimpler *simpler = ms_simpler_get (run);
  g_autofree char *lower = g_ascii_strdown (text, -1);
  guint64 id;

  if ((simpler == NULL && !g_ascii_isdigit (*text))
      || !ms_task_id_parse (simpler != NULL ? simpler->runtime : MS_RUNTIME_UNSTATED, lower, &id))
    return MS_NONE;
  return ms_id_map_lookup (&ms_args_get (run, NULL, NULL)->task_numbers, id);
}

void
ms_args_append_task (MsRun *run, const MsArg *arg, GString *out)
{
  if (ms_simpler_get (run) != NULL)
    ms_task_id_append_label (out, ms_simpler_get (run)->runtime, arg->task_id);
  else
    ms_arg_append_task_id (arg, out);
}

const char *
ms_args_get_kernel (MsRun *run, const MsArg *arg)
{
  MsRef task = ms_args_find_task (run, arg->task_id);
  const MsSimpler *simpler = ms_simpler_get (run);

  if (task.kind == MS_REF_NONE)
    return NULL;
  return ms_string_pool_get (run->names, task.kind == MS_REF_TASK ? simpler->tasks[task.index].name
                                                                  : simpler->node_names[task.index]);
}

static gboolean
add_info (MsRun *run, MsReport *report, MsJob *job, GError **error)
{
  const MsArgsDump *dump = ms_args_get (run, job, error);
  gint64 roles[MS_N_ROLES] = { 0 }, stages[MS_N_STAGES] = { 0 }, n_scalars = 0, n_truncated = 0, bytes = 0;

  for (guint32 i = 0; i < dump->n_args; i++)
    {
      const MsArg *arg = &dump->args[i];

      roles[arg->role]++;
      stages[arg->stage]++;
      n_scalars += arg->is_scalar;
      n_truncated += arg->is_truncated;
      bytes += MIN (arg->size, G_MAXINT64 - bytes);
    }
  ms_report_add (report, "level", _ ("Level"), MS_UNIT_NUMBER,
                 ms_value_if (dump->level >= 0, ms_int (dump->level)));
  ms_report_add_count (report, "total_args", _ ("Records"), dump->n_args);
  ms_report_add_count (report, "tasks", _ ("Tasks"), dump->task_numbers.len);
  ms_report_add_count (report, "tensor_args", _ ("Tensors"), dump->n_args - n_scalars);
  ms_report_add_count (report, "scalar_args", _ ("Scalars"), n_scalars);
  ms_report_add_count (report, "before_dispatch", _ ("Before dispatch"), stages[MS_STAGE_BEFORE]);
  ms_report_add_count (report, "after_completion", _ ("After completion"), stages[MS_STAGE_AFTER]);
  ms_report_add_count (report, "input_args", _ ("Inputs"), roles[MS_ROLE_INPUT]);
  ms_report_add_count (report, "output_args", _ ("Outputs"), roles[MS_ROLE_OUTPUT]);
  ms_report_add_count (report, "inout_args", _ ("In place"), roles[MS_ROLE_INOUT]);
  ms_report_add_count (report, "truncated_args", _ ("Truncated"), n_truncated);
  ms_report_add_count (report, "payload_bytes", _ ("Bytes of payload"), bytes);
  ms_report_add (report, "bin_file", _ ("Payload"), MS_UNIT_TEXT, ms_text (dump->bin_file));
  ms_report_add (report, "dropped_records", _ ("Records lost"), MS_UNIT_NUMBER,
                 ms_value_if (dump->dropped_records >= 0, ms_int (dump->dropped_records)));
  return TRUE;
}

/* A simpler run in all but its name and its `info`. */
static const MsFormat *
get_joint_format (void)
{
  static MsFormat format;
  static gsize is_made;

  if (g_once_init_enter (&is_made))
    {
      format = ms_format_simpler_capture;
      format.id = ms_format_simpler_args.id;
      format.add_info = add_info;
      g_once_init_leave (&is_made, 1);
    }
  return &format;
}

static gboolean
is_own_folder (const char *name)
{
  return g_str_has_prefix (name, "args_dump") || g_str_has_prefix (name, "tensor_dump");
}

char *
ms_args_get_run_directory (const char *manifest)
{
  g_autofree char *folder = g_path_get_dirname (manifest), *name = ms_files_get_name (folder);
  g_autofree char *absolute = g_canonicalize_filename (folder, NULL);

  return is_own_folder (name) ? g_path_get_dirname (absolute) : g_steal_pointer (&folder);
}

/* A run that was named after the folder of its dump takes the name of its run directory. */
static void
rename_run (MsRun *run, const char *directory)
{
  g_autofree char *folder = g_path_get_dirname (run->tensors_path), *name = ms_files_get_name (folder);

  if (!is_own_folder (name) || (!g_str_equal (run->name, name) && !g_str_equal (run->place, name)))
    return;
  g_free (run->name);
  run->name = ms_files_get_name (directory);
}

static void
load_companions (MsRun *run, const char *directory, const MsOptions *options, MsJob *job)
{
  g_autofree char *capture = ms_simpler_find_records (directory), *deps = ms_simpler_find_deps (directory);
  g_autoptr (GError) failure = NULL;

  if (capture == NULL && deps == NULL)
    return;
  run->format = capture != NULL ? &ms_format_simpler_capture : &ms_format_simpler_deps;
  if (run->format->load (run, (const char *[]){ capture != NULL ? capture : deps, NULL }, options, job,
                         &failure))
    {
      run->format = get_joint_format ();
      return;
    }
  g_clear_pointer (&run->records, run->format->free_records);
  run->format = &ms_format_simpler_args;
  ms_warn (run->notices, _ ("Tasks have no labels. %s"), failure->message);
}

static gboolean
load (MsRun *run, const char *const *paths, const MsOptions *options, MsJob *job, GError **error)
{
  run->tensors_path = g_strdup (paths[0]);

  const MsArgsDump *dump = ms_args_get (run, job, error);
  g_autofree char *directory = ms_args_get_run_directory (paths[0]);
  const char *task = ms_options_get (options, &ms_option_args_task);

  if (dump == NULL)
    return FALSE;
  rename_run (run, directory);
  ms_notices_extend (run->notices, dump->notices);
  if (dump->payload >= 0)
    g_ptr_array_add (run->inputs, g_strdup (dump->payload_path));
  if (ms_options_get (options, &ms_option_args_alone) == NULL || (task != NULL && !g_ascii_isdigit (*task)))
    load_companions (run, directory, options, job);
  ms_args_attach (run, directory);
  run->first_shape = MS_SHAPE_TENSORS;
  if (run->summary == NULL)
    run->summary = g_strdup_printf (ngettext ("%u record", "%u records", dump->n_args), dump->n_args);
  return ms_job_check (job, error);
}

const MsFormat ms_format_simpler_args = { .id = "simpler-args-dump",
                                          .load = load,
                                          .free_records = g_free,
                                          .add_info = add_info };
