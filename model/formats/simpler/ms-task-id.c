#include "model/formats/simpler/ms-task-id.h"

#include "model/core/ms-text.h"

enum
{
  SPACE_GLOBAL,
  SPACE_SUB_TASK,
  SPACE_PARAMETER,
  SPACE_INVALID
};

#define SPACE_SHIFT 62
#define PARENT_MASK 0xfffff

/* Without a stated runtime, sub-tasks are on ring 1 and the low bits of the local number count them. */
#define OLD_SUB_TASK_RING 1
#define OLD_SUB_TASK_BITS 10

static const char *const runtime_names[] = { "tensormap_and_ringbuffer", "host_build_graph" };

const char *
ms_runtime_get_name (MsRuntime runtime)
{
  return runtime == MS_RUNTIME_UNSTATED ? NULL : runtime_names[runtime - MS_RUNTIME_TMR];
}

MsRuntime
ms_runtime_read (MsJson *json)
{
  gboolean is_null = ms_json_peek (json) == MS_JSON_NULL;
  int word = ms_json_read_word (json, runtime_names, G_N_ELEMENTS (runtime_names));

  if (word < 0 && !is_null)
    ms_json_fail (json, MS_ERROR_MALFORMED, _ ("the runtime is neither %s nor %s"), runtime_names[0],
                  runtime_names[1]);
  return word < 0 ? MS_RUNTIME_UNSTATED : (MsRuntime) (MS_RUNTIME_TMR + word);
}

gboolean
ms_task_id_fits (MsRuntime runtime, guint64 id)
{
  return runtime == MS_RUNTIME_HBG ? id >> SPACE_SHIFT != SPACE_INVALID : id >> 40 == 0;
}

static void
append_field (GString *out, char letter, guint64 value)
{
  g_string_append_c (out, letter);
  ms_append_uint (out, value);
}

void
ms_task_id_append_label (GString *out, MsRuntime runtime, guint64 id)
{
  if (!ms_task_id_fits (runtime, id))
    {
      g_string_append_printf (out, "0x%016" G_GINT64_MODIFIER "x", id);
      return;
    }
  if (runtime == MS_RUNTIME_HBG && id >> SPACE_SHIFT == SPACE_SUB_TASK)
    append_field (out, 'g', id >> 32 & PARENT_MASK);
  else if (runtime == MS_RUNTIME_TMR || (runtime == MS_RUNTIME_UNSTATED && id >> 32 != 0))
    append_field (out, 'r', id >> 32);
  append_field (out, id >> SPACE_SHIFT == SPACE_PARAMETER ? 'p' : 't', id & G_MAXUINT32);
}

/* Passes @letter and a number up to @limit, if they come next. */
static gboolean
take_field (const char **text, char letter, guint64 limit, guint64 *value)
{
  char *end;

  if ((*text)[0] != letter || !g_ascii_isdigit ((*text)[1]))
    return FALSE;
  *value = g_ascii_strtoull (*text + 1, &end, 10);
  *text = *value <= limit ? end : "?";
  return TRUE;
}

gboolean
ms_task_id_parse (MsRuntime runtime, const char *text, guint64 *id)
{
  guint64 high = 0, local, space = SPACE_GLOBAL;

  if (g_str_has_prefix (text, "0x"))
    return g_ascii_string_to_unsigned (text + 2, 16, 0, G_MAXUINT64, id, NULL);
  if (g_ascii_isdigit (*text))
    return g_ascii_string_to_unsigned (text, 10, 0, G_MAXUINT64, id, NULL);

  if (runtime != MS_RUNTIME_HBG)
    take_field (&text, 'r', 0xff, &high);
  else if (take_field (&text, 'g', PARENT_MASK, &high))
    space = SPACE_SUB_TASK;
  else if (*text == 'p')
    space = SPACE_PARAMETER;
  if (!take_field (&text, space == SPACE_PARAMETER ? 'p' : 't', G_MAXUINT32, &local) || *text != '\0')
    return FALSE;
  *id = space << SPACE_SHIFT | high << 32 | local;
  return TRUE;
}

gboolean
ms_task_id_get_parent (MsRuntime runtime, guint64 id, guint64 *parent)
{
  *parent = runtime == MS_RUNTIME_HBG ? id >> 32 & PARENT_MASK : (id & G_MAXUINT32) >> OLD_SUB_TASK_BITS;
  return runtime == MS_RUNTIME_HBG ? id >> SPACE_SHIFT == SPACE_SUB_TASK
                                   : runtime == MS_RUNTIME_UNSTATED && id >> 32 == OLD_SUB_TASK_RING;
}

guint32
ms_task_id_get_scope (MsRuntime runtime, guint64 id)
{
  gboolean has_spare_bits = runtime == MS_RUNTIME_HBG && ms_task_id_fits (runtime, id);

  return (guint32) (id >> 32) & (has_spare_bits ? 3u << (SPACE_SHIFT - 32) | PARENT_MASK : G_MAXUINT32);
}

guint32
ms_task_id_get_local (MsRuntime runtime, guint64 id)
{
  return (guint32) id & (runtime == MS_RUNTIME_HBG ? G_MAXUINT32 : (1u << OLD_SUB_TASK_BITS) - 1);
}
