/* One tile's instructions and wavelets, as tables whose cells are computed when asked for. */

#include "model/analysis/ms-tile-reports.h"

typedef enum
{
  CYCLE,
  TASK,
  ADDRESS,
  ENTRY,
  TERMINATOR,
  FUNCTION,
  ENCODING,
  MNEMONIC,
  DISASSEMBLY,
  DEST,
  SRC0,
  SRC1,
  SRC2,
  IMMEDIATE,
  ELEMENTS,
  N_CELLS
} Cell;

static const MsColumn all_columns[N_CELLS] = {
  { "cycle", N_ ("Cycle"), MS_UNIT_NUMBER },
  { "task", N_ ("Task"), MS_UNIT_NUMBER },
  { "address", N_ ("Address"), MS_UNIT_HEX },
  { "entry", N_ ("Entry"), MS_UNIT_TEXT },
  { "terminator", N_ ("Terminator"), MS_UNIT_TEXT },
  { "function", N_ ("Function"), MS_UNIT_NAME },
  { "inst_bin", N_ ("Encoding"), MS_UNIT_HEX },
  { "mnemonic", N_ ("Mnemonic"), MS_UNIT_TEXT },
  { "disassembly", N_ ("Disassembly"), MS_UNIT_TEXT },
  { "dest", "dest", MS_UNIT_HEX },
  { "src0", "src0", MS_UNIT_HEX },
  { "src1", "src1", MS_UNIT_HEX },
  { "src2", "src2", MS_UNIT_HEX },
  { "imm", "imm", MS_UNIT_HEX },
  { "elements", N_ ("Elements"), MS_UNIT_NUMBER },
};

/* The list ends with N_CELLS. */
static const Cell *
list_cells (MsListingKind kind)
{
  static const Cell plain[] = { CYCLE,    TASK,     ADDRESS,  ENTRY,       TERMINATOR,
                                FUNCTION, ENCODING, MNEMONIC, DISASSEMBLY, N_CELLS };
  static const Cell with_operands[] = { CYCLE, TASK, ADDRESS,   FUNCTION, MNEMONIC, DISASSEMBLY, DEST,   SRC0,
                                        SRC1,  SRC2, IMMEDIATE, ENCODING, ENTRY,    TERMINATOR,  N_CELLS };
  static const Cell operands[] = { CYCLE, ADDRESS, MNEMONIC, FUNCTION,    DEST,   SRC0,
                                   SRC1,  SRC2,    ELEMENTS, DISASSEMBLY, N_CELLS };

  return kind == MS_LISTING_PLAIN ? plain : kind == MS_LISTING_WITH_OPERANDS ? with_operands : operands;
}

/* The operand records of one uid. */
typedef struct
{
  guint32 last, count;
} Elements;

typedef struct
{
  MsRun *run;
  MsTile tile;
  GArray *rows; /* guint32 records */
  const Cell *cells;
  MsColumn columns[N_CELLS];
  MsIdMap elements_of; /* by uid */
  GArray *elements;
  GHashTable *disassembly; /* may be NULL */
} Listing;

static Listing *
new_listing (const MsTileQuery *query)
{
  Listing self = { ms_run_ref (query->run), query->tile, ms_array_new (guint32),
                   .elements = ms_array_new (Elements) };

  return g_memdup2 (&self, sizeof self);
}

static void
free_listing (gpointer data)
{
  Listing *self = data;

  g_clear_pointer (&self->disassembly, g_hash_table_unref);
  ms_id_map_clear (&self->elements_of);
  g_array_unref (self->elements);
  g_array_unref (self->rows);
  ms_run_unref (self->run);
  g_free (self);
}

static void
join_operands (Listing *self)
{
  for (guint32 i = 0; i < ms_tile_count (&self->tile, MS_RECORD_OPERANDS); i++)
    {
      guint32 index = ms_id_map_number (&self->elements_of,
                                        ms_tile_get (&self->tile, MS_RECORD_OPERANDS, MsOperands, i)->uid);

      if (index == self->elements->len)
        ms_array_push (self->elements, Elements)->count = 0;
      g_array_index (self->elements, Elements, index).last = i;
      g_array_index (self->elements, Elements, index).count++;
    }
}

/* @cell is DEST or a later one. */
static MsValue
get_operand (const Listing *self, const MsDispatch *dispatch, Cell cell)
{
  guint32 index = ms_id_map_lookup (&self->elements_of, dispatch->uid);

  if (index == MS_NONE)
    return ms_null ();

  Elements elements = g_array_index (self->elements, Elements, index);
  const MsOperands *record = ms_tile_get (&self->tile, MS_RECORD_OPERANDS, MsOperands, elements.last);

  if (cell == ELEMENTS)
    return ms_int (elements.count);
  if (cell == IMMEDIATE)
    return ms_value_if (record->immediate != MS_NO_IMMEDIATE, ms_int (record->immediate));
  return ms_value_if (record->values[cell - DEST] != MS_NONE, ms_int (record->values[cell - DEST]));
}

static const MsDispatch *
get_dispatch (const Listing *self, guint32 row)
{
  return ms_tile_get (&self->tile, MS_RECORD_DISPATCH, MsDispatch, g_array_index (self->rows, guint32, row));
}

static MsValue
get_instruction_cell (gconstpointer data, guint32 row, guint column, GString *scratch)
{
  const Listing *self = data;
  const MsCerebras *run = self->run->records;
  const MsDispatch *dispatch = get_dispatch (self, row);
  gint64 address = (gint64) ms_dispatch_get_address (dispatch);

  switch (self->cells[column])
    {
    case CYCLE:
      return ms_int (dispatch->cycle);
    case TASK:
      return ms_int (dispatch->task);
    case ADDRESS:
      return ms_int (address);
    case ENTRY:
      return ms_bool (ms_cerebras_locate (run, self->tile.program, dispatch).is_entry);
    case TERMINATOR:
      return ms_bool (dispatch->is_terminator);
    case FUNCTION:
      return ms_text (
          ms_string_pool_get (self->run->names, ms_cerebras_locate (run, self->tile.program, dispatch).name));
    case ENCODING:
      return ms_int (dispatch->encoding);
    case MNEMONIC:
      return ms_text (ms_string_pool_get (run->mnemonics, dispatch->mnemonic));
    case DISASSEMBLY:
      return ms_text (self->disassembly != NULL ? g_hash_table_lookup (self->disassembly, &address) : NULL);
    default:
      return get_operand (self, dispatch, self->cells[column]);
    }
}

static MsRef
get_instruction_ref (gconstpointer data, guint32 row)
{
  const Listing *self = data;

  return ms_ref (MS_REF_SLICE, ms_cerebras_find_frame (self->run->records, &self->tile,
                                                       g_array_index (self->rows, guint32, row)));
}

static gboolean
suits (const Listing *self, const MsDispatch *dispatch, MsListingKind kind)
{
  for (Cell cell = DEST; kind == MS_LISTING_VALUES && cell <= SRC2; cell++)
    if (get_operand (self, dispatch, cell).type != MS_VALUE_NULL)
      return TRUE;
  return kind < MS_LISTING_OPERANDS
         || (kind == MS_LISTING_OPERANDS && get_operand (self, dispatch, ELEMENTS).type != MS_VALUE_NULL);
}

MsReport *
ms_tile_instructions_report (const MsTileQuery *query, MsListingKind kind, GError **error)
{
  static const MsTableSource source = { get_instruction_cell, get_instruction_ref, free_listing };
  const MsTile *tile = &query->tile;
  GHashTable *disassembly = NULL;

  if (query->objdump != NULL && tile->program != NULL
      && (disassembly = ms_program_disassemble (tile->program, query->objdump, error)) == NULL)
    return NULL;

  Listing *self = new_listing (query);
  MsReport *report = ms_tile_query_new_report (query);
  guint n_columns = 0;

  self->disassembly = disassembly;
  for (self->cells = list_cells (kind); self->cells[n_columns] != N_CELLS; n_columns++)
    {
      self->columns[n_columns] = all_columns[self->cells[n_columns]];
      if (self->cells[n_columns] == DISASSEMBLY && disassembly == NULL)
        self->columns[n_columns].title = NULL;
    }
  if (kind != MS_LISTING_PLAIN)
    join_operands (self);
  for (guint32 i = 0;
       i < ms_tile_count (tile, MS_RECORD_DISPATCH) && ms_tile_query_wants_more (query, self->rows->len); i++)
    {
      const MsDispatch *dispatch = ms_tile_get (tile, MS_RECORD_DISPATCH, MsDispatch, i);

      if (ms_tile_view_has_cycle (query->view, dispatch->cycle) && suits (self, dispatch, kind)
          && ms_tile_query_matches (query,
                                    ms_cerebras_locate (query->run->records, tile->program, dispatch).name))
        g_array_append_val (self->rows, i);
    }
  ms_report_add_table (report, ms_table_new_computed ("instructions", _ ("Instructions"), self->columns,
                                                      n_columns, self->rows->len, &source, self));
  return report;
}

static MsValue
get_wavelet_cell (gconstpointer data, guint32 row, guint column, GString *scratch)
{
  const Listing *self = data;
  MsValue cells[MS_N_WAVELET_COLUMNS];

  ms_wavelet_get_cells (
      ms_tile_get (&self->tile, MS_RECORD_WAVELET, MsWavelet, g_array_index (self->rows, guint32, row)),
      cells);
  return cells[column];
}

static MsRef
get_wavelet_ref (gconstpointer data, guint32 row)
{
  const Listing *self = data;

  return ms_ref (MS_REF_SLICE,
                 self->tile.first_item[MS_RECORD_WAVELET] + g_array_index (self->rows, guint32, row));
}

MsReport *
ms_tile_wavelets_report (const MsTileQuery *query, const MsIdMap *colors)
{
  static const MsTableSource source = { get_wavelet_cell, get_wavelet_ref, free_listing };
  Listing *self = new_listing (query);
  MsReport *report = ms_tile_query_new_report (query);

  for (guint32 i = 0; i < ms_tile_count (&query->tile, MS_RECORD_WAVELET)
                      && ms_tile_query_wants_more (query, self->rows->len);
       i++)
    {
      const MsWavelet *wavelet = ms_tile_get (&query->tile, MS_RECORD_WAVELET, MsWavelet, i);

      if (ms_tile_view_has_cycle (query->view, wavelet->cycle)
          && (colors->len == 0 || ms_id_map_lookup (colors, wavelet->color) != MS_NONE))
        g_array_append_val (self->rows, i);
    }
  ms_report_add_table (report, ms_table_new_computed ("wavelets", _ ("Wavelets"), ms_wavelet_columns,
                                                      MS_N_WAVELET_COLUMNS, self->rows->len, &source, self));
  return report;
}
