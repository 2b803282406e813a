/* The details of slices and markers, for the inspector, tables and exports. */

#include "model/core/ms-text.h"
#include "model/formats/cerebras/ms-cerebras-private.h"

const MsColumn ms_wavelet_columns[MS_N_WAVELET_COLUMNS] = {
  { "cycle", N_ ("Cycle"), MS_UNIT_NUMBER },   { "color", N_ ("Colour"), MS_UNIT_NUMBER },
  { "control", N_ ("Control"), MS_UNIT_TEXT }, { "link", N_ ("Link"), MS_UNIT_TEXT },
  { "index", N_ ("Index"), MS_UNIT_HEX },      { "data", N_ ("Data"), MS_UNIT_HEX },
  { "ident", N_ ("Ident"), MS_UNIT_NUMBER },   { "half", N_ ("Half"), MS_UNIT_TEXT },
  { "count", N_ ("Count"), MS_UNIT_NUMBER },   { "event_type", N_ ("Event type"), MS_UNIT_NUMBER },
};

static const MsColumn switch_columns[] = {
  { "cycle", N_ ("Cycle"), MS_UNIT_NUMBER },
  { "color", N_ ("Colour"), MS_UNIT_NUMBER },
  { "input_pos", N_ ("Input position"), MS_UNIT_NUMBER },
  { "input_mask", N_ ("Input mask"), MS_UNIT_HEX },
  { "output_pos", N_ ("Output position"), MS_UNIT_NUMBER },
  { "output_mask", N_ ("Output mask"), MS_UNIT_HEX },
};

MsValue
ms_wavelet_get_cell (const MsWavelet *self, guint column, GString *scratch)
{
  const MsValue cells[MS_N_WAVELET_COLUMNS] = {
    ms_int (self->cycle),
    ms_int (self->color),
    ms_bool (self->is_control),
    ms_value_if (self->link != 0,
                 ms_text (g_string_append_c (g_string_truncate (scratch, 0), self->link)->str)),
    ms_int (self->index),
    ms_int (self->data),
    ms_value_if (self->has_ident, ms_id (self->ident)),
    ms_value_if (!self->has_ident, ms_bool (self->is_half)),
    ms_value_if (!self->has_ident, ms_int (self->count)),
    ms_value_if (!self->has_ident, ms_int (self->event_type)),
  };

  return cells[column];
}

/* Returns NULL after the last detail of a marker. */
static const MsColumn *
get_detail (const MsTile *tile,
            MsRecordKind kind,
            guint32 index,
            guint column,
            MsValue *value,
            GString *scratch)
{
  if (kind == MS_RECORD_WAVELET && column < MS_N_WAVELET_COLUMNS)
    {
      *value = ms_wavelet_get_cell (ms_tile_get (tile, kind, MsWavelet, index), column, scratch);
      return &ms_wavelet_columns[column];
    }
  if (kind != MS_RECORD_SWITCH || column >= G_N_ELEMENTS (switch_columns))
    return NULL;

  const MsSwitch *record = ms_tile_get (tile, kind, MsSwitch, index);
  const gint64 cells[] = { record->cycle,      record->color,           record->input_position,
                           record->input_mask, record->output_position, record->output_mask };

  *value = ms_int (cells[column]);
  return &switch_columns[column];
}

gboolean
ms_cerebras_append_args (const MsCerebras *self, guint32 item, GString *out)
{
  MsRecordKind kind;
  guint32 index;
  const MsTile *tile = ms_cerebras_find_item (self, item, &kind, &index);

  if (kind == MS_RECORD_SLICE)
    return FALSE;

  g_autoptr (GString) scratch = g_string_new (NULL);
  const MsColumn *column;
  MsValue value;

  for (guint i = 1; (column = get_detail (tile, kind, index, i, &value, scratch)) != NULL; i++)
    {
      if (value.type == MS_VALUE_NULL)
        continue;
      g_string_append (g_string_append (g_string_append (out, i == 1 ? "{\"" : ",\""), column->key), "\":");
      if (value.type == MS_VALUE_TEXT)
        g_string_append_c (g_string_append (g_string_append_c (out, '"'), value.text), '"');
      else if (value.type == MS_VALUE_BOOL)
        g_string_append (out, value.integer ? "true" : "false");
      else
        ms_append_uint (out, value.id);
    }
  g_string_append_c (out, '}');
  return TRUE;
}

MsReport *
ms_cerebras_describe (MsRun *run, MsRef ref)
{
  if (ref.kind != MS_REF_SLICE)
    return NULL;

  MsRecordKind kind;
  guint32 index;
  const MsTile *tile = ms_cerebras_find_item (run->records, ref.index, &kind, &index);
  g_autofree char *place = ms_cerebras_name_tile (run->records, tile->index);
  g_autoptr (GString) text = g_string_new (NULL);
  const MsColumn *column;
  MsValue value;

  ms_run_append_label (run, ref, text);

  MsReport *report = ms_report_new (text->str);

  ms_report_set_subtitle (report, "%s", place);
  if (tile->program != NULL)
    ms_report_add (report, NULL, _ ("Program"), MS_UNIT_TEXT, ms_text (tile->program->name));
  for (guint i = 0; (column = get_detail (tile, kind, index, i, &value, text)) != NULL; i++)
    if (value.type != MS_VALUE_NULL)
      ms_report_add (report, NULL, _ (column->title), column->unit, value);
  if (kind == MS_RECORD_SLICE)
    {
      const MsSlice *slice = ms_tile_get (tile, kind, MsSlice, index);

      ms_report_add_count (report, NULL, _ ("Start"), slice->start);
      ms_report_add_count (report, NULL, _ ("End"), slice->end);
      ms_report_add_count (report, NULL, _ ("Cycles"), slice->end - slice->start);
    }
  return report;
}
