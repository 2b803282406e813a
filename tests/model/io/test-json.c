#include "model/io/ms-json-writer.h"
#include "model/io/ms-json.h"
#include "tests/support/ms-test.h"

static const char *const known_keys[] = { "a", "ab", "a_rather_long_key_that_is_remembered", "核" };

#define PICK(random, array) ((array)[g_rand_int_range ((random), 0, G_N_ELEMENTS (array))])

static void
generate (GRand *random, int depth, GString *out)
{
  static const char *const spaces[] = { "", "", "", " ", "\r\n\t  " };
  static const char *const pieces[] = {
    "x", "plain text, [long] {enough}", "\\\"", "\\\\", "\\n", "\\/", "\\u00e9", "\\ud83d\\ude42", "é核"
  };
  static const char *const scalars[] = { "true",
                                         "false",
                                         "null",
                                         "0",
                                         "-7",
                                         "1.5",
                                         "-0.25e3",
                                         "12E+2",
                                         "12345678",
                                         "9223372036854775807",
                                         "-9007199254740993" };
  int kind = depth == 0 ? 3 : g_rand_int_range (random, 0, depth > 4 ? 2 : 4);
  int count = g_rand_int_range (random, 0, 5), rotation = g_rand_int_range (random, 0, 2);

  g_string_append (out, PICK (random, spaces));
  g_string_append (out, kind == 0 ? PICK (random, scalars) : kind == 1 ? "\"" : kind == 2 ? "[" : "{");
  for (int i = 0; i < count && kind > 0; i++)
    {
      g_string_append (out, kind == 1 ? PICK (random, pieces) : i > 0 ? "," : "");
      if (kind == 3)
        g_string_append_printf (out, "%s\"%s%s\":", PICK (random, spaces), known_keys[(i + rotation) % 4],
                                g_rand_int_range (random, 0, 6) == 0 ? "\\u0021" : "");
      if (kind > 1)
        generate (random, depth + 1, out);
    }
  g_string_append (out, kind == 0 ? "" : kind == 1 ? "\"" : kind == 2 ? "]" : "}");
  g_string_append (out, PICK (random, spaces));
}

static void
compare_scalar (MsJson *json, JsonNode *node)
{
  MsText text;
  gint64 integer;
  double real;
  gboolean truth;

  if (json_node_get_value_type (node) == G_TYPE_STRING)
    {
      g_assert_true (ms_json_read_string (json, &text));
      g_assert_true (ms_text_is (text, json_node_get_string (node)));
    }
  else if (json_node_get_value_type (node) == G_TYPE_INT64)
    {
      g_assert_true (ms_json_read_int (json, &integer));
      g_assert_cmpint (integer, ==, json_node_get_int (node));
    }
  else if (json_node_get_value_type (node) == G_TYPE_DOUBLE)
    {
      g_assert_true (ms_json_read_real (json, &real));
      g_assert_cmpfloat (real, ==, json_node_get_double (node));
    }
  else
    {
      g_assert_true (ms_json_read_boolean (json, &truth));
      g_assert_cmpint (truth, ==, json_node_get_boolean (node));
    }
}

/* @keys has one table for each depth. Some values are skipped or captured, not read. */
static void
compare (MsJson *json, JsonNode *node, MsJsonKeys *keys, GRand *random)
{
  guint count = 0;
  MsText raw;

  if (JSON_NODE_HOLDS_NULL (node) || g_rand_int_range (random, 0, 8) == 0)
    {
      g_assert_true (ms_json_read_raw (json, &raw));

      g_autofree char *wrapped = g_strdup_printf ("[%.*s]", (int) raw.length, raw.text);
      g_autoptr (JsonNode) again = json_from_string (wrapped, NULL);

      g_assert_true (json_node_equal (json_array_get_element (json_node_get_array (again), 0), node));
    }
  else if (JSON_NODE_HOLDS_ARRAY (node))
    {
      g_assert_true (ms_json_enter_array (json));
      while (ms_json_next_element (json))
        compare (json, json_array_get_element (json_node_get_array (node), count++), keys + 1, random);
      g_assert_cmpuint (count, ==, json_array_get_length (json_node_get_array (node)));
    }
  else if (JSON_NODE_HOLDS_OBJECT (node))
    {
      g_assert_true (ms_json_enter_object (json));
      for (int key; (key = ms_json_next_key (json, keys)) != MS_JSON_END; count++)
        compare (json,
                 json_object_get_member (json_node_get_object (node),
                                         key >= 0 ? known_keys[key] : ms_json_get_other_key (json)),
                 keys + 1, random);
      g_assert_cmpuint (count, ==, json_object_get_size (json_node_get_object (node)));
    }
  else
    compare_scalar (json, node);
}

static MsJson *
open_with_buffer (const char *path, gsize capacity)
{
  return ms_json_new (ms_input_open (path, MS_INPUT_TEXT, NULL, NULL), capacity);
}

static void
test_agrees_with_json_glib (void)
{
  g_autoptr (GRand) random = ms_test_new_random ();
  MsJsonKeys keys[8];

  for (gsize i = 0; i < G_N_ELEMENTS (keys); i++)
    keys[i] = MS_JSON_KEYS (known_keys);
  for (int round = 0; round < 300; round++)
    {
      g_autoptr (GString) text = g_string_new (NULL);

      generate (random, 0, text);

      g_autoptr (JsonNode) expected = json_from_string (text->str, NULL);
      const char *path = ms_test_write ("random.json", text->str, -1);

      g_assert_nonnull (expected);
      for (gsize capacity = 1; capacity < 120; capacity += 1 + capacity / 8)
        {
          g_autoptr (MsJson) json = open_with_buffer (path, capacity);

          compare (json, expected, keys, random);
          g_assert_true (ms_json_finish (json, NULL));
        }
    }
}

static void
test_every_prefix_is_cut_off (void)
{
  const char *text = "{\"a\": [1.5e3, -20, true, null, \"x\\u00e9\\\"\"], \"b\": {\"c\": NaN}}";

  for (gsize length = 0; length < strlen (text); length++)
    {
      g_autoptr (MsJson) json =
          open_with_buffer (ms_test_write ("cut.json", text, (gssize) length), 1 + length % 9);
      g_autoptr (GError) error = NULL;

      ms_json_skip (json);
      g_assert_false (ms_json_finish (json, &error));
      g_assert_error (error, MS_ERROR, MS_ERROR_TRUNCATED);
    }
}

static gboolean
is_accepted (const char *text, gboolean loose)
{
  g_autoptr (MsJson) json = ms_json_new_for_text (text, strlen (text));

  json->loose = loose;
  ms_json_skip (json);
  return ms_json_finish (json, NULL);
}

static void
test_faults (void)
{
  static const char *const never[] = { "[1 2]", "[,1]", "{\"a\" 1}", "{1: 2}", "[01]",     "[1.]",
                                       "[tru]", "[1}",  "{} {}",     "[--1]",  "{\"a\":}", "[1,,2]" };
  static const char *const only_loosely[] = { "[1,]", "{\"a\": 1,}", "\"a\nb\"", "\"\\q\"" };
  g_autofree char *deep = g_strnfill (MS_JSON_MAX_DEPTH + 1, '[');
  g_autoptr (MsJson) nested = ms_json_new_for_text (deep, strlen (deep));
  g_autoptr (GError) error = NULL;

  for (gsize i = 0; i < G_N_ELEMENTS (never); i++)
    g_assert_false (is_accepted (never[i], TRUE));
  for (gsize i = 0; i < G_N_ELEMENTS (only_loosely); i++)
    g_assert_true (is_accepted (only_loosely[i], TRUE) && !is_accepted (only_loosely[i], FALSE));
  ms_json_skip (nested);
  g_assert_false (ms_json_finish (nested, &error));
  g_assert_error (error, MS_ERROR, MS_ERROR_LIMIT);
  ms_test_assert_refused (ms_test_write ("bad.json", "{\n\"a\": [1,\n?]}", -1), "line 3, byte 11");
}

static void
test_exact_numbers (void)
{
  static const struct
  {
    const char *text;
    gboolean valid;
    guint64 value;
  } ids[] = {
    { "18446744073709551615", TRUE, G_MAXUINT64 },
    { "\"18446744073709551615\"", TRUE, G_MAXUINT64 },
    { "-1", TRUE, G_MAXUINT64 },
    { "\"18446744073709551616\"", FALSE, 0 },
    { "\"19999999999999999999\"", FALSE, 0 },
    { "\"28446744073709551616\"", FALSE, 0 },
    { "1.0", FALSE, 0 },
    { "\"\"", FALSE, 0 },
  };
  static const struct
  {
    const char *text;
    gboolean valid;
    gint64 value;
  } times[] = {
    { "1712195498123456.001", TRUE, 1712195498123456001 },
    { "7.5 ", TRUE, 7500 },
    { "7 ", TRUE, 7000 },
    { "0.0005", TRUE, 1 },
    { "0.00049", TRUE, 0 },
    { "-0.0005", TRUE, 0 },
    { "-0.00051", TRUE, -1 },
    { "\"1.5e-2\"", TRUE, 15 },
    { "5e-9", TRUE, 0 },
    { "0e999999999999", TRUE, 0 },
    { "1e16", FALSE, 0 },
    { "NaN", FALSE, 0 },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (ids); i++)
    {
      g_autoptr (MsJson) json = ms_json_new_for_text (ids[i].text, strlen (ids[i].text));
      guint64 value = 0;

      g_assert_cmpint (ms_json_read_id (json, &value), ==, ids[i].valid);
      g_assert_cmpuint (value, ==, ids[i].value);
    }
  for (gsize i = 0; i < G_N_ELEMENTS (times); i++)
    {
      g_autoptr (MsJson) json = ms_json_new_for_text (times[i].text, strlen (times[i].text));
      gint64 value = 0;

      g_assert_cmpint (ms_json_read_scaled (json, 3, &value), ==, times[i].valid);
      g_assert_cmpint (value, ==, times[i].value);
    }
}

static void
test_writer (void)
{
  g_autoptr (GString) out = g_string_new (NULL);

  ms_json_append_string (out, "a\"\\\n\x1b\xff核");
  g_assert_cmpstr (out->str, ==, "\"a\\\"\\\\\\u000a\\u001b\uFFFD核\"");
}

int
main (int argc, char **argv)
{
  ms_test_init (&argc, &argv);
  g_test_add_func ("/json/agrees-with-json-glib", test_agrees_with_json_glib);
  g_test_add_func ("/json/every-prefix-is-cut-off", test_every_prefix_is_cut_off);
  g_test_add_func ("/json/faults", test_faults);
  g_test_add_func ("/json/exact-numbers", test_exact_numbers);
  g_test_add_func ("/json/writer", test_writer);
  return g_test_run ();
}
