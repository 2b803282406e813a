/* Raw counters and a blob's metadata as they are. Columns are named as in the layouts, and not translated. */

#include "model/analysis/ms-npu-reports.h"
#include "model/core/ms-text.h"

#define MAX_COLUMNS (MS_NPU_MAX_FIELDS + 3)

typedef struct
{
  MsRun *run;
  GArray *rows; /* guint32: records or entries */
  MsColumn columns[MAX_COLUMNS];
  guint n_columns;
} Dump;

static Dump *
new_dump (MsRun *run)
{
  return g_memdup2 (&(Dump){ ms_run_ref (run), ms_array_new (guint32) }, sizeof (Dump));
}

static void
free_dump (gpointer data)
{
  Dump *self = data;

  ms_run_unref (self->run);
  g_array_unref (self->rows);
  g_free (self);
}

static void
add_column (Dump *self, const char *key, MsUnit unit)
{
  self->columns[self->n_columns++] = (MsColumn){ key, key, unit };
}

/* Takes @self. */
static void
add_dump (Dump *self, const char *key, const char *title, const MsTableSource *source, MsReport *report)
{
  if (self->rows->len > 0)
    ms_report_add_table (report, ms_table_new_computed (key, title, self->columns, self->n_columns,
                                                        self->rows->len, source, self));
  else
    free_dump (self);
}

static MsValue
get_record_cell (gconstpointer data, guint32 row, guint column, GString *scratch)
{
  const Dump *self = data;
  const MsNpu *npu = ms_npu_get (self->run);
  const MsNpuRecord *record =
      &g_array_index (npu->counters->records, MsNpuRecord, g_array_index (self->rows, guint32, row));
  const char *key = self->columns[column].key;

  if (column == 0)
    return ms_int (record->offset);
  if (strcmp (key, "task") != 0)
    {
      guint64 value = ms_npu_counters_get (npu->counters, record, strcmp (key, "reserved") != 0 ? key : NULL);

      return value <= G_MAXINT64 ? ms_int ((gint64) value) : ms_id (value);
    }
  g_string_append (scratch, ms_npu_blob_get_entry (npu->blob, record->entry)->name);
  if (record->variant != MS_NONE)
    ms_append_uint (g_string_append (scratch, "/variant_"), record->variant);
  return ms_text (scratch->str);
}

static int
compare_offsets (gconstpointer a, gconstpointer b, gpointer records)
{
  return MS_COMPARE (((MsNpuRecord *) records)[*(const guint32 *) a].offset,
                     ((MsNpuRecord *) records)[*(const guint32 *) b].offset);
}

MsReport *
ms_npu_counters_report (MsRun *run)
{
  static const MsTableSource source = { get_record_cell, NULL, free_dump };
  const GArray *records = ms_npu_get (run)->counters->records;
  MsReport *report = ms_report_new (_ ("Counters"));

  for (MsNpuLayoutKind kind = 0; kind < MS_NPU_N_LAYOUTS; kind++)
    {
      Dump *dump = new_dump (run);
      gboolean has_reserved = FALSE;

      for (guint32 i = 0; i < records->len; i++)
        if (g_array_index (records, MsNpuRecord, i).layout == kind)
          g_array_append_val (dump->rows, i);
      g_array_sort_with_data (dump->rows, compare_offsets, records->data);
      add_column (dump, "offset", MS_UNIT_HEX);
      for (const MsNpuField *field = ms_npu_layouts[kind].fields; field->n_bits > 0; field++)
        if (field->key != NULL)
          add_column (dump, field->key, strcmp (field->key, "address") == 0 ? MS_UNIT_HEX : MS_UNIT_NUMBER);
        else
          has_reserved = TRUE;
      if (has_reserved)
        add_column (dump, "reserved", MS_UNIT_NUMBER);
      if (kind != MS_NPU_LAYOUT_WORKPOINT)
        add_column (dump, "task", MS_UNIT_TEXT);
      add_dump (dump, ms_npu_layouts[kind].key, ms_npu_layouts[kind].title, &source, report);
    }
  return report;
}

static MsValue
list_ids (const MsNpuBlob *blob, MsNpuRange ids, GString *scratch)
{
  g_string_append_c (scratch, '[');
  for (guint32 i = 0; i < ids.count; i++)
    ms_append_uint (g_string_append (scratch, i > 0 ? ", " : ""), ms_npu_blob_get_id (blob, ids, i));
  return ms_list (g_string_append_c (scratch, ']')->str);
}

/* The tensors and the corners of variants, as one line. */
static MsValue
list_details (const MsNpuBlob *blob, const MsNpuEntry *entry, GString *scratch)
{
  g_string_append (scratch, entry->args);
  for (guint32 i = 0; i < entry->variants.count; i++)
    g_string_append_printf (scratch, "%s\"variant_%u\":{%s}", scratch->len > 0 ? "," : "", i,
                            (const char *) blob->variant_args->pdata[entry->variants.first + i]);
  return ms_text (g_string_append_c (g_string_prepend_c (scratch, '{'), '}')->str);
}

static MsValue
get_entry_cell (gconstpointer data, guint32 row, guint column, GString *scratch)
{
  const Dump *self = data;
  const MsNpuBlob *blob = ms_npu_get (self->run)->blob;
  const MsNpuEntry *entry = ms_npu_blob_get_entry (blob, g_array_index (self->rows, guint32, row));
  const char *key = self->columns[column].key;

  for (const MsNpuNumberInfo *info = ms_npu_numbers; info->key != NULL; info++)
    if (info->engine == entry->engine && strcmp (info->key, key) == 0)
      return ms_value_if (!info->is_optional || entry->numbers[info->number] != MS_NONE,
                          ms_int (entry->numbers[info->number]));
  if (strcmp (key, "details") == 0)
    return entry->variants.count > 0 || *entry->args != '\0' ? list_details (blob, entry, scratch)
                                                             : ms_null ();
  if (strcmp (key, "name") == 0 || strcmp (key, "kernel") == 0)
    return ms_text (column == 0 ? entry->name : entry->kernel);
  return list_ids (blob,
                   strcmp (key, "waits") == 0     ? entry->waits
                   : strcmp (key, "updates") == 0 ? entry->updates
                                                  : entry->workloads,
                   scratch);
}

static void
add_entries (MsRun *run, MsNpuEngine engine, MsReport *report)
{
  static const MsTableSource source = { get_entry_cell, NULL, free_dump };
  const MsNpuBlob *blob = ms_npu_get (run)->blob;
  Dump *dump = new_dump (run);

  for (guint32 i = 0; i < blob->entries->len; i++)
    if (ms_npu_blob_get_entry (blob, i)->engine == engine)
      g_array_append_val (dump->rows, i);
  add_column (dump, "name", MS_UNIT_TEXT);
  add_column (dump, "waits", MS_UNIT_TEXT);
  add_column (dump, "updates", MS_UNIT_TEXT);
  for (const MsNpuNumberInfo *info = ms_npu_numbers; info->key != NULL; info++)
    if (info->engine == engine)
      add_column (dump, info->key, MS_UNIT_NUMBER);
  if (ms_npu_engine_has_clusters (engine))
    add_column (dump, engine == MS_NPU_DPU ? "workload_ids" : "kernel", MS_UNIT_TEXT);
  add_column (dump, "details", MS_UNIT_TEXT);
  add_dump (dump, ms_npu_engines[engine].id, ms_npu_engines[engine].title, &source, report);
}

MsReport *
ms_npu_metadata_report (MsRun *run)
{
  static const MsColumn columns[] = { { "type", N_ ("Type"), MS_UNIT_NUMBER },
                                      { "offset", N_ ("Offset"), MS_UNIT_NUMBER },
                                      { "size", N_ ("Bytes"), MS_UNIT_NUMBER },
                                      { "label", N_ ("Label"), MS_UNIT_TEXT } };
  const MsNpuBlob *blob = ms_npu_get (run)->blob;
  MsReport *report = ms_report_new (_ ("Profiling metadata"));
  MsTable *sections = ms_table_new ("sections", _ ("Sections"), columns, G_N_ELEMENTS (columns));

  ms_npu_blob_add_identity (blob, report);
  ms_report_add_count (report, "raw_bytes", _ ("Bytes of counters"), blob->raw_size);
  for (guint i = 0; i < blob->sections->len; i++)
    {
      const MsNpuSection *section = &g_array_index (blob->sections, MsNpuSection, i);

      ms_table_add_row (sections, MS_NO_REF,
                        (MsValue[]){ ms_int (section->type), ms_int (section->offset), ms_int (section->size),
                                     ms_text (section->label) });
    }
  ms_report_add_table (report, sections);
  for (MsNpuEngine engine = 0; engine < MS_NPU_N_ENGINES; engine++)
    add_entries (run, engine, report);
  return report;
}
