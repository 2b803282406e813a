/* libFuzzer's entry points. Its targets differ only in their seeds; see targets.py. */

#include "tests/fuzz/ms-bundle.h"
#include "tests/fuzz/ms-exercise.h"

#include <unistd.h>

size_t LLVMFuzzerMutate (guint8 *data, size_t size, size_t most);
size_t LLVMFuzzerCustomMutator (guint8 *data, size_t size, size_t most, unsigned seed);
int LLVMFuzzerTestOneInput (const guint8 *data, size_t size);
void __ubsan_on_report (void); /* NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

static MsText current;

/* UBSan reports each place once and carries on, so that one session finds them all. */
void
__ubsan_on_report (void) /* NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
{
  g_autofree char *sum =
      g_compute_checksum_for_data (G_CHECKSUM_SHA1, (const guchar *) current.text, current.length);
  g_autofree char *name = g_strconcat ("undefined-", sum, NULL);

  g_file_set_contents (name, current.text, (gssize) current.length, NULL);
  g_printerr ("The input is kept as %s\n", name);
}

int
LLVMFuzzerTestOneInput (const guint8 *data, size_t size)
{
  g_autofree char *folder = g_strdup_printf ("%s/makespan-fuzz-%d", g_get_tmp_dir (), (int) getpid ());

  current = (MsText){ (const char *) data, size };
  ms_exercise (current, folder, g_getenv ("MAKESPAN_THOROUGH") != NULL);
  return 0;
}

#define PICK(random, count) ((gsize) g_rand_int_range ((random), 0, (gint32) (count)))

/* The first run of digits from a random place on; it may be empty. */
static MsText
pick_number (const GString *text, GRand *random)
{
  const char *start = text->str + PICK (random, text->len);

  start += strcspn (start, G_CSET_DIGITS);
  return (MsText){ start, strspn (start, G_CSET_DIGITS ".") };
}

/* The first brackets from a random place on, with what they hold; without any, a line. */
static MsText
pick_element (const GString *text, GRand *random)
{
  const char *from = text->str + PICK (random, text->len), *start = from + strcspn (from, "[{\n"),
             *at = start;

  if (*start == '\n')
    return (MsText){ start, 1 + strcspn (start + 1, "\n") };
  for (int depth = 0; *at != '\0' && (depth > 0 || at == start); at++)
    depth += (*at == '[' || *at == '{') - (*at == ']' || *at == '}');
  return (MsText){ start, (gsize) (at - start) };
}

/* Takes @with. */
static void
replace (GString *text, MsText part, char *with)
{
  gssize at = part.text - text->str;

  g_string_insert (g_string_erase (text, at, (gssize) part.length), at, with);
  g_free (with);
}

/* Adds @gap to every number from @least on, so that times stay in order and all that spans the gap is long.
 */
static void
stretch (GString *text, guint64 least, guint64 gap)
{
  for (gsize at = 0; at += strcspn (text->str + at, G_CSET_DIGITS), text->str[at] != '\0';
       at += strspn (text->str + at, G_CSET_DIGITS "."))
    {
      char *end;
      guint64 value = g_ascii_strtoull (text->str + at, &end, 10);

      if (value >= least)
        replace (text, (MsText){ text->str + at, (gsize) (end - text->str) - at },
                 g_strdup_printf ("%" G_GUINT64_FORMAT, value + gap));
    }
}

/* Changes that keep text well formed, and so reach the analyses. */
static void
mutate_text (GString *text, GRand *random)
{
  static const char *const oddities[] = { "0",   "1",        "-1",   "0.5", "1e-300", "1e308",
                                          "NaN", "Infinity", "null", "[]",  "{}",     "\"\"" };
  static const int powers[] = { 8, 16, 20, 30, 31, 32, 40, 51, 52, 53, 60, 60, 61, 61, 62, 63, 64 };
  MsText number = pick_number (text, random), other = pick_number (text, random),
         element = pick_element (text, random);
  guint64 power = G_MAXUINT64 >> (64 - powers[PICK (random, G_N_ELEMENTS (powers))]);
  const char *joint = *element.text == '\n' ? "" : ",";

  switch (PICK (random, 8))
    {
    case 0:
      replace (text, PICK (random, 4) > 0 ? number : element,
               g_strdup (oddities[PICK (random, G_N_ELEMENTS (oddities))]));
      break;
    case 1:
    case 2:
      replace (text, number, g_strdup_printf ("%" G_GUINT64_FORMAT, power + 1 - PICK (random, 3)));
      break;
    case 3:
    case 4:
      replace (text, number, g_strndup (other.text, other.length));
      break;
    case 5:
      stretch (text, g_ascii_strtoull (number.text, NULL, 10), power - power / 64);
      break;
    case 6:
      replace (text, (MsText){ element.text, 0 },
               g_strdup_printf ("%.*s%s", (int) element.length, element.text, joint));
      break;
    default:
      replace (text,
               (MsText){ element.text,
                         element.length + (element.text[element.length] == *joint && *joint != '\0') },
               g_strdup (""));
    }
}

/* An integer in place, at the edge of its width. */
static void
mutate_binary (GString *bytes, GRand *random)
{
  gsize width = (gsize) 1 << PICK (random, 4), at = PICK (random, bytes->len);
  guint64 value = GUINT64_TO_LE ((G_MAXUINT64 >> (64 - 8 * width + PICK (random, 4))) + PICK (random, 2));

  memcpy (bytes->str + at, &value, MIN (width, bytes->len - at));
}

/* Changes only the first file of the bundle. */
size_t
LLVMFuzzerCustomMutator (guint8 *data, size_t size, size_t most, unsigned seed)
{
  MsText rest = { (const char *) data, size };
  MsBundled first;

  if (!ms_bundle_next (&rest, &first) || size >= most)
    return size;

  g_autoptr (GRand) random = g_rand_new_with_seed (seed);
  g_autoptr (GString) content = g_string_new_len (first.content.text, (gssize) first.content.length);
  gsize start = (gsize) (first.content.text - (const char *) data), end = start + content->len,
        room = most - size + content->len;
  gboolean is_text = g_utf8_validate_len (content->str, content->len, NULL);

  if (content->len > 0 && PICK (random, 4) < (is_text ? 3 : 1))
    (is_text ? mutate_text : mutate_binary) (content, random);
  else
    {
      gsize length = content->len, allowed = is_text || length == 0 || PICK (random, 4) == 0 ? room : length;

      g_string_set_size (content, allowed);
      g_string_truncate (content, LLVMFuzzerMutate ((guint8 *) content->str, length, allowed));
    }
  g_string_truncate (content, room);
  memmove (data + start + content->len, data + end, size - end);
  memcpy (data + start, content->str, content->len);
  return start + content->len + size - end;
}
