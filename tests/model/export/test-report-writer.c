#include "tests/support/ms-test.h"

static MsReport *
new_report (void)
{
  static const MsColumn columns[] = { { "id", NULL, MS_UNIT_NUMBER },
                                      { "name", "Name", MS_UNIT_NAME },
                                      { "time_us", "Time", MS_UNIT_US } };
  MsReport *report = ms_report_new ("Title");
  MsReport *section = ms_report_add_section (report, "runs", ms_report_new ("<b>"));

  ms_report_add (section, "directory", NULL, MS_UNIT_TEXT, ms_text ("a,b"));
  section->n_identifying = 1;
  ms_report_add_count (section, "count", "Count", 2);

  MsTable *table =
      ms_report_add_table (section, ms_table_new ("rows", "Rows", columns, G_N_ELEMENTS (columns)));

  ms_table_add_row (table, MS_NO_REF,
                    (MsValue[]){ ms_id (G_MAXUINT64), ms_text ("=1+1|\"\x1b\n"), ms_real (-1.0 / 8) });
  ms_table_add_row (table, MS_NO_REF, (MsValue[]){ ms_id (1), ms_text ("核_a"), ms_null () });
  return report;
}

static char *
write_as (MsReportFormat format, const char *table)
{
  g_autoptr (MsReport) report = new_report ();
  g_autoptr (MsOutput) out = ms_output_new_for_memory ();

  return ms_command_write (&(MsCommand){ 0 }, report, format, table, out, NULL) ? g_strdup (out->text->str)
                                                                                : NULL;
}

static void
test_for_programs (void)
{
  g_autofree char *json = write_as (MS_REPORT_JSON, NULL), *csv = write_as (MS_REPORT_CSV, NULL),
                  *summary = write_as (MS_REPORT_CSV, "summary");

  ms_test_assert_json (json, "{'runs': [{'count': 2, 'rows': [{'id': '18446744073709551615', 'name': "
                             "'=1+1|\\'\\u001b\\n', 'time_us': -0.125}, {'time_us': null}]}]}");
  g_assert_cmpstr (csv, ==,
                   "directory,id,name,time_us\n\"a,b\",18446744073709551615,\"'=1+1|\"\"\\x1b\\n\",-0."
                   "125\n\"a,b\",1,核_a,\n");
  g_assert_cmpstr (summary, ==, "directory,count\n\"a,b\",2\n");
  g_assert_null (write_as (MS_REPORT_CSV, "other"));
}

static void
test_for_people (void)
{
  g_autofree char *text = write_as (MS_REPORT_TEXT, NULL), *markdown = write_as (MS_REPORT_MARKDOWN, NULL);

  g_assert_cmpstr (text, ==,
                   "Title\n\n<b>\n\n  Count  2\n\nRows\n  Name          Time µs\n  =1+1|\"\\x1b\\n    "
                   "-0.12\n  核_a                -\n");
  g_assert_cmpstr (markdown, ==,
                   "# Title\n\n## \\<b\\>\n\n- Count: 2\n\n### Rows\n\n| Name | Time µs |\n|---|--:|\n| "
                   "=1+1\\|\"\\\\x1b\\\\n | -0.12 |\n| 核\\_a | - |\n");
}

int
main (int argc, char **argv)
{
  ms_test_init (&argc, &argv);
  g_test_add_func ("/report/for-programs", test_for_programs);
  g_test_add_func ("/report/for-people", test_for_people);
  return g_test_run ();
}
