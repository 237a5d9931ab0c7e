#include "api/http/text.h"

#include <math.h>

/* Five times as fast as printf, which matters at a million spikes a second. */
void pn_text_integer(GString *text, int64_t number) {
    char digits[24];
    char *end = digits + sizeof digits;
    char *first = end;
    uint64_t rest = number < 0 ? -(uint64_t)number : (uint64_t)number;
    do {
        *--first = (char)('0' + rest % 10);
        rest /= 10;
    } while (rest);
    if (number < 0)
        *--first = '-';
    g_string_append_len(text, first, end - first);
}

static void append_real(GString *text, double number, bool single, const char *missing) {
    char digits[PN_JSON_NUMBER_SIZE];
    if (!isfinite(number))
        g_string_append(text, missing);
    else if (fabs(number) < 0x1p53 && number == trunc(number))
        pn_text_integer(text, (int64_t)number);
    else if (single)
        g_string_append(text, g_ascii_formatd(digits, sizeof digits, "%.9g", number));
    else
        g_string_append(text, pn_json_spell(number, digits));
}

void pn_text_element(GString *text, const pn_entry *column, size_t row, const char *missing) {
    switch (column->type) {
    case PN_U8:
        pn_text_integer(text, ((const uint8_t *)column->data)[row]);
        break;
    case PN_U32:
        pn_text_integer(text, ((const uint32_t *)column->data)[row]);
        break;
    case PN_I64:
        pn_text_integer(text, ((const int64_t *)column->data)[row]);
        break;
    case PN_F32:
        append_real(text, ((const float *)column->data)[row], true, missing);
        break;
    default:
        append_real(text, ((const double *)column->data)[row], false, missing);
    }
}

void pn_text_column(GString *text, const pn_entry *column, size_t stride) {
    if (text->str[text->len - 1] != '{')
        g_string_append_c(text, ',');
    g_autoptr(cJSON) name = cJSON_CreateString(column->name);
    pn_text_json(text, name);
    g_string_append(text, ":[");
    for (size_t row = 0; row < column->count; row++) {
        if (row)
            g_string_append_c(text, ',');
        pn_text_element(text, column, row * stride, "null");
    }
    g_string_append_c(text, ']');
}

void pn_text_json(GString *text, const cJSON *value) {
    g_autofree char *printed = pn_json_print(value);
    g_string_append(text, printed);
}
