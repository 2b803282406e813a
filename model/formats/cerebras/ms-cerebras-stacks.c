/* Call stacks, inferred from one tile's dispatches, since the trace has no call events. */

#include "model/formats/cerebras/ms-cerebras-private.h"

typedef struct
{
  GArray *names;   /* guint32, outermost first; empty for none */
  guint32 pointer; /* of the terminator */
} SavedStack;

typedef struct
{
  GArray *slices;
  GArray *open;     /* guint32 slices: the task, then its frames */
  GArray *saved;    /* SavedStack */
  MsIdMap saved_of; /* by task */
  guint32 dispatch; /* in hand */
} Stacks;

MsLocation
ms_cerebras_locate (const MsCerebras *self, const MsProgram *program, const MsDispatch *dispatch)
{
  guint64 address = ms_dispatch_get_address (dispatch);
  const MsSymbol *function = program != NULL ? ms_program_seek (program, address) : NULL;

  if (function == NULL)
    return (MsLocation){ program != NULL ? self->init_name : self->unmapped_name, FALSE };
  if (function == &g_array_index (program->functions, MsSymbol, program->functions->len - 1)
      && address - function->start >= function->size)
    return (MsLocation){ self->unknown_name, FALSE };
  return (MsLocation){ function->name, address == function->start };
}

static inline MsStackFrame *
get_open (const Stacks *self, guint depth)
{
  return &g_array_index (self->slices, MsStackFrame, g_array_index (self->open, guint32, depth));
}

static void
open_slice (Stacks *self, guint32 name)
{
  guint depth = self->open->len;

  *ms_array_push (self->slices, MsStackFrame) =
      (MsStackFrame){ self->dispatch, self->dispatch, name, depth,
                      depth > 0 ? g_array_index (self->open, guint32, depth - 1) : MS_NONE };
  *ms_array_push (self->open, guint32) = self->slices->len - 1;
}

static void
close_down_to (Stacks *self, guint n_left)
{
  for (guint depth = n_left; depth < self->open->len; depth++)
    get_open (self, depth)->closer = self->dispatch;
  g_array_set_size (self->open, n_left);
}

static SavedStack *
get_saved (Stacks *self, guint task)
{
  guint32 index = ms_id_map_number (&self->saved_of, task);

  if (index == self->saved->len)
    *ms_array_push (self->saved, SavedStack) = (SavedStack){ ms_array_new (guint32) };
  return &g_array_index (self->saved, SavedStack, index);
}

static void
terminate (Stacks *self, const MsDispatch *dispatch)
{
  if (self->open->len > 1)
    {
      SavedStack *saved = get_saved (self, dispatch->task);

      saved->pointer = dispatch->pointer;
      g_array_set_size (saved->names, self->open->len - 1);
      for (guint depth = 1; depth < self->open->len; depth++)
        g_array_index (saved->names, guint32, depth - 1) = get_open (self, depth)->name;
    }
  close_down_to (self, 0);
}

/* Restores the task's saved frames if @dispatch follows their terminator, which is one or two words long. */
static gboolean
resume (Stacks *self, const MsDispatch *dispatch, guint32 function)
{
  SavedStack *saved = get_saved (self, dispatch->task);
  gint64 step = (gint64) dispatch->pointer - saved->pointer;

  if (saved->names->len == 0 || g_array_index (saved->names, guint32, saved->names->len - 1) != function
      || step < 1 || step > 2)
    return FALSE;
  close_down_to (self, 1);
  for (guint i = 0; i < saved->names->len; i++)
    open_slice (self, g_array_index (saved->names, guint32, i));
  g_array_set_size (saved->names, 0);
  return TRUE;
}

/* For a jump into the middle of @function: unwinds to it, or else puts it in place of the top frame. */
static void
jump (Stacks *self, guint32 function)
{
  guint depth = self->open->len - 1;

  while (depth > 0 && get_open (self, depth)->name != function)
    depth--;
  close_down_to (self, depth > 0 ? depth + 1 : self->open->len - 1);
  if (depth == 0)
    open_slice (self, function);
}

void
ms_cerebras_infer_stacks (const MsCerebras *run, MsTile *tile, gboolean with_coroutines)
{
  g_autoptr (GArray) open = ms_array_new (guint32), saved = ms_array_new (SavedStack);
  Stacks self = { ms_array_new (MsStackFrame), open, saved };
  const MsProgram *program = tile->program;
  gboolean may_resume = FALSE;

  for (guint32 i = 0; i < ms_tile_count (tile, MS_RECORD_DISPATCH); i++)
    {
      const MsDispatch *dispatch = ms_tile_get (tile, MS_RECORD_DISPATCH, MsDispatch, i);
      MsLocation at = ms_cerebras_locate (run, program, dispatch);

      self.dispatch = i;
      if (open->len == 0 || dispatch->task != dispatch[-1].task)
        {
          close_down_to (&self, 0);
          open_slice (&self, run->task_names[dispatch->task]);
          tile->counts.switches++;
        }

      gboolean is_in_top = open->len > 1 && get_open (&self, open->len - 1)->name == at.name;

      if (dispatch->is_terminator)
        {
          terminate (&self, dispatch);
          tile->counts.terminations++;
        }
      else if (may_resume && !at.is_entry && !is_in_top && resume (&self, dispatch, at.name))
        tile->counts.resumes++;
      else if (program != NULL && ms_program_is_return (program, dispatch->encoding))
        {
          close_down_to (&self, MAX (open->len - 1, 1));
          tile->counts.returns++;
        }
      else if (open->len == 1 || (at.is_entry && !is_in_top))
        {
          tile->counts.calls += open->len > 1;
          open_slice (&self, at.name);
        }
      else if (!is_in_top)
        jump (&self, at.name);
      may_resume =
          with_coroutines && program != NULL && ms_program_is_indirect_jump (program, dispatch->encoding);
    }
  close_down_to (&self, 0);
  tile->records[MS_RECORD_SLICE] = self.slices;
  for (guint i = 0; i < saved->len; i++)
    g_array_unref (g_array_index (saved, SavedStack, i).names);
  ms_id_map_clear (&self.saved_of);
}

guint32
ms_cerebras_find_frame (const MsCerebras *self, const MsTile *tile, guint32 dispatch)
{
  const MsStackFrame *frames = ms_tile_get (tile, MS_RECORD_SLICE, MsStackFrame, 0);
  guint32 name =
      ms_cerebras_locate (self, tile->program, ms_tile_get (tile, MS_RECORD_DISPATCH, MsDispatch, dispatch))
          .name;
  guint32 at = 0;

  for (guint32 count = ms_tile_count (tile, MS_RECORD_SLICE); count > 1; count -= count / 2)
    at += frames[at + count / 2].opener <= dispatch ? count / 2 : 0;

  /* A return or a terminator belongs to the frame that it closes, and a jump to the one that it lands in. */
  while (frames[at].depth > 0
         && (frames[at].closer < dispatch || (frames[at].closer == dispatch && frames[at].name != name)))
    at = frames[at].parent;
  return tile->first_item[MS_RECORD_SLICE] + at;
}
