/* Nested boxes would do, but they search for the width that suits a height, and each step of that search
 * wraps every label again. Here a card is only ever asked for its height at a width. */

#include "widgets/ms-columns.h"

#define GAP 14

struct _MsColumns
{
  GtkWidget parent_instance;
};

G_DEFINE_FINAL_TYPE (MsColumns, ms_columns, GTK_TYPE_WIDGET)

/* Returns the height that the cards take. With @allocate, it also puts them there. */
static int
place_cards (GtkWidget *widget, int width, gboolean allocate)
{
  int column_width = (width - GAP) / 2, tops[2] = { 0, 0 };

  for (GtkWidget *card = gtk_widget_get_first_child (widget); card != NULL;
       card = gtk_widget_get_next_sibling (card))
    {
      int column = tops[1] < tops[0], height;
      gboolean is_right = column != (gtk_widget_get_direction (widget) == GTK_TEXT_DIR_RTL);

      gtk_widget_measure (card, GTK_ORIENTATION_VERTICAL, column_width, NULL, &height, NULL, NULL);
      if (allocate)
        gtk_widget_size_allocate (
            card, &(GtkAllocation){ is_right ? width - column_width : 0, tops[column], column_width, height },
            -1);
      tops[column] += height + GAP;
    }
  return MAX (MAX (tops[0], tops[1]) - GAP, 0);
}

static void
ms_columns_measure (GtkWidget *widget,
                    GtkOrientation orientation,
                    int for_size,
                    int *minimum,
                    int *natural,
                    int *minimum_baseline,
                    int *natural_baseline)
{
  int least = 0, usual = 0;

  for (GtkWidget *card = gtk_widget_get_first_child (widget); card != NULL;
       card = gtk_widget_get_next_sibling (card))
    {
      gtk_widget_measure (card, GTK_ORIENTATION_HORIZONTAL, -1, minimum, natural, NULL, NULL);
      least = MAX (least, *minimum);
      usual = MAX (usual, *natural);
    }
  *minimum = 2 * least + GAP;
  *natural = 2 * usual + GAP;
  if (orientation == GTK_ORIENTATION_VERTICAL)
    *minimum = *natural = place_cards (widget, for_size < 0 ? *natural : MAX (for_size, *minimum), FALSE);
}

static GtkSizeRequestMode
ms_columns_get_request_mode (GtkWidget *widget)
{
  return GTK_SIZE_REQUEST_HEIGHT_FOR_WIDTH;
}

static void
ms_columns_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  place_cards (widget, width, TRUE);
}

static void
remove_cards (GtkWidget *widget)
{
  for (GtkWidget *card; (card = gtk_widget_get_first_child (widget)) != NULL;)
    gtk_widget_unparent (card);
}

void
ms_columns_fill (MsColumns *self, GPtrArray *cards)
{
  remove_cards (GTK_WIDGET (self));
  for (guint i = 0; i < cards->len; i++)
    gtk_widget_set_parent (cards->pdata[i], GTK_WIDGET (self));
  g_ptr_array_unref (cards);
}

static void
ms_columns_dispose (GObject *object)
{
  remove_cards (GTK_WIDGET (object));
  G_OBJECT_CLASS (ms_columns_parent_class)->dispose (object);
}

static void
ms_columns_class_init (MsColumnsClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = ms_columns_dispose;
  GTK_WIDGET_CLASS (klass)->get_request_mode = ms_columns_get_request_mode;
  GTK_WIDGET_CLASS (klass)->measure = ms_columns_measure;
  GTK_WIDGET_CLASS (klass)->size_allocate = ms_columns_size_allocate;
}

static void
ms_columns_init (MsColumns *self)
{
}
