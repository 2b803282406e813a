/* Lines of folded stacks into a call tree. */

#include "model/formats/stacks/ms-folded-private.h"
#include "model/io/ms-decimal.h"
#include "model/io/ms-lines.h"

#define MAX_DEPTH (1u << 22)
#define N_TESTED_LINES 100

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

gboolean
ms_folded_test_lines (const char *path)
{
  g_autoptr (MsLines) lines = ms_lines_open (path, NULL, NULL);
  guint n_kept = 0, n_passed = 0;
  MsText line;
  double weight;

  while (lines != NULL && n_kept < N_TESTED_LINES && ms_lines_next (lines, &line))
    if (tidy_line (&line))
      {
        n_kept++;
        n_passed += take_weight (&line, &weight);
      }
  return n_kept > 0 && 2 * n_passed >= n_kept;
}

typedef struct
{
  guint32 end; /* of its name, in the stack's text */
  guint32 node;
} Frame;

typedef struct
{
  MsFolded *folded;
  MsStringPool *names;
  MsCallBuilder *builder;
  gboolean compares; /* every line so far has had two weights */
  gboolean has_lines;
  gboolean misread; /* earlier lines were taken to have two weights, and then one did not */

  /* The last stack. Neighbouring lines mostly begin alike, and those frames need not be looked up again. */
  GString *text;
  Frame *frames;
  guint32 depth, capacity;
} Reader;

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

/* Returns the node of @stack's leaf, or MS_NONE if it is too deep. */
static guint32
add_stack (Reader *self, MsText stack)
{
  while (stack.length > 0 && is_blank (*stack.text))
    stack = (MsText){ stack.text + 1, stack.length - 1 };
  while (stack.length > 0 && stack.text[stack.length - 1] == ';')
    stack.length--;

  gsize n_equal = count_equal_bytes (stack.text, self->text->str, MIN (stack.length, self->text->len));

  while (self->depth > 0 && self->frames[self->depth - 1].end >= n_equal)
    self->depth--;
  g_string_append_len (g_string_truncate (self->text, n_equal), stack.text + n_equal,
                       (gssize) (stack.length - n_equal));

  Frame last = self->depth > 0 ? self->frames[self->depth - 1] : (Frame){ 0, MS_CALL_ROOT };

  for (gsize start = last.end + (self->depth > 0); start <= stack.length; start = last.end + 1)
    {
      const char *text = stack.text + start, *separator = memchr (text, ';', stack.length - start);
      gsize length = separator != NULL ? (gsize) (separator - text) : stack.length - start;

      if (G_UNLIKELY (self->depth == self->capacity))
        {
          if (self->depth >= MAX_DEPTH)
            return MS_NONE;
          self->capacity = MAX (2 * self->capacity, 64);
          self->frames = g_renew (Frame, self->frames, self->capacity);
        }
      last.end = (guint32) (start + length);
      last.node = ms_call_builder_get_child (self->builder, last.node,
                                             ms_intern_name (self->names, (MsText){ text, length }));
      self->frames[self->depth++] = last;
    }
  return last.node;
}

static void
add_line (Reader *self, MsFoldedLine line)
{
  GByteArray *ends_stack = self->folded->ends_stack;
  guint known = ends_stack->len;

  ms_call_builder_add (self->builder, line.node, line.weight);
  if (self->compares)
    ms_call_builder_add_baseline (self->builder, line.node, line.baseline);
  if (line.node >= known)
    {
      g_byte_array_set_size (ends_stack, line.node + 4096);
      memset (ends_stack->data + known, 0, ends_stack->len - known);
    }
  ends_stack->data[line.node] = TRUE;
  if (self->folded->lines != NULL)
    g_array_append_val (self->folded->lines, line);
  self->has_lines = TRUE;
}

static gboolean
read_file (Reader *self, const char *path, MsFoldedFile *file, MsJob *job, GError **error)
{
  g_autoptr (MsLines) lines = ms_lines_open (path, job, error);
  g_autoptr (GError) failure = NULL;
  MsText text;

  if (lines == NULL)
    return FALSE;
  while (ms_lines_next (lines, &text))
    {
      double weight, baseline = 0;

      if (!tidy_line (&text))
        continue;
      if (!take_weight (&text, &weight))
        {
          if (file->n_skipped++ == 0)
            file->first_skipped = lines->number;
          continue;
        }
      if (self->compares && !take_weight (&text, &baseline))
        {
          self->compares = FALSE;
          self->misread = self->has_lines;
          if (self->misread)
            return TRUE;
        }

      guint32 node = add_stack (self, text);

      if (node == MS_NONE)
        return ms_fail (error, MS_ERROR_LIMIT,
                        _ ("%s: line %llu: the stack is deeper than the limit of %u frames"), path,
                        (unsigned long long) lines->number, MAX_DEPTH);
      if (node >= MS_CALL_TREE_MAX_NODES && !ms_call_builder_check (self->builder, NULL, error))
        {
          g_prefix_error (error, "%s: ", path);
          return FALSE;
        }
      add_line (self, (MsFoldedLine){ weight, baseline, node });
      file->n_lines++;
    }
  if (ms_lines_finish (lines, &failure))
    return TRUE;
  file->is_cut_off = g_error_matches (failure, MS_ERROR, MS_ERROR_TRUNCATED);
  if (!file->is_cut_off)
    g_propagate_error (error, g_steal_pointer (&failure));
  return file->is_cut_off;
}

MsFolded *
ms_folded_read (MsRun *run, const GPtrArray *paths, gboolean may_compare, MsJob *job, GError **error)
{
  g_autoptr (MsFolded) folded = g_new0 (MsFolded, 1);
  g_autoptr (GString) text = g_string_new (NULL);
  gboolean ok = TRUE;

  ms_string_pool_free (run->names);
  run->names = ms_string_pool_new ();
  folded->ends_stack = g_byte_array_new ();
  folded->n_files = paths->len;
  folded->files = g_new0 (MsFoldedFile, paths->len);
  folded->lines = paths->len > 1 ? ms_array_new (MsFoldedLine) : NULL;

  Reader reader = { folded, run->names, ms_call_builder_new (run->names, MS_WEIGHT_SAMPLES),
                    .compares = may_compare, .text = text };

  for (guint i = 0; ok && !reader.misread && i < paths->len; i++)
    ok = read_file (&reader, paths->pdata[i], &folded->files[i], job, error);
  g_free (reader.frames);
  folded->tree = ms_call_builder_finish (reader.builder);
  if (!reader.misread)
    return ok ? g_steal_pointer (&folded) : NULL;
  g_clear_pointer (&folded, ms_folded_free);
  return ms_folded_read (run, paths, FALSE, job, error);
}

void
ms_folded_free (MsFolded *self)
{
  ms_call_tree_unref (self->tree);
  g_byte_array_unref (self->ends_stack);
  g_clear_pointer (&self->lines, g_array_unref);
  g_free (self->files);
  g_free (self);
}
