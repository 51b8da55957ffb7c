#include "probe/doom/findings.h"

#include "probe/channel.h"
#include "probe/memory.h"

static wire_finding *findings;
static size_t count;

static bool same_fault(const wire_finding *a, const wire_finding *b)
{
    return a->use_site == b->use_site && a->origin_site == b->origin_site && a->fault == b->fault &&
           a->write == b->write;
}

void findings_add(const wire_finding *seen)
{
    size_t index = 0;
    while (index < count && !same_fault(&findings[index], seen)) {
        index++;
    }
    if (index == count) {
        findings = probe_reallocate(findings, ++count, sizeof *findings);
        findings[index] = *seen;
        findings[index].first_frame = probe_frames();
    }
    wire_finding *merged = &findings[index];
    merged->count += merged->count < UINT32_MAX;
    if (seen->reach > merged->reach) {
        merged->reach = seen->reach;
    }
}

void findings_send(void)
{
    for (size_t i = 0; i < count; i++) {
        probe_send_data(WIRE_FINDING, 0, 0, &findings[i], sizeof *findings);
    }
}
