/* The details of slices and markers, for the inspector, tables and exports. */

#include "model/formats/cerebras/ms-cerebras-private.h"

const MsColumn ms_wavelet_columns[MS_N_WAVELET_COLUMNS] = {
  { "cycle", N_ ("Cycle"), MS_UNIT_NUMBER },   { "color", N_ ("Colour"), MS_UNIT_NUMBER },
  { "control", N_ ("Control"), MS_UNIT_TEXT }, { "link", N_ ("Link"), MS_UNIT_TEXT },
  { "index", N_ ("Index"), MS_UNIT_HEX },      { "data", N_ ("Data"), MS_UNIT_HEX },
  { "ident", N_ ("Ident"), MS_UNIT_NUMBER },   { "half", N_ ("Half"), MS_UNIT_TEXT },
  { "count", N_ ("Count"), MS_UNIT_NUMBER },   { "event_type", N_ ("Event type"), MS_UNIT_NUMBER },
};

static const MsColumn switch_columns[] = {
  { "color", N_ ("Colour"), MS_UNIT_NUMBER },
  { "input_pos", N_ ("Input position"), MS_UNIT_NUMBER },
  { "input_mask", N_ ("Input mask"), MS_UNIT_HEX },
  { "output_pos", N_ ("Output position"), MS_UNIT_NUMBER },
  { "output_mask", N_ ("Output mask"), MS_UNIT_HEX },
};

void
ms_wavelet_get_cells (const MsWavelet *self, MsValue cells[MS_N_WAVELET_COLUMNS])
{
  static const char *const links[] = { NULL, "E", "N", "W", "S", "R" };
  const MsValue values[MS_N_WAVELET_COLUMNS] = {
    ms_int (self->cycle),
    ms_int (self->color),
    ms_bool (self->is_control),
    ms_text (links[self->link]),
    ms_int (self->index),
    ms_int (self->data),
    ms_value_if (self->has_ident, ms_id (self->ident)),
    ms_value_if (!self->has_ident, ms_bool (self->is_half)),
    ms_value_if (!self->has_ident, ms_int (self->count)),
    ms_value_if (!self->has_ident, ms_int (self->event_type)),
  };

  memcpy (cells, values, sizeof values);
}

guint
ms_cerebras_list_details (const MsCerebras *self, guint32 item, MsDetail details[MS_MAX_DETAILS])
{
  MsRecordKind kind;
  guint32 index, count = 0;
  const MsTile *tile = ms_cerebras_find_item (self, item, &kind, &index);

  if (kind == MS_RECORD_WAVELET)
    {
      MsValue cells[MS_N_WAVELET_COLUMNS];

      ms_wavelet_get_cells (ms_tile_get (tile, kind, MsWavelet, index), cells);
      for (guint i = 1; i < MS_N_WAVELET_COLUMNS; i++)
        if (cells[i].type != MS_VALUE_NULL)
          details[count++] = (MsDetail){ &ms_wavelet_columns[i], cells[i] };
    }
  else if (kind == MS_RECORD_SWITCH)
    {
      const MsSwitch *record = ms_tile_get (tile, kind, MsSwitch, index);
      const gint64 cells[] = { record->color, record->input_position, record->input_mask,
                               record->output_position, record->output_mask };

      for (; count < G_N_ELEMENTS (cells); count++)
        details[count] = (MsDetail){ &switch_columns[count], ms_int (cells[count]) };
    }
  return count;
}

guint32
ms_cerebras_name_record (const MsCerebras *self, const MsTile *tile, MsRecordKind kind, guint32 index)
{
  if (kind == MS_RECORD_SLICE)
    return ms_tile_get (tile, kind, MsStackFrame, index)->name;
  return self->color_names[kind == MS_RECORD_WAVELET ? ms_tile_get (tile, kind, MsWavelet, index)->color
                                                     : ms_tile_get (tile, kind, MsSwitch, index)->color];
}

static MsReport *
describe_tile (const MsCerebras *self, guint32 index)
{
  const MsProgram *program = ms_cerebras_get_tile (self, index).program;
  g_autofree char *name = ms_cerebras_name_tile (self, index);
  MsReport *report = ms_report_new (name);

  ms_report_set_subtitle (report, "%s", program != NULL ? program->name : _ ("No program"));
  return report;
}

MsReport *
ms_cerebras_describe (MsRun *run, MsRef ref)
{
  if (ref.kind != MS_REF_SLICE)
    return ref.kind == MS_REF_GROUP ? describe_tile (run->records, ref.index) : NULL;

  MsRecordKind kind;
  guint32 index;
  const MsTile *tile = ms_cerebras_find_item (run->records, ref.index, &kind, &index);
  g_autofree char *place = ms_cerebras_name_tile (run->records, tile->index);
  MsDetail details[MS_MAX_DETAILS];
  MsReport *report = ms_report_new (
      ms_string_pool_get (run->names, ms_cerebras_name_record (run->records, tile, kind, index)));

  ms_report_set_subtitle (report, "%s", place);
  if (tile->program != NULL)
    ms_report_add (report, NULL, _ ("Program"), MS_UNIT_TEXT, ms_text (tile->program->name));
  if (kind == MS_RECORD_SLICE)
    {
      MsSlice slice = ms_tile_get_slice (tile, index);

      ms_report_add_count (report, NULL, _ ("Start"), slice.start);
      ms_report_add_count (report, NULL, _ ("End"), slice.end);
      ms_report_add_count (report, NULL, _ ("Cycles"), slice.end - slice.start);
    }
  else
    ms_report_add_count (report, NULL, _ ("Cycle"), ms_tile_get_cycle (tile, kind, index));
  for (guint i = 0, count = ms_cerebras_list_details (run->records, ref.index, details); i < count; i++)
    ms_report_add (report, NULL, _ (details[i].column->title), details[i].column->unit, details[i].value);
  return report;
}
