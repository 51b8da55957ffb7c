#include "zonereplay/analysis/adviser.h"

#include <unistd.h>

#include "common/support/units.h"

advice *propose(const adviser *self, advice_kind kind)
{
    advice_list *list = self->list;
    ARRAY_EXTEND(&list->entries, list->entries.count + 1);
    advice *entry = ARRAY_LAST(&list->entries);
    entry->kind = kind;
    entry->config = *self->config;
    entry->config.variant.supposed = suppositions_copy(&self->config->variant.supposed);
    entry->config.observer = NULL;
    entry->config.want_objects = false;
    return entry;
}

bool check_proposals(const adviser *self, failure *why)
{
    advice_list *list = self->list;
    const size_t count = list->entries.count - list->tried;
    if (count == 0) {
        return true;
    }
    g_autofree sim_config *configs = allocate(count, sizeof *configs);
    g_autofree results *outcomes = allocate(count, sizeof *outcomes);
    for (size_t i = 0; i < count; i++) {
        configs[i] = list->entries.items[list->tried + i].config;
    }
    const bool ok = sim_run(self->scope, configs, count, outcomes, why);
    for (size_t i = 0; ok && i < count; i++) {
        list->entries.items[list->tried++].outcome = outcomes[i];
    }
    return ok;
}

void adopt_outcome(const adviser *self, advice *entry, results *run)
{
    g_assert(entry == &self->list->entries.items[self->list->tried]);
    self->list->tried++;
    entry->outcome = *run;
    entry->outcome.run.supposed = entry->config.variant.supposed;
    *run = (results){0};
}

bool has_fitting(const adviser *self, advice_kind kind, sim_allocator allocator)
{
    bool found = false;
    for (const advice *entry = self->list->entries.items;
         entry < self->list->entries.items + self->list->tried; entry++) {
        found |= entry->kind == kind && entry->config.allocator == allocator &&
                 all_fits(&entry->outcome);
    }
    return found;
}

const char *unused_path(const char *stem, const char *extension)
{
    short_text path = short_format("%s%s", stem, extension);
    for (unsigned number = 2; access(path.text, F_OK) == 0; number++) {
        path = short_format("%s-%u%s", stem, number, extension);
    }
    return g_intern_string(path.text);
}
