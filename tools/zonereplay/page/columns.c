#include "zonereplay/page/columns.h"

#include <inttypes.h>

void columns_add(columns *table, const named_value *row, size_t count)
{
    g_assert(count <= COLUMNS_MAX);
    for (; table->count < count; table->count++) {
        table->steps[table->count] = g_string_new("");
    }
    for (size_t i = 0; i < count; i++) {
        char step[sizeof ",-9223372036854775808"];
        snprintf(step, sizeof step, ",%" PRId64, row[i].value - table->latest[i].value);
        g_string_append(table->steps[i], table->rows == 0 ? step + 1 : step);
        table->latest[i] = row[i];
    }
    table->rows++;
}

void columns_write(const columns *table, FILE *target)
{
    fprintf(target, "{\"rows\":%zu,\"steps\":{", table->rows);
    for (size_t i = 0; i < table->count; i++) {
        fprintf(target, "%s\"%s\":[%s]", i > 0 ? "," : "", table->latest[i].name,
                table->steps[i]->str);
    }
    fputs("}}", target);
}

void columns_free(columns *table)
{
    for (size_t i = 0; i < table->count; i++) {
        g_string_free(table->steps[i], TRUE);
    }
}
