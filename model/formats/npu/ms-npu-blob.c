/* Fields are numbered as in the compiler's profiling.fbs. */

#include "model/core/ms-text.h"
#include "model/formats/npu/ms-flat-buffer.h"
#include "model/formats/npu/ms-npu-files.h"
#include "model/formats/npu/ms-npu-private.h"

#define MAJOR_VERSION 2

enum
{
  ROOT_MAJOR,
  ROOT_MINOR,
  ROOT_PLATFORM,
  ROOT_BUFFER,
  ROOT_ENTRIES, /* one for each engine */
};

enum
{
  NAME = 0,
  WAITS = 1, /* and the updates follow it */
  DMA_SOURCE = 8,
  DMA_DESTINATION,
  DMA_SHAPES,
  DMA_STRIDES,
  DMA_GATHER_INDICES,
  DPU_WAITS = 6,
  DPU_WORKLOADS = 8,
  DPU_TENSORS,
  DPU_VARIANTS,
  SHAVE_KERNEL = 3,
  SHAVE_TENSORS = 10,
};

const MsNpuNumberInfo ms_npu_numbers[] = {
  { "hardware_id", MS_NPU_DMA, MS_NPU_HARDWARE_ID, 3, 2 },
  { "data_index", MS_NPU_DMA, MS_NPU_DATA_INDEX, 4, 4 },
  { "is_begin", MS_NPU_DMA, MS_NPU_IS_BEGIN, 5, 1 },
  { "port", MS_NPU_DMA, MS_NPU_PORT, 6, 2, TRUE },
  { "channel", MS_NPU_DMA, MS_NPU_CHANNEL, 7, 1, TRUE },
  { "buffer_id", MS_NPU_DPU, MS_NPU_BUFFER_ID, 1, 2 },
  { "cluster", MS_NPU_DPU, MS_NPU_CLUSTER, 2, 2 },
  { "task_id", MS_NPU_DPU, MS_NPU_TASK_ID, 3, 2 },
  { "variants", MS_NPU_DPU, MS_NPU_N_VARIANTS, 4, 2 },
  { "max_variants", MS_NPU_DPU, MS_NPU_MAX_VARIANTS, 5, 2 },
  { "buffer_id", MS_NPU_SHAVE, MS_NPU_BUFFER_ID, 4, 2 },
  { "buffer_offset", MS_NPU_SHAVE, MS_NPU_BUFFER_OFFSET, 5, 4 },
  { "cluster_size", MS_NPU_SHAVE, MS_NPU_CLUSTER_SIZE, 6, 4 },
  { "data_index", MS_NPU_SHAVE, MS_NPU_DATA_INDEX, 7, 4 },
  { "tile", MS_NPU_SHAVE, MS_NPU_TILE, 8, 4 },
  { "cluster", MS_NPU_SHAVE, MS_NPU_CLUSTER, 9, 4 },
  { NULL },
};

void
ms_npu_blob_add_identity (const MsNpuBlob *self, MsReport *report)
{
  static const char *const devices[] = { "NPU37xx", "NPU40xx", "NPU50xx" };
  g_autofree char *version = self != NULL ? g_strdup_printf ("%u.%u", self->major, self->minor) : NULL;

  ms_report_add (report, "device", _ ("Device"), MS_UNIT_TEXT,
                 ms_text (self != NULL ? devices[self->device] : NULL));
  ms_report_add (report, "metadata_version", _ ("Metadata version"), MS_UNIT_TEXT, ms_text (version));
}

const char *
ms_npu_memory_get_name (gint64 kind)
{
  return kind == 0 ? "DDR" : kind == 1 ? "CMX" : NULL;
}

typedef struct
{
  MsNpuBlob *blob;
  MsFlatBuffer flat;
  GString *args, *value;
} Reader;

static const char *
read_text (Reader *self, gsize table, guint field)
{
  MsText text = ms_flat_get_text (&self->flat, table, field);

  return g_string_chunk_insert_len (self->blob->texts, text.text, (gssize) text.length);
}

static MsNpuRange
read_ids (Reader *self, gsize table, guint field)
{
  MsFlatVector ids = ms_flat_get_vector (&self->flat, table, field);
  MsNpuRange range = { self->blob->ids->len, ids.count };

  for (guint32 i = 0; i < ids.count; i++)
    *ms_array_push (self->blob->ids, guint32) = ms_flat_get_number_at (&self->flat, ids, i);
  return range;
}

/* Appends [1x16xf16, 16xf16] as the args named by @keys, for the inputs and the outputs. */
static void
add_tensors (Reader *self, gsize table, guint field, const char *const *keys)
{
  gsize tensors = ms_flat_get_table (&self->flat, table, field);

  for (guint side = 0; side < 2 && tensors != 0; side++)
    {
      MsFlatVector shapes = ms_flat_get_vector (&self->flat, tensors, side);

      g_string_assign (self->value, "[");
      for (guint32 i = 0; i < shapes.count; i++)
        {
          gsize shape = ms_flat_get_table_at (&self->flat, shapes, i);
          MsFlatVector dimensions = ms_flat_get_vector (&self->flat, shape, 0);
          MsText type = ms_flat_get_text (&self->flat, shape, 1);

          g_string_append (self->value, i > 0 ? ", " : "");
          for (guint32 k = 0; k < dimensions.count; k++)
            {
              ms_append_uint (self->value, ms_flat_get_number_at (&self->flat, dimensions, k));
              g_string_append_c (self->value, 'x');
            }
          g_string_append_len (self->value, type.text, (gssize) type.length);
        }
      ms_npu_append_arg (self->args, keys[side], g_string_append_c (self->value, ']')->str);
    }
}

static const char *
keep_args (Reader *self)
{
  const char *args = g_string_chunk_insert (self->blob->texts, self->args->str);

  g_string_truncate (self->args, 0);
  return args;
}

static MsNpuRange
read_variants (Reader *self, gsize table)
{
  static const char *const keys[] = { "inStart", "inEnd", "outStart", "outEnd" };
  MsFlatVector variants = ms_flat_get_vector (&self->flat, table, DPU_VARIANTS);
  MsNpuRange range = { self->blob->variant_args->len, variants.count };

  for (guint32 i = 0; i < variants.count; i++)
    {
      gsize variant = ms_flat_get_table_at (&self->flat, variants, i);

      for (guint field = 0; field < G_N_ELEMENTS (keys); field++)
        {
          MsFlatVector corner = ms_flat_get_vector (&self->flat, variant, field);

          g_string_assign (self->value, "[");
          for (guint32 k = 0; k < corner.count; k++)
            ms_append_uint (g_string_append (self->value, k > 0 ? ", " : ""),
                            ms_flat_get_number_at (&self->flat, corner, k));
          if (corner.count > 0)
            ms_npu_append_arg (self->args, keys[field], g_string_append_c (self->value, ']')->str);
        }
      g_ptr_array_add (self->blob->variant_args, (gpointer) keep_args (self));
    }
  return range;
}

static void
add_transfer (Reader *self, gsize table)
{
  static const char *const memories[] = { "Source memory", "Destination memory" }, *const counts[] = {
    "Gather indices", "Dynamic input strides", "Dynamic output strides"
  };

  for (guint side = 0; side < 2; side++)
    {
      const char *memory =
          ms_npu_memory_get_name (ms_flat_get_number (&self->flat, table, DMA_SOURCE + side, 1, -1));

      if (memory != NULL)
        ms_npu_append_arg (self->args, memories[side], memory);
    }
  add_tensors (self, table, DMA_SHAPES, (const char *const[]){ "Input tensor shape", "Output tensor shape" });
  add_tensors (self, table, DMA_STRIDES,
               (const char *const[]){ "Input tensor strides", "Output tensor strides" });
  for (guint i = 0; i < G_N_ELEMENTS (counts); i++)
    {
      gint64 count = ms_flat_get_number (&self->flat, table, DMA_GATHER_INDICES + i, i == 0 ? 2 : 1, 0);

      ms_append_int (g_string_truncate (self->value, 0), count);
      if (count > 0)
        ms_npu_append_arg (self->args, counts[i], self->value->str);
    }
}

static void
read_entry (Reader *self, MsNpuEngine engine, gsize table)
{
  guint waits = engine == MS_NPU_DPU ? DPU_WAITS : WAITS;
  MsNpuEntry entry = { read_text (self, table, NAME), .engine = engine };

  entry.waits = read_ids (self, table, waits);
  entry.updates = read_ids (self, table, waits + 1);
  for (const MsNpuNumberInfo *info = ms_npu_numbers; info->key != NULL; info++)
    if (info->engine == engine)
      entry.numbers[info->number] = (guint32) ms_flat_get_number (&self->flat, table, info->field, info->size,
                                                                  info->is_optional ? MS_NONE : 0);
  if (engine == MS_NPU_DMA)
    add_transfer (self, table);
  if (engine == MS_NPU_SHAVE)
    entry.kernel = read_text (self, table, SHAVE_KERNEL);
  if (engine == MS_NPU_DPU)
    {
      entry.workloads = read_ids (self, table, DPU_WORKLOADS);
      entry.variants = read_variants (self, table);
    }
  if (engine == MS_NPU_DPU || engine == MS_NPU_SHAVE)
    add_tensors (self, table, engine == MS_NPU_DPU ? DPU_TENSORS : SHAVE_TENSORS,
                 (const char *const[]){ "Input tensors", "Output tensors" });
  entry.args = keep_args (self);
  g_array_append_val (self->blob->entries, entry);
}

static guint32
read_word (Reader *self, gsize table, guint field)
{
  return (guint32) ms_flat_get_number (&self->flat, table, field, sizeof (guint32), 0);
}

static void
read_sections (Reader *self, gsize buffer)
{
  MsFlatVector sections = ms_flat_get_vector (&self->flat, buffer, 0);

  self->blob->raw_size = read_word (self, buffer, 1);
  for (guint32 i = 0; i < sections.count && !self->flat.is_damaged; i++)
    {
      gsize table = ms_flat_get_table_at (&self->flat, sections, i);
      MsNpuSection section = { read_word (self, table, 0), read_word (self, table, 1),
                               read_word (self, table, 2), read_text (self, table, 3) };

      g_array_append_val (self->blob->sections, section);
    }
}

static gboolean
check_sections (const MsNpuBlob *self, GError **error)
{
  for (guint i = 0; i < self->sections->len; i++)
    {
      const MsNpuSection *section = &g_array_index (self->sections, MsNpuSection, i);

      if ((guint64) section->offset + section->size > self->raw_size)
        return ms_fail (error, MS_ERROR_MALFORMED,
                        _ ("%s: its section of type %u lies outside the %u bytes of counters"), self->path,
                        section->type, self->raw_size);
    }
  return TRUE;
}

static gboolean
read_root (Reader *self, gsize root, MsJob *job, GError **error)
{
  /* The compiler of late 2024 wrote 1 and 3. */
  static const MsNpuDevice devices[] = {
    [1] = MS_NPU_37XX, MS_NPU_37XX, MS_NPU_40XX, MS_NPU_40XX, MS_NPU_50XX
  };
  MsNpuBlob *blob = self->blob;
  gint64 device =
      ms_flat_get_number (&self->flat, ms_flat_get_table (&self->flat, root, ROOT_PLATFORM), 0, 1, 0);

  blob->major = read_word (self, root, ROOT_MAJOR);
  blob->minor = read_word (self, root, ROOT_MINOR);
  if (!self->flat.is_damaged && blob->major != MAJOR_VERSION)
    return ms_fail (error, MS_ERROR_UNSUITABLE,
                    _ ("%s: its profiling metadata has the version %u.%u; only major version 2 can be read"),
                    blob->path, blob->major, blob->minor);
  if (device >= 1 && device < (gint64) G_N_ELEMENTS (devices))
    blob->device = devices[device];
  else if (!self->flat.is_damaged)
    return ms_fail (error, MS_ERROR_UNSUITABLE,
                    _ ("%s: it is for device %d; only NPU37xx, NPU40xx and NPU50xx can be read"), blob->path,
                    (int) device);
  read_sections (self, ms_flat_get_table (&self->flat, root, ROOT_BUFFER));
  for (MsNpuEngine engine = 0; engine < MS_NPU_N_ENGINES; engine++)
    {
      MsFlatVector entries = ms_flat_get_vector (&self->flat, root, ROOT_ENTRIES + engine);

      for (guint32 i = 0; i < entries.count && !self->flat.is_damaged; i++)
        {
          if (ms_is_checkpoint (i) && !ms_job_check (job, error))
            return FALSE;
          read_entry (self, engine, ms_flat_get_table_at (&self->flat, entries, i));
        }
    }
  return !self->flat.is_damaged
         || ms_fail (error, MS_ERROR_MALFORMED,
                     _ ("%s: its profiling metadata is damaged: an offset or a length does not fit it"),
                     blob->path);
}

MsNpuBlob *
ms_npu_blob_read (const char *path, MsJob *job, GError **error)
{
  g_autoptr (GBytes) bytes = ms_npu_read_metadata (path, job, error);

  if (bytes == NULL)
    return NULL;

  g_autoptr (MsNpuBlob) self = g_new (MsNpuBlob, 1);
  g_autoptr (GString) args = g_string_new (NULL);
  g_autoptr (GString) value = g_string_new (NULL);
  Reader reader = { self, .args = args, .value = value };

  *self = (MsNpuBlob){ .path = g_strdup (path),
                       .metadata_size = g_bytes_get_size (bytes),
                       .sections = ms_array_new (MsNpuSection),
                       .entries = ms_array_new (MsNpuEntry),
                       .ids = ms_array_new (guint32),
                       .variant_args = g_ptr_array_new (),
                       .texts = g_string_chunk_new (1 << 16) };

  gsize root = ms_flat_buffer_init (&reader.flat, g_bytes_get_data (bytes, NULL), self->metadata_size);

  return read_root (&reader, root, job, error) && check_sections (self, error) ? g_steal_pointer (&self)
                                                                               : NULL;
}

void
ms_npu_blob_free (MsNpuBlob *self)
{
  g_free (self->path);
  g_array_unref (self->sections);
  g_array_unref (self->entries);
  g_array_unref (self->ids);
  g_ptr_array_unref (self->variant_args);
  g_string_chunk_free (self->texts);
  g_free (self);
}
