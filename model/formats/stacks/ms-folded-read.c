/* Lines of folded stacks into a call tree. */

#include "model/core/ms-parallel.h"
#include "model/formats/stacks/ms-folded-private.h"
#include "model/io/ms-decimal.h"
#include "model/io/ms-lines.h"

#define MAX_DEPTH (1u << 22)
#define BATCH_LINES (1u << 13)
#define BATCH_FRAMES (1u << 18)
#define CACHE_LINE 128

/* Sums of such weights cannot overflow. */
#define MAX_WEIGHT 1e200

static inline gboolean
is_blank (char c)
{
  return c == ' ' || c == '\t';
}

/* Strips the end of @line. Returns FALSE if it is empty or a comment. */
static gboolean
tidy_line (MsText *line)
{
  while (line->length > 0
         && (is_blank (line->text[line->length - 1]) || line->text[line->length - 1] == '\r'))
    line->length--;
  return line->length > 0 && !(line->length >= 2 && line->text[0] == '#' && line->text[1] == ' ');
}

static gboolean
is_weight (const char *at, const char *end)
{
  if (at == end || !g_ascii_isdigit (*at))
    return FALSE;
  for (; at < end; at++)
    if (*at == '.' && (at + 1 == end || !g_ascii_isdigit (at[1])))
      return FALSE;
  return TRUE;
}

/* Removes the last word of @line and the blanks before it, if it is a weight. */
static gboolean
take_weight (MsText *line, double *weight)
{
  const char *end = line->text + line->length, *word = end;

  while (word > line->text && !is_blank (word[-1]))
    word--;
  if (word == line->text || !is_weight (word, end) || !ms_parse_real (word, (gsize) (end - word), weight)
      || *weight > MAX_WEIGHT)
    return FALSE;
  while (word > line->text && is_blank (word[-1]))
    word--;
  line->length = (gsize) (word - line->text);
  return TRUE;
}

MsFoldedSample
ms_folded_sample_lines (const char *path)
{
  g_autoptr (MsLines) lines = ms_lines_open (path, NULL, NULL);
  MsFoldedSample sample = { 0 };
  MsText line;
  double weight;

  while (lines != NULL && sample.n_lines < MS_FOLDED_SAMPLE_SIZE && ms_lines_next (lines, &line))
    if (tidy_line (&line))
      {
        sample.n_lines++;
        sample.n_weighed += take_weight (&line, &weight);
        sample.n_nested += memchr (line.text, ';', line.length) != NULL;
      }
  return sample;
}

/* A line, as a change to the stack of the line before. */
typedef struct
{
  double weight, baseline;
  guint32 n_kept, depth;
} Change;

typedef struct
{
  Change *changes;
  guint32 n_changes;
  guint32 *names; /* of the frames that the changes add */
  gsize n_names, capacity;
} Batch;

/* Turns text into batches. */
typedef struct
{
  MsStringPool *names;
  const GPtrArray *paths;
  MsFoldedFile *files;
  guint file;
  MsLines *lines;    /* of that file, once it is open */
  gboolean compares; /* every line so far has had two weights */
  gboolean has_lines;
  gboolean misread; /* earlier lines were taken to have two weights, and then one did not */
  MsJob *job;
  GError *error;

  /* The last stack. Neighbouring lines mostly begin alike, and those frames need not be looked up again. */
  GString *text;
  guint32 *frame_ends; /* in that text */
  guint32 depth, capacity;
} Parser;

/* Adds batches to the tree. */
typedef struct
{
  MsFolded *folded;
  MsCallBuilder *builder;
  gboolean compares;
  guint32 *nodes; /* of the last stack, by depth */
  guint32 capacity;
} Grower;

static gsize
count_equal_bytes (const char *a, const char *b, gsize length)
{
  gsize at = 0;

  for (guint64 left, right; at + sizeof left <= length; at += sizeof left)
    {
      memcpy (&left, a + at, sizeof left);
      memcpy (&right, b + at, sizeof right);
      if (left != right)
        return at + (gsize) __builtin_ctzll (GUINT64_FROM_LE (left ^ right)) / 8;
    }
  while (at < length && a[at] == b[at])
    at++;
  return at;
}

static inline void
add_frame (Parser *self, Batch *batch, MsText name, gsize end)
{
  if (G_UNLIKELY (self->depth == self->capacity))
    {
      self->capacity = MAX (2 * self->capacity, 64);
      self->frame_ends = g_renew (guint32, self->frame_ends, self->capacity);
    }
  if (G_UNLIKELY (batch->n_names == batch->capacity))
    {
      batch->capacity = MAX (2 * batch->capacity, 64);
      batch->names = g_renew (guint32, batch->names, batch->capacity);
    }
  self->frame_ends[self->depth++] = (guint32) end;
  batch->names[batch->n_names++] = ms_intern_name (self->names, name);
}

/* Returns FALSE if @stack is too deep. */
static gboolean
parse_stack (Parser *self, MsText stack, Batch *batch, Change *change)
{
  while (stack.length > 0 && is_blank (*stack.text))
    stack = (MsText){ stack.text + 1, stack.length - 1 };
  while (stack.length > 0 && stack.text[stack.length - 1] == ';')
    stack.length--;

  gsize n_equal = count_equal_bytes (stack.text, self->text->str, MIN (stack.length, self->text->len));

  while (self->depth > 0 && self->frame_ends[self->depth - 1] >= n_equal)
    self->depth--;
  memcpy (g_string_set_size (self->text, stack.length)->str + n_equal, stack.text + n_equal,
          stack.length - n_equal);
  change->n_kept = self->depth;
  for (gsize start = self->depth > 0 ? self->frame_ends[self->depth - 1] + 1 : 0, end; start <= stack.length;
       start = end + 1)
    {
      const char *separator = memchr (stack.text + start, ';', stack.length - start);

      if (self->depth == MAX_DEPTH)
        return FALSE;
      end = separator != NULL ? (gsize) (separator - stack.text) : stack.length;
      add_frame (self, batch, (MsText){ stack.text + start, end - start }, end);
    }
  change->depth = self->depth;
  return TRUE;
}

static void
parse_line (Parser *self, MsText text, Batch *batch)
{
  MsFoldedFile *file = &self->files[self->file];
  Change change = { 0 };

  if (!tidy_line (&text))
    return;
  if (!take_weight (&text, &change.weight))
    {
      if (file->n_skipped++ == 0)
        file->first_skipped = self->lines->number;
      return;
    }
  if (self->compares && !take_weight (&text, &change.baseline))
    {
      self->compares = FALSE;
      self->misread = self->has_lines;
    }
  if (parse_stack (self, text, batch, &change))
    batch->changes[batch->n_changes++] = change;
  else
    ms_fail (
        &self->error, MS_ERROR_LIMIT, _ ("%s: line %llu: the stack is deeper than the limit of %u frames"),
        (const char *) self->paths->pdata[self->file], (unsigned long long) self->lines->number, MAX_DEPTH);
  self->has_lines = TRUE;
  file->n_lines++;
}

static void
close_file (Parser *self)
{
  if (!ms_lines_finish (self->lines, &self->error)
      && g_error_matches (self->error, MS_ERROR, MS_ERROR_TRUNCATED))
    {
      self->files[self->file].is_cut_off = TRUE;
      g_clear_error (&self->error);
    }
  g_clear_pointer (&self->lines, ms_lines_free);
  self->file++;
}

static gboolean
has_stopped (const Parser *self)
{
  return self->error != NULL || self->misread;
}

/* Leaves @batch empty only at the end. */
static void
fill_batch (Parser *self, Batch *batch)
{
  MsText text;

  batch->n_changes = 0;
  batch->n_names = 0;
  while (batch->n_changes < BATCH_LINES && batch->n_names < BATCH_FRAMES && self->file < self->paths->len
         && !has_stopped (self))
    if (self->lines == NULL)
      self->lines = ms_lines_open (self->paths->pdata[self->file], self->job, &self->error);
    else if (ms_lines_next (self->lines, &text))
      parse_line (self, text, batch);
    else
      close_file (self);
}

static void
add_line (Grower *self, MsFoldedLine line)
{
  GArray *ends_stack = self->folded->ends_stack;

  ms_call_builder_add (self->builder, line.node, line.weight);
  if (self->compares)
    ms_call_builder_add_baseline (self->builder, line.node, line.baseline);
  if (line.node / 64 >= ends_stack->len)
    g_array_set_size (ends_stack, line.node / 64 + 64);
  g_array_index (ends_stack, guint64, line.node / 64) |= G_GUINT64_CONSTANT (1) << line.node % 64;
  if (self->folded->lines != NULL)
    g_array_append_val (self->folded->lines, line);
}

static void
add_batch (Grower *self, const Batch *batch)
{
  const guint32 *name = batch->names;

  for (guint32 i = 0; i < batch->n_changes; i++)
    {
      const Change *change = &batch->changes[i];
      guint32 node = change->n_kept > 0 ? self->nodes[change->n_kept - 1] : MS_CALL_ROOT;

      if (change->depth > self->capacity)
        {
          self->capacity = 2 * change->depth;
          self->nodes = g_renew (guint32, self->nodes, self->capacity);
        }
      for (guint32 depth = change->n_kept; depth < change->depth; depth++)
        node = self->nodes[depth] = ms_call_builder_get_child (self->builder, node, *name++);
      add_line (self, (MsFoldedLine){ change->weight, change->baseline, node });
    }
}

/* One batch is parsed while the one before is added to the tree. The two stages are apart in memory, since
 * both write all the time. */
typedef struct
{
  Parser parser;
  Batch parsing;
  char gap[CACHE_LINE];
  Grower grower;
  Batch parsed;
} Pipeline;

static void
run_stage (guint stage, gpointer data)
{
  Pipeline *self = data;

  if (stage == 0)
    fill_batch (&self->parser, &self->parsing);
  else
    add_batch (&self->grower, &self->parsed);
}

static void
run_pipeline (Pipeline *self, const char *path)
{
  Parser *parser = &self->parser;

  self->parsing.changes = g_new (Change, BATCH_LINES);
  self->parsed.changes = g_new (Change, BATCH_LINES);
  fill_batch (parser, &self->parsed);
  self->grower.compares = parser->compares;
  while (self->parsed.n_changes > 0 && !has_stopped (parser))
    {
      Batch spent = self->parsed;

      ms_parallel_for (2, run_stage, self);
      self->parsed = self->parsing;
      self->parsing = spent;
      if (parser->error == NULL && !ms_call_builder_check (self->grower.builder, NULL, &parser->error))
        g_prefix_error (&parser->error, "%s: ", path);
    }
  g_clear_pointer (&parser->lines, ms_lines_free);
  g_free (parser->frame_ends);
  g_free (self->grower.nodes);
  g_free (self->parsing.changes);
  g_free (self->parsing.names);
  g_free (self->parsed.changes);
  g_free (self->parsed.names);
}

MsFolded *
ms_folded_read (MsRun *run,
                const GPtrArray *paths,
                gboolean may_compare,
                gboolean keeps_lines,
                MsJob *job,
                GError **error)
{
  g_autoptr (MsFolded) folded = g_new0 (MsFolded, 1);
  g_autoptr (GString) text = g_string_new (NULL);

  ms_string_pool_free (run->names);
  run->names = ms_string_pool_new ();
  folded->ends_stack = g_array_new (FALSE, TRUE, sizeof (guint64));
  folded->n_files = paths->len;
  folded->files = g_new0 (MsFoldedFile, paths->len);
  folded->lines = keeps_lines ? ms_array_new (MsFoldedLine) : NULL;

  Pipeline pipeline = {
    .parser = { run->names, paths, folded->files, .compares = may_compare, .job = job, .text = text },
    .grower = { folded, ms_call_builder_new (run->names, MS_WEIGHT_SAMPLES) },
  };

  run_pipeline (&pipeline, run->path);
  folded->tree = ms_call_builder_finish (pipeline.grower.builder);
  if (pipeline.parser.error != NULL)
    {
      g_propagate_error (error, pipeline.parser.error);
      return NULL;
    }
  if (!pipeline.parser.misread)
    return g_steal_pointer (&folded);
  g_clear_pointer (&folded, ms_folded_free);
  return ms_folded_read (run, paths, FALSE, keeps_lines, job, error);
}

void
ms_folded_free (MsFolded *self)
{
  ms_call_tree_unref (self->tree);
  g_array_unref (self->ends_stack);
  g_clear_pointer (&self->lines, g_array_unref);
  g_free (self->files);
  g_free (self);
}
