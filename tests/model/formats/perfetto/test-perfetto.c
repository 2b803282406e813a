#include "model/formats/perfetto/ms-clocks.h"
#include "model/formats/trace-event/ms-trace.h"
#include "tests/model/formats/ms-test-shapes.h"

#include <zstd.h>

static void
append_varint (GString *out, guint64 value)
{
  for (; value >= 0x80; value >>= 7)
    g_string_append_c (out, (char) (value | 0x80));
  g_string_append_c (out, (char) value);
}

static GString *
append_bytes (GString *out, guint64 field, const char *bytes, gsize length)
{
  append_varint (out, field << 3 | 2);
  append_varint (out, length);
  return g_string_append_len (out, bytes, (gssize) length);
}

/* Encodes fields that are written 8=5 for a varint, 47#5 for a fixed 64 bits, 23'text' and 11{...}, up to a
 * closing brace. Returns the rest. */
static const char *
encode_fields (GString *out, const char *text)
{
  while (*(text += strspn (text, " ")) != '\0' && *text != '}')
    {
      char *at;
      guint64 field = g_ascii_strtoull (text, &at, 10);
      char kind = *at++;
      g_autoptr (GString) inner = g_string_new (NULL);

      if (kind == '=' || kind == '#')
        {
          guint64 value = g_ascii_strtoull (at, &at, 10), little = GUINT64_TO_LE (value);

          append_varint (out, field << 3 | (kind == '#'));
          if (kind == '#')
            g_string_append_len (out, (const char *) &little, sizeof little);
          else
            append_varint (out, value);
          text = at;
          continue;
        }
      text = kind == '{' ? encode_fields (inner, at)
                         : at + g_string_append_len (inner, at, (gssize) strcspn (at, "'"))->len;
      append_bytes (out, field, inner->str, inner->len);
      text++;
    }
  return text;
}

static GString *
encode (const char *text)
{
  GString *out = g_string_new (NULL);

  encode_fields (out, text);
  return out;
}

/* Takes @bytes. */
static const char *
write_trace (GString *bytes)
{
  const char *path = ms_test_write ("trace", bytes->str, (gssize) bytes->len);

  g_string_free (bytes, TRUE);
  return path;
}

static MsRun *
load (const char *text)
{
  return ms_test_load (write_trace (encode (text)));
}

/* Takes @inner, and returns it as the only field of a message. */
static GString *
wrap (guint64 field, GString *inner)
{
  GString *out = append_bytes (g_string_new (NULL), field, inner->str, inner->len);

  g_string_free (inner, TRUE);
  return out;
}

/* Takes @packets, and returns a packet that holds them. */
static GString *
compress (GString *packets, gboolean with_zstd)
{
  g_autoptr (GString) plain = packets;
  g_autoptr (GZlibCompressor) zlib = g_zlib_compressor_new (G_ZLIB_COMPRESSOR_FORMAT_ZLIB, 1);
  GString *packed = g_string_set_size (g_string_new (NULL), ZSTD_compressBound (plain->len));
  gsize used, made = 0;

  if (with_zstd)
    made = ZSTD_compress (packed->str, packed->len, plain->str, plain->len, 1);
  else
    g_converter_convert (G_CONVERTER (zlib), plain->str, plain->len, packed->str, packed->len,
                         G_CONVERTER_INPUT_AT_END, &used, &made, NULL);
  return wrap (1, wrap (with_zstd ? 133 : 50, g_string_truncate (packed, made)));
}

static void
test_tracks (void)
{
  g_autoptr (MsRun) run = load (
      "1{8=100 11{9=1 11=2 23'work' 47#9}} 1{8=110 11{9=2 11=2 36=9}} 1{8=120 11{9=3 11=5 23'done' 48#9}} "
      "1{8=130 11{9=3 11=6 23'lost' 47#9}}"
      "1{8=100 11{9=4 11=3 30=2}} 1{8=105 11{9=4 11=3 30=3}} 1{8=101 11{9=3 11=8 23'round'}} 1{8=100 11{9=9}}"
      "1{60{1=2 4{1=7 2=8 5'main'}}} 1{60{1=1 3{1=7 2'/bin/app'}}} 1{60{1=3 5=1 2'heap' 8{3=3 4=10 5=1}}}"
      "1{60{1=4 2'queues'}} 1{60{1=5 5=4 2'first'}} 1{60{1=6 5=99 2'orphan'}} 1{60{1=8 5=8 2'loop'}} "
      "1{1'ftrace'}");

  ms_test_assert_lanes (run, "/bin/app/heap (bytes): 0=20 5=50; /bin/app/main: work 0-10; Whole "
                             "trace/orphan: lost 30-30; queues/first: done 20-20; loop/loop: round 1-1");
  ms_test_assert_arrows (run, "work@0>work@10 work@10>done@20");
  ms_test_assert_report (
      run, "info",
      "{'format': 'perfetto', 'packets': 16, 'tracks': 4, 'counters': 1, 'flows': 2, 'ignored': 1}");
  g_assert_true (ms_test_has_notice (run, "kernel scheduling"));
}

static void
test_sequences (void)
{
  g_autoptr (MsRun) run =
      load ("1{10=1 13=1 42=1 59{11{11=1}} 12{2{1=1 2'one'}}} 1{10=2 12{2{1=1 2'two'}}} 1{60{1=1 2't'}}"
            "1{10=1 13=2 8=0 11{9=3 10=1}} 1{10=2 8=1 11{9=3 10=1 11=1}} 1{10=1 13=2 42=1 8=2 11{9=3 10=1}} "
            "1{10=1 13=3 8=3 11{9=3 10=1 11=1}}"
            "1{8=4 11{11=1 23'old' 6{2=88 3=1}}}");

  ms_test_assert_lanes (run, "Whole trace/t: old 4-1004 | one 0-0 two 1-1 (unnamed) 3-3");
  ms_test_assert_report (run, "info", "{'ignored': 1}");
}

/* Clock 64 counts microseconds from 2000 on clock 3, whose offset is told only afterwards, and changes. */
static void
test_clocks (void)
{
  g_autoptr (MsRun) run = load (
      "1{8=10000 11{9=3 23'boot'}} 1{10=1 59{58=64} 6{1{1=3 2=2000} 1{1=64 2=50 3=1 4=1000}}}"
      "1{10=1 8=1 11{9=3 23'a'}} 1{10=1 8=1} 1{10=1 8=500 58=3 11{9=3 23'early'}} 1{10=1 8=2 11{9=3 23'b'}}"
      "1{6{1{1=3 2=1000} 1{1=6 2=11000}}} 1{6{1{1=3 2=5000} 1{1=6 2=25000}}}");

  ms_test_assert_lanes (run, "Whole trace/Instants: boot 0-0 early 500-500 a 3000-3000 b 16000-16000");
}

/* A snapshot of clocks 3 and 6, or an event on clock 3. */
typedef struct
{
  gboolean is_snapshot;
  guint64 value, offset;
} Tick;

static void
read_ticks (MsClocks *clocks, const Tick *ticks, int count, gint64 *times)
{
  for (int i = 0; i < count; i++)
    {
      MsPb__Clock own = { .id = 3, .value = ticks[i].value },
                  boot = { .id = 6, .value = ticks[i].value + ticks[i].offset };

      if (ticks[i].is_snapshot)
        ms_clocks_add_snapshot (
            clocks, 1, &(MsPb__Snapshot){ .n_clocks = 2, .clocks = (MsPb__Clock *[]){ &own, &boot } });
      else
        times[i] = ms_clocks_read (clocks, 1, 3, ticks[i].value, TRUE);
    }
}

/* An event takes the last snapshot that is not after it, or else the first, wherever in the file that is. */
static void
test_clocks_in_any_order (void)
{
  g_autoptr (GRand) random = ms_test_new_random ();

  for (int round = 0; round < 2000; round++)
    {
      g_autoptr (MsClocks) clocks = ms_clocks_new ();
      gboolean is_in_order = round % 2;
      Tick ticks[6];
      gint64 times[6];

      for (int i = 0; i < 6; i++)
        ticks[i] = (Tick){ g_rand_boolean (random) || (is_in_order && i == 0),
                           is_in_order ? i : g_rand_int_range (random, 0, 6),
                           100 * g_rand_int_range (random, 0, 3) };
      read_ticks (clocks, ticks, 6, times);
      if (ms_clocks_settle (clocks))
        {
          g_assert_false (is_in_order);
          read_ticks (clocks, ticks, 6, times);
        }
      for (int event = 0; event < 6; event++)
        {
          const Tick *chosen = NULL;

          for (int i = 0; i < 6; i++)
            if (ticks[i].is_snapshot && (chosen == NULL || ticks[i].value <= ticks[event].value))
              chosen = &ticks[i];
          if (!ticks[event].is_snapshot)
            g_assert_cmpint (times[event], ==, ticks[event].value + (chosen != NULL ? chosen->offset : 0));
        }
    }
}

static void
test_trace_clock_named_late (void)
{
  g_autoptr (MsRun) run = load ("1{6{1{1=3 2=0} 1{1=5 2=100} 1{1=6 2=1000}}} 1{8=10 58=3 11{9=3 23'a'}}"
                                "1{8=0 11{9=3 23'zero'}} 1{8=1020 58=6 11{9=3 23'b'}} 1{6{2=5}}");

  ms_test_assert_lanes (run, "Whole trace/Instants: zero 0-0 a 110-110 b 120-120");
}

static void
test_annotations (void)
{
  g_autoptr (MsRun) run =
      load ("1{8=0 12{1{1=1 2'gpu'} 3{1=1 2'key'} 29{1=1 2'text'}} 11{9=3 3=1 22'io' 4{1=1 17=1} 4{10'd' "
            "11{10'l' 12{4=-1} 12{2=1} 12{7=255}}} 4{10'j' 9'[1]'} 4{10'k' 9'[1'}}}");
  g_autoptr (GString) args = g_string_new (NULL);

  ms_trace_append_args (ms_trace_get (run), 0, args);
  g_assert_cmpstr (args->str, ==,
                   "{\"key\":\"text\",\"d\":{\"l\":[-1,true,\"0xff\"]},\"j\":[1],\"k\":\"[1\"}");
  g_assert_cmpstr (ms_trace_get_category (ms_trace_get (run), 0), ==, "gpu,io");
}

static void
test_deep_annotations (void)
{
  GString *nested = g_string_new (NULL);

  /* From the inside out, and backwards, so that each level is an append. */
  for (int depth = 0; depth < 200000; depth++)
    {
      g_autoptr (GString) header = g_string_new ("\x62");

      append_varint (header, nested->len);
      for (gsize i = header->len; i-- > 0;)
        g_string_append_c (nested, header->str[i]);
    }

  GString *event = g_string_new (NULL);

  for (gsize i = nested->len; i-- > 0;)
    g_string_append_c (event, nested->str[i]);
  g_string_free (nested, TRUE);
  encode_fields (event = wrap (4, event), "9=3");
  encode_fields (event = wrap (11, event), "8=1");
  g_string_prepend (event = wrap (1, event),
                    "\x0a\x02\x40\x01"); /* a short packet, since all these lengths look like text */

  g_autoptr (MsRun) run = ms_test_load (write_trace (event));
  g_autoptr (GString) args = g_string_new (NULL);

  ms_trace_append_args (ms_trace_get (run), 0, args);
  g_assert_nonnull (strstr (args->str, "[[\"…\"]]"));
  g_assert_true (ms_test_has_notice (run, "cut short"));
}

static void
test_compressed (void)
{
  for (int with_zstd = FALSE; with_zstd <= TRUE; with_zstd++)
    {
      GString *packets = g_string_new (NULL);

      for (int i = 0; i < 30000; i++)
        encode_fields (packets, "1{8=1 11{9=1}} 1{8=1 11{9=2}}");
      encode_fields (packets = compress (packets, with_zstd), "1{8=5 11{9=3}}");

      g_autoptr (MsRun) run = ms_test_load (write_trace (g_string_append (packets, "\x0a\xff\xff\xff\x7f")));

      ms_test_assert_report (
          run, "info",
          "{'packets': 60001, 'slices': 30000, 'unfinished': 0, 'instants': 1, 'truncated': true}");
      ms_test_assert_refused (
          write_trace (compress (compress (encode ("1{8=1 11{9=3}}"), with_zstd), with_zstd)),
          "holds another");
    }
}

static void
test_refusals (void)
{
  GString *zeros = g_string_set_size (g_string_new (NULL), 65 << 20);

  memset (zeros->str, 0, zeros->len);
  ms_test_assert_refused (write_trace (compress (zeros, TRUE)), "limit of 64 MiB");
  ms_test_assert_refused (write_trace (encode ("1{8=1 1'ftrace'}")), "no track events");
  ms_test_assert_refused (write_trace (encode ("1{8=1} 1{8=1} 1{8=1} 1{8=1} 1{11=1}")), "byte offset 16");
  ms_test_assert_refused (write_trace (encode ("1{8=1} 1{8=1} 1{8=1} 1{8=1} 2=1")), "byte offset 16");
  ms_test_assert_refused (write_trace (encode ("1{8=1 50'junk'}")), "zlib");
  ms_test_assert_refused (write_trace (encode ("1{8=1 133'junk and more junk'}")), "zstd");
}

int
main (int argc, char **argv)
{
  ms_test_init (&argc, &argv);
  g_test_add_func ("/perfetto/tracks", test_tracks);
  g_test_add_func ("/perfetto/sequences", test_sequences);
  g_test_add_func ("/perfetto/clocks", test_clocks);
  g_test_add_func ("/perfetto/clocks-in-any-order", test_clocks_in_any_order);
  g_test_add_func ("/perfetto/trace-clock-named-late", test_trace_clock_named_late);
  g_test_add_func ("/perfetto/annotations", test_annotations);
  g_test_add_func ("/perfetto/deep-annotations", test_deep_annotations);
  g_test_add_func ("/perfetto/compressed", test_compressed);
  g_test_add_func ("/perfetto/refusals", test_refusals);
  return g_test_run ();
}
