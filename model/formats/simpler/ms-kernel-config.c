/* Reads the KERNELS list of a kernel_config.py with a small Python tokeniser. */

#include "model/formats/simpler/ms-name-map.h"
#include "model/io/ms-input.h"

#define MAX_SIZE (64 << 20)

/* Any other token is the punctuation character itself. */
enum
{
  TOKEN_END = -1,
  TOKEN_WORD = -2,
  TOKEN_STRING = -3,
  TOKEN_EXPRESSION = -4
};

typedef struct
{
  const char *begin, *at, *end;
  int token;
  guint depth; /* of brackets, after the token */
  gboolean in_column_zero;
  GString *text; /* of a word or string */
} Lexer;

static gboolean
is_word_char (char c)
{
  return g_ascii_isalnum (c) || c == '_' || (guchar) c >= 0x80;
}

static gboolean
is_line_end (char c)
{
  return c == '\n' || c == '\r';
}

/* Passes up to @most digits and appends the character that they number. */
static void
take_code_point (Lexer *self, int base, int most)
{
  gunichar c = 0;

  for (; most > 0 && g_ascii_isxdigit (*self->at) && g_ascii_xdigit_value (*self->at) < base; most--)
    c = c * (gunichar) base + (gunichar) g_ascii_xdigit_value (*self->at++);
  g_string_append_unichar (self->text, g_unichar_validate (c) ? c : 0xfffd);
}

static void
take_escape (Lexer *self, gboolean raw)
{
  static const char letters[] = "\\'\"abfnrtv", meanings[] = "\\'\"\a\b\f\n\r\t\v";
  char c = *self->at++;
  const char *letter = c != '\0' ? strchr (letters, c) : NULL;

  if (c == '\r' && *self->at == '\n')
    c = *self->at++;
  if (!raw && letter != NULL)
    g_string_append_c (self->text, meanings[letter - letters]);
  else if (!raw && (c == 'x' || c == 'u' || c == 'U'))
    take_code_point (self, 16, c == 'x' ? 2 : c == 'u' ? 4 : 8);
  else if (!raw && c >= '0' && c <= '7')
    {
      self->at--;
      take_code_point (self, 8, 3);
    }
  else if (raw || !is_line_end (c))
    g_string_append_c (g_string_append_c (self->text, '\\'), c);
}

static void
take_string (Lexer *self, gboolean raw)
{
  const char *quote = self->at;
  gsize length = quote[1] == quote[0] && quote[2] == quote[0] ? 3 : 1;

  g_string_truncate (self->text, 0);
  self->at += length;
  while (self->at < self->end && strncmp (self->at, quote, length) != 0
         && (length == 3 || !is_line_end (*self->at)))
    {
      char c = *self->at++;

      if (c == '\\' && self->at < self->end)
        take_escape (self, raw);
      else
        g_string_append_c (self->text, c);
    }
  self->at = MIN (self->at + length, self->end);
}

static void
pass_blanks (Lexer *self)
{
  for (gboolean in_comment = FALSE; self->at < self->end; self->at++)
    {
      in_comment = *self->at == '#' || (in_comment && !is_line_end (*self->at));
      if (!in_comment && !g_ascii_isspace (*self->at) && *self->at != '\\')
        break;
    }
}

static int
scan (Lexer *self)
{
  pass_blanks (self);
  if (self->at == self->end)
    return TOKEN_END;

  self->in_column_zero = self->at == self->begin || is_line_end (self->at[-1]);
  g_string_truncate (self->text, 0);
  while (is_word_char (*self->at))
    g_string_append_c (self->text, *self->at++);

  const char *prefix = self->text->str;

  if ((*self->at == '"' || *self->at == '\'') && strspn (prefix, "rRuUbBfF") == self->text->len)
    {
      int token = strpbrk (prefix, "bBfF") != NULL ? TOKEN_EXPRESSION : TOKEN_STRING;

      take_string (self, strpbrk (prefix, "rR") != NULL);
      return token;
    }
  if (self->text->len > 0)
    return TOKEN_WORD;

  char c = *self->at++;

  self->depth += c == '(' || c == '[' || c == '{';
  self->depth -= self->depth > 0 && (c == ')' || c == ']' || c == '}');
  return (guchar) c;
}

static int
advance (Lexer *self)
{
  return self->token = scan (self);
}

/* Reads a key or value of a dictionary whose inside is at @depth, up to the punctuation that ends it.
 * Returns its token if it is just one, with its text in @text. */
static int
take_operand (Lexer *self, guint depth, GString *text)
{
  int operand = TOKEN_END;

  while (advance (self) != TOKEN_END && self->depth >= depth
         && !(self->depth == depth && (self->token == ',' || self->token == ':')))
    {
      operand = operand == TOKEN_END ? self->token : TOKEN_EXPRESSION;
      g_string_assign (text, self->text->str);
    }
  return operand;
}

static gboolean
parse_integer_literal (GString *text, gint64 *value)
{
  static const char prefixes[] = "xob";
  static const guint bases[] = { 16, 8, 2 };

  if (!g_ascii_isdigit (text->str[0]))
    return FALSE;
  g_string_replace (text, "_", "", 0);

  const char *prefix =
      text->len > 2 && text->str[0] == '0' ? strchr (prefixes, g_ascii_tolower (text->str[1])) : NULL;

  return g_ascii_string_to_signed (text->str + (prefix != NULL ? 2 : 0),
                                   prefix != NULL ? bases[prefix - prefixes] : 10, 0, G_MAXINT32, value,
                                   NULL);
}

/* Reads the dictionary that has just opened. Returns FALSE if it lacks a literal id or name. */
static gboolean
take_entry (Lexer *self, MsNameMap *map)
{
  g_autoptr (GString) key = g_string_new (NULL);
  g_autoptr (GString) value = g_string_new (NULL);
  g_autofree char *name = NULL;
  guint depth = self->depth;
  gint64 func = -1;

  while (self->token != TOKEN_END && self->depth >= depth)
    {
      if (take_operand (self, depth, key) != TOKEN_STRING || self->token != ':')
        continue;

      int type = take_operand (self, depth, value);

      if (strcmp (key->str, "func_id") == 0 && (type != TOKEN_WORD || !parse_integer_literal (value, &func)))
        func = -1;
      else if (strcmp (key->str, "name") == 0)
        {
          g_free (name);
          name = type == TOKEN_STRING ? g_strdup (value->str) : NULL;
        }
    }
  if (func >= 0 && name != NULL)
    ms_name_map_set (map, (gint32) func, name, strlen (name));
  return func >= 0 && name != NULL;
}

/* Reads the list that has just opened. Returns the number of entries skipped. */
static guint
take_list (Lexer *self, MsNameMap *map)
{
  guint depth = self->depth, skipped = 0;

  while (advance (self) != TOKEN_END && self->depth >= depth)
    if (self->token == '{' && self->depth == depth + 1)
      skipped += !take_entry (self, map);
  return skipped;
}

MsNameMap *
ms_name_map_read_kernel_config (const char *path, GPtrArray *notices, GError **error)
{
  g_autoptr (GString) source = ms_input_read_text (path, MAX_SIZE, error);
  g_autoptr (GString) text = g_string_new (NULL);
  MsNameMap *map = NULL;
  guint skipped = 0;

  if (source == NULL)
    return NULL;

  Lexer lexer = { .begin = source->str, .at = source->str, .end = source->str + source->len, .text = text };

  while (advance (&lexer) != TOKEN_END)
    if (lexer.token == TOKEN_WORD && lexer.in_column_zero && strcmp (text->str, "KERNELS") == 0
        && advance (&lexer) == '=' && advance (&lexer) == '[')
      {
        g_clear_pointer (&map, ms_name_map_free);
        map = ms_name_map_new ();
        skipped = take_list (&lexer, map);
      }
  if (map == NULL)
    ms_fail (error, MS_ERROR_UNSUITABLE, _ ("%s: no line begins with “KERNELS = [”"), path);
  if (skipped > 0)
    ms_warn (notices,
             ngettext ("%s: skipped %u entry without a literal func_id and name.",
                       "%s: skipped %u entries without a literal func_id and name.", skipped),
             path, skipped);
  return map;
}
